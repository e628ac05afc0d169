# A statement that has waited for a changed row joins that row again, as it now
# is, with the row that it was paired with.

setup
{
	CREATE TABLE zones (id integer, geom de9im_shape);

	-- The join keeps only the address of zone 1, which has many vertices.
	INSERT INTO zones
	SELECT 1, format('POLYGON((%s,10 10,0 10,0 0))', string_agg(i / 4.0 || ' 0', ','))::de9im_shape
	FROM generate_series(0, 40) i;
	INSERT INTO zones VALUES (2, 'POLYGON((10 0,20 0,20 10,10 10,10 0))');

	-- Five points are in zone 1.  The rest make the index worth searching.
	CREATE TABLE points (id integer, zone integer, geom de9im_shape) PARTITION BY RANGE (id);
	CREATE TABLE near PARTITION OF points FOR VALUES FROM (0) TO (1000);
	CREATE TABLE far PARTITION OF points DEFAULT;
	INSERT INTO points SELECT i, NULL, format('POINT(%s %s)', i, CASE WHEN i <= 5 THEN 5 ELSE 50 END)
	FROM generate_series(1, 2000) i;
	CREATE INDEX ON points USING gist (geom);
	ANALYZE zones, points;

	CREATE FUNCTION uses_node(command text) RETURNS boolean LANGUAGE plpgsql AS $$
	DECLARE
		plan text;
	BEGIN
		EXECUTE 'EXPLAIN (FORMAT JSON) ' || command INTO plan;
		RETURN plan LIKE '%de9im Join%';
	END $$;
}

teardown
{
	DROP TABLE zones, points;
	DROP FUNCTION uses_node;
}

# 1 stays in its zone, 2 goes to the other, 3 goes out, 4 is deleted.
session editor
setup { BEGIN; }
step move_points
{
	UPDATE points SET geom = (ARRAY['POINT(1 1)', 'POINT(15 5)', 'POINT(3 11)'])[id] WHERE id <= 3;
	DELETE FROM points WHERE id = 4;
}
step shrink_zone { UPDATE zones SET geom = 'POLYGON((0 0,2.5 0,2.5 10,0 10,0 0))' WHERE id = 1; }
step commit { COMMIT; }
step rollback { ROLLBACK; }

session joiner
setup
{
	SET enable_nestloop = off;
	PREPARE tag AS UPDATE near p SET zone = z.id FROM zones z WHERE de9im_contains(z.geom, p.geom);
	PREPARE tag_near AS UPDATE points p SET zone = z.id FROM zones z WHERE de9im_dwithin(z.geom, p.geom, z.id) AND z.id = 1;
	PREPARE clear AS DELETE FROM points p USING zones z WHERE de9im_contains(z.geom, p.geom);
	PREPARE merge AS MERGE INTO near p USING zones z ON de9im_contains(z.geom, p.geom)
		WHEN MATCHED THEN UPDATE SET zone = z.id;
	PREPARE lock AS SELECT p.id, z.id AS zone, p.geom FROM points p JOIN zones z
		ON de9im_contains(z.geom, p.geom) ORDER BY p.id FOR UPDATE;
	PREPARE lock_left AS SELECT p.id, z.id AS zone FROM points p LEFT JOIN zones z
		ON de9im_contains(z.geom, p.geom) WHERE p.id <= 6 ORDER BY p.id FOR UPDATE OF p;
}
step plans
{
	SELECT bool_and(uses_node('EXECUTE ' || name)) FROM pg_prepared_statements;
}
step tag { EXECUTE tag; }
step tag_near { EXECUTE tag_near; }
step clear { EXECUTE clear; }
step merge { EXECUTE merge; }
step lock { EXECUTE lock; }
step lock_left { EXECUTE lock_left; }
step repeatable_read { BEGIN ISOLATION LEVEL REPEATABLE READ; }
step abort { ROLLBACK; }
step show { SELECT * FROM points WHERE id <= 5 ORDER BY id; }
teardown { DEALLOCATE ALL; }

permutation plans commit
permutation move_points tag commit show
permutation move_points tag rollback show
permutation move_points tag_near commit show
permutation move_points clear commit show
permutation move_points merge commit show
permutation move_points lock commit
permutation move_points lock_left commit
permutation shrink_zone lock commit
permutation move_points repeatable_read tag commit abort
