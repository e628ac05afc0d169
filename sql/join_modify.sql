-- The join node in UPDATE, DELETE, MERGE and FOR UPDATE.
CREATE SCHEMA join_modify;
SELECT set_config('search_path', 'join_modify, ' || current_setting('search_path'), false) \gset

-- Nine zones of 100 points each, among 1,600.
CREATE TABLE zones AS
SELECT 10 * y + x AS id,
	format('POLYGON((%1$s %2$s,%3$s %2$s,%3$s %4$s,%1$s %4$s,%1$s %2$s))',
		10 * x, 10 * y, 10 * x + 10, 10 * y + 10)::de9im_shape AS geom
FROM generate_series(0, 2) x, generate_series(0, 2) y;
CREATE TABLE plain AS
SELECT x, y, NULL::integer AS zone, format('POINT(%s.5 %s.5)', x, y)::de9im_shape AS geom
FROM generate_series(0, 39) x, generate_series(0, 39) y;
CREATE TABLE parted (LIKE plain) PARTITION BY RANGE (x);
CREATE TABLE parted_west PARTITION OF parted FOR VALUES FROM (0) TO (15);
CREATE TABLE parted_east (geom de9im_shape, zone integer, y integer, x integer);
ALTER TABLE parted ATTACH PARTITION parted_east DEFAULT;
INSERT INTO parted TABLE plain;
CREATE TABLE inherited (LIKE plain);
CREATE TABLE heir (note text) INHERITS (inherited);
INSERT INTO inherited SELECT * FROM plain WHERE y < 15;
INSERT INTO heir SELECT * FROM plain WHERE y >= 15;
ANALYZE zones, plain, parted, inherited, heir;

EXPLAIN (COSTS OFF)
UPDATE plain p SET zone = z.id FROM zones z WHERE de9im_contains(z.geom, p.geom);

-- Runs the command on a table, counts its rows, and takes the command back.
CREATE FUNCTION try(command text, target regclass,
		OUT join_nodes integer, OUT rows integer, OUT in_right_zone integer, OUT in_wrong_zone integer)
	LANGUAGE plpgsql AS $$
DECLARE
	plan jsonb;
BEGIN
	EXECUTE 'EXPLAIN (VERBOSE, FORMAT JSON) ' || format(command, target) INTO plan;
	EXECUTE format(command, target);
	join_nodes := jsonb_array_length(
		jsonb_path_query_array(plan, 'strict $.** ? (@."Custom Plan Provider" == "de9im Join")'));
	EXECUTE format('SELECT count(*), count(*) FILTER (WHERE zone = y / 10 * 10 + x / 10),
		count(*) FILTER (WHERE zone <> y / 10 * 10 + x / 10) FROM %s', target)
		INTO rows, in_right_zone, in_wrong_zone;
	RAISE query_canceled;
EXCEPTION WHEN query_canceled THEN
END $$;

SELECT name, target, t.* FROM (VALUES
	('update', 'UPDATE %s p SET zone = z.id FROM zones z WHERE de9im_contains(z.geom, p.geom)'),
	('update, two joins', 'UPDATE %s p SET zone = z.id FROM zones z, zones corner
		WHERE de9im_contains(z.geom, p.geom) AND de9im_dwithin(p.geom, corner.geom, 1) AND corner.id %% 100 = 0'),
	('update, moving rows', 'UPDATE %s p SET zone = z.id + 1, x = x + 10 FROM zones z
		WHERE de9im_contains(z.geom, p.geom) RETURNING p.tableoid, p.ctid, z'),
	('delete', 'DELETE FROM %s p USING zones z WHERE de9im_contains(z.geom, p.geom)'),
	('delete, not exists', 'DELETE FROM %s p WHERE NOT EXISTS (SELECT FROM zones z WHERE de9im_contains(z.geom, p.geom))'),
	('delete, itself', 'DELETE FROM %1$s a USING %1$s b WHERE a.x > b.x AND de9im_dwithin(a.geom, b.geom, 1)'),
	('merge', $$MERGE INTO %s p USING (TABLE zones UNION ALL SELECT 99, 'POINT(95 95)') z
		ON de9im_contains(z.geom, p.geom)
		WHEN MATCHED AND z.id = 0 THEN DELETE
		WHEN MATCHED THEN UPDATE SET zone = z.id
		WHEN NOT MATCHED THEN INSERT VALUES (95, 95, z.id, z.geom)$$),
	('for update', 'SELECT FROM %s p JOIN zones z ON de9im_contains(z.geom, p.geom) FOR UPDATE')
	) c (name, command), unnest('{plain,parted,inherited}'::regclass[]) target, try(command, target) t
ORDER BY name, target::text;

SET client_min_messages = warning;
DROP SCHEMA join_modify CASCADE;
