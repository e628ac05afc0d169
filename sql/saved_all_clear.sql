-- No way of changing a layer gets a fault past an enforced rule, an assertion or the report.
\pset tuples_only on
\pset format unaligned
\set VERBOSITY terse
CREATE SCHEMA clear;
SET search_path = clear, public;
CREATE FUNCTION square(x float8, y float8) RETURNS de9im_shape IMMUTABLE
	RETURN format('POLYGON((%1$s %2$s,%3$s %2$s,%3$s %4$s,%1$s %4$s,%1$s %2$s))', x, y, x + 10, y + 10);
CREATE FUNCTION verdict(name text) RETURNS text
	RETURN array_to_string(ARRAY(SELECT regexp_replace(m[1], '&#\d+;', '"', 'g')
		FROM regexp_matches(de9im_report(ARRAY[name]), '<p class="(?:passed|failed)">([^<]*)', 'g') AS m), ' ');
CREATE TABLE model (id integer PRIMARY KEY, geom de9im_shape);
CREATE INDEX ON model USING gist (geom);

-- Every snapshot sees the rows of COPY FREEZE, so they look old.
BEGIN;
CREATE TABLE frozen (LIKE model INCLUDING ALL);
SELECT de9im_add_rule('frozen', 'must_not_overlap', 'frozen'), de9im_enforce('frozen');
COPY frozen FROM stdin (FREEZE);
1	POLYGON((5 5,15 5,15 15,5 15,5 5))
2	POLYGON((6 6,16 6,16 16,6 16,6 6))
\.
COMMIT;
CREATE TABLE frozen (LIKE model INCLUDING ALL);
INSERT INTO frozen VALUES (1, square(5, 5)), (2, square(6, 6));
SELECT de9im_add_rule('frozen', 'must_not_overlap', 'frozen'), de9im_enforce('frozen');
BEGIN;
TRUNCATE frozen;
COPY frozen FROM stdin (FREEZE);
1	POLYGON((5 5,15 5,15 15,5 15,5 5))
2	POLYGON((6 6,16 6,16 16,6 16,6 6))
\.
COMMIT;
BEGIN;
CLUSTER frozen USING frozen_pkey;
COPY frozen FROM stdin (FREEZE);
3	POLYGON((0 0,6 0,6 6,0 6,0 0))
\.
COMMIT;
SELECT count(*) FROM frozen;

-- A rewrite makes every row look new, but its old faults stay old.
BEGIN;
INSERT INTO frozen VALUES (3, square(100, 0));
SET CONSTRAINTS ALL IMMEDIATE;
ALTER TABLE frozen ADD token uuid DEFAULT gen_random_uuid();
INSERT INTO frozen VALUES (4, square(6, 16));
SAVEPOINT clean;
INSERT INTO frozen VALUES (5, square(105, 0));
ROLLBACK TO clean;
COMMIT;
SELECT count(*) FROM frozen;

-- A new type for a column is an edit of every row.
ALTER TABLE frozen ALTER geom TYPE de9im_shape USING CASE id WHEN 3 THEN square(0, 0) ELSE geom END;
ALTER TABLE frozen ALTER id TYPE bigint;

-- A child is checked as it joins, and from then on.
CREATE TABLE parent (LIKE model INCLUDING ALL);
CREATE TABLE child () INHERITS (parent);
INSERT INTO parent VALUES (1, square(0, 0));
SELECT de9im_add_rule('parent', 'must_not_overlap', 'parent'), de9im_enforce('parent');
SELECT faults FROM de9im_run('parent');
ALTER TABLE child NO INHERIT parent;
SELECT count(*) FROM pg_trigger WHERE tgrelid = 'child'::regclass;
INSERT INTO child VALUES (2, square(5, 5));
ALTER TABLE child INHERIT parent;
CREATE TABLE sibling () INHERITS (parent);
INSERT INTO sibling VALUES (3, square(5, 5));
CREATE SCHEMA annex CREATE TABLE cousin () INHERITS (clear.sibling);
INSERT INTO annex.cousin VALUES (3, square(5, 5));
DROP SCHEMA annex CASCADE;

-- Under a rule that is only watched, the next run finds what a child did while it was away.
SELECT de9im_unwatch('parent'), de9im_watch('parent');
SELECT faults FROM de9im_run('parent');
ALTER TABLE sibling NO INHERIT parent;
INSERT INTO sibling VALUES (3, square(5, 5));
ALTER TABLE sibling INHERIT parent;
SELECT verdict('parent');
SELECT de9im_assert('parent');

-- It does so even if no event trigger fires.
DELETE FROM sibling;
SELECT faults FROM de9im_run('parent');
ALTER EVENT TRIGGER de9im_before_ddl DISABLE;
ALTER EVENT TRIGGER de9im_after_ddl DISABLE;
ALTER TABLE sibling NO INHERIT parent;
INSERT INTO sibling VALUES (3, square(5, 5));
ALTER TABLE sibling INHERIT parent;
ALTER EVENT TRIGGER de9im_before_ddl ENABLE ALWAYS;
ALTER EVENT TRIGGER de9im_after_ddl ENABLE ALWAYS;
SELECT de9im_assert('parent');

-- Partitions that come and go.  Valve 9 is an old fault.
CREATE TABLE pipes (LIKE model INCLUDING ALL) PARTITION BY RANGE (id);
CREATE TABLE valves (LIKE model INCLUDING ALL) PARTITION BY RANGE (id);
CREATE TABLE first_valves PARTITION OF valves FOR VALUES FROM (0) TO (10);
INSERT INTO valves VALUES (9, 'POINT(9 9)');
SELECT de9im_add_rule('fitted', 'must_be_covered_by', 'valves', 'pipes'), de9im_enforce('fitted');
CREATE TABLE mains PARTITION OF pipes FOR VALUES FROM (0) TO (10) PARTITION BY RANGE (id);
CREATE TABLE north_mains PARTITION OF mains DEFAULT;
INSERT INTO pipes VALUES (1, 'LINESTRING(0 0,10 0)');
INSERT INTO valves VALUES (1, 'POINT(5 0)');
DELETE FROM north_mains;
TRUNCATE north_mains;
DROP TABLE north_mains;
CREATE ROLE regress_archivist;
CREATE SCHEMA archive AUTHORIZATION regress_archivist;
ALTER TABLE north_mains SET SCHEMA archive;
SET ROLE regress_archivist;
DROP TABLE archive.north_mains;
DROP SCHEMA archive CASCADE;
RESET ROLE;
ALTER TABLE archive.north_mains OWNER TO regress_archivist;
DROP OWNED BY regress_archivist;
ALTER TABLE archive.north_mains SET SCHEMA clear;
REASSIGN OWNED BY regress_archivist TO CURRENT_USER;
DROP SCHEMA archive;
DROP ROLE regress_archivist;
ALTER TABLE pipes DETACH PARTITION mains;
ALTER TABLE pipes DETACH PARTITION mains CONCURRENTLY;
CREATE TABLE more_valves (LIKE model INCLUDING ALL);
INSERT INTO more_valves VALUES (11, 'POINT(6 0)'), (12, 'POINT(6 1)');
ALTER TABLE valves ATTACH PARTITION more_valves FOR VALUES FROM (10) TO (20);
DELETE FROM more_valves WHERE id = 12;
ALTER TABLE valves ATTACH PARTITION more_valves FOR VALUES FROM (10) TO (20);
INSERT INTO more_valves VALUES (12, 'POINT(6 1)');

-- A partition may be swapped for a copy, old faults and all.
CREATE TABLE fresh_valves (LIKE model INCLUDING ALL);
INSERT INTO fresh_valves TABLE first_valves;
BEGIN;
ALTER TABLE valves DETACH PARTITION first_valves;
ALTER TABLE valves ATTACH PARTITION fresh_valves FOR VALUES FROM (0) TO (10);
COMMIT;
SELECT faults FROM de9im_run('fitted');

-- Removing rows adds no overlap, so that may go on in steps.
CREATE TABLE tiles (LIKE model INCLUDING ALL) PARTITION BY RANGE (id);
CREATE TABLE old_tiles PARTITION OF tiles FOR VALUES FROM (0) TO (10);
SELECT de9im_add_rule('tiles', 'must_not_overlap', 'tiles'), de9im_enforce('tiles');
ALTER TABLE tiles DETACH PARTITION old_tiles CONCURRENTLY;
SELECT count(*) FROM pg_trigger WHERE tgrelid = 'old_tiles'::regclass;

-- No trigger follows the rows of a foreign table, or those that another extension keeps.
CREATE FOREIGN DATA WRAPPER nowhere;
CREATE SERVER nowhere FOREIGN DATA WRAPPER nowhere;
CREATE FOREIGN TABLE abroad () INHERITS (frozen) SERVER nowhere;
DROP FOREIGN DATA WRAPPER nowhere CASCADE;

CREATE TABLE sharded (LIKE model INCLUDING ALL);
INSERT INTO sharded VALUES (1, square(0, 0));
SELECT de9im_add_rule('sharded', 'must_not_overlap', 'sharded'), de9im_enforce('sharded');
SELECT faults FROM de9im_run('sharded');
BEGIN;
SET LOCAL allow_system_table_mods = on;
CREATE TABLE pg_catalog.pg_dist_partition AS SELECT 'sharded'::regclass AS logicalrelid;
SAVEPOINT distributed;
SELECT de9im_assert('sharded');
ROLLBACK TO distributed;
SELECT de9im_enforce('sharded');
ROLLBACK TO distributed;
SELECT de9im_unwatch('sharded'), de9im_watch('sharded');
SELECT faults FROM de9im_run('sharded');
INSERT INTO sharded VALUES (2, square(5, 5));
SELECT faults FROM de9im_run('sharded');
ROLLBACK;

-- After a function is redefined, even one that the filter only calls in turn, a run is a full one.
CREATE TABLE chosen (LIKE model INCLUDING ALL);
INSERT INTO chosen VALUES (1, square(0, 0)), (2, square(5, 5));
CREATE FUNCTION last_id() RETURNS integer IMMUTABLE LANGUAGE plpgsql AS 'BEGIN RETURN 1; END';
CREATE FUNCTION counts(id integer) RETURNS boolean IMMUTABLE LANGUAGE plpgsql AS 'BEGIN RETURN id <= clear.last_id(); END';
SELECT de9im_add_rule('chosen', 'must_not_overlap', 'chosen', filter => 'counts(id)'), de9im_enforce('chosen');
SELECT faults FROM de9im_run('chosen');
CREATE OR REPLACE FUNCTION last_id() RETURNS integer IMMUTABLE LANGUAGE plpgsql AS 'BEGIN RETURN 9; END';
SELECT faults FROM de9im_run('chosen');

-- An enforced rule that can no longer follow the edits refuses them.
INSERT INTO chosen VALUES (3, square(50, 0));
ALTER FUNCTION counts VOLATILE;
INSERT INTO chosen VALUES (4, square(70, 0));

-- An assertion fails once enforcing has ended, whatever ended it.
CREATE TABLE reloaded (LIKE model INCLUDING ALL);
SELECT de9im_add_rule('reloaded', 'must_not_overlap', 'reloaded'), de9im_enforce('reloaded');
DROP TABLE reloaded;
CREATE TABLE reloaded (LIKE model INCLUDING ALL);
INSERT INTO reloaded VALUES (1, square(0, 0));
\set VERBOSITY default
SELECT de9im_assert('reloaded');
\set VERBOSITY terse
SELECT faults FROM de9im_run('reloaded');
SELECT verdict('reloaded');
SELECT de9im_enforce('reloaded');
SELECT de9im_assert('reloaded');
ALTER TABLE reloaded DISABLE TRIGGER ALL;
SELECT de9im_assert('reloaded');
ALTER TABLE reloaded ENABLE TRIGGER ALL;
SELECT de9im_assert('reloaded');
DROP TABLE reloaded;
CREATE TABLE reloaded AS SELECT 1 AS id, square(0, 0) AS geom;
SELECT de9im_unwatch('reloaded');
SELECT de9im_assert('reloaded');

-- So does one that has checked no row.
CREATE TABLE delivery (LIKE model INCLUDING ALL);
SELECT de9im_add_rule('delivery', 'must_not_overlap', 'delivery');
SELECT de9im_assert('delivery');
SELECT faults FROM de9im_run('delivery');
SELECT verdict('delivery');
SELECT de9im_add_rule('beside', 'must_not_overlap_with', 'reloaded', 'delivery');
SELECT de9im_assert('beside');
SELECT verdict('beside');

-- The report knows of edits that no run has seen, and a run counts its rows.
CREATE VIEW counted AS SELECT row_count, other_row_count, rechecked_count FROM de9im_runs WHERE rule_name = 'delivery';
INSERT INTO delivery SELECT n, square(n * 20, 0) FROM generate_series(1, 50) AS n;
SELECT de9im_watch('delivery');
SELECT de9im_run('delivery');
SELECT verdict('delivery'), * FROM counted;
BEGIN;
UPDATE delivery SET geom = square(20, 1) WHERE id = 1;
SELECT verdict('delivery');
COMMIT;
SELECT verdict('delivery');
SELECT de9im_assert('delivery');
SELECT verdict('delivery'), * FROM counted;
DELETE FROM delivery;
SELECT de9im_assert('delivery');

SELECT count(de9im_drop_rule(name)) FROM de9im_rules;
SET client_min_messages = warning;
DROP SCHEMA clear CASCADE;
ALTER SEQUENCE de9im_fault_ids RESTART;
