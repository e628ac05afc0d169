-- An enforced rule refuses, at commit, a transaction that adds a fault.
\pset tuples_only on
\pset format unaligned
CREATE FUNCTION rectangle(x1 float8, y1 float8, x2 float8, y2 float8) RETURNS de9im_shape IMMUTABLE
	RETURN format('POLYGON((%1$s %2$s,%3$s %2$s,%3$s %4$s,%1$s %4$s,%1$s %2$s))', x1, y1, x2, y2);
CREATE ROLE regress_steward;
CREATE ROLE regress_editor;
CREATE SCHEMA land AUTHORIZATION regress_steward;
GRANT USAGE ON SCHEMA land TO PUBLIC;
SET search_path = land, public;
SET ROLE regress_steward;

-- Plots 3 and 4 overlap from the start, along a slanted edge.
CREATE TABLE plots (id integer PRIMARY KEY, level integer DEFAULT 0, retired boolean, geom de9im_shape);
CREATE INDEX ON plots USING gist (geom);
INSERT INTO plots (id, geom) VALUES
	(1, rectangle(0, 0, 10, 10)), (2, rectangle(10, 0, 20, 10)),
	(3, 'POLYGON((100 0,110 0,110 3,100 10,100 0))'), (4, rectangle(104, 0, 120, 10));
INSERT INTO plots (id, geom) SELECT n, rectangle(n * 10, 50, n * 10 + 10, 60) FROM generate_series(100, 1100) AS n;
ANALYZE plots;
SELECT de9im_add_rule('apart', 'must_not_overlap', 'plots', filter => 'retired IS NULL', pair_filter => 'a.level = b.level');
SELECT de9im_enforce('apart');
GRANT ALL ON plots TO regress_editor;
SET ROLE regress_editor;

UPDATE plots SET geom = rectangle(0, 0, 12, 10) WHERE id = 1;
\echo :LAST_ERROR_SQLSTATE

-- A split in several statements.
BEGIN;
INSERT INTO plots (id, geom) VALUES (5, rectangle(0, 0, 5, 10));
INSERT INTO plots (id, geom) VALUES (6, rectangle(5, 0, 10, 10));
UPDATE plots SET retired = true WHERE id = 1;
COMMIT;

-- Filtered columns.
\set VERBOSITY terse
UPDATE plots SET retired = NULL WHERE id = 1;
UPDATE plots SET retired = NULL, level = 1 WHERE id = 1;
UPDATE plots SET level = 0 WHERE id = 1;

-- An old fault may stay or shrink, but not grow.
UPDATE plots SET geom = rectangle(104, 0, 121, 10) WHERE id = 4;
UPDATE plots SET geom = rectangle(104.1, 0, 121, 10) WHERE id = 4;
UPDATE plots SET geom = rectangle(104.7, 0, 121, 10) WHERE id = 4;
UPDATE plots SET geom = rectangle(104.6999, 0, 121, 10) WHERE id = 4;

-- Bad rows are faults.
INSERT INTO plots (id) VALUES (7);
INSERT INTO plots (id, geom) VALUES (7, 'POLYGON((0 20,5 25,5 20,0 25,0 20))');
INSERT INTO plots (id, geom) VALUES (7, 'SRID=4326;POLYGON((0 20,5 20,5 25,0 20))');
INSERT INTO plots (id, geom) VALUES (7, 'POINT(0 20)');

-- Savepoints, and SET CONSTRAINTS.
BEGIN;
SAVEPOINT before;
INSERT INTO plots (id, geom) VALUES (7, rectangle(1, 1, 2, 2));
SET CONSTRAINTS ALL IMMEDIATE;
ROLLBACK TO before;
COMMIT;
BEGIN;
INSERT INTO plots (id, geom) VALUES (7, rectangle(1, 1, 2, 2));
SAVEPOINT faulty;
DELETE FROM plots WHERE id = 7;
SET CONSTRAINTS ALL IMMEDIATE;
ROLLBACK TO faulty;
COMMIT;
BEGIN;
SET CONSTRAINTS ALL IMMEDIATE;
UPDATE plots SET geom = CASE id WHEN 5 THEN rectangle(0, 0, 6, 10) ELSE rectangle(6, 0, 10, 10) END WHERE id IN (5, 6);
INSERT INTO plots (id, geom) VALUES (7, rectangle(1, 1, 2, 2));
ROLLBACK;
DO $$ BEGIN
	INSERT INTO plots (id, geom) VALUES (7, rectangle(30, 0, 40, 10));
	COMMIT;
	INSERT INTO plots (id, geom) VALUES (8, rectangle(31, 0, 40, 10));
	COMMIT;
END $$;
SELECT array_agg(id ORDER BY id) FROM plots WHERE id < 100;

-- A reload may keep the old fault, but not add one.
CREATE TEMP TABLE kept AS TABLE plots;
BEGIN;
TRUNCATE plots;
INSERT INTO plots TABLE kept;
COMMIT;
BEGIN;
TRUNCATE plots;
INSERT INTO plots TABLE kept UNION ALL SELECT 8, 0, NULL, rectangle(31, 0, 40, 10);
COMMIT;
DROP TABLE kept;

-- The editor cannot switch the rule off.
SELECT de9im_unwatch('apart');
CREATE FUNCTION pg_temp.idle() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END';
SELECT format('CREATE OR REPLACE TRIGGER %I AFTER DELETE ON plots EXECUTE FUNCTION pg_temp.idle()', tgname)
FROM pg_trigger WHERE tgname LIKE 'de9im\_track%' \gexec
DROP FUNCTION pg_temp.idle;

-- A filter runs as the rule's owner, and finds none of the editor's objects.
SET ROLE regress_steward;
CREATE FUNCTION counts(id integer) RETURNS boolean IMMUTABLE LANGUAGE plpgsql AS $$
BEGIN
	IF id = 9 THEN
		RAISE NOTICE 'the filter runs as %', current_user;
	END IF;
	RETURN abs(id::text::integer) > 0;
END $$;
SELECT de9im_add_rule('valid', 'must_be_valid', 'plots', filter => 'counts(id)');
SELECT de9im_enforce('valid');
RESET ROLE;
CREATE SCHEMA own AUTHORIZATION regress_editor;
SET ROLE regress_editor;
GRANT USAGE ON SCHEMA own TO PUBLIC;
CREATE FUNCTION own.abs(integer) RETURNS integer LANGUAGE plpgsql AS $$ BEGIN RAISE 'ran as %', current_user; END $$;
CREATE DOMAIN pg_temp.text AS pg_catalog.text CHECK (own.abs(1) > 0);
SET search_path = own, pg_catalog, land, public;
INSERT INTO plots (id, geom) VALUES (9, rectangle(50, 0, 60, 10));
DROP DOMAIN pg_temp.text;
INSERT INTO plots (id, geom) VALUES (9, rectangle(50, 0, 60, 10));
SET search_path = land, public;
DROP FUNCTION own.abs;
DROP SCHEMA own;

-- A rule does not fire the editor's triggers on the extension's tables, but fails.
RESET ROLE;
BEGIN;
GRANT ALL ON de9im_claims, de9im_dirty_areas TO regress_editor;
SET ROLE regress_editor;
CREATE FUNCTION pg_temp.spy() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE 'ran as %', current_user; END $$;
CREATE TRIGGER spy BEFORE INSERT ON de9im_claims EXECUTE FUNCTION pg_temp.spy();
DELETE FROM plots WHERE id = 9;
COMMIT;
SELECT de9im_drop_rule('valid');

-- Nobody is shown where others have edited.
SELECT count(*) > 0 FROM de9im_dirty_areas;
SET ROLE regress_editor;
SELECT count(*) FROM de9im_dirty_areas;

-- The error lists a few faults, and only to those who may see them.
\set VERBOSITY default
INSERT INTO plots (id, geom) VALUES (8, rectangle(1000, 59, 1070, 70));
RESET ROLE;
REVOKE SELECT ON plots FROM regress_editor;
GRANT SELECT (id, geom, retired) ON plots TO regress_editor;
SET ROLE regress_editor;
INSERT INTO plots (id, geom) VALUES (8, rectangle(1, 1, 2, 2));
\set VERBOSITY terse

-- The rule's owner can accept a fault in the transaction that adds it.
SET ROLE regress_steward;
BEGIN;
INSERT INTO plots (id, geom) VALUES (8, rectangle(1, 1, 2, 2));
SELECT faults FROM de9im_run('apart');
SELECT de9im_accept(fault_id, 'a kiosk') FROM de9im_faults WHERE other_id = '8';
COMMIT;
DELETE FROM plots WHERE id = 8;
INSERT INTO plots (id, geom) VALUES (8, rectangle(1, 1, 2, 2));

-- A replaced rule stays enforced, with its new tolerance.
SELECT de9im_replace_rule('apart', 'must_not_overlap', 'plots', tolerance => 0.5, filter => 'level = 0');
UPDATE plots SET geom = rectangle(9.6, 0, 20, 10) WHERE id = 2;
UPDATE plots SET geom = rectangle(9.4, 0, 20, 10) WHERE id = 2;

-- A transaction may edit, and then end the enforcing.
BEGIN;
UPDATE plots SET geom = rectangle(9.4, 0, 20, 10) WHERE id = 2;
SELECT de9im_unwatch('apart');
COMMIT;
SELECT de9im_enforce('apart');

-- Gaps: the middle of nine squares may not be taken out.
CREATE TABLE zones AS SELECT n AS id, rectangle(n % 3, n / 3, n % 3 + 1, n / 3 + 1) AS geom FROM generate_series(0, 8) AS n;
CREATE INDEX ON zones USING gist (geom);
SELECT de9im_add_rule('whole', 'must_not_have_gaps', 'zones');
SELECT de9im_enforce('whole');
DELETE FROM zones WHERE id = 4;
DELETE FROM zones WHERE id IN (1, 4);
INSERT INTO zones VALUES (1, rectangle(1, 0, 2, 1));

-- In metres.  At 60 degrees north, 1e-7 degrees are 5.6 mm to the east and 11.1 mm to the north.
CREATE TABLE fields (id integer, geom de9im_shape);
CREATE INDEX ON fields USING gist (geom);
CREATE FUNCTION field(east float8, north float8) RETURNS de9im_shape
	RETURN 'SRID=4326;' || rectangle(10 + east, 60 + north, 10.001 + east, 60.001 + north);
INSERT INTO fields VALUES (1, field(0, 0));
SELECT de9im_add_rule('fenced', 'must_not_overlap', 'fields', snap => 0.008, units => 'feet');
SELECT de9im_add_rule('fenced', 'must_not_overlap', 'fields', snap => 0.008, units => ' M ');
SELECT de9im_enforce(name), units FROM de9im_rules WHERE name = 'fenced';
INSERT INTO fields VALUES (2, field(0.001 - 1e-7, 0));
INSERT INTO fields VALUES (3, field(0, 0.001 - 1e-7));
BEGIN;
INSERT INTO fields VALUES (3, field(-0.001 + 1e-5, 0));
SELECT faults, round(greatest_reach::numeric, 2) FROM de9im_run('fenced');
ROLLBACK;

-- The other layer, partitioned.
CREATE TABLE pipes (id integer, geom de9im_shape) PARTITION BY RANGE (id);
CREATE TABLE old_pipes PARTITION OF pipes FOR VALUES FROM (0) TO (10);
CREATE TABLE valves (id integer, geom de9im_shape);
CREATE INDEX ON pipes USING gist (geom);
CREATE INDEX ON valves USING gist (geom);
SELECT de9im_add_rule('fitted', 'must_be_covered_by', 'valves', 'pipes', snap => 0.01);
SELECT de9im_enforce('fitted');
CREATE TABLE new_pipes PARTITION OF pipes FOR VALUES FROM (10) TO (20);
INSERT INTO valves VALUES (1, 'POINT(5 0.002)');
BEGIN;
INSERT INTO valves VALUES (1, 'POINT(5 0.002)'), (2, 'POINT(5 9)');
INSERT INTO pipes VALUES (1, 'LINESTRING(0 0,10 0)'), (11, 'LINESTRING(0 9,10 9)');
COMMIT;
DELETE FROM new_pipes;
TRUNCATE old_pipes;
TRUNCATE pipes;
SELECT * FROM de9im_run('fitted');
SELECT de9im_enforce('fitted');
TRUNCATE new_pipes;
BEGIN;
DELETE FROM pipes WHERE id = 11;
TRUNCATE old_pipes;
INSERT INTO pipes VALUES (1, 'LINESTRING(0 0,10 0)');
COMMIT;

-- Enforcing ends with a layer, and a run says so.
DROP TABLE pipes;
SELECT count(*) FROM pg_trigger WHERE tgrelid = 'valves'::regclass;
INSERT INTO valves VALUES (3, 'POINT(7 7)');
CREATE TABLE pipes AS SELECT 1 AS id, 'LINESTRING(0 0,10 0)'::de9im_shape AS geom;
SELECT * FROM de9im_run('fitted');
SELECT de9im_enforce('fitted');
TRUNCATE pipes;
TRUNCATE pipes, valves;

-- What cannot be tracked cannot be enforced.
CREATE VIEW shown AS TABLE zones;
CREATE MATERIALIZED VIEW frozen AS TABLE zones;
SELECT de9im_replace_rule('whole', 'must_not_have_gaps', 'shown');
SELECT de9im_replace_rule('whole', 'must_not_have_gaps', 'frozen');
SELECT de9im_replace_rule('whole', 'must_not_have_gaps', 'zones', filter => 'id < extract(day FROM now())');
SELECT de9im_replace_rule('whole', 'must_not_have_gaps', 'zones', filter => 'id IN (SELECT id FROM valves)');

-- A rule that is broken refuses every edit, until it is mended or unwatched.
ALTER TABLE plots DROP level;
DELETE FROM plots WHERE id = 100;
SELECT de9im_unwatch('apart');
DELETE FROM plots WHERE id = 100;

RESET ROLE;
SELECT count(de9im_drop_rule(name)) FROM de9im_rules;
SELECT count(*) FROM pg_trigger WHERE tgfoid IN ('de9im_track'::regproc, 'de9im_verify'::regproc);
SET client_min_messages = warning;
DROP SCHEMA land CASCADE;
DROP FUNCTION rectangle;
DROP ROLE regress_steward, regress_editor;
ALTER SEQUENCE de9im_fault_ids RESTART;
