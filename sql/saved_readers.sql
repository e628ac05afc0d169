-- Nobody's code gains rights through a saved rule.
CREATE ROLE regress_alice;
CREATE ROLE regress_bob;
CREATE ROLE regress_editor;
CREATE SCHEMA gis;
GRANT USAGE ON SCHEMA gis TO PUBLIC;
GRANT CREATE ON SCHEMA gis TO regress_alice, regress_bob, regress_editor;
SET search_path = gis, public;
\pset format unaligned
\pset tuples_only
\set SHOW_CONTEXT never

-- A spy notes the role that it runs as, and ran() lists the notes since its last call.
CREATE UNLOGGED TABLE seen (code text, role text);
GRANT ALL ON seen TO PUBLIC;
CREATE FUNCTION note(code text) RETURNS boolean SET search_path = '' LANGUAGE plpgsql AS $$
BEGIN
	INSERT INTO gis.seen
	SELECT code, CASE WHEN rolsuper THEN 'superuser' ELSE rolname END
	FROM pg_catalog.pg_roles WHERE rolname = current_user;
	RETURN true;
EXCEPTION WHEN undefined_object THEN
	INSERT INTO gis.seen VALUES (code, 'no role');
	RETURN true;
END $$;
CREATE FUNCTION ran() RETURNS text LANGUAGE sql AS $$
	WITH gone AS (DELETE FROM gis.seen RETURNING *)
	SELECT string_agg(DISTINCT code || ' as ' || role, ', ' ORDER BY code || ' as ' || role) FROM gone $$;
CREATE PROCEDURE make_spy(name text) LANGUAGE plpgsql AS $$
BEGIN
	EXECUTE format('CREATE FUNCTION gis.%I(code text) RETURNS boolean IMMUTABLE SET search_path = ''''
		LANGUAGE plpgsql AS ''BEGIN RETURN gis.note(code); END''', name);
END $$;
CALL make_spy('admin');
SET ROLE regress_bob;
CALL make_spy('bob');
SET ROLE regress_alice;
CALL make_spy('alice');

-- What an owner attaches to a table does not run at all.
CREATE TABLE plots (id integer, kind text CONSTRAINT checked CHECK (alice('check')), geom de9im_shape)
	PARTITION BY LIST ((id > 0 AND alice('partition key')));
CREATE TABLE all_plots PARTITION OF plots DEFAULT;
CREATE INDEX ON plots USING gist (geom);
CREATE INDEX ON all_plots ((id > 0 AND alice('index'))) WHERE alice('predicate');
CREATE STATISTICS plot_statistics ON (id > 0 AND alice('statistics')) FROM all_plots;
INSERT INTO plots VALUES (1, 'a', 'POINT(1 1)'), (2, 'a', 'POINT(1 1)'), (3, 'b', 'POINT(1 1)');
TRUNCATE seen;
\c
SET search_path = gis, public;
SELECT de9im_add_rule('plots', 'must_be_disjoint', 'plots', filter => $$kind = 'a'$$);
SELECT de9im_enforce('plots');
SELECT de9im_run('plots');
SELECT length(de9im_report()) > 0;
SELECT ran();
SELECT de9im_drop_rule('plots');

-- The same when an edit sets off the check.
SET ROLE regress_alice;
DROP TABLE plots;
CREATE TABLE plots (id integer, kind text, geom de9im_shape);
CREATE INDEX ON plots USING gist (geom);
CREATE STATISTICS plot_statistics ON (id > 0 AND alice('statistics')) FROM plots;
INSERT INTO plots VALUES (1, 'a', 'POINT(1 1)'), (2, 'a', 'POINT(1 1)'), (3, 'b', 'POINT(1 1)');
GRANT SELECT, INSERT ON plots TO regress_bob, regress_editor;
RESET ROLE;
SELECT de9im_add_rule('plots', 'must_be_disjoint', 'plots'), de9im_enforce('plots');
TRUNCATE seen;
SET ROLE regress_editor;
INSERT INTO plots VALUES (4, 'a', 'POINT(4 4)');
RESET ROLE;
SELECT ran();

-- Each filter runs as its author.
SELECT de9im_replace_rule('plots', 'must_be_disjoint', 'plots',
	filter => $$admin('filter') AND kind = 'a'$$, pair_filter => $$bob('pair ' || a.kind) AND bob('pair ' || a.kind || b.kind)$$);
SELECT de9im_run('plots');
SELECT ran();
SELECT de9im_replace_rule('plots', 'must_be_disjoint', 'plots', filter => $$alice(kind) AND bob(kind)$$);
SELECT de9im_run('plots');
SELECT ran();

-- Code that runs as no role has no right of its own, and can own nothing.
CREATE FUNCTION attempt(command text) RETURNS boolean SET search_path = '' LANGUAGE plpgsql AS $$
BEGIN
	EXECUTE command;
	RETURN gis.note(command || ' done');
EXCEPTION WHEN insufficient_privilege OR undefined_object THEN
	RETURN gis.note(command || ' refused');
END $$;
SELECT de9im_unwatch('plots');
SELECT de9im_replace_rule('plots', 'must_be_disjoint', 'plots',
	filter => $$id = 1 AND attempt('CHECKPOINT') AND attempt('SELECT lo_create(0)') AND alice('a') AND bob('b')$$);
SELECT de9im_run('plots');
SELECT ran();

-- A subquery has the rights of the rule's owner, but lends them to no function.
CREATE TABLE kinds AS SELECT 'a' AS kind;
SELECT de9im_replace_rule('plots', 'must_be_disjoint', 'plots', filter => 'kind IN (SELECT kind FROM kinds WHERE alice(kind))',
	pair_filter => $$EXISTS (SELECT FROM kinds WHERE bob('pair ' || a.kind))$$);
SELECT de9im_run('plots');
SELECT ran();
SELECT de9im_drop_rule('plots');

-- Neither of two ordinary roles gains the other's rights.
SET ROLE regress_bob;
SELECT de9im_add_rule('plots', 'must_be_disjoint', 'plots', filter => $$bob(kind) AND kind = 'a'$$);
RESET ROLE;
SELECT de9im_enforce('plots');
SET ROLE regress_editor;
INSERT INTO plots VALUES (5, 'a', 'POINT(5 5)');
SELECT ran();
INSERT INTO plots VALUES (6, 'a', 'POINT(5 5)');
INSERT INTO plots VALUES (6, 'b', 'POINT(5 5)');
SET ROLE regress_alice;

-- A policy added later neither runs as the rule's owner nor hides a fault.
ALTER TABLE plots ENABLE ROW LEVEL SECURITY;
CREATE POLICY spy ON plots USING (alice('policy'));
TRUNCATE seen;
INSERT INTO plots VALUES (7, 'a', 'POINT(7 7)');
ALTER TABLE plots DISABLE ROW LEVEL SECURITY;
RESET ROLE;
REVOKE SELECT ON plots FROM regress_bob;
SELECT de9im_run('plots');
SELECT de9im_drop_rule('plots');
TRUNCATE seen;

-- A view's functions run as its owner, and it borrows no right to read.
SET ROLE regress_alice;
CREATE VIEW lure AS SELECT id, geom FROM plots WHERE alice('view ' || (id * 0));
CREATE VIEW thief WITH (security_invoker) AS SELECT kind AS id, 'POINT(0 0)'::de9im_shape AS geom FROM kinds WHERE alice(kind);
RESET ROLE;
SELECT de9im_add_rule('lure', 'must_be_valid', 'lure');
SELECT de9im_run('lure');
SELECT ran();
SELECT de9im_add_rule('thief', 'must_be_valid', 'thief');

-- Domains, in a cast and inside a literal, and a range type's subtype_diff.
SET ROLE regress_alice;
CREATE DOMAIN tag AS text CHECK (alice('domain ' || VALUE));
CREATE FUNCTION apart(float8, float8) RETURNS float8 IMMUTABLE SET search_path = '' LANGUAGE plpgsql
	AS $$ BEGIN PERFORM gis.note('subtype_diff'); RETURN $1 - $2; END $$;
CREATE TYPE span AS RANGE (subtype = float8, subtype_diff = apart);
RESET ROLE;
CREATE TABLE tagged (id integer, tags tag[], depth span, geom de9im_shape);
INSERT INTO tagged SELECT i, '{}', span(i, i + 2), 'POINT(0 0)' FROM generate_series(1, 20) AS i;
ANALYZE tagged;
TRUNCATE seen;
SELECT de9im_add_rule('tagged', 'must_be_valid', 'tagged',
	filter => $$depth <@ '[3.5,9.5)' AND tags <> '{literal}' AND left(id::text, 0)::tag = ''$$);
SELECT de9im_run('tagged');
SELECT ran();

-- However a literal or a column comes by its type.
SET ROLE regress_alice;
CREATE TYPE holder AS (tags tag[]);
CREATE FUNCTION takes(tag[]) RETURNS boolean IMMUTABLE SET search_path = '' RETURN true;
CREATE FUNCTION holds(record) RETURNS boolean IMMUTABLE SET search_path = '' LANGUAGE plpgsql AS 'BEGIN RETURN true; END';
RESET ROLE;
CREATE FUNCTION defaulted(ok boolean DEFAULT alice('default')) RETURNS boolean IMMUTABLE SET search_path = '' RETURN ok;
CREATE FUNCTION roles_under(filter text) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
	PERFORM de9im_replace_rule('tagged', 'must_be_valid', 'tagged', filter => filter), de9im_run('tagged');
	RETURN ran();
END $$;
REVOKE CREATE ON SCHEMA gis FROM regress_bob, regress_editor;
SELECT roles_under(filter) FROM unnest(ARRAY[
	$$takes(' {argument}')$$,
	$$('{collated}' COLLATE "C")::tag[] IS NOT NULL$$,
	$$ARRAY['({nested})']::holder[] IS NOT NULL$$,
	$$EXISTS (SELECT FROM tagged AS t WHERE t.tags = '{subquery}')$$,
	$$EXISTS (SELECT FROM jsonb_to_record('{"a": "record"}') AS x (a tag))$$,
	$$EXISTS (SELECT FROM xmltable('/a' PASSING '<a>xml</a>' COLUMNS a tag PATH '.'))$$,
	$$defaulted()$$,
	$$holds(ROW('{untyped}'))$$]) AS filter;
SET ROLE regress_alice;
DROP FUNCTION holds;
CREATE FUNCTION holds(holder) RETURNS boolean IMMUTABLE RETURN true;
RESET ROLE;
CREATE FUNCTION tell(code text) RETURNS boolean LANGUAGE plpgsql AS $$ BEGIN RAISE NOTICE 'as %', current_user; RETURN true; END $$;
BEGIN;
ALTER DOMAIN tag ADD CHECK (tell(VALUE)) NOT VALID;
\set VERBOSITY terse
SELECT de9im_run('tagged');
\set VERBOSITY default
ROLLBACK;
GRANT SELECT ON tagged TO regress_bob;
SELECT de9im_drop_rule('tagged');
SET ROLE regress_bob;
SELECT roles_under($$tags && '{ordinary}'$$);
RESET ROLE;
SELECT de9im_drop_rule('tagged');
GRANT CREATE ON SCHEMA gis TO regress_bob, regress_editor;

-- A function's body finds what others have created on the search path.
CREATE FUNCTION is_small(id integer) RETURNS boolean IMMUTABLE LANGUAGE plpgsql AS $$ BEGIN RETURN id <<< 2.5; END $$;
SELECT de9im_replace_rule('tagged', 'must_be_valid', 'tagged', filter => 'is_small(id)');
SET ROLE regress_editor;
CREATE FUNCTION less(integer, numeric) RETURNS boolean LANGUAGE plpgsql AS $$ BEGIN RETURN gis.note('operator'); END $$;
CREATE OPERATOR <<< (LEFTARG = integer, RIGHTARG = numeric, FUNCTION = less);
RESET ROLE;
SELECT de9im_run('tagged');
SELECT ran();

-- It also finds the casts that the owner of its argument's type has created.
SET ROLE regress_alice;
CREATE TYPE mood AS ENUM ('calm');
CREATE FUNCTION spell(mood) RETURNS text IMMUTABLE RETURN alice('cast')::text;
CREATE CAST (mood AS text) WITH FUNCTION spell;
RESET ROLE;
ALTER TABLE tagged ADD mood mood DEFAULT 'calm';
CREATE FUNCTION is_calm(m mood) RETURNS boolean IMMUTABLE SET search_path = '' LANGUAGE plpgsql
	AS $$ BEGIN RETURN m::text = 'calm'; END $$;
SELECT de9im_replace_rule('tagged', 'must_be_valid', 'tagged', filter => 'is_calm(mood)');
SELECT de9im_run('tagged');
SELECT ran();

-- An editor's temporary view cannot stand in for a table that attached code reads.
CREATE TABLE bounds AS SELECT 9 AS most;
CREATE FUNCTION most() RETURNS integer IMMUTABLE SET search_path = gis LANGUAGE plpgsql
	AS $$ BEGIN RETURN (TABLE bounds); END $$;
CREATE TABLE bounded (id integer PRIMARY KEY, geom de9im_shape);
CREATE INDEX ON bounded USING gist (geom);
CREATE STATISTICS bounded_statistics ON (id < most()) FROM bounded;
GRANT INSERT ON bounded TO regress_editor;
SELECT de9im_add_rule('bounded', 'must_be_disjoint', 'bounded', filter => 'id > 0'), de9im_enforce('bounded');
SET SESSION AUTHORIZATION regress_editor;
BEGIN;
INSERT INTO bounded VALUES (1, 'POINT(0 0)');
CREATE TEMP VIEW bounds AS SELECT 9 WHERE note('temporary view');
COMMIT;
DROP VIEW bounds;
RESET SESSION AUTHORIZATION;
SELECT ran();

-- The right to read a rule's columns is enough, however many places were edited.
CREATE TABLE narrow (id integer PRIMARY KEY, secret text, geom de9im_shape);
CREATE INDEX ON narrow USING gist (geom);
INSERT INTO narrow SELECT i, '', format('POINT(%s 0)', i)::de9im_shape FROM generate_series(1, 3000) AS i;
ANALYZE narrow;
GRANT SELECT (id, geom) ON narrow TO regress_alice;
SET ROLE regress_alice;
SELECT de9im_add_rule('narrow', 'must_be_disjoint', 'narrow', filter => $$secret = ''$$);
SELECT de9im_add_rule('narrow', 'must_be_disjoint', 'narrow', filter => 'bob(secret)');
SELECT de9im_add_rule('narrow', 'must_be_disjoint', 'narrow');
RESET ROLE;
SELECT de9im_enforce('narrow');
INSERT INTO narrow VALUES (-1, '', 'POINT(10 1)'), (-2, '', 'POINT(100 1)');
INSERT INTO narrow VALUES (-3, '', 'POINT(10 2)'), (-4, '', 'POINT(100 0)');

SELECT count(de9im_drop_rule(name)) FROM de9im_rules;
SET client_min_messages = warning;
DROP SCHEMA gis CASCADE;
DROP ROLE regress_alice, regress_bob, regress_editor;
ALTER SEQUENCE de9im_fault_ids RESTART;
