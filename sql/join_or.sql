-- A join on an OR over different shapes is an Append of spatial joins.
CREATE SCHEMA join_or;
SELECT set_config('search_path', 'join_or, ' || current_setting('search_path'), false) \gset
SELECT setseed(0.22) \gset
SET max_parallel_workers_per_gather = 0;
SET jit = off;

-- Many trips start and end in one zone, and some lack a start or an end.
CREATE TABLE trips AS
SELECT id, CASE WHEN id % 7 > 0 THEN format('POINT(%s %s)', x, y)::de9im_shape END AS start,
	CASE WHEN id % 5 > 0 THEN format('POINT(%s %s)', x + random(), y + random())::de9im_shape END AS finish
FROM (SELECT id, random() * 10 AS x, random() * 10 AS y FROM generate_series(1, 600) id) s;
INSERT INTO trips SELECT * FROM trips WHERE id <= 20;
CREATE TABLE zones AS
SELECT 10 * y + x AS id,
	format('POLYGON((%1$s %2$s,%3$s %2$s,%3$s %4$s,%1$s %4$s,%1$s %2$s))', x, y, x + 1.5, y + 1.5)::de9im_shape AS geom
FROM generate_series(0, 9) x, generate_series(0, 9) y;
ANALYZE trips, zones;

EXPLAIN (COSTS OFF)
SELECT t.id, z.id FROM trips t JOIN zones z ON de9im_within(t.start, z.geom) OR de9im_within(t.finish, z.geom);

CREATE FUNCTION try(query text, OUT joins integer, OUT has_rows boolean, OUT same boolean)
	LANGUAGE plpgsql SET de9im.enable_join = on AS $$
DECLARE
	listing text := format('SELECT array_agg(q::text ORDER BY q::text) FROM (%s) q', query);
	plan text;
	found text;
	expected text;
BEGIN
	EXECUTE 'EXPLAIN (FORMAT JSON) ' || listing INTO plan;
	joins := regexp_count(plan, 'de9im Join');
	EXECUTE listing INTO found;
	SET LOCAL de9im.enable_join = off;
	EXECUTE listing INTO expected;
	has_rows := expected IS NOT NULL;
	same := found = expected;
END $$;

SELECT name, try.*
FROM (VALUES
	('two', '%s'),
	('three', '%s OR de9im_distance(z.geom, t.finish) < 0.2'),
	('a common condition', '(%s) AND t.id %% 3 <> z.id %% 3'),
	('conditions of their own',
		'de9im_within(t.start, z.geom) AND t.id > 9 * z.id OR de9im_within(t.finish, z.geom) AND t.id < 300'),
	('not spatial', '%s OR t.id = z.id'),
	('volatile', '(%s) AND t.id + random() > 50'),
	('locked', '%s FOR SHARE')) forms (name, form),
	try('SELECT t.id AS trip, z.id AS zone FROM trips t JOIN zones z ON ' ||
		format(form, 'de9im_within(t.start, z.geom) OR de9im_within(t.finish, z.geom)'));

-- It can be scanned again with other parameters.
SELECT * FROM try('SELECT i, (SELECT sum(t.id * z.id) FROM trips t JOIN zones z
	ON de9im_within(t.start, z.geom) OR de9im_within(t.finish, z.geom) WHERE t.id % 3 <> i)
	FROM generate_series(0, 2) i');

SET client_min_messages = warning;
DROP SCHEMA join_or CASCADE;
