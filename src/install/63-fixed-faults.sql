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

