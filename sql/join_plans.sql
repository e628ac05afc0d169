-- When the join node is chosen, what it reports, and the memory that it takes.
CREATE SCHEMA join_plans;
SELECT set_config('search_path', 'join_plans, ' || current_setting('search_path'), false) AS path \gset

CREATE FUNCTION square(x float8, y float8, side float8) RETURNS de9im_shape
	LANGUAGE sql IMMUTABLE PARALLEL SAFE
	RETURN format('POLYGON((%1$s %2$s,%3$s %2$s,%3$s %4$s,%1$s %4$s,%1$s %2$s))', x, y, x + side, y + side);

-- The topmost join node of a query that has run, or NULL.
CREATE FUNCTION node(query text) RETURNS jsonb
	LANGUAGE plpgsql AS $$
DECLARE
	plan jsonb;
BEGIN
	EXECUTE 'EXPLAIN (ANALYZE, TIMING OFF, FORMAT JSON) ' || query INTO plan;
	RETURN jsonb_path_query_first(plan, 'strict $.** ? (@."Custom Plan Provider" == "de9im Join")');
END $$;

CREATE FUNCTION value_of(query text, OUT result text)
	LANGUAGE plpgsql AS 'BEGIN EXECUTE query INTO result; END';

-- 10,000 unit cells, and 100 districts of 100 cells each.
CREATE TABLE cells AS
SELECT 100 * y + x AS id, square(x, y, 1) AS geom
FROM generate_series(0, 99) x, generate_series(0, 99) y;
CREATE TABLE districts AS
SELECT 10 * y + x AS id, square(10 * x, 10 * y, 10) AS geom
FROM generate_series(0, 9) x, generate_series(0, 9) y;
ALTER TABLE cells ADD PRIMARY KEY (id);
ANALYZE cells, districts;

-- The first query of a connection.
\connect
SET search_path = :path;
EXPLAIN (COSTS OFF)
SELECT * FROM districts d JOIN cells c ON de9im_contains(d.geom, c.geom) AND d.id < c.id;
SET max_parallel_workers_per_gather = 0;

EXPLAIN (COSTS OFF)
SELECT * FROM cells c WHERE NOT EXISTS (SELECT FROM districts d WHERE de9im_within(c.geom, d.geom));
EXPLAIN (COSTS OFF)
SELECT * FROM districts d LEFT JOIN cells c ON d.geom &&# c.geom WHERE c.id IS DISTINCT FROM 7;

-- Along each axis a district's box meets 12 cells, or 11 at the rim: 118 * 118.
-- It covers 10, whichever side it is on.  A cell's box equals only its own.
SELECT n -> 'Candidates' AS candidates, n -> 'Matches' AS matches
FROM unnest(ARRAY[
	'SELECT FROM districts d JOIN cells c ON d.geom &&# c.geom',
	'SELECT FROM districts d JOIN cells c ON de9im_contains(d.geom, c.geom)',
	'SELECT FROM districts d JOIN cells c ON de9im_contains(c.geom, d.geom)',
	'SELECT FROM cells a JOIN cells b ON de9im_equals(a.geom, b.geom)']) query, node(query) n;

-- Many probes go through a grid.  Along each axis, of the 209 positions 0.5
-- apart, 201 are in a district and 9 of those in two; 190 are in an interior.
-- The nest crowds one cell of the grid, and has 40 * 1 + 20 * 4 more pairs.
CREATE TABLE posts AS
SELECT format('POINT(%s %s)', x / 2.0, y / 2.0)::de9im_shape AS geom
FROM generate_series(-4, 204) x, generate_series(-4, 204) y;
CREATE TABLE nest AS
SELECT square(94.9, 94.9, i / 100.0 + 0.205) AS geom FROM generate_series(0, 59) i;
ANALYZE posts, nest;
SELECT count(*) = 210 * 210 AS all_found, count(*) FILTER (WHERE de9im_contains(d.geom, p.geom)) = 190 * 190 AS inside
FROM districts d JOIN posts p ON de9im_intersects(d.geom, p.geom);
SELECT count(*) = 190 * 190 + 40 * 1 + 20 * 4 AS all_found
FROM (SELECT geom FROM districts UNION ALL TABLE nest) d JOIN posts p ON de9im_contains(d.geom, p.geom);

-- Scattered rows are probed in another order than they are read, and none is
-- lost or changed: not a NULL, an expanded array, or a row too wide to buffer.
CREATE TABLE scattered (id integer, note text, geom de9im_shape);
ALTER TABLE scattered ALTER note SET STORAGE PLAIN;
INSERT INTO scattered
SELECT i, CASE WHEN i % 7 > 0 THEN repeat('x', CASE WHEN i > 59000 THEN 7000 ELSE i % 5 END) END,
	CASE WHEN i % 100 > 0 THEN format('POINT(%s.5 %s.5)', i * 37 % 101, i * 61 % 103)::de9im_shape END
FROM generate_series(1, 60000) i;
-- That takes a build side of some size, which a line far away provides.
CREATE TABLE large_districts AS SELECT id, geom FROM districts UNION ALL
SELECT -2, format('LINESTRING(%s)', string_agg(format('%s 500', i), ','))::de9im_shape FROM generate_series(1, 60000) i;
ANALYZE scattered, large_districts;
SELECT count(*) AS rows, count(*) FILTER (WHERE id <> previous + 1) > 10000 AS reordered,
	bool_and(district IS NOT DISTINCT FROM CASE WHEN id % 100 > 0 AND x < 100 AND y < 100
		THEN y / 10 * 10 + x / 10 END) AS right_district,
	bool_and(note IS NOT DISTINCT FROM CASE WHEN id % 7 > 0
		THEN repeat('x', CASE WHEN id > 59000 THEN 7000 ELSE id % 5 END) END AND pair = ARRAY[0, id]) AS intact
FROM (SELECT s.id, s.note, s.pair, d.id AS district, lag(s.id) OVER () AS previous,
		s.id * 37 % 101 AS x, s.id * 61 % 103 AS y
	  FROM (SELECT *, array_append('{0}', id) AS pair FROM scattered OFFSET 0) s
		LEFT JOIN large_districts d ON de9im_contains(d.geom, s.geom)) r;

-- The grid serves a small distance too.  The second scan starts afresh, though
-- the first was cut short.  Along each axis, a point is near two districts if
-- it is beside their border, and near none from 101.5 on.
SELECT most, (SELECT count(*) FROM (
		SELECT FROM large_districts d RIGHT JOIN scattered s ON de9im_dwithin(d.geom, s.geom, 0.8)
		WHERE coalesce(d.id, -1) >= 0 LIMIT most) r) = least(most, (
		SELECT sum((1 + (x % 10 IN (0, 9) AND x BETWEEN 1 AND 98)::integer) *
			(1 + (y % 10 IN (0, 9) AND y BETWEEN 1 AND 98)::integer))
		FROM scattered, mod(id * 37, 101) x, mod(id * 61, 103) y WHERE id % 100 > 0 AND y <= 100)) AS all_found
FROM unnest('{20000,1000000}'::integer[]) most;

-- Rows that may be few, and could search an index, start no workers.
BEGIN;
CREATE TABLE sought AS SELECT id, geom FROM scattered;
CREATE INDEX ON sought USING gist (geom);
ANALYZE sought;
SET LOCAL max_parallel_workers_per_gather = 2;
SET LOCAL parallel_setup_cost = 0;
SET LOCAL min_parallel_table_scan_size = 0;
SELECT n -> 'Parallel Aware' AS parallel
FROM node('SELECT count(*) FROM generate_series(1, 400) i JOIN sought s ON de9im_contains(square(i, i, 1), s.geom)') n;
ROLLBACK;

-- The counts are those of all processes.
BEGIN;
SET LOCAL max_parallel_workers_per_gather = 2;
SET LOCAL parallel_setup_cost = 0;
SET LOCAL min_parallel_table_scan_size = 0;
SELECT n -> 'Parallel Aware' AS parallel, n -> 'Candidates' AS candidates, n -> 'Matches' AS matches
FROM node('SELECT count(*) FROM districts d JOIN cells c ON de9im_contains(d.geom, c.geom)') n;

-- Each process may instead build a part of the table.  One post in four, where
-- x and y are halves, is inside a cell.
SET LOCAL parallel_tuple_cost = 0;
SET LOCAL work_mem = '64MB';
CREATE FUNCTION all_posts() RETURNS SETOF posts
	LANGUAGE plpgsql STABLE PARALLEL SAFE ROWS 40000 AS 'BEGIN RETURN QUERY TABLE posts; END';
SELECT n -> 'Parallel Aware' AS parallel, n ->> 'Join Type' AS type, n -> 'Matches' AS matches, result
FROM unnest(ARRAY[
	'cells c JOIN all_posts() p ON de9im_contains(c.geom, p.geom)',
	'cells c LEFT JOIN all_posts() p ON de9im_contains(c.geom, p.geom) AND c.id % 4 = 0',
	'cells c WHERE EXISTS (SELECT FROM all_posts() p WHERE de9im_contains(c.geom, p.geom))',
	'cells c WHERE NOT EXISTS (SELECT FROM all_posts() p WHERE de9im_contains(c.geom, p.geom) AND c.id % 4 = 0)'
	]) tables, concat('SELECT count(*) FROM ', tables) query, node(query) n, value_of(query) result;
COMMIT;

-- A small table is shared out too, if its rows lead to much work.
CREATE FUNCTION is_parallel(query text) RETURNS boolean
	LANGUAGE plpgsql SET max_parallel_workers_per_gather = 2 AS $$
DECLARE
	plan text;
BEGIN
	EXECUTE 'EXPLAIN (FORMAT YAML) ' || query INTO plan;
	RETURN plan ~ 'de9im Join"\s+Parallel Aware: true';
END $$;
SELECT is_parallel('SELECT count(*) FROM districts d JOIN cells c ON de9im_contains(d.geom, c.geom)') AS little,
	is_parallel('SELECT count(*) FROM cells a JOIN cells b ON de9im_dwithin(a.geom, b.geom, 5)') AS much;

-- Where it could be wrong it is not offered, and a few rows use the index.
CREATE INDEX ON cells USING gist (geom);
SELECT node(query) IS NOT NULL AS chosen, query FROM unnest(ARRAY[
	'SELECT FROM districts d JOIN cells c ON de9im_touches(d.geom, c.geom)',
	'SELECT FROM districts a JOIN districts b ON de9im_disjoint(a.geom, b.geom)',
	$$SELECT FROM districts a JOIN districts b ON de9im_relate(a.geom, b.geom, '******FF*')$$,
	'SELECT FROM districts a JOIN districts b ON a.geom &&# b.geom OR a.id = b.id',
	'SELECT FROM districts a JOIN districts b ON a.geom &&# square(b.id, random(), 1) WHERE a.id < 5',
	'SELECT FROM districts a JOIN districts b ON de9im_dwithin(a.geom, b.geom, a.id + b.id)',
	'SELECT FROM districts a JOIN districts b ON de9im_dwithin(a.geom, b.geom, random())',
	'SELECT FROM cells a JOIN cells b ON de9im_touches(a.geom, b.geom) WHERE a.id = 505',
	'SELECT FROM cells a JOIN cells b ON de9im_touches(a.geom, b.geom) WHERE a.id < 10',
	'SELECT FROM cells a JOIN cells b ON de9im_touches(a.geom, b.geom) LIMIT 3']) query;

-- A nested loop does not win by sparing a sort, even under a costly expression.
CREATE FUNCTION costly(id integer) RETURNS integer LANGUAGE plpgsql IMMUTABLE COST 1e6 AS 'BEGIN RETURN id; END';
SELECT node(format(query, 'cells a JOIN cells b ON de9im_equals(a.geom, b.geom)')) IS NOT NULL AS chosen, query
FROM unnest(ARRAY[
	'SELECT DISTINCT ON (a.id) a.id, b.id FROM %s ORDER BY a.id, b.id',
	'SELECT costly(b.id) FROM %s ORDER BY a.id',
	'SELECT sum(costly(b.id)) FROM %s']) query;

-- For one such filter it guesses a third of the rows, more than the other side.
SELECT n -> 'Index Probes' AS index_probes, n -> 'Matches' AS matches
FROM unnest('{"", AND c.id < 8000}'::text[]) filter, node(
	'SELECT FROM scattered s JOIN cells c ON de9im_contains(c.geom, s.geom) WHERE s.id + 0 < 3 ' || filter) n;

-- For such a filter the planner guesses a few rows.  The join finds out.
SELECT n -> 'Index Probes' AS index_probes, n -> 'Matches' AS matches
FROM unnest('{2,5000}'::integer[]) divisor, node(format(
	'SELECT FROM cells a JOIN cells b ON de9im_equals(a.geom, b.geom) WHERE a.id %% %s = 1 AND a.id + 0 > 0',
	divisor)) n;

SET de9im.enable_join = off;
SELECT node('SELECT FROM districts d JOIN cells c ON de9im_touches(d.geom, c.geom)') IS NULL AS off;
RESET de9im.enable_join;

-- Segments take several times the memory prepared that they do stored.
CREATE TABLE hatches AS
SELECT i AS id, format('MULTILINESTRING(%s)', string_agg(
	format('(%1$s %2$s,%1$s %3$s)', i % 20 + j / 256.0, i / 20 + 0.25, i / 20 + 0.75), ','))::de9im_shape AS geom
FROM generate_series(0, 399) i, generate_series(1, 200) j GROUP BY i;
ANALYZE hatches;

BEGIN;
SET LOCAL work_mem = '256kB';
SET LOCAL hash_mem_multiplier = 2;
SET LOCAL de9im.cache_size = 0;
SET LOCAL enable_nestloop = off;
SELECT n -> 'Matches' AS matches, (n -> 'Batches')::integer > 1 AS in_batches,
	(n -> 'Peak Memory Usage')::integer BETWEEN 256 AND 512 AS within_limit
FROM unnest(ARRAY[
	'SELECT FROM cells a JOIN cells b ON de9im_touches(a.geom, b.geom)',
	'SELECT FROM cells c JOIN hatches h ON de9im_contains(c.geom, h.geom)',
	'SELECT FROM hatches a JOIN hatches b ON de9im_intersects(a.geom, b.geom)']) query, node(query) n;

-- A cursor keeps its temporary files from one fetch to the next.
DECLARE pairs SCROLL CURSOR FOR
SELECT a.id - b.id AS difference FROM cells a JOIN cells b ON de9im_equals(a.geom, b.geom);
FETCH 2 FROM pairs;
MOVE 9997 IN pairs;
FETCH 2 FROM pairs;
FETCH BACKWARD 2 FROM pairs;
DECLARE kept CURSOR WITH HOLD FOR
SELECT d.id - c.id / 1000 * 10 - c.id % 100 / 10 AS difference
FROM districts d JOIN cells c ON de9im_contains(d.geom, c.geom);
FETCH 1 FROM kept;
COMMIT;
MOVE 9998 IN kept;
FETCH ALL FROM kept;
CLOSE kept;

-- Batches are planned from rows as they come, and cut from rows read back.  So
-- a shape that was just computed must weigh as much as a stored one.
BEGIN;
SET LOCAL work_mem = '64kB';
SET LOCAL hash_mem_multiplier = 1;
SELECT bool_and(stored -> 'Batches' = computed -> 'Batches') AS same,
	min((stored -> 'Batches')::integer) = 1 AND max((stored -> 'Batches')::integer) > 3 AS in_and_out
FROM generate_series(10, 150, 2) n,
	CAST('SELECT FROM (SELECT %s AS geom FROM cells LIMIT %s) a
		JOIN (TABLE cells LIMIT 500) b ON de9im_equals(a.geom, b.geom)' AS text) query,
	node(format(query, 'geom', n)) stored, node(format(query, 'geom::bytea::de9im_shape', n)) computed;
COMMIT;

-- A generic plan runs again with other parameters.
SET plan_cache_mode = force_generic_plan;
PREPARE inside(integer) AS
SELECT count(*) FROM districts d JOIN cells c ON de9im_contains(d.geom, c.geom) AND d.id + c.id * 0 < $1;
SELECT node('EXECUTE inside(1)') IS NOT NULL AS chosen;
EXECUTE inside(3);
EXECUTE inside(50);
RESET plan_cache_mode;

-- An equality narrows the search: every fence holds every ping, and has five.
CREATE TABLE fences AS SELECT i AS owner, square(i % 7, i % 11, 50) AS geom FROM generate_series(1, 400) i;
CREATE TABLE pings AS
SELECT (i % 400 + 1)::bigint AS owner, format('POINT(%s %s)', 20 + i % 13, 20 + i % 17)::de9im_shape AS geom
FROM generate_series(1, 2000) i;
ANALYZE fences, pings;
EXPLAIN (COSTS OFF)
SELECT FROM fences f JOIN pings p ON f.owner = p.owner AND de9im_contains(f.geom, p.geom);
BEGIN;
SET LOCAL enable_hashjoin = off;
SET LOCAL enable_mergejoin = off;
SET LOCAL hash_mem_multiplier = 1;
SELECT set_config('work_mem', memory, true), n -> 'Candidates' AS candidates, n -> 'Matches' AS matches,
	(n -> 'Batches')::integer > 1 AS in_batches
FROM unnest('{4MB,64kB}'::text[]) memory, unnest('{400,2}'::integer[]) groups,
	node(format('SELECT FROM fences f JOIN pings p ON f.owner %% %1$s = p.owner %% %1$s
		AND de9im_contains(f.geom, p.geom) /* %2$s */', groups, set_config('work_mem', memory, true))) n
ORDER BY 1, 2;
COMMIT;

-- Once every fence has a ping, no more are read.
SELECT n ->> 'Join Type' AS type, n -> 'Candidates' AS candidates,
	(n #> '{Plans,0,Actual Rows}')::numeric::integer AS pings_read
FROM node('SELECT FROM fences f WHERE EXISTS (SELECT FROM pings p WHERE de9im_contains(f.geom, p.geom))') n;

-- A condition that no row affects is evaluated once.
CREATE FUNCTION noted(answer boolean) RETURNS boolean
	LANGUAGE plpgsql STABLE AS $$BEGIN RAISE NOTICE 'called'; RETURN answer; END$$;
EXPLAIN (COSTS OFF)
SELECT FROM districts d JOIN cells c ON de9im_contains(d.geom, c.geom) AND noted(true);
SELECT count(*) FROM districts d JOIN cells c ON de9im_contains(d.geom, c.geom) AND noted(true);
SELECT count(*) FROM districts d JOIN cells c ON de9im_contains(d.geom, c.geom) AND noted(false);
SELECT count(*), count(d.id) FROM cells c LEFT JOIN districts d ON de9im_contains(d.geom, c.geom) WHERE noted(true);
SELECT count(*), count(d.id) FROM cells c LEFT JOIN districts d ON de9im_contains(d.geom, c.geom) WHERE noted(false);
SELECT count(*), count(d.id) FROM cells c LEFT JOIN districts d ON de9im_contains(d.geom, c.geom) AND noted(false);
SELECT n, (SELECT count(*) FROM districts d JOIN cells c ON de9im_contains(d.geom, c.geom) AND noted(n % 2 = 0))
FROM generate_series(1, 4) n;

-- The distance may change from one scan to the next.  Along each axis, the
-- pairs of districts at most r apart number 10 + 2 * 9 + ... + 2 * (10 - r).
-- At 10 the diagonal pairs, 16 * 16, are too far; the pairs are 44 * 44 - 256.
SELECT distance, (SELECT count(*) FROM districts a JOIN districts b ON de9im_dwithin(a.geom, b.geom, distance))
FROM unnest('{0,9.99,10,15,NULL,Infinity}'::float8[]) distance;
SELECT node('SELECT (SELECT count(*) FROM districts a JOIN districts b ON de9im_dwithin(a.geom, b.geom, n))
	FROM generate_series(1, 2) n') IS NOT NULL AS chosen;

-- A bad distance is an error, however far away its row lies.
SELECT count(*) FROM districts d JOIN cells c ON de9im_dwithin(d.geom, square(c.id + 1000, 0, 1), c.id - 1);
SELECT count(*) FROM districts d JOIN cells c ON de9im_dwithin(square(d.id + 1000, 0, 1), c.geom, d.id - 1);
SELECT count(*) FROM districts d JOIN cells c ON de9im_relate(d.geom, c.geom, 'covers', (SELECT 'NaN'::float8));

-- A shape with another SRID raises an error; one with a NaN, only if it is near.
CREATE TABLE strays (id integer, geom de9im_shape);
INSERT INTO strays SELECT i, format('POINT(%s.5 0.5)', i) FROM generate_series(0, 98) i;
INSERT INTO strays VALUES (99, 'POINT(500 500)');
ANALYZE strays;
\set strays_join 'SELECT count(*) FROM districts d JOIN strays s ON de9im_intersects(d.geom, s.geom)'
SELECT node(:'strays_join') IS NOT NULL AS chosen;
UPDATE strays SET geom = 'SRID=4326;POINT(500 500)' WHERE id = 99;
:strays_join;
UPDATE strays SET geom = 'LINESTRING(500 500,NaN 501)' WHERE id = 99;
:strays_join;
UPDATE strays SET geom = 'SRID=4326;POINT(5 5)' WHERE id = 99;
:strays_join;
UPDATE strays SET geom = 'LINESTRING(5 5,NaN 6)' WHERE id = 99;
:strays_join;
:strays_join AND s.id + d.id * 0 <> 99;

-- Each SRID may be paired with itself.
UPDATE strays SET geom = format('SRID=%s;POINT(%s 0)', 32601 + id % 2, id / 2);
SELECT count(*) FROM strays a JOIN strays b ON de9im_equals(a.geom, b.geom) AND (a.id + b.id) % 2 = 0;

-- Row security applies to both inputs.
CREATE ROLE regress_de9im_joiner;
GRANT USAGE ON SCHEMA join_plans TO regress_de9im_joiner;
GRANT SELECT ON districts, cells TO regress_de9im_joiner;
ALTER TABLE districts ENABLE ROW LEVEL SECURITY;
ALTER TABLE cells ENABLE ROW LEVEL SECURITY;
CREATE POLICY southern ON districts USING (id < 50);
CREATE POLICY even ON cells USING (id % 2 = 0);
SET ROLE regress_de9im_joiner;
SELECT node('SELECT FROM districts d JOIN cells c ON de9im_contains(d.geom, c.geom)') -> 'Matches' AS matches;
RESET ROLE;

SET client_min_messages = warning;
DROP SCHEMA join_plans CASCADE;
DROP ROLE regress_de9im_joiner;
