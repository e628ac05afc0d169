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

ALTER TABLE de9im_fixed_faults ENABLE ROW LEVEL SECURITY;

GRANT SELECT ON de9im_fixed_faults TO PUBLIC;

