-- Different SRIDs are an error in a join, however far apart the shapes lie.
CREATE SCHEMA join_srids;
SELECT set_config('search_path', 'join_srids, ' || current_setting('search_path'), false) \gset
SET max_parallel_workers_per_gather = 0;
SET enable_nestloop = off;
SET enable_hashjoin = off;
SET enable_mergejoin = off;
SET jit = off;

CREATE TABLE swiss AS
SELECT i AS id, format('SRID=2056;POINT(%s 1200000)', 2600000 + i)::de9im_shape AS geom FROM generate_series(1, 20) i;
CREATE TABLE degrees AS
SELECT i AS id, format('SRID=4326;LINESTRING(%1$s 45,%1$s 48)', i / 1e3)::de9im_shape AS geom FROM generate_series(1, 9000) i;
ANALYZE swiss, degrees;

-- The query's one value or its error, if the plan has the node.
CREATE FUNCTION try(query text, node text DEFAULT 'de9im Join') RETURNS text
	LANGUAGE plpgsql AS $$
DECLARE
	result text;
BEGIN
	EXECUTE 'EXPLAIN (FORMAT JSON) ' || query INTO result;
	ASSERT strpos(result, node) > 0;
	EXECUTE query INTO result;
	RETURN result;
EXCEPTION WHEN data_exception THEN
	RETURN SQLERRM;
END $$;

CREATE VIEW each_join AS
SELECT name, try(query) FROM (VALUES
	('inner', 'SELECT count(*) FROM swiss s JOIN degrees d ON de9im_contains(d.geom, s.geom)'),
	('left', 'SELECT count(d.id) FROM swiss s LEFT JOIN degrees d ON de9im_dwithin(d.geom, s.geom, 1)'),
	('right', 'SELECT count(s.id) FROM swiss s RIGHT JOIN degrees d ON de9im_within(d.geom, s.geom)'),
	('filtered', 'SELECT count(*) FROM swiss s JOIN degrees d ON d.geom &&# s.geom AND d.id % 100 = 77'),
	('delete', 'DELETE FROM swiss s WHERE NOT EXISTS (SELECT FROM degrees d WHERE de9im_intersects(d.geom, s.geom)) RETURNING 1'),
	('boxes', 'SELECT count(*) FROM swiss s JOIN degrees d ON d.geom &#& s.geom')) j (name, query);
TABLE each_join;

-- The same where the few rows would search the index, and find nothing.
CREATE INDEX ON degrees USING gist (geom);
TABLE each_join;
SELECT count(*) FROM swiss;

-- Layers in two zones join on the zone.  An empty shape has no place to misread.
CREATE TABLE zoned AS
SELECT i AS id, i % 2 AS zone, format('SRID=%s;POINT(%s 0)', 32601 + i % 2, i / 2)::de9im_shape AS geom
FROM generate_series(1, 3000) i
UNION ALL VALUES (0, 0, 'POINT EMPTY'::de9im_shape);
ANALYZE zoned;
SET work_mem = '64kB';
SELECT try('SELECT count(*) FROM zoned a JOIN zoned b ON a.zone = b.zone AND a.geom &&# b.geom');

-- One far row is enough, in whichever batch it is.
CREATE TABLE strays AS TABLE zoned;
INSERT INTO strays VALUES (-1, 1, 'SRID=2056;POINT(2600000 1200000)');
ANALYZE strays;
SELECT try(format('SELECT count(*) FROM %s a LEFT JOIN %s b ON a.zone = b.zone AND a.geom &&# b.geom', a, b))
FROM (VALUES ('zoned', 'strays'), ('strays', 'zoned')) t (a, b);
RESET work_mem;

-- A lookup that has moved to memory raises it too.
DROP INDEX degrees_geom_idx;
SELECT try($$SELECT count((SELECT min(id) FROM degrees d WHERE de9im_intersects(d.geom, p.geom)))
	FROM (SELECT format('SRID=%s;POINT(%s 46)', 4326 + i / 30, i / 30 * 500 + i / 10.0)::de9im_shape AS geom
		FROM generate_series(1, $$ || count || ') i OFFSET 0) p', 'de9im Lookup')
FROM unnest('{29,30}'::integer[]) count;

SET client_min_messages = warning;
DROP SCHEMA join_srids CASCADE;
