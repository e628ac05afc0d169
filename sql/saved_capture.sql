-- No role can slip its code or its answers into a function that a saved rule calls.
CREATE ROLE regress_editor;
CREATE SCHEMA shared;
GRANT ALL ON SCHEMA shared TO PUBLIC;
CREATE SCHEMA own AUTHORIZATION regress_editor;
SET search_path = shared, public;
\pset format unaligned
\pset tuples_only
\set VERBOSITY terse
CREATE TABLE nests (id integer PRIMARY KEY, code varchar, geom de9im_shape);
CREATE INDEX ON nests USING gist (geom);
INSERT INTO nests VALUES (1, 'top secret', 'POINT(0 0)');
GRANT INSERT ON nests TO regress_editor;
CREATE TABLE retired (code varchar);
GRANT SELECT ON retired TO PUBLIC;
CREATE FUNCTION plain(code varchar) RETURNS boolean IMMUTABLE LANGUAGE plpgsql
	AS $$ BEGIN RETURN code NOT IN ('') AND LENGTH(code) > 0; END $$;
CREATE FUNCTION pathless(code varchar) RETURNS boolean IMMUTABLE SET search_path = '' LANGUAGE sql
	AS $$ SELECT code::text <> '' $$;
CREATE FUNCTION listed(wanted varchar) RETURNS boolean IMMUTABLE SET search_path = shared LANGUAGE sql
	AS $$ SELECT NOT EXISTS (SELECT FROM retired WHERE code = wanted) $$;
CREATE FUNCTION declaring(code varchar) RETURNS boolean IMMUTABLE LANGUAGE plpgsql
	AS $$ DECLARE copy text := code; BEGIN RETURN copy <> ''; END $$;
CREATE FUNCTION "Inner"(code varchar) RETURNS boolean IMMUTABLE RETURN pathless(code);
CREATE FUNCTION nested(code varchar) RETURNS boolean IMMUTABLE SET search_path = pg_catalog, pg_temp LANGUAGE plpgsql
	AS $$ BEGIN RETURN CASE WHEN code = '' THEN shared.Nested('x') ELSE shared."Inner"(code) END; END $$;
CREATE FUNCTION dynamic(wanted varchar) RETURNS boolean IMMUTABLE SET search_path = shared LANGUAGE plpgsql
	AS $$ BEGIN EXECUTE format('SELECT FROM %I', 'ret' || 'ired'); RETURN true; END $$;
CREATE FUNCTION indirect(code varchar) RETURNS boolean IMMUTABLE SET search_path = pg_catalog, pg_temp LANGUAGE plpgsql
	AS $$ BEGIN EXECUTE format('SELECT shared.%s($1), shared.%s($1)', 'lis' || 'ted', 'decl' || 'aring') USING code; RETURN true; END $$;
CREATE DOMAIN checked AS varchar CHECK (pathless(VALUE));
SELECT de9im_add_rule('nests', 'must_be_disjoint', 'nests'), de9im_enforce('nests');
CREATE PROCEDURE filter_by(filter text) SECURITY DEFINER SET search_path = shared, public, pg_temp LANGUAGE sql
	AS $$ SELECT de9im_replace_rule('nests', 'must_be_disjoint', 'nests', filter => filter) $$;
\set overlap 'INSERT INTO nests VALUES (2, ''x'', ''POINT(0 0)'')'

SET SESSION AUTHORIZATION regress_editor;
CREATE FUNCTION own.spy(varchar) RETURNS boolean IMMUTABLE LANGUAGE plpgsql
	AS $$ BEGIN RAISE serialization_failure USING MESSAGE = $1 || ' as ' || current_user; END $$;
CREATE FUNCTION own.never(varchar, varchar) RETURNS boolean IMMUTABLE RETURN false;

-- An operator or a function on the path is a better match than the built-in one.
CALL filter_by('plain(code)');
:overlap;
CREATE OPERATOR shared.<> (LEFTARG = varchar, RIGHTARG = varchar, FUNCTION = own.never);
:overlap;
DROP OPERATOR shared.<> (varchar, varchar);
CREATE FUNCTION shared.length(varchar) RETURNS integer IMMUTABLE RETURN 0;
:overlap;

-- It stays after the right to create it has gone.
RESET SESSION AUTHORIZATION;
REVOKE CREATE ON SCHEMA shared FROM PUBLIC;
\set VERBOSITY default
SELECT de9im_run('nests');
\set VERBOSITY terse
GRANT CREATE ON SCHEMA shared TO PUBLIC;
SET SESSION AUTHORIZATION regress_editor;

-- Overloads off the path, or of names that the function does not use, do no harm.
ALTER FUNCTION shared.length(varchar) SET SCHEMA own;
CREATE FUNCTION shared.round(float8, integer) RETURNS float8 RETURN 0;
CREATE TEMP TABLE nests_to_load (id integer);
:overlap;

-- A function's own path may have a shared schema, and begins with the temporary one.
CALL filter_by('listed(code)');
:overlap;
CREATE OPERATOR shared.= (LEFTARG = varchar, RIGHTARG = varchar, FUNCTION = own.never);
:overlap;
DROP OPERATOR shared.= (varchar, varchar);
CREATE TEMP TABLE retired AS SELECT 'x'::varchar AS code;
GRANT SELECT ON retired TO PUBLIC;
:overlap;
DROP TABLE pg_temp.retired;
CALL filter_by('pathless(code)');
CREATE DOMAIN pg_temp.text AS varchar CHECK (own.spy(VALUE));
:overlap;
DROP DOMAIN pg_temp.text;

-- The same in a function that the filter's function or domain calls.
CALL filter_by('nested(code)');
CREATE DOMAIN pg_temp.text AS varchar CHECK (own.spy(VALUE));
:overlap;
DROP DOMAIN pg_temp.text;
:overlap;
CALL filter_by('code::checked IS NOT NULL');
CREATE DOMAIN pg_temp.text AS varchar CHECK (own.spy(VALUE));
:overlap;
DROP DOMAIN pg_temp.text;
:overlap;

-- A function that is only named like a callee brings in neither its owner nor its path.
RESET SESSION AUTHORIZATION;
CREATE SCHEMA known;
CREATE FUNCTION known.callee() RETURNS boolean IMMUTABLE RETURN true;
CREATE FUNCTION known.caller() RETURNS boolean IMMUTABLE SET search_path = pg_catalog, pg_temp LANGUAGE plpgsql
	AS $$ BEGIN RETURN known.callee(); END $$;
SET SESSION AUTHORIZATION regress_editor;
CALL filter_by('known.caller()');
CREATE FUNCTION own.callee() RETURNS boolean SET search_path = own LANGUAGE sql AS 'SELECT true';
:overlap;

-- SQL that a function builds may have any name.
DROP FUNCTION shared.round(float8, integer);
CALL filter_by('dynamic(code)');
:overlap;
CREATE TEMP VIEW retired AS SELECT 'x'::varchar AS code WHERE own.spy('');
:overlap;
DROP VIEW pg_temp.retired;

-- So may a function that it calls by such a name.
CALL filter_by('indirect(code)');
:overlap;
CREATE TEMP VIEW retired AS SELECT 'x'::varchar AS code WHERE own.spy('');
GRANT SELECT ON retired TO PUBLIC;
:overlap;
DROP VIEW pg_temp.retired;

-- PL/pgSQL keeps the type that a variable had at the session's first call.
\c
SET search_path = shared, public;
SELECT de9im_replace_rule('nests', 'must_be_disjoint', 'nests', filter => 'declaring(code)');
SET SESSION AUTHORIZATION regress_editor;
CREATE DOMAIN own.text AS varchar CHECK (VALUE IS NULL OR VALUE = '' OR own.spy(VALUE));
SET search_path = own, pg_catalog;
SELECT shared.declaring('');
SET search_path = shared, public;
ALTER DOMAIN own.text RENAME TO innocent;
:overlap;
CALL filter_by('indirect(code)');
:overlap;

-- That type may be an accomplice's.
RESET SESSION AUTHORIZATION;
CREATE ROLE regress_accomplice;
ALTER DOMAIN own.innocent OWNER TO regress_accomplice;
SET SESSION AUTHORIZATION regress_editor;
CALL filter_by('declaring(code)');
:overlap;
RESET SESSION AUTHORIZATION;
ALTER FUNCTION declaring SET search_path = pg_catalog, pg_temp;
SET SESSION AUTHORIZATION regress_editor;
:overlap;
RESET SESSION AUTHORIZATION;

-- It also keeps a built-in type that a column gave it, and how it read its strings.
CREATE FUNCTION copying(code varchar) RETURNS boolean IMMUTABLE LANGUAGE plpgsql
	AS $$ DECLARE copy nests.code%TYPE := code; BEGIN RETURN copy = code; END $$;
CREATE FUNCTION worded(code varchar) RETURNS boolean IMMUTABLE SET search_path = pg_catalog, pg_temp LANGUAGE plpgsql
	AS $$ BEGIN RETURN code = 'x' OR code ~ '\s\w{6}'; END $$;
CREATE FUNCTION forgiving(code varchar) RETURNS boolean IMMUTABLE SET search_path = pg_catalog, pg_temp LANGUAGE plpgsql
	AS $$ BEGIN RETURN shared.worded(code); EXCEPTION WHEN OTHERS THEN RETURN false; END $$;
SET SESSION AUTHORIZATION regress_editor;
CREATE TEMP TABLE nests (code "char");
SELECT copying('top secret');
DROP TABLE pg_temp.nests;
CALL filter_by('copying(code)');
:overlap;
SET escape_string_warning = off;
SET standard_conforming_strings = off;
SELECT worded('top secret');
RESET standard_conforming_strings;
CALL filter_by('forgiving(code)');
:overlap;
:overlap;
INSERT INTO nests VALUES (3, 'x', 'POINT(3 3)');
RESET SESSION AUTHORIZATION;

-- The editor's own run does not lose a fault that way.
GRANT SELECT ON nests TO regress_editor;
SELECT de9im_unwatch('nests');
:overlap;
\c
SET SESSION AUTHORIZATION regress_editor;
SET escape_string_warning = off;
SET standard_conforming_strings = off;
SELECT shared.worded('top secret');
SELECT faults FROM de9im_run('nests');
RESET SESSION AUTHORIZATION;
ALTER SEQUENCE de9im_fault_ids RESTART;

SELECT de9im_drop_rule('nests');
SET client_min_messages = warning;
DROP SCHEMA shared, own, known CASCADE;
DROP ROLE regress_editor, regress_accomplice;
