-- Saved rules: their tables

-- What a dump holds must be readable by all, with no row security, or pg_dump
-- would fail for everyone but a superuser.  So it holds no data of any layer.

CREATE TABLE de9im_rules (
	name text PRIMARY KEY,
	rule text NOT NULL,
	layer de9im_reference NOT NULL,
	other de9im_reference,
	tolerance float8 NOT NULL,
	id_column de9im_reference[],
	geom_column de9im_reference,
	other_id_column de9im_reference[],
	other_geom_column de9im_reference,
	owner de9im_reference NOT NULL,
	snap float8 NOT NULL DEFAULT 0,
	filter text,
	other_filter text,
	pair_filter text,
	units text,
	watched boolean NOT NULL DEFAULT false,
	enforced boolean NOT NULL DEFAULT false,
	search_path text,
	filter_objects de9im_reference[],
	filter_names text[],
	filter_bindings text
);
COMMENT ON TABLE de9im_rules IS
	'saved rules: the arguments of de9im_check, and the role that each runs as';

-- With a foreign key, a parallel restore could fail by loading this table first.
CREATE TABLE de9im_exceptions (
	fault_id bigint PRIMARY KEY,
	rule_name text NOT NULL,
	reason text NOT NULL,
	accepted_by name NOT NULL,
	accepted_at timestamptz NOT NULL,
	fingerprint uuid NOT NULL,
	fingerprint_version smallint NOT NULL DEFAULT 1,
	place uuid,
	UNIQUE (rule_name, fingerprint)
);
CREATE INDEX de9im_exceptions_version_1_idx ON de9im_exceptions (rule_name) WHERE fingerprint_version = 1;
CREATE INDEX de9im_exceptions_place_idx ON de9im_exceptions (place);
COMMENT ON TABLE de9im_exceptions IS 'the faults that were accepted, and why';

CREATE SEQUENCE de9im_fault_ids;
COMMENT ON SEQUENCE de9im_fault_ids IS 'numbers each new fault';

SELECT pg_catalog.pg_extension_config_dump('de9im_rules', '');
SELECT pg_catalog.pg_extension_config_dump('de9im_exceptions', '');
SELECT pg_catalog.pg_extension_config_dump('de9im_fault_ids', '');

-- Results are left out of dumps, but logical replication carries them.  It
-- skips generated columns, so a subscriber need not have the roles and tables
-- that run_as and layers name.

CREATE TABLE de9im_runs (
	rule_name text PRIMARY KEY REFERENCES de9im_rules ON DELETE CASCADE,
	run_at timestamptz NOT NULL,
	run_as regrole NOT NULL GENERATED ALWAYS AS (de9im_stored_role(read_by)) STORED,
	layers regclass[] NOT NULL GENERATED ALWAYS AS (de9im_stored_tables(read_layers)) STORED,
	read_by de9im_reference NOT NULL,
	read_layers de9im_reference[] NOT NULL,
	read_columns de9im_reference[],
	under_row_security boolean NOT NULL,
	beyond_layers boolean NOT NULL,
	reading_changed boolean NOT NULL,
	previous_run_at timestamptz,
	fault_count bigint NOT NULL,
	accepted_count bigint NOT NULL,
	signature bigint,
	profile bigint,
	row_count bigint,
	other_row_count bigint,
	rechecked_count bigint
);
COMMENT ON TABLE de9im_runs IS 'the last run of each saved rule';

CREATE TABLE de9im_faults (
	fault_id bigint PRIMARY KEY,
	rule_name text NOT NULL REFERENCES de9im_runs ON DELETE CASCADE,
	id text,
	other_id text,
	matrix text,
	location de9im_shape,
	reach float8,
	message text NOT NULL,
	accepted boolean NOT NULL,
	fingerprint uuid NOT NULL,
	nearest_id text,
	nearest_distance float8,
	is_new boolean NOT NULL DEFAULT false,
	fingerprint_version smallint NOT NULL DEFAULT 1,
	is_bad_row boolean NOT NULL DEFAULT false
);
CREATE INDEX de9im_faults_rule_name_idx ON de9im_faults (rule_name);
CREATE INDEX de9im_faults_new_idx ON de9im_faults (rule_name) WHERE is_new;
COMMENT ON TABLE de9im_faults IS
	'the faults that the last run of each saved rule found';

ALTER TABLE de9im_runs ENABLE ROW LEVEL SECURITY;
CREATE POLICY readers ON de9im_runs FOR SELECT USING (
	de9im_run_is_visible(run_as, read_layers, read_columns, under_row_security, beyond_layers));
COMMENT ON POLICY readers ON de9im_runs IS
	'shows a run to those who may read every row that it read';

ALTER TABLE de9im_faults ENABLE ROW LEVEL SECURITY;

GRANT SELECT
	ON de9im_rules, de9im_exceptions, de9im_fault_ids, de9im_runs, de9im_faults
	TO PUBLIC;

