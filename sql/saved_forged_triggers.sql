-- A trigger that only looks like a rule's neither ends its enforcing nor revives it.
CREATE ROLE regress_forger;
CREATE SCHEMA open;
GRANT ALL ON SCHEMA open TO PUBLIC;
SET search_path = open, public;
\pset format unaligned
\pset tuples_only
\set VERBOSITY terse
SET client_min_messages = warning;

-- A new partition inherits each of these, and still gets its own.
CREATE TABLE wells (id integer, geom de9im_shape) PARTITION BY LIST (id);
CREATE TABLE first_wells PARTITION OF wells FOR VALUES IN (1);
INSERT INTO wells VALUES (1, 'POINT(0 0)');
GRANT ALL ON wells, first_wells TO regress_forger;
SELECT de9im_add_rule('wells', 'must_be_disjoint', 'wells'), de9im_enforce('wells');
SET ROLE regress_forger;
CREATE TABLE handle ();
CREATE CONSTRAINT TRIGGER never AFTER INSERT OR UPDATE OR DELETE ON wells
	FOR EACH ROW WHEN (false) EXECUTE FUNCTION de9im_track('wells');
CREATE CONSTRAINT TRIGGER partly AFTER DELETE ON wells FOR EACH ROW EXECUTE FUNCTION de9im_track('wells');
CREATE CONSTRAINT TRIGGER attached AFTER INSERT OR UPDATE OR DELETE ON wells FROM handle
	FOR EACH ROW EXECUTE FUNCTION de9im_track('wells');
CREATE TRIGGER replaceable AFTER INSERT OR UPDATE OR DELETE ON wells FOR EACH ROW EXECUTE FUNCTION de9im_track('wells');
RESET ROLE;
CREATE TABLE later_wells PARTITION OF wells FOR VALUES IN (2);
GRANT ALL ON later_wells TO regress_forger;
SET ROLE regress_forger;
DROP TABLE handle;
CREATE OR REPLACE TRIGGER replaceable AFTER DELETE ON wells FOR EACH ROW EXECUTE FUNCTION de9im_track('wells');
INSERT INTO wells VALUES (2, 'POINT(0 0)');
RESET ROLE;

-- The triggers go with either layer, even if they were made again as by a restore.
CREATE TABLE nests AS SELECT 1 AS id, 'POINT(0 0)'::de9im_shape AS geom;
CREATE TABLE paths (LIKE nests);
SELECT de9im_add_rule('apart', 'forbid intersects', 'paths', 'nests'), de9im_enforce('apart');
SELECT string_agg(pg_get_triggerdef(oid), ';') FILTER (WHERE tgrelid = 'paths'::regclass) AS on_paths,
	string_agg(format('DROP TRIGGER %I ON nests; %s', tgname, pg_get_triggerdef(oid)), ';')
		FILTER (WHERE tgrelid = 'nests'::regclass) AS on_nests
FROM pg_trigger \gset
:on_nests;
ALTER TABLE paths RENAME TO old_paths;
SET ROLE regress_forger;
CREATE TABLE paths (id integer, geom de9im_shape);
:on_paths;
RESET ROLE;
DROP TABLE old_paths;
SELECT count(*) FROM pg_trigger WHERE tgrelid = 'nests'::regclass;
SET ROLE regress_forger;
INSERT INTO paths VALUES (1, 'POINT(0 0)');

-- A dropped owner stays marked as such when its rule is written again.
SELECT de9im_add_rule('orphan', 'must_be_valid', 'paths');
RESET ROLE;
DROP SCHEMA open CASCADE;
DROP ROLE regress_forger;
SELECT de9im_unwatch('orphan');
SELECT owner FROM de9im_rules WHERE name = 'orphan';

SELECT count(de9im_drop_rule(name)) FROM de9im_rules;
