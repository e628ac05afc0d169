-- Watched and enforced rules see the rows that PostGIS boxes wrongly.
\set VERBOSITY terse
\pset tuples_only on
\pset format unaligned
SET client_min_messages = warning;
CREATE EXTENSION de9im_postgis CASCADE;
CREATE TABLE kerbs (id integer PRIMARY KEY, geom geometry);
INSERT INTO kerbs SELECT i, ST_MakeLine(ST_Point(i, 100), ST_Point(i, 101)) FROM generate_series(100, 3000) i;
CREATE INDEX kerbs_index ON kerbs USING gist (geom);
ANALYZE kerbs;
SELECT de9im_add_rule('kerbs', 'must_not_intersect', 'kerbs'), de9im_enforce('kerbs');
SELECT faults FROM de9im_run('kerbs');

-- PostGIS's box of this turning circle, in degrees, is that of its ends.
\set circle '''CIRCULARSTRING(0 0,0.000001 0.001,0.000002 0)'''
\set across '''LINESTRING(0 0.0009,0 0.0011)'''
SELECT :circle::geometry && :across::geometry, de9im_intersects(:circle, :across);
INSERT INTO kerbs VALUES (1, :circle);
INSERT INTO kerbs VALUES (2, :across);
SELECT faults FROM de9im_run('kerbs');
INSERT INTO kerbs VALUES (2, :across);

-- The same the other way round, and under a rule that is only watched.
DELETE FROM kerbs WHERE id = 1;
INSERT INTO kerbs VALUES (2, :across);
SELECT faults FROM de9im_run('kerbs');
INSERT INTO kerbs VALUES (1, :circle);
DELETE FROM kerbs WHERE id = 2;
SELECT de9im_unwatch('kerbs');
INSERT INTO kerbs VALUES (1, :circle);
SELECT de9im_watch('kerbs');
SELECT faults FROM de9im_run('kerbs');
INSERT INTO kerbs VALUES (2, :across);
SELECT faults FROM de9im_run('kerbs');
DELETE FROM kerbs WHERE id < 100;
SELECT de9im_enforce('kerbs');

-- Its ends nearly meet, and PostGIS takes it for a smaller circle.
INSERT INTO kerbs VALUES (1, 'CIRCULARSTRING(0 0,10 2,0.000000005 0)');
INSERT INTO kerbs VALUES (2, 'LINESTRING(0 50,0 54)');
DELETE FROM kerbs WHERE id < 100;
SELECT faults FROM de9im_run('kerbs');

-- With no index, the stored box of a small half circle must not be trusted.
DROP INDEX kerbs_index;
INSERT INTO kerbs VALUES (1, 'CIRCULARSTRING(0 0,0.00002 0.00002,0.00004 0)');
INSERT INTO kerbs VALUES (2, 'LINESTRING(0.00002 0.00001,0.00002 0.00003)');
DELETE FROM kerbs WHERE id < 100;
CREATE INDEX ON kerbs USING gist (geom);

-- This line moves to run from 1024 to 2048, and keeps its box from 1500 to 2500.
\set moved 'ST_QuantizeCoordinates(postgis_addbbox(''LINESTRING(1500 1500,2000 2000,2500 2500)''), -5)'
SELECT ST_AsText(:moved);
INSERT INTO kerbs VALUES (1, :moved);
INSERT INTO kerbs VALUES (2, 'LINESTRING(1100 1110,1110 1100)');
SELECT faults FROM de9im_run('kerbs');
INSERT INTO kerbs VALUES (2, 'LINESTRING(1100 1110,1110 1100)');
DELETE FROM kerbs WHERE id < 100;

-- A row that ends in NaN is a fault, which cannot be added or grow.  It is left
-- out of the rule, so its box does not matter at commit; a run names it.
\set unfinished 'ST_MakeLine(ARRAY[ST_Point(0, 0), ST_Point(5, 5), ST_Point(''NaN'', ''NaN'')])'
INSERT INTO kerbs VALUES (1, :unfinished);
SELECT de9im_unwatch('kerbs');
INSERT INTO kerbs VALUES (1, :unfinished);
SELECT de9im_enforce('kerbs');
SELECT faults FROM de9im_run('kerbs');
INSERT INTO kerbs VALUES (2, 'LINESTRING(-1 1,1 -1)');
SELECT faults FROM de9im_run('kerbs');
SELECT id, message FROM de9im_faults EXCEPT SELECT id, message FROM de9im_check('must_not_intersect', 'kerbs');

SELECT de9im_drop_rule('kerbs');
DROP TABLE kerbs;
DROP EXTENSION de9im_postgis, postgis;
ALTER SEQUENCE de9im_fault_ids RESTART;
