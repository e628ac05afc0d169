-- Rules as JSON.  test/cluster/rule_files.sh takes them to another database.
\pset tuples_only on
\pset format unaligned
\set SHOW_CONTEXT errors
CREATE SCHEMA files;
SET search_path = files, public;
CREATE TABLE "2024" ("Part No" integer, sheet text, "The Shape" de9im_shape, retired boolean);
CREATE INDEX ON "2024" USING gist ("The Shape");
INSERT INTO "2024" VALUES (1, 'a', 'POINT(0 0)'), (2, 'a', 'POINT(0 0)'), (3, 'a', NULL);
CREATE VIEW shown AS TABLE "2024";
CREATE VIEW flags AS SELECT name, watched, enforced, (SELECT count(*) FROM de9im_exceptions WHERE rule_name = name)
	FROM de9im_rules ORDER BY name;
SELECT de9im_export_rules();
SELECT de9im_import_rules('[]');

-- Keys and values as people write them.
SELECT de9im_import_rules($$[
	{"Name": "apart", " rule ": "Must Be Disjoint", "layer": 2024, "id_column": "sheet, \"Part No\"", "other": null,
		"snap": "1e-3", "tolerance": 0.30000000000000004, "filter": "retired IS NULL", "enforced": "yes"},
	{"name": "valid", "rule": "must_be_valid", "layer": "Files.Shown", "id_column": "Part No", "geom_column": "The Shape"}]$$);
SET extra_float_digits = -3;
SELECT jsonb_array_elements(de9im_export_rules());
RESET extra_float_digits;
SELECT jsonb_path_query_array(de9im_export_rules('{valid}'), '$.name'), de9im_export_rules('{}');
SELECT de9im_export_rules('{valid,appart}');

-- A missing flag keeps its value.
CREATE FUNCTION import(more jsonb) RETURNS SETOF flags LANGUAGE sql AS $$
	SELECT de9im_import_rules(jsonb_build_array((de9im_export_rules('{apart}') -> 0) - '{watched,enforced,exceptions}'::text[] || more));
	SELECT * FROM flags WHERE name = 'apart'
$$;
\set VERBOSITY terse
SELECT import('{}');
SELECT import('{"watched": false}');
SELECT import('{"enforced": false}');
SELECT import('{"watched": false}');
SELECT import('{"watched": true}');
SELECT import('{"enforced": true}');
SELECT import('{"layer": "shown"}');
BEGIN;
SELECT import('{"layer": "shown", "watched": false, "enforced": false}');
ROLLBACK;

-- Exceptions are added, once, and never removed.
SELECT * FROM de9im_run('apart');
SELECT count(de9im_accept(fault_id, 'known')) FROM de9im_faults;
SELECT de9im_export_rules('{apart}') AS file \gset
SELECT import('{"exceptions": []}');
SELECT de9im_drop_rule('apart');
SELECT de9im_import_rules(:'file'), de9im_import_rules(:'file');
SELECT de9im_export_rules('{apart}') = :'file', * FROM de9im_run('apart');

-- One that has followed its fault to other ids makes no room for a second fault when it is imported again.
SELECT de9im_unwatch('apart');
UPDATE "2024" SET sheet = 'b' WHERE "Part No" < 3;
SELECT * FROM de9im_run('apart');
INSERT INTO "2024" VALUES (4, 'b', 'POINT(0 0)');
SELECT de9im_import_rules(:'file');
SELECT * FROM de9im_run('apart');

-- An error says where, and saves nothing.
\set VERBOSITY default
SELECT de9im_import_rules('[{"name": "new", "rule": "must_be_valid", "layer": "shown", "id_column": "sheet"}, {"name": "next", "tolerence": 1}]');
SELECT count(*) FROM de9im_rules;
SELECT de9im_import_rules('{"name": "new"}');
SELECT de9im_import_rules('[{"name": "new", "rule": "must_be_valid", "layer": "nowhere"}]');
SELECT de9im_import_rules('[{"name": "new", "rule": "must_be_valid", "layer": "shown", "id_column": "sheet",
	"exceptions": [{"reason": "none"}]}]');
\set VERBOSITY terse
SELECT de9im_import_rules(NULL);
SELECT de9im_import_rules('"[]"');
SELECT de9im_import_rules('[[]]');
SELECT de9im_import_rules('[{"name": "new", "rule": "must_be_valid"}]');
SELECT de9im_import_rules(:'file'::jsonb || :'file');
SELECT import('{"Snap": 1}');
SELECT import('{"snap": "1,5"}');
SELECT import('{"snap": -1}');
SELECT import('{"id_column": ["sheet"]}');
SELECT import('{"exceptions": {}}');
SELECT import('{"filter": "true); DROP VIEW shown; --"}');
SELECT import('{"exceptions": [{"reason": " ", "fingerprint": "629026b4-2547-2a49-6966-f362f303185f"}]}');
SELECT import('{"exceptions": [{"reason": "r", "fingerprint": "629026b4-2547-2a49-6966-f362f303185f", "fingerprint_version": 3}]}');

-- It needs the rights that de9im_replace_rule does.
CREATE ROLE regress_importer;
GRANT USAGE ON SCHEMA files TO regress_importer;
GRANT SELECT ON "2024", flags TO regress_importer;
SET ROLE regress_importer;
SELECT import('{}');
SELECT import('{"name": "mine", "watched": true}');
SELECT import('{"name": "mine"}');
SELECT owner FROM de9im_rules WHERE name = 'mine';

-- A filter is exported only for a role whose privileges its owner has.
SELECT de9im_add_rule('sly', 'must_be_valid', '"2024"', id_column => 'sheet', filter => 'sheet IS NOT NULL');
SELECT jsonb_path_query_array(de9im_export_rules(), '$.name');
RESET ROLE;
SELECT jsonb_path_query_array(de9im_export_rules(), '$.name');
\set VERBOSITY default
SELECT de9im_export_rules('{mine, sly}');
\set VERBOSITY terse
CREATE ROLE regress_team ROLE regress_importer;
SET ROLE regress_team;
SELECT jsonb_path_query_array(de9im_export_rules('{sly}'), '$.name');
RESET ROLE;
DROP ROLE regress_team;
SELECT de9im_drop_rule('sly');
BEGIN;
REVOKE EXECUTE ON ALL FUNCTIONS IN SCHEMA public FROM PUBLIC;
GRANT EXECUTE ON FUNCTION de9im_import_rules, de9im_export_rules TO regress_importer;
SET ROLE regress_importer;
SELECT import('{"name": "mine"}');
ROLLBACK;
SELECT de9im_drop_rule('mine');

-- A role may run a rule if it may both edit a layer and see the faults, and do no more than that.
SET ROLE regress_importer;
SELECT * FROM de9im_run('apart');
RESET ROLE;
GRANT UPDATE ("The Shape") ON "2024" TO regress_importer;
GRANT ALL ON shown TO regress_importer;
SET ROLE regress_importer;
UPDATE "2024" SET "The Shape" = 'POINT(1 1)' WHERE "Part No" = 4;
SELECT * FROM de9im_run();
SELECT run_as = current_user::regrole, fault_count FROM de9im_runs;
SELECT de9im_accept(fault_id, 'mine') FROM de9im_faults LIMIT 1;
SELECT de9im_unwatch('apart');
RESET ROLE;
REVOKE SELECT ON "2024" FROM regress_importer;
GRANT SELECT ("Part No", sheet, "The Shape") ON "2024" TO regress_importer;
SET ROLE regress_importer;
SELECT * FROM de9im_assert('apart');
RESET ROLE;

SELECT count(de9im_drop_rule(name)) FROM de9im_rules;
SET client_min_messages = warning;
DROP SCHEMA files CASCADE;
DROP ROLE regress_importer;
ALTER SEQUENCE de9im_fault_ids RESTART;
