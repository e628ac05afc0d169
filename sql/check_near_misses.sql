-- Overshoots and undershoots.  Each answer can be read off the coordinates.

CREATE TABLE streets (id integer PRIMARY KEY, level integer DEFAULT 0, geom de9im_shape);
INSERT INTO streets (id, geom) VALUES
	(1, 'LINESTRING(0 0,100 0)'),
	(2, 'LINESTRING(10 10,10 0.25)'),				-- stops short
	(3, 'LINESTRING(20 10,20 -0.5)'),				-- runs past
	(4, 'LINESTRING(30 10,30 0)'),					-- meets
	(5, 'LINESTRING(40 10,40 2)'),					-- a dead end
	(6, 'LINESTRING(50.75 -0.5,50 -0.5,50 10)'),	-- 1.25 along its line, but 0.5 away
	(7, 'LINESTRING(60 10,60 -1)'),					-- at the limit
	(8, 'MULTILINESTRING((70 10,80 10),(75 20,75 10.125))'),
	(9, 'LINESTRING(0 30,10 30,10 40,0 40,0 30.5)'),	-- near only itself
	(10, 'LINESTRING(100.5 0,110 0)');				-- each end misses the other

CREATE FUNCTION near_misses(layer regclass, tolerance float8, snap float8 = 0, units text = NULL,
	pair_filter text = NULL)
RETURNS TABLE (location de9im_shape, reach numeric, message text) BEGIN ATOMIC
	SELECT location, round(reach::numeric, 3), message
	FROM unnest('{must_not_have_overshoots,Must Not Have Undershoots}'::text[]) AS rule,
		de9im_check(rule, layer, tolerance => tolerance, snap => snap, units => units, pair_filter => pair_filter);
END;

SELECT * FROM near_misses('streets', 1);
SELECT id, other_id, matrix FROM de9im_check('must_not_have_overshoots', 'streets', tolerance => 1.25);

-- What is within the snap is no dangle, and other levels are not missed.
SELECT message FROM near_misses('streets', 1, snap => 0.5);
UPDATE streets SET level = 1 WHERE id = 1;
SELECT message FROM near_misses('streets', 1, pair_filter => 'a.level = b.level');

SELECT * FROM de9im_check('must_not_have_overshoots', 'streets');
SELECT de9im_add_rule('short', 'must_not_have_undershoots', 'streets');

-- At 60 degrees north, a degree is 111,412 m to the north and 55,800 m to the east.
CREATE TABLE lanes (id, geom) AS VALUES
	(1, 'SRID=4326;LINESTRING(10 59.99,10 60.01)'::de9im_shape),
	(2, 'SRID=4326;LINESTRING(10.01 60,10.00001 60)'),
	(3, 'SRID=4326;LINESTRING(10.01 60.001,9.99999 60.001)'),
	(4, 'SRID=4326;LINESTRING(10 60.02,10 60.01001)');
CREATE VIEW lanes_on_globe AS SELECT id, de9im_geography(geom) AS geom FROM lanes;
SELECT location, round(reach, 2) FROM near_misses('lanes', 1, units => 'metres');
SELECT location, round(reach, 2) FROM near_misses('lanes_on_globe', 1);
SELECT count(*) FROM near_misses('lanes', 1.2, units => 'metres');

-- Watched and enforced: the line that is missed may be the one that is edited.
CREATE INDEX ON streets USING gist (geom);
SELECT de9im_add_rule('short', 'must_not_have_undershoots', 'streets', tolerance => 1), de9im_enforce('short');
SELECT faults FROM de9im_run('short');
INSERT INTO streets (id, geom) VALUES (11, 'LINESTRING(35 10.5,45 10.5)');
INSERT INTO streets (id, geom) VALUES (11, 'LINESTRING(35 12,45 12)');
DELETE FROM streets WHERE id = 10;
SELECT faults FROM de9im_run('short');

SELECT de9im_drop_rule('short');
DROP TABLE streets, lanes CASCADE;
DROP FUNCTION near_misses;
ALTER SEQUENCE de9im_fault_ids RESTART;
