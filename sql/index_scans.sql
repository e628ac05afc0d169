-- de9im_gist_ops: when the planner uses it, and that it changes no result.
CREATE SCHEMA index_scans;
SELECT set_config('search_path', 'index_scans, ' || current_setting('search_path'), false) \gset
SET de9im.enable_join = off;

SELECT amvalidate(oid) FROM pg_opclass WHERE opcname = 'de9im_gist_ops';

CREATE FUNCTION square(x float8, y float8, side float8) RETURNS de9im_shape
	LANGUAGE sql IMMUTABLE
	RETURN format('POLYGON((%1$s %2$s,%3$s %2$s,%3$s %4$s,%1$s %4$s,%1$s %2$s))', x, y, x + side, y + side);

CREATE FUNCTION plan(query text) RETURNS jsonb
	LANGUAGE plpgsql AS $$
DECLARE
	result jsonb;
BEGIN
	EXECUTE 'EXPLAIN (FORMAT JSON) ' || query INTO result;
	RETURN result -> 0 -> 'Plan';
END $$;

CREATE TABLE cells AS
SELECT 100 * y + x AS id, square(x, y, 1) AS geom
FROM generate_series(0, 99) x, generate_series(0, 99) y;
CREATE INDEX ON cells USING gist (geom);
ANALYZE cells;

-- A relation uses the index, from either argument, just if it implies contact.
SELECT test,
	plan(format('SELECT * FROM cells WHERE ' || test, 'geom', 'square(5, 5, 1)'))
		@? '$.**."Index Cond"' AS first,
	plan(format('SELECT * FROM cells WHERE ' || test, 'square(5, 5, 1)', 'geom'))
		@? '$.**."Index Cond"' AS second
FROM unnest(ARRAY(
	SELECT 'de9im_' || name || '(%s, %s)'
	FROM unnest('{equals,intersects,touches,crosses,within,contains,overlaps,covers,coveredby,containsproperly,disjoint}'::text[]) name
	) || ARRAY[
	'%s &&# %s', '%s &#& %s', 'de9im_touches(b => %s, a => %s)', 'NOT de9im_touches(%s, %s)',
	$$de9im_relate(%s, %s, 'F***1****')$$, $$de9im_relate(%s, %s, ' Touches + within ')$$,
	$$de9im_relate(%s, %s, 'FF*FF****')$$, $$de9im_relate(%s, %s, '******FF*')$$,
	$$de9im_relate(%s, %s, 'touches+disjoint')$$, $$de9im_relate(%s, %s, id::text)$$,
	$$de9im_relate(%s, %s, 'no such name')$$]) test;

-- The other shape must not come from the same row.
EXPLAIN (COSTS OFF) SELECT * FROM cells WHERE de9im_touches(geom, geom);

EXPLAIN (COSTS OFF)
SELECT b.id FROM cells a JOIN cells b ON de9im_touches(a.geom, b.geom) WHERE a.id = 505;

-- Estimates are within a factor of two of the boxes that meet: 32 * 32 for the
-- window, and 298 * 298 for the join.
SELECT (plan('SELECT * FROM cells WHERE de9im_intersects(geom, square(20, 20, 30))')
		-> 'Plan Rows')::float8 / 1024 BETWEEN 0.5 AND 2 AS function,
	(plan('SELECT * FROM cells WHERE geom &&# square(20, 20, 30)')
		-> 'Plan Rows')::float8 / 1024 BETWEEN 0.5 AND 2 AS operator,
	(plan('SELECT * FROM cells WHERE de9im_disjoint(geom, square(20, 20, 30))')
		-> 'Plan Rows')::float8 / 8976 BETWEEN 0.5 AND 2 AS disjoint,
	(plan($$SELECT * FROM cells WHERE de9im_relate(geom, square(20, 20, 30), '******FF*')$$)
		-> 'Plan Rows')::float8 < 2048 AS covers_or_empty,
	(plan('SELECT * FROM cells a JOIN cells b ON de9im_intersects(a.geom, b.geom)')
		-> 'Plan Rows')::float8 / 88804 BETWEEN 0.1 AND 2 AS join;

BEGIN;
SET LOCAL parallel_setup_cost = 0;
SET LOCAL parallel_tuple_cost = 0;
SET LOCAL min_parallel_table_scan_size = 0;
EXPLAIN (COSTS OFF) SELECT count(*) FROM cells a JOIN cells b ON de9im_touches(a.geom, b.geom);
SELECT count(*) = 298 * 298 - 10000 AS all_pairs
FROM cells a JOIN cells b ON de9im_touches(a.geom, b.geom);
COMMIT;

-- Shapes of every scale, some closer together than a key can tell apart.
CREATE TABLE odd AS
SELECT row_number() OVER () AS id, geom FROM (
	SELECT square(x * scale, y * scale, scale)
	FROM generate_series(-2, 2) x, generate_series(-2, 2) y,
		unnest('{5e-324,1e-200,1e-45,0.1,1,1e38,1e200,5e307}'::float8[]) scale
	UNION ALL
	SELECT square(1 + x * 2 ^ -40, 1, 2 ^ -40) FROM generate_series(0, 9) x
	UNION ALL
	SELECT wkt::de9im_shape
	FROM unnest(ARRAY[NULL, 'POINT EMPTY', 'POLYGON EMPTY', 'POINT(0 0)', 'POINT(-0 -0)',
		'POINT Z(1 1 9)', 'POINT(1e300 1e300)', 'LINESTRING(-1e308 0,1e308 0)',
		'GEOMETRYCOLLECTION(POINT EMPTY,POINT(1 1))',
		'POLYGON((0 0,1 0,1 1,0 0),(5 5,6 5,6 6,5 5))']) wkt
	UNION ALL
	SELECT format('LINESTRING(%s)', string_agg(format('%s %s', cos(i), sin(i)), ','))::de9im_shape
	FROM generate_series(1, 1000) i) s (geom);

CREATE TABLE sorted (LIKE odd);
CREATE TABLE grown (LIKE odd);
CREATE INDEX ON grown USING gist (geom);
INSERT INTO sorted SELECT * FROM odd UNION ALL SELECT -id, geom FROM cells WHERE id BETWEEN 1 AND 400;
INSERT INTO grown SELECT * FROM sorted;
CREATE INDEX ON sorted USING gist (geom);
ANALYZE odd, sorted, grown;

CREATE FUNCTION pairs(layer text, test text, indexed boolean) RETURNS text
	LANGUAGE plpgsql AS $$
DECLARE
	query text := format(
		'SELECT count(*) || md5(string_agg(a.id || '' '' || b.id, '','' ORDER BY a.id, b.id))
		 FROM odd a JOIN %I b ON %s', layer, test);
	result text;
BEGIN
	PERFORM set_config('enable_indexscan', indexed::text, true),
		set_config('enable_bitmapscan', indexed::text, true);
	ASSERT plan(query) @? '$.**."Index Cond"' = indexed;
	EXECUTE query INTO result;
	RETURN result;
END $$;

SELECT test, pairs('sorted', test, true) = scanned AS sorted_build,
	pairs('grown', test, true) = scanned AS inserts
FROM unnest(ARRAY['de9im_intersects(a.geom, b.geom)', 'de9im_touches(b.geom, a.geom)',
		'de9im_equals(a.geom, b.geom)', 'de9im_within(a.geom, b.geom)',
		'a.geom &&# b.geom', 'a.geom &#& b.geom']) test,
	pairs('sorted', test, false) scanned;

-- A shape that cannot be related can be indexed, and the index does not hide it.
INSERT INTO cells VALUES (-1, 'CIRCULARSTRING(500 500,1e308 1,1e307 0)');
SELECT id FROM cells WHERE de9im_intersects(geom, 'POINT(501 501)');

SET client_min_messages = warning;
DROP SCHEMA index_scans CASCADE;
