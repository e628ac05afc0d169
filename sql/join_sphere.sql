-- On the sphere, the join node gives the rows that plain calls do.
CREATE SCHEMA join_sphere;
SELECT set_config('search_path', 'join_sphere, ' || current_setting('search_path'), false) \gset
SELECT setseed(0.15);
SET max_parallel_workers_per_gather = 0;

CREATE FUNCTION below(bound integer) RETURNS integer
	LANGUAGE sql RETURN floor(random() * bound);

-- Longitudes wrap, and on the antimeridian take either sign.
CREATE FUNCTION place(x integer, y integer) RETURNS text
	LANGUAGE sql
	RETURN format('%s %s', CASE WHEN x = 180 AND random() < 0.5 THEN x ELSE (x + 540) % 360 - 180 END, y);

-- On lattices, so that much coincides: around each pole, where edges bulge far
-- past their ends, and across the antimeridian.
CREATE FUNCTION random_shape() RETURNS de9im_shape
	LANGUAGE plpgsql AS $$
DECLARE
	pole integer := below(3) - 1;
	x integer := CASE WHEN pole = 0 THEN 174 + 2 * below(6) ELSE 30 * below(12) END;
	y integer := CASE WHEN pole = 0 THEN 58 + below(5) ELSE pole * (84 + 2 * below(3)) END;
	u integer := x + CASE WHEN pole = 0 THEN 2 ELSE 30 END * (1 + below(4));
	v integer := y + CASE WHEN pole = 0 THEN 1 + below(3) ELSE 2 * pole END;
	kind integer := below(12);
BEGIN
	RETURN de9im_geography(CASE
		WHEN kind < 4 THEN format('POINT(%s)', place(x, v))
		WHEN kind < 5 THEN format('MULTIPOINT(%s,%s)', place(x, y), place(u, v))
		WHEN kind < 7 THEN format('LINESTRING(%s,%s)', place(x, y), place(u, y))
		WHEN kind < 8 THEN format('LINESTRING(%s,%s)', place(x, y), place(x + 180, abs(v)))
		WHEN kind < 11 OR pole = 0 THEN
			format('POLYGON((%1$s,%2$s,%3$s,%1$s))', place(x, y), place(u, y), place(x, v))
		ELSE format('POLYGON((%1$s,%2$s,%3$s,%1$s))', place(x, y), place(x + 120, y), place(x - 120, y))
		END::de9im_shape);
END $$;

CREATE TABLE places AS
SELECT i AS id, nullif(below(4), 3) * 90000::float8 AS metres, random_shape() AS geom
FROM generate_series(1, 70) i;
ANALYZE places;

-- Many rows that are near nothing, so that the join prefers the index.
CREATE TABLE indexed AS TABLE places;
INSERT INTO indexed
SELECT -i, 0, de9im_geography(format('POINT(%s %s)', 45 + i % 200 / 100.0, -20 - i / 200 / 100.0)::de9im_shape)
FROM generate_series(1, 30000) i;
CREATE INDEX ON indexed USING gist (geom);
ANALYZE indexed;

CREATE FUNCTION pairs(tables text, condition text, OUT list integer[], OUT node jsonb)
	LANGUAGE plpgsql AS $$
DECLARE
	query text := format('SELECT array_agg(a.id * 100 + b.id ORDER BY a.id, b.id) FROM %s ON %s',
		tables, condition);
BEGIN
	EXECUTE query INTO list;
	EXECUTE 'EXPLAIN (ANALYZE, TIMING OFF, FORMAT JSON) ' || query INTO node;
	node := jsonb_path_query_first(node, 'strict $.** ? (@."Custom Plan Provider" == "de9im Join")');
END $$;

-- The matrix and the distance come from no test of boxes.
CREATE TABLE truth AS
SELECT a.id AS a, b.id AS b, de9im_relate(a.geom, b.geom) AS matrix, de9im_distance(a.geom, b.geom) AS distance,
	de9im_relate(a.geom, b.geom, snap => 30000::float8) AS snapped, a.metres AS metres_a, b.metres AS metres_b
FROM places a, places b;

SET enable_nestloop = off;
SELECT condition, cardinality(expected.list) > 70 AS plenty,
	scanned.list = expected.list AS by_scan, (scanned.node -> 'Candidates')::integer < 70 * 70 / 2 AS narrowed,
	probed.list = expected.list AS by_index, (probed.node -> 'Index Probes')::integer > 0 AS used_index
FROM (VALUES
	('de9im_intersects(a.geom, b.geom)', $$matrix NOT LIKE 'FF_FF%'$$),
	('de9im_touches(a.geom, b.geom)', $$matrix LIKE 'F%' AND matrix NOT LIKE 'FF_FF%'$$),
	('de9im_covers(a.geom, b.geom)', $$matrix LIKE '%FF_' AND matrix NOT LIKE 'FF_FF%'$$),
	('de9im_within(a.geom, b.geom)', $$matrix ~ '^[012].F..F'$$),
	('de9im_equals(a.geom, b.geom)', $$matrix ~ '^[012].F..FFF'$$),
	('de9im_dwithin(a.geom, b.geom, 150000)', 'distance <= 150000'),
	('de9im_dwithin(a.geom, b.geom, a.metres)', 'distance <= metres_a'),
	('de9im_dwithin(a.geom, b.geom, b.metres)', 'distance <= metres_b'),
	($$de9im_relate(a.geom, b.geom, 'covers', 30000)$$, $$snapped LIKE '%FF_' AND snapped NOT LIKE 'FF_FF%'$$)
	) c (condition, meaning),
	pairs('(SELECT a AS id, * FROM truth) a JOIN LATERAL (SELECT a.b AS id) b', meaning) expected,
	pairs('places a JOIN places b', condition) scanned,
	pairs('places a JOIN indexed b', condition) probed;

-- A shape in the plane is an error among geographies, however far away.
SELECT count(*) FROM places a JOIN (SELECT format('POINT(%s 1000)', id)::de9im_shape AS geom FROM places OFFSET 0) b
	ON de9im_intersects(a.geom, b.geom);

SET client_min_messages = warning;
DROP SCHEMA join_sphere CASCADE;
