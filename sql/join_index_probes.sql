-- When its build side turns out small, the join searches the other's index.
CREATE SCHEMA join_index_probes;
SELECT set_config('search_path', 'join_index_probes, ' || current_setting('search_path'), false) \gset
SET max_parallel_workers_per_gather = 0;
SET jit = off;

-- So that the join node is chosen even where a nested loop would do as well.
SET enable_nestloop = off;

CREATE FUNCTION square(x float8, y float8, side float8) RETURNS de9im_shape
	LANGUAGE sql IMMUTABLE PARALLEL SAFE
	RETURN format('POLYGON((%1$s %2$s,%3$s %2$s,%3$s %4$s,%1$s %4$s,%1$s %2$s))', x, y, x + side, y + side);

-- A point at each whole x and y below 150.
CREATE TABLE posts AS
SELECT 1000 * y + x AS id, x % 2 AS k, format('POINT(%s %s)', x, y)::de9im_shape AS geom
FROM generate_series(0, 149) x, generate_series(0, 149) y;
CREATE INDEX ON posts USING gist (geom);
CREATE TABLE parted (LIKE posts) PARTITION BY RANGE (id);
CREATE TABLE parted_south PARTITION OF parted FOR VALUES FROM (0) TO (12000);
CREATE TABLE parted_north (geom de9im_shape, k integer, id integer);
ALTER TABLE parted ATTACH PARTITION parted_north DEFAULT;
INSERT INTO parted TABLE posts;
CREATE INDEX ON parted USING gist (geom);
ANALYZE posts, parted;

-- Squares along the diagonal; then one that is far away, an empty one and NULL.
CREATE FUNCTION plots(count integer, side float8) RETURNS TABLE (id integer, geom de9im_shape)
	LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
BEGIN
	RETURN QUERY SELECT i, square(i - 0.5, i - 0.5, side) FROM generate_series(1, count) i;
	RETURN QUERY VALUES (-1, square(900, 900, 1)), (-2, 'POLYGON EMPTY'), (-3, NULL);
END $$;

-- The query gives one value.  It is compared with that of a plan with no join node.
CREATE FUNCTION try(query text, OUT result text, OUT is_right boolean, OUT type text, OUT probes integer)
	LANGUAGE plpgsql AS $$
DECLARE
	node jsonb;
	expected text;
BEGIN
	EXECUTE 'EXPLAIN (ANALYZE, TIMING OFF, FORMAT JSON) ' || query INTO node;
	node := jsonb_path_query_first(node, 'strict $.** ? (@."Custom Plan Provider" == "de9im Join")');
	type := CASE WHEN (node -> 'Parallel Aware')::boolean THEN 'Parallel ' ELSE '' END || (node ->> 'Join Type');
	probes := node -> 'Index Probes';
	EXECUTE query INTO result;
	SET LOCAL de9im.enable_join = off;
	EXECUTE query INTO expected;
	SET LOCAL de9im.enable_join = on;
	is_right := result = expected;
END $$;

-- A square of side 3 holds 9 points, 6 or 3 of them with k = 1.
SELECT name, t.* FROM (VALUES
	('inner', 'plots(20, 3) p JOIN posts q ON de9im_contains(p.geom, q.geom)'),
	('filtered', 'plots(20, 3) p JOIN posts q ON de9im_contains(p.geom, q.geom) WHERE q.k = 1'),
	('hashed', 'plots(20, 3) p JOIN posts q ON de9im_contains(p.geom, q.geom) AND q.k = abs(p.id % 2)'),
	('boxes', 'plots(20, 3) p JOIN posts q ON p.geom &#& q.geom'),
	('left', 'plots(20, 3) p LEFT JOIN posts q ON de9im_contains(p.geom, q.geom)'),
	('exists', 'plots(20, 90) p WHERE EXISTS (SELECT FROM posts q WHERE de9im_contains(p.geom, q.geom))'),
	('not exists', 'plots(20, 90) p WHERE NOT EXISTS (SELECT FROM posts q WHERE de9im_contains(p.geom, q.geom))'),
	('distance', 'plots(20, 3) p JOIN posts q ON de9im_dwithin(p.geom, q.geom, 0.5)'),
	('build''s distance', 'plots(20, 3) p JOIN posts q ON de9im_dwithin(p.geom, q.geom, abs(p.id % 2) * 0.5)'),
	('partitioned', 'plots(20, 3) p JOIN parted q ON de9im_contains(p.geom, q.geom)'),
	-- These scan.
	('many rows', 'plots(1000, 1) p JOIN posts q ON de9im_contains(p.geom, q.geom)'),
	('large boxes', 'plots(3, 100) p JOIN posts q ON de9im_contains(p.geom, q.geom)'),
	('probe''s distance', 'plots(5, 3) p JOIN posts q ON de9im_dwithin(p.geom, q.geom, q.k * 0.5)'),
	('probe preserved', 'posts q LEFT JOIN plots(5, 3) p ON de9im_contains(p.geom, q.geom)')
	) c (name, tables), try('SELECT count(*) FROM ' || tables) t;

-- Each scan decides anew, and the scan's filter sees new parameters.
SELECT * FROM try('SELECT array_agg((
		SELECT count(*) FROM plots(n, 3) p JOIN posts q ON de9im_contains(p.geom, q.geom) WHERE q.id >= 1000 * m))
	FROM (VALUES (10, 0), (10, 12), (600, 149), (1, 3)) v (n, m)');

-- Shapes that do not all fit in memory are prepared one after another.
BEGIN;
SET LOCAL work_mem = '64kB';
SET LOCAL hash_mem_multiplier = 1;
SET LOCAL de9im.cache_size = 0;
CREATE TABLE zigzags AS
SELECT format('LINESTRING(%s)', string_agg(format('%s %s', i + j / 256.0, j % 2), ',' ORDER BY j))::de9im_shape AS geom
FROM generate_series(0, 6) i, generate_series(0, 512) j GROUP BY i;
ANALYZE zigzags;
SELECT * FROM try('SELECT count(*) FROM zigzags z JOIN posts q ON de9im_intersects(z.geom, q.geom)');
COMMIT;

-- Of several processes, one does it all.
BEGIN;
SET LOCAL max_parallel_workers_per_gather = 2;
SET LOCAL parallel_setup_cost = 0;
SET LOCAL min_parallel_table_scan_size = 0;
SELECT * FROM try('SELECT count(*) FROM plots(20, 3) p JOIN posts q ON de9im_contains(p.geom, q.geom)');
SET LOCAL parallel_leader_participation = off;
SELECT * FROM try('SELECT count(*) FROM plots(20, 3) p JOIN parted q ON de9im_contains(p.geom, q.geom)');
COMMIT;

-- Rows that were deleted or changed stay out.  Under a policy the join scans,
-- since the pages that a search reads would show where the hidden rows lie.
DELETE FROM posts WHERE id = 1001;
UPDATE posts SET k = 7 WHERE id = 1002;
SELECT * FROM try('SELECT array_agg(q.id || '':'' || q.k ORDER BY q.id)
	FROM plots(1, 3) p JOIN posts q ON de9im_contains(p.geom, q.geom)');
CREATE ROLE regress_de9im_prober;
GRANT USAGE ON SCHEMA join_index_probes TO regress_de9im_prober;
GRANT SELECT ON posts, parted TO regress_de9im_prober;
ALTER TABLE parted ENABLE ROW LEVEL SECURITY;
CREATE POLICY most ON parted USING (id NOT BETWEEN 2000 AND 3999);
ALTER TABLE posts ENABLE ROW LEVEL SECURITY;
CREATE POLICY most ON posts USING (id NOT BETWEEN 2000 AND 3999);
SET ROLE regress_de9im_prober;
SELECT * FROM try('SELECT array_agg(q.id || '':'' || q.k ORDER BY q.id)
	FROM plots(1, 3) p JOIN posts q ON de9im_contains(p.geom, q.geom)');
SELECT * FROM try('SELECT count(*) FROM plots(1, 3) p JOIN parted q ON de9im_contains(p.geom, q.geom)');
RESET ROLE;

-- A partial index serves only a query that implies its condition.
DROP INDEX posts_geom_idx;
CREATE INDEX ON posts USING gist (geom) WHERE k = 1;
SELECT t.* FROM unnest('{0,1}'::integer[]) k,
	try('SELECT count(*) FROM plots(2, 3) p JOIN posts q ON de9im_contains(p.geom, q.geom) WHERE q.k = ' || k) t;

SET client_min_messages = warning;
DROP SCHEMA join_index_probes CASCADE;
DROP ROLE regress_de9im_prober;
