-- How de9im behaves on its own: growth, two processes, few rows, planning and
-- cancels.

\set points 'CREATE TABLE points AS SELECT * FROM scatter(%s, -125, 25, 58, 24)'
\set points_join 'SELECT count(*) FROM counties a JOIN points b ON de9im_contains(a.geom, b.geom)'

-- In three of these, each segment meets a fixed share of the other shape's.
INSERT INTO growths (name, size, setup, prelude, query, contact_growth)
SELECT name, growth_size, 'CREATE TABLE h AS' || generator, uncached(), 'SELECT de9im_relate(a, b) FROM h',
	CASE WHEN name IN ('combs', 'retrace', 'fans') THEN 100 ELSE 10 END
FROM hard_shapes;

INSERT INTO growths (name, size, setup, query, prelude) VALUES
	('points_in_counties', 300000, :'points', :'points_join', NULL),
	('points_by_index', 10000, :'points', :'points_join', 'SET de9im.enable_join = off'),
	('touching_squares', 40000, $$
		CREATE TABLE squares AS
		SELECT i AS id, ST_MakeEnvelope(i %% side, i / side, i %% side + 1, i / side + 1) AS geom
		FROM generate_series(0, %1$s - 1) i, CAST(sqrt(%1$s) AS integer) side$$,
	 'SELECT count(*) FROM squares a JOIN squares b ON a.id < b.id AND de9im_touches(a.geom, b.geom)',
	 NULL);

INSERT INTO contrasts (suite, name, query, target, before, after)
SELECT 'parallel', *, 'SET max_parallel_workers_per_gather = 0', 'SET max_parallel_workers_per_gather = 1'
FROM ((
	SELECT name, de9im, CASE WHEN suite = 'points' THEN 0.9 END
	FROM comparisons WHERE suite = 'points' OR name = 'relate_country_road' ORDER BY position)
	UNION ALL VALUES
	('counties_left_join_points', $$
		SELECT count(*), count(b.id) FROM counties a LEFT JOIN pts_us b ON de9im_contains(a.geom, b.geom)$$, 0.9),
	('points_left_join_counties', $$
		SELECT count(*), count(a.id) FROM pts_us b LEFT JOIN counties a ON de9im_contains(a.geom, b.geom)$$, 0.9),
	('plain_sql', 'SELECT sum(id::numeric * id % 7) FROM pts_us', NULL)) w;

INSERT INTO contrasts (suite, name, query, before, after)
SELECT 'few', *, 'SET de9im.enable_join = off', 'SET de9im.enable_join = on'
FROM (VALUES
	('one_county_neighbours', $$
		SELECT count(*) FROM counties a JOIN counties b ON de9im_touches(a.geom, b.geom)
		WHERE a.id = 20001$$),
	('one_county_points', $$
		SELECT count(*) FROM counties a JOIN pts_us b ON de9im_contains(a.geom, b.geom)
		WHERE a.id = 20001$$),
	('first_ten_pairs', $$
		SELECT count(*) FROM (
			SELECT FROM counties a JOIN pts_us b ON de9im_contains(a.geom, b.geom) LIMIT 10) s$$)
	) w;

INSERT INTO contrasts (suite, name, query, before, after)
SELECT 'planning', name, 'EXPLAIN (COSTS OFF) ' || query, 'RESET ALL', $$LOAD 'de9im'$$
FROM (VALUES
	('plan_six_tables', $$
		SELECT count(*) FROM counties JOIN states USING (id) JOIN countries USING (id)
			JOIN rivers USING (id) JOIN roads USING (id) JOIN cities USING (id)$$),
	('plan_postgis_join', $$
		SELECT count(*) FROM counties a JOIN states b ON a.geom && b.geom
			JOIN rivers c ON ST_Crosses(c.geom, a.geom)$$)
	) w (name, query);

INSERT INTO interruptions (name, setup, query)
SELECT name, setup, de9im FROM comparisons
WHERE suite IN ('hard', 'points') OR name = 'relate_country_road'
ORDER BY position;
