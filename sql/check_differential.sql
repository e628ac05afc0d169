-- The general forms against their definitions in plain SQL, on seeded layers
-- in which much coincides.  "differing" must be 0, and "faults" must not be.

SET client_min_messages = warning;

CREATE FUNCTION pick(seed integer, salt integer, choices integer) RETURNS integer
LANGUAGE sql IMMUTABLE RETURN (hashint4extended(seed, salt) & 65535) % choices;

CREATE FUNCTION figure(seed integer) RETURNS de9im_shape LANGUAGE sql IMMUTABLE
RETURN format((ARRAY[
	'POINT(%1$s %2$s)',
	'MULTIPOINT(%1$s %2$s,%3$s %4$s)',
	'LINESTRING(%1$s %2$s,%3$s %2$s)',
	'LINESTRING(%1$s %4$s,%3$s %2$s,%3$s %4$s)',
	'POLYGON((%1$s %2$s,%3$s %2$s,%1$s %4$s,%1$s %2$s))',
	'POLYGON((%1$s %2$s,%3$s %2$s,%3$s %4$s,%1$s %4$s,%1$s %2$s))',
	'POLYGON((%1$s %2$s,%1$s %4$s,%3$s %4$s,%3$s %2$s,%1$s %2$s))'])[1 + pick(seed, 0, 7)],
	pick(seed, 1, 16), pick(seed, 2, 16),
	pick(seed, 1, 16) + 1 + pick(seed, 3, 3), pick(seed, 2, 16) + 1 + pick(seed, 4, 3))::de9im_shape;

CREATE TABLE a AS SELECT id, figure(id) AS geom FROM generate_series(1, 150) id;
CREATE TABLE b AS SELECT id, figure(id) AS geom FROM generate_series(1001, 1150) id;

-- Each row of a, against b and against the rest of a.
CREATE TABLE pairs AS
SELECT other, a.id, p.id AS other_id, p.geom AS other_geom, de9im_relate(a.geom, p.geom) AS matrix
FROM a, (SELECT NULL::regclass AS other, * FROM a UNION ALL SELECT 'b', * FROM b) p
WHERE a.id <> p.id;
CREATE TABLE unions AS
SELECT other, id, de9im_relate((SELECT geom FROM a WHERE a.id = pairs.id),
	format('GEOMETRYCOLLECTION(%s)', string_agg(other_geom::text, ','))::de9im_shape) AS matrix
FROM pairs WHERE de9im_matches(matrix, 'intersects') GROUP BY other, id;

CREATE FUNCTION expected(form text, relation text, partners regclass) RETURNS SETOF text
LANGUAGE sql AS $$
	WITH related AS (
		SELECT id, other_id FROM pairs
		WHERE other IS NOT DISTINCT FROM partners AND de9im_matches(matrix, relation))
	SELECT DISTINCT least(id, other_id) || ' ' || greatest(id, other_id) FROM related WHERE form = 'forbid'
	UNION ALL
	SELECT id::text FROM a LEFT JOIN related USING (id) GROUP BY id
	HAVING CASE form WHEN 'some' THEN count(other_id) = 0 WHEN 'one' THEN count(other_id) <> 1 END
	UNION ALL
	SELECT id::text FROM a WHERE form = 'union' AND id NOT IN (
		SELECT id FROM unions WHERE other IS NOT DISTINCT FROM partners AND de9im_matches(matrix, relation))
$$;

CREATE FUNCTION reported(form text, relation text, partners regclass) RETURNS SETOF text
LANGUAGE sql AS $$
	SELECT CASE form
		WHEN 'forbid' THEN least(id::int, other_id::int) || ' ' || greatest(id::int, other_id::int)
		ELSE id END
	FROM de9im_check(form || ' ' || relation, 'a', partners)
$$;

CREATE TABLE relations AS
SELECT unnest('{intersects,touches,crosses,within,contains,overlaps,coveredby,equals,rook,
	sdo_inside,1********,**F**F***,FF0FFF212,within+FF2FF1FF2}'::text[]) AS relation;

SELECT form, count(*) AS faults, count(*) FILTER (WHERE balance <> 0) AS differing
FROM unnest('{forbid,some,one,union}'::text[]) form, relations, unnest('{NULL,b}'::regclass[]) partners,
	LATERAL (
		SELECT sum(sign) AS balance FROM (
			SELECT expected(form, relation, partners) AS fault, 1 AS sign
			UNION ALL SELECT reported(form, relation, partners), -1) s
		GROUP BY fault) s
GROUP BY form ORDER BY form;

SELECT count(*) AS neighbours, count(*) FILTER (WHERE n.id IS NULL OR p.id IS NULL) AS differing
FROM (SELECT * FROM relations, de9im_neighbours('a', relation)) n
FULL JOIN (SELECT relation, id::text, other_id::text, matrix FROM relations, pairs
	WHERE other IS NULL AND de9im_matches(matrix, relation)) p USING (relation, id, other_id, matrix);

-- Neither the order of storage nor a spill to disk changes a single byte.  A
-- vertex is repeated to vary the sizes, as small shapes are never spilled.
CREATE TABLE many AS
SELECT id, format('POLYGON((%5$s%1$s %2$s,%3$s %2$s,%3$s %4$s,%1$s %4$s,%1$s %2$s))', x, y,
	x + 2 + (pick(id, 1, 40) = 0)::int, y + 2 - (pick(id, 2, 40) = 0)::int,
	repeat(format('%s %s,', x, y), CASE WHEN id % 999 = 0 THEN 5000 ELSE id % 40 END))::de9im_shape AS geom
FROM generate_series(0, 8099) id, LATERAL (SELECT id % 90 * 2 AS x, id / 90 * 2 AS y) c
UNION ALL SELECT 9000, 'POLYGON((1e30 0,2e30 0,2e30 1,1e30 0))';
CREATE VIEW outcomes AS
SELECT rule, count(*) AS faults, md5(string_agg(f::text, '')) AS digest
FROM unnest('{must_not_overlap,must_not_have_gaps,"union touches"}'::text[]) rule,
	de9im_check(rule, 'many') WITH ORDINALITY f
GROUP BY rule;
CREATE TABLE before AS TABLE outcomes;

WITH old AS (DELETE FROM many RETURNING *) INSERT INTO many SELECT * FROM old ORDER BY pick(id, 3, 9999);
SET maintenance_work_mem = '1MB';
BEGIN READ ONLY;
SELECT rule, before.faults > 100 AS many_faults, before.digest = outcomes.digest AS same
FROM before JOIN outcomes USING (rule) ORDER BY rule;
COMMIT;

DROP VIEW outcomes;
DROP TABLE a, b, pairs, unions, relations, many, before;
DROP FUNCTION figure, pick, expected, reported;
