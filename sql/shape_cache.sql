-- The cache of prepared shapes never changes an answer

-- A staircase of so many steps holds the points with x + y <= steps.
CREATE FUNCTION pg_temp.staircase(steps integer) RETURNS de9im_shape
LANGUAGE sql IMMUTABLE AS $$
	SELECT format('POLYGON((0 0,%s,0 %s,0 0))',
		string_agg(format('%s %s,%1$s %3$s', steps - i, i, i + 1), ',' ORDER BY i),
		steps)::de9im_shape
	FROM generate_series(0, steps - 1) AS i
$$;

-- Short, plain, compressed and out-of-line values
CREATE TEMP TABLE stairs (steps integer, shape de9im_shape);
INSERT INTO stairs SELECT steps, pg_temp.staircase(steps)
FROM unnest('{1,10,50,400,401,6000}'::integer[]) AS steps;
ALTER TABLE stairs ALTER shape SET STORAGE external;
INSERT INTO stairs SELECT steps, pg_temp.staircase(steps)
FROM unnest('{300,301}'::integer[]) AS steps;

CREATE TEMP TABLE points AS
SELECT i, x, y, format('POINT(%s %s)', x + 0.5, y + 0.5)::de9im_shape AS point
FROM generate_series(1, 200) AS i,
	LATERAL (SELECT i * 37 % (i * 3) AS x, i * 53 % (i * 2 + 1) AS y) AS place;

-- The shapes alternate from row to row.
CREATE TEMP VIEW mistakes AS
SELECT count(*) AS pairs,
	count(*) FILTER (WHERE de9im_contains(shape, point) <> (x + y < steps)
		OR de9im_disjoint(point, shape) = (x + y < steps)) AS wrong
FROM (SELECT * FROM points, stairs ORDER BY i, steps OFFSET 0) AS pairs;

TABLE mistakes;
SET de9im.cache_size = '32kB';
TABLE mistakes;
SET de9im.cache_size = 0;
TABLE mistakes;
SELECT count(*) AS pairs, count(*) FILTER (WHERE
	de9im_covers(a.shape, b.shape) <> (a.steps >= b.steps)) AS wrong
FROM stairs AS a, stairs AS b;
RESET de9im.cache_size;

-- A variable changes while its call site lives on; errors leave nothing behind.
DO $$
DECLARE
	shape de9im_shape;
	broken de9im_shape := replace(pg_temp.staircase(100)::text, ',50 50,', ',NaN 50,');
BEGIN
	FOR steps IN 90..110 LOOP
		shape := pg_temp.staircase(steps);
		FOR attempt IN 1..3 LOOP
			BEGIN
				ASSERT de9im_contains(CASE attempt WHEN 2 THEN broken ELSE shape END,
					'POINT(99.5 0.5)') = (steps > 99);
				ASSERT attempt <> 2;
			EXCEPTION WHEN data_exception THEN
				ASSERT attempt = 2;
			END;
		END LOOP;
	END LOOP;
END $$;

-- Idle shapes outlive the query, within the setting.
SET de9im.cache_size = '200kB';
CREATE FUNCTION pg_temp.cached_bytes() RETURNS numeric
LANGUAGE sql VOLATILE AS $$
	SELECT coalesce(sum(total_bytes), 0) FROM pg_backend_memory_contexts
	WHERE name = 'de9im shape'
$$;
SELECT max(bytes) BETWEEN 150000 AND 250000 AS fills_but_keeps_within FROM (
	SELECT de9im_intersects(pg_temp.staircase(steps), 'POINT(0 0)') AS meets,
		pg_temp.cached_bytes() AS bytes
	FROM generate_series(100, 200) AS steps) AS calls
WHERE meets;
SELECT pg_temp.cached_bytes() BETWEEN 150000 AND 200 * 1024 AS kept;
SET de9im.cache_size = 0;
SELECT pg_temp.cached_bytes();
RESET de9im.cache_size;

-- A failed query lets go of its shapes too.
SELECT 1 / (de9im_contains(shape, 'POINT(0.5 0.5)') AND steps < 6000)::integer FROM stairs;
SET de9im.cache_size = 0;
SELECT pg_temp.cached_bytes();
RESET de9im.cache_size;

-- A later statement finds the shape, but never one that its row has ceased to hold.
CREATE TEMP TABLE land AS SELECT shape FROM stairs LIMIT 0;
ALTER TABLE land ALTER shape SET STORAGE external;
CREATE TEMP VIEW lookup AS SELECT de9im_contains(shape, 'POINT(150.5 150.5)') AS inside FROM land;
CREATE TEMP VIEW chunks_read AS
SELECT pg_stat_get_xact_tuples_fetched(indexrelid) AS chunks
FROM pg_class JOIN pg_index ON indrelid = reltoastrelid WHERE oid = 'land'::regclass;
INSERT INTO land VALUES (pg_temp.staircase(300));
TABLE lookup;
BEGIN;
TABLE chunks_read \gset
TABLE lookup;
SELECT chunks - :chunks AS only_the_first_chunk FROM chunks_read;
COMMIT;
UPDATE land SET shape = pg_temp.staircase(301);
VACUUM land;
TABLE lookup;
BEGIN;
TRUNCATE land;
INSERT INTO land VALUES (pg_temp.staircase(300));
TABLE lookup;
ROLLBACK;
VACUUM FULL land;
TABLE lookup;

-- Shapes that differ in one ordinate, anywhere, are told apart.
SELECT count(*) FILTER (WHERE de9im_contains(notched, format('POINT(%s %s)', 199.9 - j, j + 0.9)) = (i = j)) AS wrong
FROM (SELECT i, replace(pg_temp.staircase(200)::text, format(',%s %s,', 200 - i, i + 1),
		format(',%s %s,', 200 - i, i + 0.5))::de9im_shape AS notched
	FROM generate_series(1, 198, 7) AS i OFFSET 0) AS shapes,
	generate_series(1, 198, 7) AS j;
