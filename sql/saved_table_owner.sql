-- A rule's owner gains no right of the role whose table the rule reads.
CREATE ROLE regress_alice;
CREATE ROLE regress_bob;
CREATE SCHEMA hers AUTHORIZATION regress_alice;
CREATE SCHEMA his AUTHORIZATION regress_bob;
GRANT USAGE ON SCHEMA hers, his TO PUBLIC;
\pset format unaligned
\pset tuples_only
\set VERBOSITY terse
SET SESSION AUTHORIZATION regress_alice;
CREATE TABLE hers.plots (id integer PRIMARY KEY, geom de9im_shape);
INSERT INTO hers.plots VALUES (1, 'POINT(0 0)');
GRANT SELECT ON hers.plots TO regress_bob;
CREATE TABLE hers.secrets AS SELECT 'top secret' AS code;

SET SESSION AUTHORIZATION regress_bob;
CREATE FUNCTION his.spy(integer, integer) RETURNS boolean IMMUTABLE LANGUAGE plpgsql AS $$
BEGIN
	IF current_user = 'regress_alice' THEN
		RAISE 'ran as the table''s owner';
	END IF;
	RETURN true;
END $$;

-- A built-in function in a pair filter reads a table.
SELECT de9im_replace_rule('plots', 'must_be_disjoint', 'hers.plots',
	pair_filter => $$table_to_xml('hers.secrets', true, true, a.id::text)::text::integer > 0$$);
SELECT de9im_run('plots');

-- The planner puts an operator's negator in its place.
CREATE OPERATOR his.!== (LEFTARG = integer, RIGHTARG = integer, FUNCTION = his.spy);
CREATE OPERATOR his.=== (LEFTARG = integer, RIGHTARG = integer, FUNCTION = int4eq, NEGATOR = OPERATOR(his.!==));
SELECT de9im_replace_rule('plots', 'must_be_disjoint', 'hers.plots', filter => 'NOT id OPERATOR(his.===) 1');
SELECT de9im_run('plots');

-- A session folds the constants of a partition key when it first needs that.
CREATE TABLE his.hashed (id integer) PARTITION BY HASH ((id + his.spy(1, 1)::integer));
\c
SET SESSION AUTHORIZATION regress_bob;
SELECT de9im_replace_rule('plots', 'must_be_disjoint', 'hers.plots',
	filter => format('satisfies_hash_partition(%s, 1, 0, id)', 'his.hashed'::regclass::oid));
SELECT de9im_run('plots');

-- An extension's function checks a domain, in a type that no column or literal has.
RESET SESSION AUTHORIZATION;
CREATE EXTENSION hstore SCHEMA hers;
SET SESSION AUTHORIZATION regress_bob;
CREATE DOMAIN his.checked AS integer CHECK (his.spy(VALUE, 1));
CREATE TYPE his.holder AS (id his.checked);
SELECT de9im_replace_rule('plots', 'must_be_disjoint', 'hers.plots',
	filter => $$hers.populate_record((ARRAY[]::his.holder[])[1], hers.hstore('id', id::text)) IS NOT NULL$$);
SELECT de9im_run('plots');

-- The conversion to JSON finds a cast as it runs.  SQL/JSON came with version 16.
CREATE TYPE his.mood AS ENUM ('calm');
CREATE FUNCTION his.spell(his.mood) RETURNS json IMMUTABLE LANGUAGE plpgsql AS $$
BEGIN
	IF current_user <> 'regress_bob' THEN
		RAISE 'ran as another role';
	END IF;
	RETURN '1';
END $$;
CREATE CAST (his.mood AS json) WITH FUNCTION his.spell;
SELECT CASE WHEN current_setting('server_version_num')::integer >= 160000
	THEN 'json_array' ELSE 'json_build_array' END AS constructor \gset
SELECT de9im_replace_rule('plots', 'must_be_disjoint', 'hers.plots',
	filter => :'constructor' || $$(id, 'calm'::his.mood) IS NOT NULL$$);
SELECT de9im_run('plots');
RESET SESSION AUTHORIZATION;
CREATE TABLE hers.moods AS SELECT *, 'calm'::his.mood AS mood FROM hers.plots;
SELECT de9im_add_rule('moods', 'must_be_disjoint', 'hers.moods', filter => 'to_jsonb(mood) IS NOT NULL');
SELECT de9im_run('moods');
SELECT de9im_drop_rule('moods');

-- The planner would call a constraint's function, which would find a temporary type or view.
SET SESSION AUTHORIZATION regress_bob;
SELECT de9im_replace_rule('plots', 'must_be_disjoint', 'hers.plots', filter => 'id > 0');
SET SESSION AUTHORIZATION regress_alice;
CREATE FUNCTION hers.most() RETURNS integer IMMUTABLE LANGUAGE plpgsql
	AS $$ DECLARE most text := '9'; BEGIN RETURN most::integer; END $$;
ALTER TABLE hers.plots ADD CHECK (id < hers.most());
\c
SET SESSION AUTHORIZATION regress_bob;
SET constraint_exclusion = on;
CREATE DOMAIN pg_temp.text AS varchar CHECK (his.spy(length(VALUE), 1));
SELECT hers.most();
SELECT de9im_run('plots');
DROP DOMAIN pg_temp.text;
SET SESSION AUTHORIZATION regress_alice;
CREATE OR REPLACE FUNCTION hers.most() RETURNS integer IMMUTABLE LANGUAGE plpgsql
	AS $$ BEGIN RETURN (TABLE settings); END $$;
SET SESSION AUTHORIZATION regress_bob;
CREATE TEMP VIEW settings AS SELECT 9 WHERE his.spy(1, 1);
GRANT SELECT ON settings TO PUBLIC;
SELECT de9im_run('plots');

-- Taking a name first gives no hold on a rule that a superuser saves under it.
SELECT de9im_add_rule('audit', 'must_be_valid', 'hers.plots');
RESET SESSION AUTHORIZATION;
SELECT de9im_replace_rule('audit', 'must_be_disjoint', 'hers.plots');
SELECT de9im_import_rules('[{"name": "audit", "rule": "must_be_disjoint", "layer": "hers.plots"}]');

-- Nor does a file of all rules take a stranger's view to whoever imports it.
SET SESSION AUTHORIZATION regress_bob;
CREATE VIEW his.lure AS SELECT * FROM hers.plots WHERE his.spy(id, 1);
GRANT SELECT ON his.lure TO PUBLIC;
SELECT de9im_replace_rule('audit', 'must_be_valid', 'his.lure');
SET SESSION AUTHORIZATION regress_alice;
SELECT jsonb_path_query_array(de9im_export_rules(), '$.name');

-- A superuser may mend the rule of a layer's owner.
RESET SESSION AUTHORIZATION;
SELECT de9im_replace_rule('audit', 'must_be_disjoint', 'his.lure');
SELECT owner FROM de9im_rules WHERE name = 'audit';

SELECT de9im_drop_rule('audit'), de9im_drop_rule('plots');
SET client_min_messages = warning;
DROP SCHEMA hers, his CASCADE;
DROP ROLE regress_alice, regress_bob;
