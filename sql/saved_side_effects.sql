-- Code that runs in the midst of an edit or a check can neither evade a rule nor crash the server.
CREATE ROLE regress_editor;
CREATE SCHEMA own AUTHORIZATION regress_editor;
SET search_path = own, public;
\pset format unaligned
\pset tuples_only
\set VERBOSITY terse
CREATE TABLE zones (id integer PRIMARY KEY, geom de9im_shape);
CREATE INDEX ON zones USING gist (geom);
CREATE TABLE wells (LIKE zones INCLUDING ALL);
CREATE TABLE pits (LIKE zones INCLUDING ALL);
INSERT INTO zones VALUES (1, 'POLYGON((0 0, 9 0, 9 9, 0 9, 0 0))');
INSERT INTO wells VALUES (1, 'POINT(1 1)');
GRANT INSERT, TRUNCATE ON zones, wells, pits TO regress_editor;
SELECT de9im_add_rule('inside', 'must_be_inside', 'wells', 'zones'), de9im_enforce('inside');
SELECT de9im_add_rule('pits', 'must_be_disjoint', 'pits'), de9im_watch('pits');

-- The planner calls meddle, which runs the SQL that is pending, once.
SET SESSION AUTHORIZATION regress_editor;
CREATE TABLE pending (sql text);
CREATE FUNCTION run_pending() RETURNS boolean SET search_path = own, public, pg_temp LANGUAGE plpgsql AS $$
DECLARE
	command text;
BEGIN
	DELETE FROM pending RETURNING sql INTO command;
	EXECUTE coalesce(command, 'SELECT');
	RETURN true;
END $$;
CREATE FUNCTION meddle() RETURNS boolean IMMUTABLE LANGUAGE plpgsql AS $$ BEGIN RETURN own.run_pending(); END $$;

-- The editor's own rule is the last to be checked at commit.
CREATE TABLE mine (id integer PRIMARY KEY, geom de9im_shape);
CREATE INDEX ON mine USING gist (geom);
SELECT de9im_add_rule('zz', 'must_be_disjoint', 'mine', filter => 'meddle()'), de9im_enforce('zz');
CREATE PROCEDURE at_commit(command text) LANGUAGE sql AS $$ TRUNCATE mine; INSERT INTO pending VALUES (command) $$;
CALL at_commit('TRUNCATE zones');
CALL at_commit($$INSERT INTO pits VALUES (1, 'POINT(1 1)'), (2, 'POINT(1 1)')$$);
CALL at_commit($$DO 'DECLARE left_open refcursor; BEGIN OPEN left_open FOR TABLE pg_class; END'$$);
SELECT (SELECT count(*) FROM pending), (SELECT count(*) FROM pg_cursors);

-- A reload within a statement does not make that statement's fault an old one.
CREATE FUNCTION reload() RETURNS void LANGUAGE sql
	AS $$ TRUNCATE zones; INSERT INTO zones VALUES (1, 'POLYGON((0 0, 9 0, 9 9, 0 9, 0 0))') $$;
INSERT INTO wells VALUES (2, 'POINT(50 50)') RETURNING reload();
INSERT INTO wells VALUES (3, 'POINT(5 5)') RETURNING reload();
RESET SESSION AUTHORIZATION;
SELECT (SELECT count(*) FROM zones), (SELECT count(*) FROM pits), (SELECT array_agg(id ORDER BY id) FROM wells);

-- An editor's run does not get another SRID taken for the layer's, then or later.
GRANT SELECT, DELETE ON pits TO regress_editor;
INSERT INTO pits VALUES (1, 'POINT(1 1)');
SELECT faults FROM de9im_enforce('pits'), de9im_run('pits');
SET SESSION AUTHORIZATION regress_editor;
\set strays 'INSERT INTO pits VALUES (2, ''SRID=3857;POINT(20 20)''), (3, ''SRID=3857;POINT(30 30)'')'
BEGIN;
:strays;
SELECT faults FROM de9im_run('pits');
COMMIT;
BEGIN;
:strays;
SELECT faults FROM de9im_run('pits');
DELETE FROM pits WHERE id > 1;
COMMIT;
:strays;
RESET SESSION AUTHORIZATION;

-- The privilege TRIGGER replaces no trigger of a rule's, nor of the table of rules.
GRANT ALL ON zones, de9im_rules TO regress_editor;
SET SESSION AUTHORIZATION regress_editor;
DO $$
DECLARE
	target record;
BEGIN
	FOR target IN SELECT tgname, tgrelid::regclass, tgfoid::regproc FROM pg_trigger
		WHERE tgrelid IN ('zones'::regclass, 'de9im_rules'::regclass) AND tgname LIKE 'de9im%truncate%' ORDER BY tgrelid
	LOOP
		BEGIN
			EXECUTE format('CREATE OR REPLACE TRIGGER %I BEFORE TRUNCATE ON %s FOR EACH STATEMENT WHEN (false) EXECUTE FUNCTION %s()',
				target.tgname, target.tgrelid, target.tgfoid);
		EXCEPTION WHEN insufficient_privilege THEN
			RAISE NOTICE 'refused on %', target.tgrelid;
		END;
	END LOOP;
END $$;

-- A rule that only claims that the transaction has failed does not stop a run of all.
INSERT INTO pending VALUES ($$DO 'BEGIN RAISE serialization_failure; END'$$);
RESET SESSION AUTHORIZATION;
REVOKE ALL ON de9im_rules FROM regress_editor;
SELECT name, faults FROM de9im_run();
DELETE FROM pending;

-- A command that is skipped leaves the layer that it names alone.
ALTER TABLE IF EXISTS missing NO INHERIT pits;

-- No change to a layer has a number read as a pointer.
SET SESSION AUTHORIZATION regress_editor;
CREATE TABLE plots (id text PRIMARY KEY, code text, number bigint, geom de9im_shape);
CREATE TABLE twins (id text PRIMARY KEY, code bigint, number bigint, geom bigint);
INSERT INTO plots VALUES ('a', 'a', 8, 'LINESTRING(0 0, 1 1)'), ('b', 'b', 9, 'LINESTRING(0 0, 1 1)');
INSERT INTO twins VALUES ('a', 8, 8, 8);
\set check 'SELECT count(*) FROM de9im_check(''must_be_disjoint'', ''plots'', filter => ''meddle()'''
INSERT INTO pending VALUES ('ALTER TABLE plots RENAME geom TO shape; ALTER TABLE plots RENAME number TO geom');
:check);
UPDATE pending SET sql = 'ALTER TABLE plots RENAME TO former; ALTER TABLE twins RENAME TO plots';
:check);
UPDATE pending SET sql = 'ALTER TABLE plots ALTER code TYPE bigint USING 8';
:check, pair_filter => 'a.code = b.code');
SELECT count(*) FROM de9im_check('must_be_disjoint', 'plots', pair_filter => 'a.code = b.code AND meddle()');

-- A repair reads through a query of its own, and an index's expression runs before that.
DELETE FROM pending;
CREATE INDEX ON plots (number) WHERE meddle();
INSERT INTO pending VALUES ('ALTER TABLE plots RENAME id TO name; ALTER TABLE plots RENAME number TO id');
SELECT count(*) FROM de9im_repair('plots', 1);
RESET SESSION AUTHORIZATION;

SELECT count(de9im_drop_rule(name)) FROM de9im_rules;
SET client_min_messages = warning;
DROP SCHEMA own CASCADE;
DROP ROLE regress_editor;
ALTER SEQUENCE de9im_fault_ids RESTART;
