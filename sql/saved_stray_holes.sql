-- A hole beyond its shell's box is checked as an area, though no index shows
-- it.  No row may overlap it, however it came there, and before any run.
\set VERBOSITY terse
\pset tuples_only on
\pset format unaligned
CREATE FUNCTION square(x float8, y float8, side float8) RETURNS de9im_shape LANGUAGE sql
	RETURN format('POLYGON((%1$s %2$s,%3$s %2$s,%3$s %4$s,%1$s %4$s,%1$s %2$s))', x, y, x + side, y + side)::de9im_shape;
CREATE TABLE lots (id integer PRIMARY KEY, geom de9im_shape) PARTITION BY RANGE (id);
CREATE TABLE lots_a PARTITION OF lots FOR VALUES FROM (0) TO (5000);
CREATE INDEX ON lots USING gist (geom);
INSERT INTO lots SELECT i, square(i, 100, 1) FROM generate_series(100, 3000) i;
\set stray '''POLYGON((0 0,10 0,10 10,0 10,0 0),(50 50,53 50,50 53,50 50))'''
\set pinched '''POLYGON((0 0,10 0,10 10,5 10,7 7,3 7,5 10,0 10,0 0))'''
\set pinched_stray '''POLYGON((0 0,10 0,10 10,5 10,7 7,3 7,5 10,0 10,0 0),(50 50,53 50,50 53,50 50))'''

-- It was there when enforcing began.
INSERT INTO lots VALUES (1, :stray);
ANALYZE lots;
SELECT de9im_add_rule('lots', 'must_not_overlap', 'lots'), de9im_enforce('lots');
INSERT INTO lots VALUES (2, square(50, 50, 1));

-- It comes by an edit that adds no fault, since the row was invalid already.
SELECT de9im_unwatch('lots');
UPDATE lots SET geom = :pinched WHERE id = 1;
SELECT de9im_enforce('lots');
SELECT faults FROM de9im_run('lots');
UPDATE lots SET geom = :pinched_stray WHERE id = 1;
INSERT INTO lots VALUES (2, square(50, 50, 1));

-- Once a run has seen it go, commits are checked locally again.
UPDATE lots SET geom = :pinched WHERE id = 1;
SELECT faults FROM de9im_run('lots');
SET client_min_messages = debug1;
INSERT INTO lots VALUES (2, square(50, 50, 1));
RESET client_min_messages;
DELETE FROM lots WHERE id = 2;

-- It is loaded with the triggers off.
ALTER TABLE lots_a DISABLE TRIGGER USER;
UPDATE lots SET geom = :stray WHERE id = 1;
ALTER TABLE lots_a ENABLE TRIGGER USER;
INSERT INTO lots VALUES (2, square(50, 50, 1));

-- It comes with a partition, in place of an invalid row that is deleted.
SELECT de9im_unwatch('lots');
UPDATE lots SET geom = :pinched WHERE id = 1;
SELECT de9im_enforce('lots');
SELECT faults FROM de9im_run('lots');
CREATE TABLE lots_b AS SELECT 5000 AS id, :pinched_stray::de9im_shape AS geom;
ALTER TABLE lots_b ALTER id SET NOT NULL;
BEGIN;
DELETE FROM lots WHERE id = 1;
ALTER TABLE lots ATTACH PARTITION lots_b FOR VALUES FROM (5000) TO (6000);
COMMIT;
SELECT id FROM lots WHERE id IN (1, 5000);
INSERT INTO lots VALUES (2, square(50, 50, 1));

-- A hole that only crosses its shell is no area, and costs no full check.
SELECT de9im_unwatch('lots');
UPDATE lots SET geom = 'POLYGON((0 0,10 0,10 10,0 10,0 0),(5 5,53 50,50 53,5 5))' WHERE id = 5000;
SELECT faults FROM de9im_run('lots');
SELECT de9im_enforce('lots');
SET client_min_messages = debug1;
INSERT INTO lots VALUES (2, square(50, 50, 1));
RESET client_min_messages;

SELECT de9im_drop_rule('lots');
SELECT count(*) FROM de9im_index_coverage;
DROP TABLE lots;
DROP FUNCTION square;
ALTER SEQUENCE de9im_fault_ids RESTART;
