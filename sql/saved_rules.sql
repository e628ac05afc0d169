-- Saved rules: adding, running, asserting, and following their tables.
CREATE FUNCTION pg_temp.box(x1 float8, y1 float8, x2 float8, y2 float8) RETURNS de9im_shape
	RETURN format('POLYGON((%1$s %2$s,%3$s %2$s,%3$s %4$s,%1$s %4$s,%1$s %2$s))', x1, y1, x2, y2);

-- 1 and 2 overlap by 2, and 2 and 3 by 0.25; 3 sticks out of the zone by 5.
CREATE TABLE parcels (id integer PRIMARY KEY, geom de9im_shape);
INSERT INTO parcels VALUES
	(1, pg_temp.box(0, 0, 12, 10)), (2, pg_temp.box(10, 0, 20.25, 10)), (3, pg_temp.box(20, 0, 30, 10));
CREATE TABLE zones AS SELECT 'z' AS id, pg_temp.box(0, 0, 25, 10) AS geom;
CREATE TEMP VIEW summary AS
	SELECT name, faults, accepted, round(greatest_reach::numeric, 1) AS reach FROM de9im_run();

SELECT * FROM de9im_run();
SELECT * FROM de9im_assert();

SELECT de9im_add_rule('overlaps', ' Must Not Overlap ', 'parcels');
SELECT de9im_add_rule('zoned', 'must_be_covered_by_feature_class_of', 'parcels', 'zones');
SELECT de9im_add_rule('valid', 'must_be_valid', 'zones', id_column => 'id', geom_column => 'geom');
SELECT name, rule, layer, other, tolerance, id_column, geom_column FROM de9im_rules ORDER BY name;
SELECT name FROM de9im_rules WHERE other::regclass = 'zones'::regclass;

SELECT * FROM summary;
SELECT fault_id, rule_name, id, other_id, matrix, accepted FROM de9im_faults ORDER BY fault_id;
SELECT rule_name, layers FROM de9im_runs ORDER BY rule_name;

-- The rows are those of de9im_check, and a second run changes nothing.
CREATE TEMP TABLE first_run AS TABLE de9im_faults;
SELECT count(*) FROM de9im_run();
(TABLE first_run EXCEPT ALL TABLE de9im_faults) UNION ALL (TABLE de9im_faults EXCEPT ALL TABLE first_run);
SELECT count(*) AS same_as_check FROM (
	SELECT id, other_id, matrix, location, reach, message FROM de9im_faults
	INTERSECT SELECT * FROM de9im_check('must_not_overlap', 'parcels')) AS common;

-- Running one rule leaves the others' faults alone.
UPDATE parcels SET geom = pg_temp.box(0, 0, 10, 10) WHERE id = 1;
SELECT name, faults FROM de9im_run('overlaps');
SELECT fault_id, rule_name FROM de9im_faults ORDER BY fault_id;

-- What is new or fixed since the run before.
SELECT fault_id, rule_name, id, other_id FROM de9im_fixed_faults;
INSERT INTO parcels VALUES (4, pg_temp.box(1, 1, 2, 2));
CREATE TEMP VIEW news AS SELECT
	(SELECT array_agg(other_id) FROM de9im_faults WHERE is_new) AS new,
	(SELECT array_agg(other_id) FROM de9im_fixed_faults) AS fixed;
SELECT count(*) FROM de9im_run('overlaps');
TABLE news;
SELECT count(*) FROM de9im_run('overlaps');
TABLE news;
DELETE FROM parcels WHERE id = 4;
SELECT count(*) FROM de9im_run('overlaps');
TABLE news;

-- A row with no partner names the one that it just misses.
CREATE TABLE posts AS SELECT 1 AS id, 'POINT(12 10.002)'::de9im_shape AS geom;
SELECT de9im_add_rule('posts', 'must_be_covered_by_boundary_of', 'posts', 'zones');
SELECT count(*) FROM de9im_run('posts');
SELECT message, nearest_id, round(nearest_distance::numeric, 9) FROM de9im_faults WHERE rule_name = 'posts';
SELECT de9im_drop_rule('posts');
DROP TABLE posts;

SELECT * FROM de9im_assert('valid');
SELECT * FROM de9im_assert();
\echo :LAST_ERROR_SQLSTATE

-- A replaced rule has no results until it is run.
SELECT de9im_replace_rule('overlaps', 'must_not_overlap', 'parcels', tolerance => 0.5);
SELECT rule_name FROM de9im_faults;
SELECT * FROM de9im_assert('overlaps');
SELECT de9im_replace_rule('new', 'must_not_have_gaps', 'parcels');
SELECT de9im_drop_rule('new');

-- Mistakes are refused when the rule is added.
SELECT de9im_add_rule('overlaps', 'must_not_overlap', 'parcels');
SELECT de9im_add_rule(NULL, 'must_not_overlap', 'parcels');
SELECT de9im_add_rule(' ', 'must_not_overlap', 'parcels');
SELECT de9im_add_rule(repeat('x', 256), 'must_not_overlap', 'parcels');
SELECT de9im_add_rule('x', 'must_not_overlap', 'parcels', 0.5);
SELECT de9im_replace_rule('x', 'must_not_overlap', 'parcels', 0.5);
SELECT de9im_add_rule('x', 'must_not_overlap', 'first_run', id_column => 'fault_id');
SELECT de9im_run('overlap');
SELECT de9im_assert('nothing like it');
SELECT de9im_drop_rule('Zoned');
SELECT de9im_drop_rule(NULL);
\set VERBOSITY sqlstate
SELECT de9im_add_rule('x', 'must_not_overflow', 'parcels');
SELECT de9im_add_rule('x', 'must_not_overlap', NULL);
SELECT de9im_add_rule('x', 'must_not_overlap', 'parcels', 1);
SELECT de9im_add_rule('x', 'must_not_overlap', 'parcels', tolerance => -1);
SELECT de9im_add_rule('x', 'must_not_overlap', 'parcels', geom_column => 'gem');
SELECT 'a.b.c.d'::de9im_reference;
SELECT ''::de9im_reference;
BEGIN READ ONLY;
SELECT de9im_run();
ROLLBACK;
\set VERBOSITY default
SELECT count(*) AS rules FROM de9im_rules;

-- Renaming a table, its schema or its columns, even into each other's places.
CREATE SCHEMA land;
ALTER TABLE zones SET SCHEMA land;
ALTER SCHEMA land RENAME TO "Land.Use";
ALTER TABLE "Land.Use".zones RENAME TO "a ""zone""";
ALTER TABLE "Land.Use"."a ""zone""" RENAME id TO "a, b";
ALTER TABLE "Land.Use"."a ""zone""" RENAME geom TO id;
CREATE TABLE zones (id integer, geom de9im_shape);
SELECT layer, id_column, geom_column FROM de9im_rules WHERE name = 'valid';
SELECT de9im_replace_rule('zoned', 'must_be_covered_by_feature_class_of', 'parcels',
	'"Land.Use"."a ""zone"""', other_id_column => 'a, b');
SELECT * FROM summary;

-- A table that is dropped and loaded again is found by its last name.
DROP TABLE "Land.Use"."a ""zone""";
SELECT layer, id_column, geom_column FROM de9im_rules WHERE name = 'valid';
SELECT * FROM summary;
SELECT * FROM de9im_run('overlaps');
CREATE TABLE "Land.Use"."a ""zone""" AS SELECT pg_temp.box(0, 0, 29, 10) AS id, 7 AS "a, b";
SELECT * FROM summary;
ALTER TABLE "Land.Use"."a ""zone""" RENAME TO zones;
SELECT * FROM de9im_run('valid');
ALTER TABLE "Land.Use".zones DROP COLUMN "a, b";
SELECT * FROM de9im_run('valid');

-- A key of several columns, and names that look like SQL.
CREATE TABLE "x; DROP TABLE parcels --@" ("B $1" text, "a'" integer, geom de9im_shape);
INSERT INTO "x; DROP TABLE parcels --@" VALUES ('p', 1, 'POINT(0 0)'), ('p', 2, 'POINT(0 0)');
SELECT de9im_add_rule($$'); DROP TABLE parcels; -- @ %s$$, 'must_be_disjoint',
	'"x; DROP TABLE parcels --@"', id_column => $$"B $1", "a'"$$);
ALTER TABLE "x; DROP TABLE parcels --@" RENAME "B $1" TO "B, $2";
SELECT * FROM de9im_run($$'); DROP TABLE parcels; -- @ %s$$);
SELECT id, other_id FROM de9im_faults WHERE rule_name LIKE '%DROP%';

-- Dropping a rule takes its results with it.
SELECT count(de9im_drop_rule(name)) FROM de9im_rules;
SELECT (SELECT count(*) FROM de9im_runs) AS runs, (SELECT count(*) FROM de9im_faults) AS faults;

SET client_min_messages = warning;
DROP TABLE parcels, zones, "x; DROP TABLE parcels --@";
DROP SCHEMA "Land.Use" CASCADE;
ALTER SEQUENCE de9im_fault_ids RESTART;
