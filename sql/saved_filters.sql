-- A saved filter stays bound to the objects that it was saved with.
CREATE ROLE regress_editor;
CREATE SCHEMA gis;
GRANT ALL ON SCHEMA gis TO regress_editor;
SET search_path = gis, public;
\pset format unaligned
\pset tuples_only
CREATE TYPE status AS ENUM ('active', 'retired');
CREATE TABLE wells (id integer PRIMARY KEY, s status, name text, geom de9im_shape);
CREATE INDEX ON wells USING gist (geom);
GRANT SELECT, INSERT ON wells TO regress_editor;
INSERT INTO wells VALUES (1, 'active', 'a', 'POINT(1 1)');
CREATE FUNCTION is_set(anyelement) RETURNS boolean IMMUTABLE SET search_path = '' LANGUAGE sql AS 'SELECT $1 IS NOT NULL';
SELECT de9im_add_rule('wells', 'must_be_disjoint', 'wells',
	filter => $$s = 'active' AND s IN ('active', 'retired') AND s IS DISTINCT FROM 'retired' AND is_set(s)$$,
	pair_filter => 'a.s = b.s'), de9im_enforce('wells');

-- A new operator is passed over.
SET ROLE regress_editor;
CREATE FUNCTION never(status, status) RETURNS boolean IMMUTABLE RETURN false;
CREATE OPERATOR = (LEFTARG = status, RIGHTARG = status, FUNCTION = never);
INSERT INTO wells VALUES (2, 'active', 'b', 'POINT(1 1)');

-- An overload that would capture the call stops the rule.
CREATE FUNCTION is_set(status) RETURNS boolean IMMUTABLE RETURN false;
INSERT INTO wells VALUES (2, 'active', 'b', 'POINT(1 1)');
DROP FUNCTION is_set(status);
RESET ROLE;

-- As 1.1 stored it, with no bindings.  Its first run adds them.
UPDATE de9im_rules SET filter = $$s = 'active'::gis.status$$, filter_bindings = NULL;
INSERT INTO wells VALUES (2, 'active', 'b', 'POINT(1 1)');
SELECT de9im_run();
SELECT filter_bindings = '' FROM de9im_rules;
DROP FUNCTION never CASCADE;

-- Every kind of rename is followed, even if another takes the old name.
CREATE FUNCTION alike(text, text) RETURNS boolean IMMUTABLE RETURN lower($1) = lower($2);
CREATE OPERATOR ~=~ (LEFTARG = text, RIGHTARG = text, FUNCTION = alike);
CREATE COLLATION plain FROM "C";
SELECT de9im_replace_rule('wells', 'must_be_disjoint', 'wells',
	filter => $$s = ANY ('{active}') AND is_set(s) AND name COLLATE plain < 'z'$$,
	pair_filter => $$a.name ~=~ b.name AND a.s = 'active'$$);
CREATE TABLE chosen AS SELECT 1 AS number;
SELECT de9im_add_rule('chosen', 'must_be_valid', 'wells', filter => 'id IN (SELECT number FROM chosen)');
CREATE VIEW public.filters AS SELECT regexp_replace(concat_ws(' | ', filter, pair_filter, search_path), '\s+', ' ', 'g') FROM de9im_rules ORDER BY name;
ALTER TYPE status RENAME VALUE 'active' TO 'it''s live';
ALTER TYPE status RENAME VALUE 'retired' TO 'active';
ALTER TYPE status RENAME VALUE 'it''s live' TO 'live';
ALTER TYPE status RENAME TO state;
ALTER FUNCTION is_set RENAME TO is_known;
ALTER FUNCTION alike RENAME TO similar_to;
ALTER COLLATION plain RENAME TO bytewise;
ALTER OPERATOR ~=~ (text, text) SET SCHEMA public;
ALTER TABLE wells RENAME name TO title;
ALTER TABLE chosen RENAME number TO n;
ALTER TABLE chosen RENAME TO picked;
ALTER SCHEMA gis RENAME TO "G I S";
SET search_path = "G I S", public;
TABLE filters;
INSERT INTO wells VALUES (2, 'live', 'A', 'POINT(1 1)');
INSERT INTO wells VALUES (2, 'active', 'A', 'POINT(1 1)');
SELECT de9im_run();

-- A rename that fails or is undone changes nothing.
BEGIN;
SAVEPOINT first;
ALTER TYPE state RENAME VALUE 'live' TO 'active';
ROLLBACK TO first;
ALTER TYPE state RENAME VALUE 'live' TO 'gone';
ROLLBACK;
INSERT INTO wells VALUES (3, 'live', 'A', 'POINT(1 1)');

-- A rule does not stand in the way of DROP, nor a broken one in that of a rename.
DROP FUNCTION is_known;
ALTER TYPE state RENAME TO status;
\set VERBOSITY terse
INSERT INTO wells VALUES (3, 'live', 'A', 'POINT(3 3)');

SELECT count(de9im_drop_rule(name)) FROM de9im_rules;
SET client_min_messages = warning;
DROP VIEW filters;
DROP SCHEMA "G I S" CASCADE;
DROP ROLE regress_editor;
ALTER SEQUENCE de9im_fault_ids RESTART;
