-- Random joins give the same rows with the join node on and off.
CREATE SCHEMA differential;
SELECT set_config('search_path', 'differential, ' || current_setting('search_path'), false) \gset
SELECT setseed(0.6);

CREATE FUNCTION below(bound integer) RETURNS integer
	LANGUAGE sql RETURN floor(random() * bound);

CREATE FUNCTION any_of(VARIADIC choices text[]) RETURNS text
	LANGUAGE sql RETURN choices[1 + below(cardinality(choices))];

-- On a small lattice, so that much coincides.  The last three kinds are stored
-- compressed or out of line, or take far more memory prepared than stored.
CREATE FUNCTION random_shape() RETURNS de9im_shape
	LANGUAGE plpgsql AS $$
DECLARE
	x integer := below(20);
	y integer := below(20);
	u integer := x + 1 + below(4);
	v integer := y + 1 + below(4);
	kind integer := below(40);
BEGIN
	RETURN CASE
		WHEN kind < 2 THEN NULL
		WHEN kind < 4 THEN any_of('POINT EMPTY', 'POLYGON EMPTY', 'GEOMETRYCOLLECTION EMPTY')
		WHEN kind < 12 THEN format('POINT(%s %s)', x, y)
		WHEN kind < 13 THEN format('POINT Z(%s.1 %s 7)', x, y)
		WHEN kind < 14 THEN format('MULTIPOINT(%s %s,%s %s)', x, y, u, v)
		WHEN kind < 20 THEN format('LINESTRING(%s %s,%s %s)', x, v, u, y)
		WHEN kind < 21 THEN format('LINESTRING(%s %s,1e300 %2$s)', x, y)
		WHEN kind < 22 THEN any_of('POINT(1e300 3)', 'POINT(1e-300 0)', 'POINT(-1e39 1e39)')
		WHEN kind < 30 THEN format('POLYGON((%1$s %2$s,%3$s %2$s,%3$s %4$s,%1$s %4$s,%1$s %2$s))', x, y, u, v)
		WHEN kind < 32 THEN format('POLYGON((%1$s %2$s,%3$s %4$s,%3$s %2$s,%1$s %4$s,%1$s %2$s))', x, y, u, v)
		WHEN kind < 34 THEN format('GEOMETRYCOLLECTION(POINT(%3$s %4$s),POLYGON((%1$s %2$s,%3$s %2$s,%1$s %4$s,%1$s %2$s)))', x, y, u, v)
		WHEN kind < 35 THEN (SELECT format('LINESTRING(%s)', string_agg(format('%s %s', x + i / 256.0, y), ','))
							 FROM generate_series(0, 768) i)
		WHEN kind < 36 THEN (SELECT format('LINESTRING(%s)', string_agg(format('%s %s', x + i / 300.0 + random() / 400, y + random()), ','))
							 FROM generate_series(0, 700) i)
		ELSE (SELECT format('MULTILINESTRING(%s)', string_agg(format('(%1$s %2$s,%1$s %3$s)', x + i / 32.0, y, v), ','))
			  FROM generate_series(0, 64) i)
		END;
END $$;

CREATE TABLE plain AS
SELECT i AS id, nullif(below(5), 0) AS k, random_shape() AS geom FROM generate_series(1, 240) i;
CREATE TABLE indexed AS
SELECT i AS id, nullif(below(5), 0) AS k, random_shape() AS geom FROM generate_series(1, 120) i;
CREATE INDEX ON indexed USING gist (geom);
CREATE TABLE few AS
SELECT i AS id, nullif(below(5), 0) AS k, random_shape() AS geom FROM generate_series(1, 12) i;
CREATE TABLE parted (LIKE plain) PARTITION BY RANGE (k);
CREATE TABLE parted_low PARTITION OF parted FOR VALUES FROM (0) TO (3);
CREATE TABLE parted_rest PARTITION OF parted DEFAULT;
INSERT INTO parted SELECT i, nullif(below(5), 0), random_shape() FROM generate_series(1, 100) i;
ANALYZE plain, indexed, few, parted;

CREATE FUNCTION random_input() RETURNS text
	LANGUAGE sql RETURN any_of('plain', 'plain', 'indexed', 'indexed', 'few', 'parted', 'parted', 'cte',
		'(SELECT * FROM plain WHERE id < 0)',
		'(SELECT * FROM plain ORDER BY id DESC LIMIT 90)',
		'(SELECT * FROM few UNION ALL SELECT id + 100, k, geom FROM indexed)',
		'(SELECT id, coalesce(k, 9) AS k, geom FROM indexed)',
		$$(SELECT id, k, coalesce(geom, 'POINT(3 3)') AS geom FROM indexed)$$,
		'(SELECT p.id, p.k, i.geom FROM plain p LEFT JOIN indexed i ON i.id = p.id * 2 WHERE p.id < 80)');

-- A constant, a parameter, a column of either side (at times NULL), or both.
CREATE FUNCTION random_distance() RETURNS text
	LANGUAGE sql RETURN any_of('1::float8', '(SELECT 0.5::float8)', '(SELECT NULL::float8)',
		'(%1$s.k - 1)::float8', '(%1$s.k - 1)::float8', '(%2$s.k - 1)::float8', '(%2$s.k - 1)::float8',
		'abs(%1$s.k - %2$s.k)::float8');

CREATE FUNCTION random_condition(a text, b text) RETURNS text
	LANGUAGE sql RETURN format(
		format(any_of('de9im_intersects(%s, %s)', 'de9im_touches(%s, %s)', 'de9im_contains(%s, %s)',
					  'de9im_within(%s, %s)', 'de9im_coveredby(%s, %s)', 'de9im_crosses(%s, %s)',
					  'de9im_equals(%s, %s)', 'de9im_overlaps(%s, %s)', '%s &&# %s', '%s &#& %s',
					  $$de9im_relate(%s, %s, 'F***1****+covers')$$,
					  '%1$s &#& %2$s AND de9im_covers(%2$s, %1$s)',
					  '(de9im_touches(%1$s, %2$s) OR de9im_within(%2$s, %1$s))',
					  'de9im_dwithin(%s, %s, %s)', 'de9im_dwithin(%s, %s, %s)', 'de9im_dwithin(%s, %s, %s)',
					  'de9im_dwithin(%1$s, %2$s, %3$s) AND %1$s &#& %2$s',
					  $$de9im_relate(%s, %s, 'covers', %s / 8)$$, $$de9im_relate(%s, %s, 'touches', %s / 8)$$),
			   VARIADIC CASE WHEN random() < 0.5 THEN '{%1$s.geom,%2$s.geom}'::text[]
							 ELSE '{%2$s.geom,%1$s.geom}' END || random_distance()) ||
		any_of('', '', '', ' AND %1$s.id < %2$s.id', ' AND %1$s.k = %2$s.k', ' AND %1$s.k > 1',
			   ' AND (%1$s.k <> %2$s.k OR %2$s.k IS NULL)', ' AND current_user IS NOT NULL',
			   ' AND (SELECT count(*) > 5 FROM few WHERE k > 2)',
			   ' AND %1$s.k::text = %2$s.k::text AND %1$s.id %% 2 = %2$s.id::bigint %% 2',
			   ' AND de9im_relate(%1$s.geom, %2$s.geom) LIKE ''%%2''',
			   ' AND EXISTS (SELECT FROM few f WHERE f.id = %1$s.k + %2$s.k + 7)'),
		a, b);

-- The arguments are three inputs, and the conditions for a and b, and b and c.
CREATE FUNCTION random_join() RETURNS text
	LANGUAGE sql RETURN format(any_of(
		'SELECT a.id, b.id, b.k FROM %1$s a JOIN %2$s b ON %4$s',
		'SELECT a.id, b.id, de9im_relate(a.geom, b.geom) FROM %1$s a JOIN %1$s b ON %4$s',
		'SELECT a.id, b.id, b.k FROM %1$s a LEFT JOIN %2$s b ON %4$s',
		'SELECT a.id, b.id, a.k FROM %1$s a RIGHT JOIN %2$s b ON %4$s',
		'SELECT a.id, b.k FROM %1$s a LEFT JOIN %2$s b ON %4$s WHERE b.k IS DISTINCT FROM a.k',
		'SELECT a.id, b.id FROM %1$s a LEFT JOIN %2$s b ON %4$s WHERE b.geom IS NULL',
		'SELECT a.id, a.k FROM %1$s a WHERE EXISTS (SELECT FROM %2$s b WHERE %4$s)',
		'SELECT a.id, a.k FROM %1$s a WHERE NOT EXISTS (SELECT FROM %2$s b WHERE %4$s)',
		'SELECT a.id, b.id, c.id FROM few a JOIN %2$s b ON %4$s JOIN %3$s c ON %5$s',
		'SELECT a.id, b.id, c.k FROM few a LEFT JOIN %2$s b ON %4$s LEFT JOIN %3$s c ON %5$s',
		'SELECT a.id, b.id, b.n, b.m FROM few a LEFT JOIN
			(SELECT b.*, coalesce(c.id, -1) AS n, c.id AS m FROM %2$s b LEFT JOIN %3$s c ON %5$s) b ON %4$s',
		'SELECT n, (SELECT sum(a.id * 1000 + coalesce(b.id, 0)) FROM %1$s a LEFT JOIN %2$s b ON %4$s '
			|| any_of('AND b.k = n', 'WHERE a.k = n', 'AND a.id + b.id > n * 40')
			|| ') FROM generate_series(1, 3) n',
		'SELECT n, s.* FROM generate_series(1, 3) n, LATERAL (SELECT a.id FROM %1$s a
			WHERE a.k >= n AND NOT EXISTS (SELECT FROM %2$s b WHERE %4$s) OFFSET 0) s'),
		random_input(), random_input(), random_input(),
		random_condition('a', 'b'), random_condition('b', 'c'));

CREATE FUNCTION digest(query text) RETURNS text
	LANGUAGE plpgsql AS $$
DECLARE
	result text;
BEGIN
	EXECUTE query INTO result;
	RETURN result;
END $$;

CREATE TABLE trials (query text, settings text, plan jsonb, node_on text, node_off text);

DO $$
DECLARE
	trial trials;
BEGIN
	SET LOCAL jit = off;
	SET LOCAL hash_mem_multiplier = 1;
	SET LOCAL parallel_setup_cost = 0;
	SET LOCAL parallel_tuple_cost = 0;
	SET LOCAL min_parallel_table_scan_size = 0;
	FOR i IN 1..300 LOOP
		trial.query := format('WITH cte AS MATERIALIZED (SELECT * FROM indexed)
			SELECT md5(string_agg(r::text, '''' ORDER BY r::text)) FROM (%s) r', random_join());
		trial.settings := format('SET LOCAL work_mem = %L;
			SET LOCAL max_parallel_workers_per_gather = %s;
			SET LOCAL parallel_leader_participation = %s;
			SET LOCAL enable_partitionwise_join = %s;
			SET LOCAL de9im.cache_size = %L;
			SET LOCAL de9im.enable_join = on',
			any_of('64kB', '64kB', '200kB', '4MB'), any_of('0', '0', '0', '2'),
			any_of('on', 'off'), any_of('on', 'off'), any_of('0', '100kB', '64MB'));

		EXECUTE trial.settings;
		EXECUTE 'EXPLAIN (ANALYZE, TIMING OFF, FORMAT JSON) ' || trial.query INTO trial.plan;
		trial.node_on := digest(trial.query);

		SET LOCAL de9im.enable_join = off;
		SET LOCAL max_parallel_workers_per_gather = 0;
		trial.node_off := digest(trial.query);
		INSERT INTO trials SELECT trial.*;
	END LOOP;
END $$;

SELECT query, settings FROM trials WHERE node_on IS DISTINCT FROM node_off;

-- What the cache can lend varies with the probe shape, so a build row that is
-- refused at first may fit later in the same pass.  No pair is lost by that.
BEGIN;
SET LOCAL work_mem = '64kB';
SET LOCAL hash_mem_multiplier = 1;
SELECT count(DISTINCT digest(format('SELECT count(*) FROM plain a RIGHT JOIN plain b
	ON de9im_intersects(a.geom, b.geom) AND a.k = b.k /* %s */',
	set_config('de9im.cache_size', kilobytes::text, true)))) AS results
FROM generate_series(0, 400, 4) kilobytes;
COMMIT;

-- The trials reached every kind of join, in every way that it can run.
SELECT count(DISTINCT node_on) > 200 AS varied FROM trials;
SELECT node ->> 'Join Type' AS join_type,
	bool_or((node -> 'Batches')::integer = 1) AS in_memory,
	bool_or((node -> 'Batches')::integer > 1) AS in_batches
FROM trials, jsonb_path_query(plan, 'strict $.** ? (@."Custom Plan Provider" == "de9im Join")') node
GROUP BY 1 ORDER BY 1;
SELECT count(DISTINCT node ->> 'Join Type') >= 4 AS several_types_in_parallel
FROM trials, jsonb_path_query(plan, 'strict $.** ? (@."Custom Plan Provider" == "de9im Join")') node
WHERE (node -> 'Parallel Aware')::boolean;
SELECT feature, count(DISTINCT node ->> 'Join Type') >= 3 AS in_several_join_types,
	bool_or((node -> 'Batches')::integer > 1) AS in_batches,
	bool_or((node -> 'Parallel Aware')::boolean) AS in_parallel
FROM trials, jsonb_path_query(plan, 'strict $.** ? (@."Custom Plan Provider" == "de9im Join")') node,
	LATERAL (VALUES ('column distance', node ->> 'Spatial Cond' ~ 'k - 1'),
		('other distance', node ->> 'Spatial Cond' ~ 'dwithin' AND node ->> 'Spatial Cond' !~ 'k - 1'),
		('snap', node ->> 'Spatial Cond' ~ '''(covers|touches)'''),
		('hash', node ? 'Hash Cond')) f (feature, is_used)
WHERE is_used GROUP BY 1 ORDER BY 1;

SET client_min_messages = warning;
DROP SCHEMA differential CASCADE;
