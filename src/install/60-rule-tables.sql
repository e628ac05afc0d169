-- Saved rules: their tables

CREATE TYPE de9im_reference;

CREATE FUNCTION de9im_reference_in(input cstring)
	RETURNS de9im_reference
	AS 'MODULE_PATHNAME'
	LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION de9im_reference_in(cstring) IS 'text input';

CREATE FUNCTION de9im_reference_out(reference de9im_reference)
	RETURNS cstring
	AS 'MODULE_PATHNAME'
	LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION de9im_reference_out(de9im_reference) IS 'text output';

CREATE FUNCTION de9im_reference_recv(message internal)
	RETURNS de9im_reference
	AS 'MODULE_PATHNAME'
	LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION de9im_reference_recv(internal) IS 'binary input';

CREATE FUNCTION de9im_reference_send(reference de9im_reference)
	RETURNS bytea
	AS 'MODULE_PATHNAME'
	LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION de9im_reference_send(de9im_reference) IS 'binary output';

CREATE TYPE de9im_reference (
	INPUT = de9im_reference_in,
	OUTPUT = de9im_reference_out,
	RECEIVE = de9im_reference_recv,
	SEND = de9im_reference_send,
	INTERNALLENGTH = 200,
	ALIGNMENT = int4
);
COMMENT ON TYPE de9im_reference IS
	'a role, table or column that is followed through a rename, and found by name after a drop';

CREATE FUNCTION de9im_reference_table(reference de9im_reference)
	RETURNS regclass
	AS 'MODULE_PATHNAME'
	LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION de9im_reference_table(de9im_reference) IS
	'the table that a reference stands for now; NULL if there is none';

CREATE CAST (de9im_reference AS regclass)
	WITH FUNCTION de9im_reference_table(de9im_reference);
COMMENT ON CAST (de9im_reference AS regclass) IS
	'the table that a reference stands for now';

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
	owner de9im_reference NOT NULL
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
	UNIQUE (rule_name, fingerprint)
);
COMMENT ON TABLE de9im_exceptions IS 'the faults that were accepted, and why';

CREATE SEQUENCE de9im_fault_ids;
COMMENT ON SEQUENCE de9im_fault_ids IS 'numbers each new fault';

SELECT pg_catalog.pg_extension_config_dump('de9im_rules', '');
SELECT pg_catalog.pg_extension_config_dump('de9im_exceptions', '');
SELECT pg_catalog.pg_extension_config_dump('de9im_fault_ids', '');

-- Results are left out of dumps.  Rights to them go by number, never by name,
-- so that a new table or role cannot inherit those of one that was dropped.

CREATE TABLE de9im_runs (
	rule_name text PRIMARY KEY REFERENCES de9im_rules ON DELETE CASCADE,
	run_at timestamptz NOT NULL,
	run_as regrole NOT NULL,
	layers regclass[] NOT NULL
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
	fingerprint uuid NOT NULL
);
CREATE INDEX de9im_faults_rule_name_idx ON de9im_faults (rule_name);
COMMENT ON TABLE de9im_faults IS
	'the faults that the last run of each saved rule found';

-- A view, or a table under row security, may show the rule's owner rows that
-- it hides from others who can read it.
ALTER TABLE de9im_runs ENABLE ROW LEVEL SECURITY;
CREATE POLICY readers ON de9im_runs FOR SELECT USING (
	NOT EXISTS (
		SELECT
		FROM pg_catalog.unnest(layers::oid[]) AS layer (oid)
			LEFT JOIN pg_catalog.pg_class AS class USING (oid)
		WHERE CASE
			WHEN pg_catalog.pg_has_role(run_as::oid, 'USAGE')
			THEN class.oid IS NULL
				OR pg_catalog.has_any_column_privilege(class.oid, 'SELECT')
			ELSE class.relkind IN ('r', 'p', 'm')
				AND pg_catalog.has_table_privilege(class.oid, 'SELECT')
				AND pg_catalog.has_schema_privilege(class.relnamespace, 'USAGE')
				AND NOT pg_catalog.row_security_active(class.oid)
		END IS NOT TRUE));
COMMENT ON POLICY readers ON de9im_runs IS
	'shows a run to those who may read every row that it read';

ALTER TABLE de9im_faults ENABLE ROW LEVEL SECURITY;
CREATE POLICY readers ON de9im_faults FOR SELECT USING (
	rule_name IN (SELECT run.rule_name FROM de9im_runs AS run));
COMMENT ON POLICY readers ON de9im_faults IS
	'shows a fault to those who may see its run';

GRANT SELECT
	ON de9im_rules, de9im_exceptions, de9im_fault_ids, de9im_runs, de9im_faults
	TO PUBLIC;

