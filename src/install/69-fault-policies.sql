-- Saved rules: who sees a fault, even through EXPLAIN
--
-- PostgreSQL lets a leakproof condition, such as id = 'x', use the statistics
-- of a table with row security.  It also tests one before a policy that costs
-- more, and the plan then shows whether the policy's subquery ever ran.

ALTER TABLE de9im_faults
	ALTER id SET STATISTICS 0, ALTER other_id SET STATISTICS 0,
	ALTER matrix SET STATISTICS 0, ALTER location SET STATISTICS 0,
	ALTER reach SET STATISTICS 0, ALTER message SET STATISTICS 0,
	ALTER fingerprint SET STATISTICS 0, ALTER nearest_id SET STATISTICS 0,
	ALTER nearest_distance SET STATISTICS 0;
ALTER TABLE de9im_fixed_faults
	ALTER id SET STATISTICS 0, ALTER other_id SET STATISTICS 0,
	ALTER location SET STATISTICS 0, ALTER reach SET STATISTICS 0,
	ALTER message SET STATISTICS 0;

-- It would also search an index on reach itself.  Addition is not leakproof.
CREATE INDEX de9im_faults_worst_idx
	ON de9im_faults (rule_name, (reach + 0::float8) DESC NULLS LAST, fault_id) WHERE NOT accepted;

CREATE FUNCTION de9im_names_include(names text[], wanted text[])
	RETURNS boolean
	AS 'arraycontains'
	LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE COST 0.001;
COMMENT ON FUNCTION de9im_names_include(text[], text[]) IS
	'the operator @>, at so low a cost that it is tested first';
GRANT EXECUTE ON FUNCTION de9im_names_include(text[], text[]) TO PUBLIC;

CREATE POLICY readers ON de9im_faults FOR SELECT USING (de9im_names_include(
	ARRAY(SELECT run.rule_name FROM de9im_runs AS run), ARRAY[rule_name]));
COMMENT ON POLICY readers ON de9im_faults IS
	'shows a fault to those who may see its run';

-- They come from the run before, which may have read other tables or columns.
CREATE POLICY readers ON de9im_fixed_faults FOR SELECT USING (de9im_names_include(
	ARRAY(SELECT run.rule_name FROM de9im_runs AS run
		WHERE NOT reading_changed OR pg_catalog.pg_has_role(run_as::oid, 'USAGE')),
	ARRAY[rule_name]));
COMMENT ON POLICY readers ON de9im_fixed_faults IS
	'shows a fixed fault to those who may see the run that found it';
