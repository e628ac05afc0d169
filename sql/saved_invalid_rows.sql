-- An invalid polygon takes part in a watched or enforced rule.
\set VERBOSITY terse
CREATE TABLE pinched (id integer PRIMARY KEY, geom de9im_shape);
CREATE INDEX ON pinched USING gist (geom);
CREATE FUNCTION square(x float8, y float8, side float8) RETURNS de9im_shape LANGUAGE sql
	RETURN format('POLYGON((%1$s %2$s,%3$s %2$s,%3$s %4$s,%1$s %4$s,%1$s %2$s))', x, y, x + side, y + side)::de9im_shape;
INSERT INTO pinched VALUES (1, 'POLYGON((0 0,10 0,10 10,5 10,7 7,3 7,5 10,0 10,0 0))'), (2, square(10, 0, 10));
INSERT INTO pinched SELECT i, square(i, 100, 1) FROM generate_series(100, 3000) i;
ANALYZE pinched;
SELECT de9im_add_rule('pinched', 'must_not_overlap', 'pinched'), de9im_enforce('pinched');
SELECT faults FROM de9im_run('pinched');
SELECT count(de9im_accept(fault_id, 'valid in ArcGIS')) FROM de9im_faults WHERE rule_name = 'pinched';

-- Both overlaps are refused.  The pinched-off hole is no part of the row.
UPDATE pinched SET geom = 'POLYGON((0 0,19 0,19 10,5 10,7 7,3 7,5 10,0 10,0 0))' WHERE id = 1;
INSERT INTO pinched VALUES (3, square(1, 1, 4));
INSERT INTO pinched VALUES (3, square(4.5, 7, 1));
SELECT de9im_assert('pinched');

-- A hole beyond its shell's box is an area of the row, though no index shows it.
UPDATE pinched SET geom = 'POLYGON((0 0,10 0,10 10,5 10,7 7,3 7,5 10,0 10,0 0),(100 100,101 100,100 101,100 100))' WHERE id = 1;
UPDATE pinched SET geom = 'POLYGON((0 0,10 0,10 10,5 10,7 7,3 7,5 10,0 10,0 0),(50 50,52 50,50 52,50 50))' WHERE id = 1;
SELECT faults, accepted FROM de9im_run('pinched');
INSERT INTO pinched VALUES (4, square(50, 50, 1));

-- A watched rule finds such an overlap, and sees it go.
SELECT de9im_unwatch('pinched');
SELECT de9im_watch('pinched');
SELECT faults FROM de9im_run('pinched');
INSERT INTO pinched VALUES (4, square(50, 50, 1)), (5, square(1, 1, 1));
SELECT faults FROM de9im_run('pinched');
UPDATE pinched SET geom = 'POLYGON((0 5,10 5,10 10,5 10,7 7,3 7,5 10,0 10,0 5))' WHERE id = 1;
SELECT faults FROM de9im_run('pinched');

SELECT de9im_drop_rule('pinched');
DROP TABLE pinched;
DROP FUNCTION square;
ALTER SEQUENCE de9im_fault_ids RESTART;
