\echo Use "ALTER EXTENSION de9im UPDATE" to load this file. \quit

-- Hands a function's place to one that has more arguments.  The new function
-- gets the owner and privileges of the old.  If a view or function uses the
-- old one, that stays, renamed and outside the extension, so that it is dumped.
CREATE PROCEDURE de9im_supersede(old regprocedure, new regprocedure)
	LANGUAGE plpgsql
	SET search_path = pg_catalog, pg_temp
	AS $$
DECLARE
	previous pg_proc := (SELECT p FROM pg_proc AS p WHERE oid = old);
	privilege record;
BEGIN
	EXECUTE format('ALTER FUNCTION %s OWNER TO %s', new, previous.proowner::regrole);

	-- Default privileges may have added to those of the new function.
	FOR privilege IN
		SELECT DISTINCT grantee
		FROM pg_proc, aclexplode(coalesce(proacl, acldefault('f', proowner)))
		WHERE oid = new AND (proacl IS NOT NULL OR previous.proacl IS NOT NULL)
	LOOP
		EXECUTE format('REVOKE ALL ON FUNCTION %s FROM %s', new,
			coalesce(nullif(privilege.grantee, 0)::regrole::text, 'PUBLIC'));
	END LOOP;
	FOR privilege IN
		SELECT grantee, is_grantable
		FROM pg_proc, aclexplode(coalesce(previous.proacl, acldefault('f', proowner)))
		WHERE oid = new AND proacl IS NOT NULL
	LOOP
		EXECUTE format('GRANT EXECUTE ON FUNCTION %s TO %s %s', new,
			coalesce(nullif(privilege.grantee, 0)::regrole::text, 'PUBLIC'),
			CASE WHEN privilege.is_grantable THEN 'WITH GRANT OPTION' END);
	END LOOP;

	-- What a script grants is recorded as the extension's own, and pg_dump
	-- would leave it out.  These privileges are the administrator's.
	DELETE FROM pg_init_privs WHERE classoid = 'pg_proc'::regclass AND objoid = new;
	DELETE FROM pg_shdepend
	WHERE dbid = (SELECT oid FROM pg_database WHERE datname = current_database())
		AND classid = 'pg_proc'::regclass AND objid = new AND deptype = 'i';

	EXECUTE format('ALTER EXTENSION de9im DROP FUNCTION %s', old);
	BEGIN
		EXECUTE format('DROP FUNCTION %s', old);
	EXCEPTION WHEN dependent_objects_still_exist THEN
		EXECUTE format('ALTER FUNCTION %s RENAME TO %I', old, previous.proname || '_1_0');
	END;
END
$$;

-- Shapes on the sphere

CREATE FUNCTION de9im_geography(shape de9im_shape)
	RETURNS de9im_shape
	AS 'MODULE_PATHNAME'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION de9im_geography(de9im_shape) IS
	'the shape on the sphere, in degrees of longitude and latitude';

COMMENT ON TYPE de9im_shape IS
	'points, lines and polygons in the plane or on the sphere';
-- What the planner asks of an index, beyond boxes that meet

CREATE FUNCTION de9im_search_box(shape de9im_shape, distance float8, part text)
	RETURNS de9im_shape
	AS 'MODULE_PATHNAME'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION de9im_search_box(de9im_shape, float8, text) IS
	'planner support: the diagonal of a box that an index is searched with';

CREATE FUNCTION de9im_box_within(a de9im_shape, b de9im_shape)
	RETURNS boolean
	AS 'MODULE_PATHNAME'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 5;
COMMENT ON FUNCTION de9im_box_within(de9im_shape, de9im_shape) IS
	'whether the bounding box of a lies in that of b, both rounded outward to real';

CREATE OPERATOR <#@ (
	LEFTARG = de9im_shape,
	RIGHTARG = de9im_shape,
	FUNCTION = de9im_box_within,
	RESTRICT = de9im_meeting_sel,
	JOIN = de9im_meeting_joinsel
);
COMMENT ON OPERATOR <#@ (de9im_shape, de9im_shape) IS
	'the bounding box lies in the other';

ALTER OPERATOR FAMILY de9im_gist_ops USING gist
	ADD OPERATOR 32 <#@ (de9im_shape, de9im_shape);

-- Relations under a snap distance, and distances
--
-- None has a default, which would make calls without the argument ambiguous.

CREATE FUNCTION de9im_relate(a de9im_shape, b de9im_shape, snap float8)
	RETURNS text
	AS 'MODULE_PATHNAME', 'de9im_relate_snapped'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 400 SUPPORT de9im_support;
COMMENT ON FUNCTION de9im_relate(de9im_shape, de9im_shape, float8) IS
	'the DE-9IM matrix of a and b, where what is within the snap coincides';

CREATE FUNCTION de9im_relate(a de9im_shape, b de9im_shape, boundary_rule integer, snap float8)
	RETURNS text
	AS 'MODULE_PATHNAME', 'de9im_relate_snapped'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 400 SUPPORT de9im_support;
COMMENT ON FUNCTION de9im_relate(de9im_shape, de9im_shape, integer, float8) IS
	'the DE-9IM matrix of a and b, under a boundary rule and a snap';

CREATE FUNCTION de9im_relate(a de9im_shape, b de9im_shape, relation text, snap float8)
	RETURNS boolean
	AS 'MODULE_PATHNAME', 'de9im_relate_holds'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100 SUPPORT de9im_support;
COMMENT ON FUNCTION de9im_relate(de9im_shape, de9im_shape, text, float8) IS
	'whether a and b are in a relation, where what is within the snap coincides';

-- A smallint would otherwise be taken for a snap.  With the name boundary_rule,
-- this would compete for calls that name an untyped argument.
CREATE FUNCTION de9im_relate(a de9im_shape, b de9im_shape, smallint)
	RETURNS text
	AS 'MODULE_PATHNAME', 'de9im_relate_smallint'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 400 SUPPORT de9im_support;
COMMENT ON FUNCTION de9im_relate(de9im_shape, de9im_shape, smallint) IS
	'the DE-9IM matrix of a and b, under boundary rule 1, 2, 3 or 4';

CREATE FUNCTION de9im_dwithin(a de9im_shape, b de9im_shape, distance float8)
	RETURNS boolean
	AS 'MODULE_PATHNAME'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100 SUPPORT de9im_support;
COMMENT ON FUNCTION de9im_dwithin(de9im_shape, de9im_shape, float8) IS
	'whether a and b are at most the distance apart';

CREATE FUNCTION de9im_distance(a de9im_shape, b de9im_shape)
	RETURNS float8
	AS 'MODULE_PATHNAME'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 400;
COMMENT ON FUNCTION de9im_distance(de9im_shape, de9im_shape) IS
	'the least distance for which de9im_dwithin holds; NULL for an empty shape';

CREATE FUNCTION de9im_snap(INOUT a de9im_shape, INOUT b de9im_shape, snap float8)
	AS 'MODULE_PATHNAME'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION de9im_snap(de9im_shape, de9im_shape, float8) IS
	'a and b as they are related under the snap';

CREATE FUNCTION de9im_locate(a de9im_shape, b de9im_shape, snap float8)
	RETURNS TABLE (cell text, dimension integer, location de9im_shape)
	AS 'MODULE_PATHNAME'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 1000 ROWS 6;
COMMENT ON FUNCTION de9im_locate(de9im_shape, de9im_shape, float8) IS
	'where each non-empty cell of the matrix lies, under a snap';

CREATE FUNCTION de9im_draw(a de9im_shape, b de9im_shape, snap float8)
	RETURNS text
	AS 'MODULE_PATHNAME'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10000;
COMMENT ON FUNCTION de9im_draw(de9im_shape, de9im_shape, float8) IS
	'an SVG picture of both shapes as snapped, and of each cell of their matrix';

-- Checks take a snap, filters and units.

CREATE FUNCTION de9im_check(
	rule text,
	layer regclass,
	other regclass DEFAULT NULL,
	tolerance float8 DEFAULT 0,
	id_column text DEFAULT NULL,
	geom_column text DEFAULT NULL,
	other_id_column text DEFAULT NULL,
	other_geom_column text DEFAULT NULL,
	snap float8 DEFAULT 0,
	filter text DEFAULT NULL,
	other_filter text DEFAULT NULL,
	pair_filter text DEFAULT NULL,
	units text DEFAULT NULL)
	RETURNS TABLE (id text, other_id text, matrix text, location de9im_shape,
		reach float8, message text)
	AS 'MODULE_PATHNAME'
	LANGUAGE C STABLE PARALLEL UNSAFE COST 10000;
COMMENT ON FUNCTION de9im_check(text, regclass, regclass, float8, text, text, text, text,
		float8, text, text, text, text) IS
	'the faults of a layer under a topology rule, with the place and reach of each';
CALL de9im_supersede(
	'de9im_check(text, regclass, regclass, float8, text, text, text, text)'::regprocedure,
	'de9im_check(text, regclass, regclass, float8, text, text, text, text, float8, text, text, text, text)'::regprocedure);

CREATE FUNCTION de9im_neighbours(
	layer regclass,
	relation text DEFAULT 'queen',
	id_column text DEFAULT NULL,
	geom_column text DEFAULT NULL,
	snap float8 DEFAULT 0,
	filter text DEFAULT NULL)
	RETURNS TABLE (id text, other_id text, matrix text)
	AS 'MODULE_PATHNAME'
	LANGUAGE C STABLE PARALLEL UNSAFE COST 10000;
COMMENT ON FUNCTION de9im_neighbours(regclass, text, text, text, float8, text) IS
	'the ordered pairs of a layer''s rows that have a relation';
CALL de9im_supersede(
	'de9im_neighbours(regclass, text, text, text)'::regprocedure,
	'de9im_neighbours(regclass, text, text, text, float8, text)'::regprocedure);
-- The tables of saved rules get new columns, and tighter rights.

-- Saved rules: the functions that their tables call

CREATE FUNCTION de9im_stored_role(reference de9im_reference)
	RETURNS regrole
	AS 'MODULE_PATHNAME'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION de9im_stored_role(de9im_reference) IS
	'the role that a reference stood for when it was made';

CREATE FUNCTION de9im_stored_tables(layers de9im_reference[])
	RETURNS regclass[]
	AS 'MODULE_PATHNAME'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION de9im_stored_tables(de9im_reference[]) IS
	'the tables that references stood for when they were made';

CREATE FUNCTION de9im_run_is_visible(
		run_as regrole, read_layers de9im_reference[], read_columns de9im_reference[],
		under_row_security boolean, beyond_layers boolean)
	RETURNS boolean
	AS 'MODULE_PATHNAME'
	LANGUAGE C STABLE PARALLEL SAFE;
COMMENT ON FUNCTION de9im_run_is_visible(regrole, de9im_reference[], de9im_reference[], boolean, boolean) IS
	'whether the current user may read all that a run read';

-- Every reader of the faults needs it, whatever the default privileges are.
GRANT EXECUTE ON FUNCTION de9im_run_is_visible(regrole, de9im_reference[], de9im_reference[], boolean, boolean)
	TO PUBLIC;

CREATE FUNCTION de9im_guard()
	RETURNS trigger
	AS 'MODULE_PATHNAME'
	LANGUAGE C;
COMMENT ON FUNCTION de9im_guard() IS
	'refuses a write by anyone but the table''s owner';


ALTER TABLE de9im_rules
	ADD snap float8 NOT NULL DEFAULT 0,
	ADD filter text,
	ADD other_filter text,
	ADD pair_filter text,
	ADD units text,
	ADD watched boolean NOT NULL DEFAULT false,
	ADD enforced boolean NOT NULL DEFAULT false,
	ADD search_path text,
	ADD filter_objects de9im_reference[],
	ADD filter_names text[];

ALTER TABLE de9im_exceptions ADD fingerprint_version smallint NOT NULL DEFAULT 1;
CREATE INDEX de9im_exceptions_version_1_idx ON de9im_exceptions (rule_name) WHERE fingerprint_version = 1;

ALTER TABLE de9im_faults
	ADD nearest_id text,
	ADD nearest_distance float8,
	ADD is_new boolean NOT NULL DEFAULT false,
	ADD fingerprint_version smallint NOT NULL DEFAULT 1;
CREATE INDEX de9im_faults_worst_idx
	ON de9im_faults (rule_name, reach DESC NULLS LAST, fault_id) WHERE NOT accepted;
CREATE INDEX de9im_faults_new_idx ON de9im_faults (rule_name) WHERE is_new;

ALTER TABLE de9im_runs
	ADD read_by de9im_reference,
	ADD read_layers de9im_reference[],
	ADD read_columns de9im_reference[],
	ADD under_row_security boolean,
	ADD beyond_layers boolean,
	ADD reading_changed boolean,
	ADD previous_run_at timestamptz,
	ADD fault_count bigint,
	ADD accepted_count bigint,
	ADD signature bigint,
	ADD profile bigint;

-- A user may have put a trigger on the table, which must not fire as us.  The
-- search path keeps users' functions and operators out too.
DO $$
DECLARE
	path text := pg_catalog.current_setting('search_path');
	replication_role text := pg_catalog.current_setting('session_replication_role');
	home name := pg_catalog.current_schema();
BEGIN
	SET LOCAL search_path = pg_catalog, pg_temp;
	SET LOCAL session_replication_role = replica;
	EXECUTE format($sql$
		UPDATE %1$I.de9im_runs AS run SET
			read_by = run_as::text::%1$I.de9im_reference,
			read_layers = layers::text::%1$I.de9im_reference[],
			under_row_security = EXISTS (
				SELECT FROM pg_class WHERE oid = ANY (layers::oid[]) AND relrowsecurity),
			beyond_layers = false,
			reading_changed = false,
			(fault_count, accepted_count) = (
				SELECT count(*), count(*) FILTER (WHERE accepted)
				FROM %1$I.de9im_faults WHERE rule_name = run.rule_name)
	$sql$, home);
	PERFORM set_config('session_replication_role', replication_role, true),
		set_config('search_path', path, true);
END
$$;

ALTER TABLE de9im_runs
	ALTER read_by SET NOT NULL,
	ALTER read_layers SET NOT NULL,
	ALTER under_row_security SET NOT NULL,
	ALTER beyond_layers SET NOT NULL,
	ALTER reading_changed SET NOT NULL,
	ALTER fault_count SET NOT NULL,
	ALTER accepted_count SET NOT NULL;

ALTER POLICY readers ON de9im_runs USING (
	de9im_run_is_visible(run_as, read_layers, read_columns, under_row_security, beyond_layers));

-- No command makes a column generated, and users' views may depend on these
-- two.  So they take over the expressions of a table with the same layout.
CREATE TABLE de9im_runs_model (
	rule_name text,
	run_at timestamptz,
	run_as regrole GENERATED ALWAYS AS (de9im_stored_role(read_by)) STORED,
	layers regclass[] GENERATED ALWAYS AS (de9im_stored_tables(read_layers)) STORED,
	read_by de9im_reference,
	read_layers de9im_reference[]
);

DO $$
DECLARE
	path text := pg_catalog.current_setting('search_path');
	runs oid := 'de9im_runs'::regclass;
	model oid := 'de9im_runs_model'::regclass;
BEGIN
	SET LOCAL search_path = pg_catalog, pg_temp;
	IF EXISTS (
		SELECT attnum, attname FROM pg_attribute WHERE attrelid = model
		EXCEPT SELECT attnum, attname FROM pg_attribute WHERE attrelid = runs AND NOT atthasdef)
	THEN
		RAISE 'the columns of de9im_runs were changed';
	END IF;
	UPDATE pg_depend SET refobjid = runs
	WHERE classid = 'pg_attrdef'::regclass
		AND refclassid = 'pg_class'::regclass AND refobjid = model;
	UPDATE pg_attrdef SET adrelid = runs WHERE adrelid = model;
	UPDATE pg_attribute SET
		atthasdef = attrelid = runs,
		attgenerated = CASE attrelid WHEN runs THEN 's' ELSE '' END::"char"
	WHERE attrelid IN (runs, model) AND attname IN ('run_as', 'layers');
	PERFORM set_config('search_path', path, true);
END
$$;

DROP TABLE de9im_runs_model;

-- Saved rules: the faults that are gone

CREATE TABLE de9im_fixed_faults (
	fault_id bigint NOT NULL,
	rule_name text NOT NULL REFERENCES de9im_runs ON DELETE CASCADE,
	id text,
	other_id text,
	location de9im_shape,
	reach float8,
	message text NOT NULL,
	PRIMARY KEY (rule_name, fault_id)
);
COMMENT ON TABLE de9im_fixed_faults IS
	'the faults that the last run of each saved rule no longer found';

-- They come from the run before, which may have read other tables or columns.
ALTER TABLE de9im_fixed_faults ENABLE ROW LEVEL SECURITY;
CREATE POLICY readers ON de9im_fixed_faults FOR SELECT USING (
	rule_name IN (
		SELECT run.rule_name FROM de9im_runs AS run
		WHERE NOT reading_changed OR pg_catalog.pg_has_role(run_as::oid, 'USAGE')));
COMMENT ON POLICY readers ON de9im_fixed_faults IS
	'shows a fixed fault to those who may see the run that found it';

GRANT SELECT ON de9im_fixed_faults TO PUBLIC;


-- Saved rules take a snap, filters and units.

CREATE FUNCTION de9im_add_rule(
		name text, rule text, layer regclass, other regclass DEFAULT NULL,
		tolerance float8 DEFAULT 0,
		id_column text DEFAULT NULL, geom_column text DEFAULT NULL,
		other_id_column text DEFAULT NULL, other_geom_column text DEFAULT NULL,
		snap float8 DEFAULT 0,
		filter text DEFAULT NULL, other_filter text DEFAULT NULL, pair_filter text DEFAULT NULL,
		units text DEFAULT NULL)
	RETURNS void
	AS 'MODULE_PATHNAME'
	LANGUAGE C;
COMMENT ON FUNCTION de9im_add_rule(text, text, regclass, regclass, float8, text, text, text, text, float8, text, text, text, text) IS
	'saves the arguments of de9im_check under a new name';

CREATE FUNCTION de9im_replace_rule(
		name text, rule text, layer regclass, other regclass DEFAULT NULL,
		tolerance float8 DEFAULT 0,
		id_column text DEFAULT NULL, geom_column text DEFAULT NULL,
		other_id_column text DEFAULT NULL, other_geom_column text DEFAULT NULL,
		snap float8 DEFAULT 0,
		filter text DEFAULT NULL, other_filter text DEFAULT NULL, pair_filter text DEFAULT NULL,
		units text DEFAULT NULL)
	RETURNS void
	AS 'MODULE_PATHNAME'
	LANGUAGE C;
COMMENT ON FUNCTION de9im_replace_rule(text, text, regclass, regclass, float8, text, text, text, text, float8, text, text, text, text) IS
	'saves a rule in place of any of that name, and keeps its exceptions';

CALL de9im_supersede(
	'de9im_add_rule(text, text, regclass, regclass, float8, text, text, text, text)'::regprocedure,
	'de9im_add_rule(text, text, regclass, regclass, float8, text, text, text, text, float8, text, text, text, text)'::regprocedure);
CALL de9im_supersede(
	'de9im_replace_rule(text, text, regclass, regclass, float8, text, text, text, text)'::regprocedure,
	'de9im_replace_rule(text, text, regclass, regclass, float8, text, text, text, text, float8, text, text, text, text)'::regprocedure);

COMMENT ON FUNCTION de9im_accept(bigint, text) IS
	'accepts a fault as an exception, for as long as it stays as it is';

-- Watching and enforcing saved rules

-- No foreign key, as an editor must not wait for a run that has the rule locked.
CREATE TABLE de9im_dirty_areas (
	rule_name text NOT NULL,
	id uuid NOT NULL,
	areas box[] NOT NULL,
	PRIMARY KEY (rule_name, id)
);
COMMENT ON TABLE de9im_dirty_areas IS
	'where each transaction since a watched rule''s last run edited its layers';

CREATE TABLE de9im_fault_extents (
	fault_id bigint PRIMARY KEY,
	rule_name text NOT NULL REFERENCES de9im_runs ON DELETE CASCADE,
	anchor box NOT NULL,
	extent box NOT NULL,
	bounds box NOT NULL
);
CREATE INDEX de9im_fault_extents_bounds_idx ON de9im_fault_extents USING gist (bounds);
COMMENT ON TABLE de9im_fault_extents IS
	'where an edit may change each fault of a watched rule';

CREATE TABLE de9im_claims (
	transaction bigint NOT NULL,
	number bigint NOT NULL,
	rule_name text NOT NULL,
	area box NOT NULL,
	PRIMARY KEY (transaction, number)
);
COMMENT ON TABLE de9im_claims IS
	'the places that committing transactions have locked; no query sees a row';

-- With no policy, row security hides every row, even from pg_read_all_data.
-- The grant lets any user's pg_dump lock the tables.
ALTER TABLE de9im_dirty_areas ENABLE ROW LEVEL SECURITY;
ALTER TABLE de9im_fault_extents ENABLE ROW LEVEL SECURITY;
ALTER TABLE de9im_claims ENABLE ROW LEVEL SECURITY;
GRANT SELECT ON de9im_dirty_areas, de9im_fault_extents, de9im_claims TO PUBLIC;

CREATE FUNCTION de9im_track()
	RETURNS trigger
	AS 'MODULE_PATHNAME'
	LANGUAGE C;
COMMENT ON FUNCTION de9im_track() IS 'notes an edit to a layer of a watched rule';

CREATE FUNCTION de9im_verify()
	RETURNS trigger
	AS 'MODULE_PATHNAME'
	LANGUAGE C;
COMMENT ON FUNCTION de9im_verify() IS 'checks the noted edits under the enforced rules';

-- The right to call de9im_watch must suffice, whatever the default privileges are.
GRANT EXECUTE ON FUNCTION de9im_track(), de9im_verify() TO PUBLIC;

CREATE FUNCTION de9im_watch(name text)
	RETURNS void
	AS 'MODULE_PATHNAME'
	LANGUAGE C;
COMMENT ON FUNCTION de9im_watch(text) IS
	'notes where a saved rule''s layers are edited, so that de9im_run checks only there';

CREATE FUNCTION de9im_enforce(name text)
	RETURNS void
	AS 'MODULE_PATHNAME'
	LANGUAGE C;
COMMENT ON FUNCTION de9im_enforce(text) IS
	'watches a saved rule, and refuses at commit a transaction that adds a fault';

CREATE FUNCTION de9im_unwatch(name text)
	RETURNS void
	AS 'MODULE_PATHNAME'
	LANGUAGE C;
COMMENT ON FUNCTION de9im_unwatch(text) IS
	'ends the watching and enforcing of a saved rule';

-- Saved rules: only their owner writes to the tables, whatever is granted
--
-- Row security would make pg_dump fail, and the TRIGGER privilege is enough to
-- replace any trigger but a constraint trigger.

DO $$
DECLARE
	guarded text;
BEGIN
	FOREACH guarded IN ARRAY ARRAY['de9im_rules', 'de9im_exceptions', 'de9im_runs',
		'de9im_faults', 'de9im_fixed_faults', 'de9im_dirty_areas', 'de9im_fault_extents',
		'de9im_claims']
	LOOP
		EXECUTE pg_catalog.format($sql$
			CREATE CONSTRAINT TRIGGER de9im_guard AFTER INSERT OR UPDATE OR DELETE ON %1$I
				FOR EACH ROW EXECUTE FUNCTION de9im_guard();
			CREATE TRIGGER de9im_guard_truncate BEFORE TRUNCATE ON %1$I
				EXECUTE FUNCTION de9im_guard();
			ALTER TABLE %1$I ENABLE ALWAYS TRIGGER de9im_guard;
			COMMENT ON TRIGGER de9im_guard ON %1$I IS 'only the owner may write';
			COMMENT ON TRIGGER de9im_guard_truncate ON %1$I IS 'only the owner may truncate'
		$sql$, guarded);
	END LOOP;
END
$$;


-- The report

CREATE FUNCTION de9im_report(rules text[] DEFAULT NULL, title text DEFAULT NULL)
	RETURNS text
	AS 'MODULE_PATHNAME'
	LANGUAGE C STABLE;
COMMENT ON FUNCTION de9im_report(text[], text) IS
	'the last run of the saved rules named, or of all, as a self-contained HTML page';

CALL de9im_supersede('de9im_report()'::regprocedure, 'de9im_report(text[], text)'::regprocedure);

DROP PROCEDURE de9im_supersede(regprocedure, regprocedure);
