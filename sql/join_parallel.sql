-- Outer joins and EXISTS share out their large side, whichever side that is.
CREATE SCHEMA join_parallel;
SELECT set_config('search_path', 'join_parallel, ' || current_setting('search_path'), false), setseed(0.5) \gset
SET jit = off;
SET enable_nestloop = off;
SET parallel_setup_cost = 0;
SET parallel_tuple_cost = 0;
SET hash_mem_multiplier = 1;

-- Zone 10 y + x is a square at (3 x, 3 y).  Half of them are large enough to be
-- kept by address, and the last two are empty and NULL.
CREATE TABLE zones WITH (parallel_workers = 0) AS
SELECT 10 * y + x AS id, format('POLYGON((%s,%s %s,%s %3$s,%4$s %s))',
	(SELECT string_agg(format('%s %s', 3 * x + 2.0 * i / n, 3 * y), ',') FROM generate_series(0, n) i),
	3 * x + 2, 3 * y + 2, 3 * x, 3 * y)::de9im_shape AS geom
FROM generate_series(0, 9) x, generate_series(0, 29) y, CAST(1 + x % 2 * 39 AS integer) n
UNION ALL VALUES (-1, 'POLYGON EMPTY'::de9im_shape), (-2, NULL);

-- Each zone below 200 holds 100 posts, which are spread over the table.
CREATE TABLE posts WITH (parallel_workers = 2) AS
SELECT i AS id, format('POINT(%s %s)', i % 10 * 3 + 0.5 + random(), i % 200 / 10 * 3 + 0.5 + random())::de9im_shape AS geom
FROM generate_series(1, 20000) i;
ANALYZE zones, posts;

CREATE FUNCTION try(query text, OUT result text, OUT type text, OUT shares_posts boolean, OUT in_batches boolean)
	LANGUAGE plpgsql AS $$
DECLARE
	node jsonb;
BEGIN
	EXECUTE 'EXPLAIN (ANALYZE, TIMING OFF, FORMAT JSON) ' || query INTO node;
	node := jsonb_path_query_first(node, 'strict $.** ? (@."Custom Plan Provider" == "de9im Join")');
	type := node ->> 'Join Type';
	shares_posts := node #> '{Plans,0}' @> '{"Relation Name": "posts", "Parallel Aware": true}';
	in_batches := (node -> 'Batches')::integer > 1;
	EXECUTE query INTO result;
END $$;

-- The ids below 200 add up to 19,900, and the rest to 24,947.
CREATE VIEW each_join AS
SELECT name, t.* FROM (VALUES
	('left', 'zones z LEFT JOIN posts p ON %s'),
	('unmatched', 'zones z LEFT JOIN posts p ON %s WHERE p.id IS NULL'),
	('never', 'zones z LEFT JOIN posts p ON %s AND current_user IS NULL'),
	('exists', 'zones z WHERE EXISTS (SELECT FROM posts p WHERE %s)'),
	('not exists', 'zones z WHERE NOT EXISTS (SELECT FROM posts p WHERE %s)')) c (name, tables),
	try('SELECT (count(*), sum(z.id), count(*) FILTER (WHERE z.geom::text LIKE ''POLYGON((%''))::text FROM ' ||
		format(tables, 'de9im_contains(z.geom, p.geom)')) t;
TABLE each_join;
SET parallel_leader_participation = off;
SET work_mem = '64kB';
SELECT name, result, in_batches FROM each_join;
RESET parallel_leader_participation;
RESET work_mem;

-- With no worker to be had, the leader does it all.
SET max_parallel_workers = 0;
SELECT name, result FROM each_join;
RESET max_parallel_workers;

-- Each scan of the Gather starts afresh.
SET enable_material = off;
SELECT * FROM try('SELECT array_agg(n) FROM (VALUES (1), (2), (3)) v LEFT JOIN (SELECT count(*) AS n
	FROM zones z WHERE NOT EXISTS (SELECT FROM posts p WHERE de9im_contains(z.geom, p.geom))) s ON true');

-- One process searches the index, and the others have nothing to do.
CREATE INDEX ON posts USING gist (geom);
SET enable_bitmapscan = off;
SELECT * FROM try('SELECT (count(*), count(p.id))::text FROM (SELECT * FROM zones WHERE id + 0 > 197 AND id + 0 > 0) z
	LEFT JOIN posts p ON de9im_contains(z.geom, p.geom)');

SET client_min_messages = warning;
DROP SCHEMA join_parallel CASCADE;
