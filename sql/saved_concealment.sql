-- No error, notice or stored fault shows a role what it may not read.
CREATE ROLE regress_editor;
CREATE SCHEMA wild;
GRANT USAGE ON SCHEMA wild TO PUBLIC;
SET search_path = wild, public;
CREATE TABLE nests (id text PRIMARY KEY, code text, geom de9im_shape);
CREATE INDEX ON nests USING gist (geom);
INSERT INTO nests VALUES ('eagle', 'top secret', 'POINT(41 42)');
GRANT INSERT, TRUNCATE ON nests TO regress_editor;
CREATE TABLE notes (id integer PRIMARY KEY, geom de9im_shape);
CREATE INDEX ON notes USING gist (geom);
CREATE FUNCTION add_note() RETURNS void SECURITY DEFINER LANGUAGE sql
	AS $$ INSERT INTO wild.notes VALUES (1, 'POINT(0 0)') $$;
CREATE FUNCTION check_now() RETURNS void SECURITY DEFINER LANGUAGE sql
	AS $$ SET CONSTRAINTS ALL IMMEDIATE $$;
SELECT de9im_add_rule('nests', 'forbid intersects', 'nests'), de9im_enforce('nests');
SELECT de9im_add_rule('notes', 'must_be_valid', 'notes'), de9im_enforce('notes');
\set cover 'INSERT INTO nests VALUES (''x'', ''1'', ''POLYGON((0 0, 99 0, 0 99, 0 0))'')'

-- A function with its definer's rights sets off the check.
SET SESSION AUTHORIZATION regress_editor;
BEGIN;
SELECT add_note();
:cover;
COMMIT;
\set SHOW_CONTEXT never
BEGIN;
:cover;
SELECT check_now();
ROLLBACK;
\set SHOW_CONTEXT errors
RESET SESSION AUTHORIZATION;

-- A filter's error quotes a value.
SELECT de9im_replace_rule('nests', 'forbid intersects', 'nests', pair_filter => 'a.code::int = b.code::int');
SET SESSION AUTHORIZATION regress_editor;
:cover;
RESET SESSION AUTHORIZATION;
:cover;

-- So do its notices, and the context of an error that the editor must be told.
CREATE FUNCTION loud(code text) RETURNS boolean IMMUTABLE SET search_path = '' LANGUAGE plpgsql AS $$
BEGIN
	RAISE WARNING 'read %', code;
	RAISE INFO 'read %', code;
	IF code = 'retry' THEN
		EXECUTE format('SELECT wild.give_up(%L)', code);
	END IF;
	RETURN true;
END $$;
CREATE FUNCTION give_up(text) RETURNS void LANGUAGE plpgsql AS $$ BEGIN RAISE serialization_failure; END $$;
SELECT de9im_replace_rule('nests', 'forbid intersects', 'nests', filter => 'loud(code)');
SET SESSION AUTHORIZATION regress_editor;
:cover;
INSERT INTO nests VALUES ('y', 'retry', 'POINT(0 0)');
BEGIN;
TRUNCATE nests;
ROLLBACK;
DO $$ BEGIN RAISE NOTICE 'heard again'; END $$;
RESET SESSION AUTHORIZATION;

-- The right to read the rule's columns shows the fault.
SELECT de9im_replace_rule('nests', 'forbid intersects', 'nests');
GRANT SELECT (id, geom) ON nests TO regress_editor;
SET SESSION AUTHORIZATION regress_editor;
:cover;
RESET SESSION AUTHORIZATION;

-- Neither a plan's estimates nor the steps that it ran tell what a hidden fault holds.
REVOKE SELECT (id, geom) ON nests FROM regress_editor;
SELECT de9im_unwatch('nests');
INSERT INTO nests SELECT 'owl ' || i, '', 'POINT(41 42)' FROM generate_series(1, 20) AS i;
SELECT faults FROM de9im_run('nests');
DELETE FROM nests WHERE id > 'owl 3';
SELECT faults FROM de9im_run('nests');
ANALYZE de9im_faults, de9im_fixed_faults;
CREATE FUNCTION plan_of(faults text, id text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
	plan json;
BEGIN
	EXECUTE format('EXPLAIN (ANALYZE, TIMING OFF, SUMMARY OFF, BUFFERS OFF, FORMAT JSON) SELECT FROM %I WHERE id = ANY (%L)',
		faults, ARRAY[id]) INTO plan;
	RETURN replace(plan::text, id, '');
END $$;
SELECT (SELECT count(*) FROM de9im_faults WHERE id = 'eagle'), (SELECT count(*) FROM de9im_fixed_faults WHERE id = 'eagle');
SET ROLE regress_editor;
SELECT faults, plan_of(faults, 'eagle') = plan_of(faults, 'heron') AS alike
FROM unnest('{de9im_faults, de9im_fixed_faults}'::text[]) AS faults;
RESET ROLE;

-- Nor does a search of an index tell how far one reaches.
CREATE TABLE burrows AS SELECT i AS id, format('POLYGON((%s 0, 9 0, 9 9, %1$s 9, %1$s 0))', i)::de9im_shape AS geom
FROM generate_series(1, 2) AS i;
SELECT greatest_reach FROM de9im_add_rule('burrows', 'must_not_overlap', 'burrows'), de9im_run('burrows');
CREATE FUNCTION rows_removed(reach float8) RETURNS text SET enable_seqscan = off SET enable_sort = off LANGUAGE plpgsql AS $$
DECLARE
	plan json;
BEGIN
	EXECUTE format('EXPLAIN (ANALYZE, FORMAT JSON) SELECT FROM de9im_faults
		WHERE rule_name = ''burrows'' AND NOT accepted AND reach > %s ORDER BY reach DESC NULLS LAST', reach) INTO plan;
	RETURN jsonb_path_query_first(plan::jsonb, '$.** ? (@."Relation Name" == "de9im_faults")."Rows Removed by Filter"');
END $$;
SET ROLE regress_editor;
SELECT rows_removed(1), rows_removed(100);
RESET ROLE;

-- A filter's function cannot read past row security that is forced on a view's owner.
CREATE ROLE regress_keeper;
CREATE TABLE rings AS SELECT 'top secret' AS code;
ALTER TABLE rings OWNER TO regress_keeper, ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE VIEW open_rings AS TABLE rings;
ALTER VIEW open_rings OWNER TO regress_keeper;
GRANT SELECT ON open_rings TO regress_editor;
GRANT CREATE ON SCHEMA wild TO regress_editor;
SET ROLE regress_editor;
CREATE FUNCTION sees_no_ring(integer) RETURNS boolean IMMUTABLE SET search_path = '' SET row_security = on LANGUAGE plpgsql
	AS $$ BEGIN RETURN NOT EXISTS (TABLE wild.open_rings); END $$;
CREATE DOMAIN blind AS integer CHECK (sees_no_ring(VALUE));
CREATE TABLE hides (id integer PRIMARY KEY, geom de9im_shape);
CREATE INDEX ON hides USING gist (geom);
SELECT de9im_add_rule('hides', 'must_be_disjoint', 'hides', filter => $$sees_no_ring(id) AND '{1}'::blind[] IS NOT NULL$$);
SELECT de9im_enforce('hides');
INSERT INTO hides VALUES (1, 'POINT(0 0)'), (2, 'POINT(0 0)');
RESET ROLE;

-- A foreign partition may show each role other rows, even after it is gone.
CREATE EXTENSION file_fdw;
CREATE SERVER files FOREIGN DATA WRAPPER file_fdw;
CREATE TABLE dens (id integer, geom de9im_shape) PARTITION BY LIST (id);
CREATE FOREIGN TABLE far_dens PARTITION OF dens DEFAULT SERVER files
	OPTIONS (program 'echo "1,POINT(1 1)"; echo "2,POINT(1 1)"', format 'csv');
GRANT SELECT ON dens TO regress_editor;
SELECT de9im_add_rule('dens', 'must_be_disjoint', 'dens');
SELECT * FROM de9im_run('dens');
SET ROLE regress_editor;
SELECT count(*) FROM de9im_faults;
RESET ROLE;
DROP FOREIGN TABLE far_dens;
SET ROLE regress_editor;
SELECT count(*) FROM de9im_faults;
RESET ROLE;

SELECT count(de9im_drop_rule(name)) FROM de9im_rules;
SET client_min_messages = warning;
DROP SCHEMA wild CASCADE;
DROP ROLE regress_editor, regress_keeper;
ALTER SEQUENCE de9im_fault_ids RESTART;
