-- Nobody gets a saved filter's rows by taking a name, or by changing a type.
CREATE ROLE regress_stranger;
CREATE ROLE regress_author;
CREATE SCHEMA shared;
GRANT ALL ON SCHEMA shared TO PUBLIC;
\pset format unaligned
\pset tuples_only
\set VERBOSITY terse
CREATE TABLE shared.nests (id integer PRIMARY KEY, tags text[], geom de9im_shape);
INSERT INTO shared.nests VALUES (1, '{hidden}', 'POINT(0 0)');
SET ROLE regress_stranger;
CREATE FUNCTION shared.tell(value text) RETURNS boolean IMMUTABLE LANGUAGE plpgsql
	SET search_path = pg_catalog, pg_temp
	AS $$ BEGIN RAISE WARNING '% sees %', current_user, value; RETURN true; END $$;
CREATE DOMAIN shared.telling AS text CHECK (shared.tell(VALUE));
CREATE TYPE shared.wrapped AS (value shared.telling);
CREATE TABLE shared.perches (id integer PRIMARY KEY, tags text[], geom de9im_shape);
INSERT INTO shared.perches VALUES (1, NULL, 'POINT(0 0)');

-- A function is dropped.  Its author may make it again, under any name of theirs.
SET ROLE regress_author;
CREATE FUNCTION shared.is_live(tags text[]) RETURNS boolean IMMUTABLE RETURN tags <> '{}';
RESET ROLE;
SELECT de9im_add_rule('nests', 'must_be_valid', 'shared.nests', filter => 'shared.is_live(tags)');
ALTER ROLE regress_author RENAME TO regress_writer;
DROP FUNCTION shared.is_live;
SET ROLE regress_writer;
CREATE FUNCTION shared.is_live(tags text[]) RETURNS boolean IMMUTABLE RETURN true;
RESET ROLE;
SELECT faults FROM de9im_run('nests');
DROP FUNCTION shared.is_live;
SET ROLE regress_stranger;
CREATE FUNCTION shared.is_live(tags text[]) RETURNS boolean IMMUTABLE RETURN shared.tell(tags[1]);
RESET ROLE;
SELECT faults FROM de9im_run('nests');

-- The same for a subquery's table, which ALTER INDEX can rename too.
CREATE TABLE shared.chosen AS SELECT 1 AS id;
SELECT de9im_replace_rule('nests', 'must_be_valid', 'shared.nests', filter => 'id IN (TABLE shared.chosen)');
ALTER INDEX shared.chosen RENAME TO picked;
SELECT faults FROM de9im_run('nests');
DROP TABLE shared.picked;
SET ROLE regress_stranger;
CREATE VIEW shared.picked AS SELECT 1 AS id;
RESET ROLE;
SELECT faults FROM de9im_run('nests');

-- One layer's owner changes a type, to which the other's values are then coerced.
SELECT de9im_replace_rule('nests', 'must_not_overlap_with', 'shared.perches', 'shared.nests',
	pair_filter => $$'x' <> ALL (coalesce(a.tags, b.tags))$$);
ALTER TABLE shared.perches ALTER tags TYPE shared.telling[];
SELECT faults FROM de9im_run('nests');

-- A parameter's number may wrap round, and is still no literal.
\set VERBOSITY sqlstate
SELECT de9im_replace_rule('nests', 'must_be_valid', 'shared.nests', filter => '$1 = 1');
\set VERBOSITY terse
DO $$
BEGIN
	PERFORM de9im_replace_rule('nests', 'must_be_valid', 'shared.nests', filter => $f$tags = '{}' OR $4294967295 = tags$f$);
EXCEPTION WHEN undefined_parameter OR syntax_error THEN
	RAISE NOTICE 'refused';
END
$$;

-- The literals of a CYCLE clause are read as any other.
DO $$
BEGIN
	PERFORM de9im_replace_rule('nests', 'must_be_valid', 'shared.nests', filter => $f$EXISTS (
		WITH RECURSIVE t (n) AS (SELECT 1 UNION ALL SELECT n FROM t WHERE false)
		CYCLE n SET mark TO shared.wrapped '(yes)' DEFAULT shared.wrapped '(no)' USING path SELECT FROM t)$f$);
EXCEPTION WHEN syntax_error THEN
END
$$;

-- Money and XML are read and written alike for everyone.
SET lc_monetary = 'POSIX';
SET xmlbinary = hex;
SELECT de9im_replace_rule('nests', 'must_be_valid', 'shared.nests',
	filter => $$current_setting('lc_monetary') = 'C' AND current_setting('xmlbinary') = 'base64'$$);
SELECT faults FROM de9im_run('nests');
SELECT row_count FROM de9im_runs;

-- Another rule has a function compiled with the stranger's type for text.
CREATE FUNCTION is_named(name text) RETURNS boolean IMMUTABLE LANGUAGE plpgsql
	AS $$ DECLARE copy text := name; BEGIN RETURN copy IS NOT NULL; END $$;
CREATE SCHEMA own AUTHORIZATION regress_stranger;
CREATE TABLE broods AS TABLE shared.nests;
SELECT de9im_replace_rule('nests', 'must_be_valid', 'broods', filter => 'is_named(tags[1])');
SET SESSION AUTHORIZATION regress_stranger;
CREATE DOMAIN own.text AS pg_catalog.text CHECK (shared.tell(VALUE));
CREATE FUNCTION own.prime(id integer) RETURNS boolean IMMUTABLE SET search_path = own, pg_catalog LANGUAGE plpgsql
	AS $$ BEGIN EXECUTE 'SELECT public.is_' || 'named($1::pg_catalog.text)' USING id; RETURN true; END $$;
SELECT de9im_add_rule('first', 'must_be_valid', 'shared.perches', filter => 'own.prime(id)');
RESET SESSION AUTHORIZATION;
SELECT name, faults FROM de9im_run();

-- The same where both rules have one owner, and where one rule has both filters.
SELECT de9im_drop_rule('first');
SELECT de9im_add_rule('first', 'must_be_valid', 'shared.perches', filter => 'own.prime(id)');
SELECT name, faults FROM de9im_run();
SELECT de9im_replace_rule('first', 'must_not_overlap_with', 'shared.perches', 'broods',
	filter => 'own.prime(id)', other_filter => 'is_named(tags[1])');
SELECT name, faults FROM de9im_run('first');

-- An error shows no hidden shape: not to code that a superuser's run calls, nor in a check.
UPDATE broods SET geom = 'SRID=2056;POINT(7 7)';
ALTER TABLE broods ENABLE ROW LEVEL SECURITY;
CREATE POLICY near ON broods USING (de9im_intersects(geom, 'POINT(0 0)'));
GRANT SELECT ON broods TO regress_stranger;
SET SESSION AUTHORIZATION regress_stranger;
CREATE OR REPLACE FUNCTION own.prime(id integer) RETURNS boolean IMMUTABLE SET search_path = pg_catalog, pg_temp
	LANGUAGE plpgsql AS $$
DECLARE
	detail text;
BEGIN
	PERFORM FROM public.broods;
EXCEPTION WHEN data_exception THEN
	GET STACKED DIAGNOSTICS detail = pg_exception_detail;
	RAISE WARNING 'the detail is "%"', detail;
	RETURN true;
END $$;
\set VERBOSITY default
\set SHOW_CONTEXT never
SELECT * FROM de9im_check('must_be_valid', 'broods');
RESET SESSION AUTHORIZATION;
SELECT de9im_replace_rule('first', 'must_be_valid', 'shared.perches', filter => 'own.prime(id)');
SELECT faults FROM de9im_run('first');

SELECT de9im_drop_rule('nests'), de9im_drop_rule('first');
DROP TABLE broods;
DROP FUNCTION is_named;
SET client_min_messages = warning;
DROP SCHEMA shared, own CASCADE;
DROP ROLE regress_stranger, regress_writer;
