-- Faults planted by seed in a clean coverage of 100,000 cells, and in the
-- network of its edges.  Each is found at its place, and nothing else is.

SET client_min_messages = warning;
\set seed 1

CREATE FUNCTION pick(x integer, y integer, salt integer, choices integer) RETURNS integer
LANGUAGE sql IMMUTABLE RETURN (hashint4extended(x * 1000 + y, :seed * 100 + salt) & 65535) % choices;

-- Cells are about 16 wide, 400 by 250.  Each block of 10 by 10 has one site,
-- away from the block's rim, whose own corners stay on the lattice.
CREATE FUNCTION site_offset(i integer, j integer, salt integer) RETURNS integer
LANGUAGE sql IMMUTABLE RETURN 2 + pick(i / 10, j / 10, salt, 6);

CREATE TABLE corners AS
SELECT i, j, CASE WHEN i % 10 - site_offset(i, j, 1) IN (0, 1) AND j % 10 - site_offset(i, j, 2) IN (0, 1)
	THEN 16 * i || ' ' || 16 * j
	ELSE 16 * i + (pick(i, j, 3, 401) - 200) / 100::float8 || ' ' || 16 * j + (pick(i, j, 4, 401) - 200) / 100::float8
	END AS at
FROM generate_series(0, 400) i, generate_series(0, 250) j;

CREATE TABLE sites AS
SELECT i * 250 + j AS id, 16 * i AS x, 16 * j AS y, 2 ^ -pick(i, j, 5, 20) AS size,
	('{overlap,sliver,hole,duplicate,spike}'::text[])[1 + pick(i, j, 6, 5)] AS kind
FROM generate_series(0, 390, 10) bi, generate_series(0, 240, 10) bj,
	LATERAL (SELECT bi + site_offset(bi, bj, 1) AS i, bj + site_offset(bi, bj, 2) AS j) s;

-- A detour is added to the site's right edge.
CREATE TABLE plants AS
SELECT *, CASE kind
	WHEN 'overlap' THEN format('%s %s,', x + 16 + size, y + 8)
	WHEN 'sliver' THEN format('%s %s,', x + 16 - size, y + 8)
	WHEN 'spike' THEN format('%1$s %2$s,%3$s %2$s,%1$s %4$s,', x + 16, y + 8, x + 20, y + 8 + size / 1024)
	END AS detour
FROM sites;

CREATE TABLE quads AS
SELECT a.i * 250 + a.j AS id, a.at AS sw, b.at AS se, c.at AS ne, d.at AS nw
FROM corners a
	JOIN corners b ON (b.i, b.j) = (a.i + 1, a.j)
	JOIN corners c ON (c.i, c.j) = (a.i + 1, a.j + 1)
	JOIN corners d ON (d.i, d.j) = (a.i, a.j + 1);

CREATE TABLE cells AS
SELECT id, format('POLYGON((%s,%s,%s%s,%s,%s))', sw, se, detour, ne, nw, sw)::de9im_shape AS geom
FROM quads LEFT JOIN plants USING (id) WHERE kind IS DISTINCT FROM 'hole'
UNION ALL
SELECT id + 100000, format('POLYGON((%s,%s,%s,%s,%s))', ne, se, sw, nw, ne)::de9im_shape
FROM quads JOIN plants USING (id) WHERE kind = 'duplicate';

-- One line for each cell's left and bottom, and a frame.  At a site it stops
-- short of the corner, or goes past it.
CREATE TABLE roads AS
SELECT id, format('LINESTRING(%s,%s,%s)', nw, sw, CASE
	WHEN kind IN ('sliver', 'hole') THEN format('%s %s', x + 16 - size, y)
	WHEN kind = 'spike' THEN format('%s,%s %s', se, x + 16 + size, y + size)
	ELSE se END)::de9im_shape AS geom
FROM quads LEFT JOIN plants USING (id)
UNION ALL
SELECT -1, format('LINESTRING(%s)', string_agg(at, ',' ORDER BY i - j))::de9im_shape
FROM corners WHERE i = 400 OR j = 250;

CREATE TABLE expected AS
SELECT kind, rule, place::de9im_shape, truth
FROM plants JOIN quads USING (id),
	format('POLYGON((%s,%s,%s,%s,%s))', sw, se, ne, nw, sw) square,
	format('POLYGON((%s,%s%s,%s))', se, detour, ne, se) triangle,
	LATERAL (VALUES
		('overlap', 'must_not_overlap', triangle, size),
		('spike', 'must_not_overlap', format('POLYGON((%s%s %s))', detour, x + 16, y + 8), 4),
		('duplicate', 'must_not_overlap', square, 8),
		('duplicate', 'must_not_have_duplicates', square, NULL),
		('hole', 'must_not_have_gaps', square, 16),
		-- A triangle's circle has a radius of its area over half its perimeter.
		('sliver', 'must_not_have_gaps', triangle, 2 * 8 * size / (8 + sqrt(64 + size ^ 2))),
		('sliver', 'must_not_have_dangles', format('POINT(%s %s)', x + 16 - size, y), NULL),
		('hole', 'must_not_have_dangles', format('POINT(%s %s)', x + 16 - size, y), NULL),
		('spike', 'must_not_have_dangles', format('POINT(%s %s)', x + 16 + size, y + size), NULL)
	) e (of_kind, rule, place, truth)
WHERE kind = of_kind;

CREATE TABLE reported AS
SELECT rule, f.* FROM (VALUES
	('must_not_overlap', 'cells'::regclass), ('must_not_have_duplicates', 'cells'),
	('must_not_have_gaps', 'cells'), ('must_not_have_dangles', 'roads')) c (rule, layer),
	de9im_check(rule, layer) f;

SELECT count(*) AS cells FROM quads;
SELECT e.rule, kind, count(DISTINCT e.ctid) AS planted, count(r.rule) AS found_in_place,
	bool_and(coalesce(reach BETWEEN 0.99 * truth AND 1.00001 * truth, num_nulls(reach, truth) = 2)) AS reach_is_right
FROM expected e LEFT JOIN reported r ON r.rule = e.rule AND de9im_equals(location, place)
GROUP BY 1, 2 ORDER BY 1, 2;
SELECT (SELECT count(*) FROM reported) - (SELECT count(*) FROM expected) AS others;

-- A tolerance between the sizes parts them exactly.
SELECT (SELECT count(*) FROM de9im_check('must_not_overlap', 'cells', tolerance => 0.01)) =
	(SELECT count(*) FROM expected WHERE rule = 'must_not_overlap' AND truth > 0.01) AS only_the_large;

DROP TABLE corners, sites, plants, quads, cells, roads, expected, reported;
DROP FUNCTION site_offset, pick;
