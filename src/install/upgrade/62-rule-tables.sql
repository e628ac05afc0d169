-- The tables of saved rules get new columns, and tighter rights.

\ir ../61-run-functions.sql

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

\ir ../63-fixed-faults.sql

