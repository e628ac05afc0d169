-- Shapes that do not fit in memory stay in their tables until they are needed.
CREATE SCHEMA join_memory;
SELECT set_config('search_path', 'join_memory, ' || current_setting('search_path'), false), setseed(0.22) \gset
SET max_parallel_workers_per_gather = 0;
SET jit = off;
SET enable_nestloop = off;
SET work_mem = '256kB';
SET hash_mem_multiplier = 1;
SET de9im.cache_size = '100kB';

CREATE FUNCTION disc(x float8, y float8, radius float8, corners integer) RETURNS de9im_shape
	LANGUAGE sql IMMUTABLE
	RETURN (SELECT format('POLYGON((%s))', string_agg(format('%s %s',
		x + radius * cos(i % corners * 2 * pi() / corners),
		y + radius * sin(i % corners * 2 * pi() / corners)), ',' ORDER BY i))
		FROM generate_series(0, corners) i)::de9im_shape;

-- Most discs are inline.  Some are compressed, out of line, empty or NULL.
CREATE TABLE discs AS
SELECT i AS id, CASE i % 40
	WHEN 0 THEN NULL WHEN 1 THEN 'POLYGON EMPTY'
	WHEN 2 THEN disc(x, y, 1, 900)
	WHEN 3 THEN (SELECT format('LINESTRING(%s)', string_agg(format('%s %s', round(x) + j / 128.0, round(y)), ','))
				 FROM generate_series(0, 600) j)::de9im_shape
	ELSE disc(x, y, 1 + i % 3, 60) END AS geom
FROM (SELECT i, 30 * random() AS x, 30 * random() AS y FROM generate_series(1, 180) i) s;
CREATE TABLE parted (LIKE discs) PARTITION BY RANGE (id);
CREATE TABLE parted_low PARTITION OF parted FOR VALUES FROM (0) TO (90);
CREATE TABLE parted_high (geom de9im_shape, id integer);
ALTER TABLE parted ATTACH PARTITION parted_high DEFAULT;
INSERT INTO parted TABLE discs;
CREATE TABLE dots AS
SELECT i AS id, CASE WHEN i % 10 = 0 THEN disc(40 * random(), 30 * random(), 0.3, 40)
	ELSE format('POINT(%s %s)', 40 * random(), 30 * random())::de9im_shape END AS geom
FROM generate_series(1, 1500) i;
ANALYZE discs, parted, dots;

-- Compares the query's rows with those of a plan that has no join node.
CREATE FUNCTION try(query text, OUT is_right boolean, OUT type text, OUT batches integer, OUT sweeps boolean,
		OUT keeps_limit boolean)
	LANGUAGE plpgsql AS $$
DECLARE
	digest text := format('SELECT sum(hashtext(r::text)) FROM (%s) r', query);
	node jsonb;
	result bigint;
	expected bigint;
BEGIN
	EXECUTE 'EXPLAIN (ANALYZE, TIMING OFF, FORMAT JSON) ' || digest INTO node;
	node := jsonb_path_query_first(node, 'strict $.** ? (@."Custom Plan Provider" == "de9im Join")');
	type := node ->> 'Join Type';
	batches := least((node -> 'Batches')::integer, 2);
	sweeps := (node -> 'Sweeps')::integer > 0;
	keeps_limit := (node -> 'Peak Memory Usage')::integer <= 256;
	EXECUTE digest INTO result;
	SET LOCAL de9im.enable_join = off;
	EXECUTE digest INTO expected;
	SET LOCAL de9im.enable_join = on;
	is_right := result = expected;
END $$;

\set meet 'de9im_intersects(a.geom, b.geom)'
SELECT name, t.* FROM (VALUES
	('inner', 'SELECT a.id, b.id FROM discs a JOIN dots b ON %s'),
	('shapes', 'SELECT md5(a.geom::bytea), md5(b.geom::bytea) FROM discs a JOIN dots b ON %s AND (a.id + b.id) %% 3 = 0'),
	('partitions', 'SELECT a.id, b.id FROM parted a JOIN dots b ON %s'),
	('left', 'SELECT a.id, b.id FROM dots b LEFT JOIN discs a ON %s'),
	('right', 'SELECT a.id, b.id, md5(a.geom::bytea) FROM discs a LEFT JOIN dots b ON %s AND b.id < 8 * a.id'),
	('exists', 'SELECT b.id FROM dots b WHERE EXISTS (SELECT FROM discs a WHERE %s)'),
	('not exists', 'SELECT b.id, b.geom FROM dots b WHERE NOT EXISTS (SELECT FROM discs a WHERE %s)'),
	('calls', 'SELECT a.id, b.id, de9im_relate(b.geom, a.geom) FROM discs a JOIN dots b ON a.geom &#& b.geom'),
	('itself', 'SELECT a.id, b.id, de9im_relate(a.geom, b.geom) FROM discs a JOIN discs b ON %s AND a.id < b.id'),
	('rescans', 'SELECT (SELECT count(*) FROM (SELECT FROM discs a JOIN dots b ON %s AND a.id + b.id > n LIMIT 400) s)
		FROM generate_series(0, 1500, 500) n')
	) c (name, query), try(format(query, :'meet')) t;

-- Among many points, areas gain signatures.  Some points are on a boundary.
CREATE TABLE crowd AS
SELECT i AS id, CASE WHEN i % 500 = 0 THEN NULL WHEN i % 501 = 0 THEN 'LINESTRING(3 3,4 5)'
	ELSE format('POINT(%s %s)', floor(120 * random()) / 4, floor(120 * random()) / 4) END::de9im_shape AS geom
FROM generate_series(1, 6000) i;
CREATE TABLE frames AS
SELECT id, geom FROM discs WHERE id % 3 = 0
UNION ALL
SELECT -i, format('POLYGON((%1$s 1,%2$s 1,%2$s 9,%1$s 9,%1$s 1),(%3$s 3,%4$s 3,%4$s 7,%3$s 3))',
	i, i + 8, i + 2, i + 6)::de9im_shape FROM generate_series(1, 20, 5) i;
ANALYZE crowd, frames;
SET work_mem = '128kB';
SELECT name, is_right, batches, sweeps FROM (VALUES
	('contains', 'SELECT a.id, b.id FROM frames a JOIN crowd b ON de9im_contains(a.geom, b.geom) AND a.id < b.id'),
	('touches', 'SELECT a.id, b.id FROM frames a JOIN crowd b ON de9im_touches(b.geom, a.geom)'),
	('shapes', 'SELECT md5(a.geom::bytea), b.id, de9im_relate(a.geom, b.geom)
		FROM crowd b LEFT JOIN frames a ON de9im_covers(a.geom, b.geom)'),
	('distances', 'SELECT (SELECT count(*) FROM frames a JOIN crowd b ON de9im_dwithin(a.geom, b.geom, d))
		FROM unnest(ARRAY[0, 0.5]::float8[]) d')
	) c (name, query), try(query);

-- With less memory still, the addresses pass through batches.
SET work_mem = '64kB';
SELECT is_right, batches FROM try('SELECT a.id, b.id, md5(a.geom::bytea), md5(b.geom::bytea)
	FROM parted a LEFT JOIN dots b ON ' || :'meet');
SET work_mem = '256kB';

-- A row that the statement, or its transaction, changes is fetched as it was.
BEGIN;
SELECT count(*) AS pairs FROM discs a JOIN dots b ON :meet \gset
DECLARE pairs CURSOR FOR SELECT FROM discs a JOIN dots b ON :meet;
MOVE 1 IN pairs;
SELECT count(DISTINCT a.id) AS met FROM discs a JOIN dots b ON :meet \gset
UPDATE discs a SET geom = 'POINT(-9 -9)' FROM dots b WHERE :meet;
SELECT :ROW_COUNT = :met AS updated_all;
MOVE ALL IN pairs;
SELECT :ROW_COUNT = :pairs - 1 AS moved_over_all;
ROLLBACK;

-- A policy hides rows from the scan, which alone gives addresses.
CREATE ROLE regress_de9im_sweeper;
GRANT USAGE ON SCHEMA join_memory TO regress_de9im_sweeper;
GRANT SELECT ON discs, dots TO regress_de9im_sweeper;
ALTER TABLE discs ENABLE ROW LEVEL SECURITY;
CREATE POLICY most ON discs USING (id % 7 > 0);
SET ROLE regress_de9im_sweeper;
SELECT * FROM try('SELECT a.id, b.id FROM discs a JOIN dots b ON ' || :'meet');
RESET ROLE;

SET client_min_messages = warning;
DROP SCHEMA join_memory CASCADE;
DROP ROLE regress_de9im_sweeper;
