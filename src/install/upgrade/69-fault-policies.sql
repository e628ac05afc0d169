DROP INDEX de9im_faults_worst_idx;
DROP POLICY IF EXISTS readers ON de9im_faults;
DROP POLICY IF EXISTS readers ON de9im_fixed_faults;

\ir ../69-fault-policies.sql

-- ANALYZE leaves the old statistics of a column that it no longer samples.
CREATE FUNCTION de9im_remove_statistics(faults regclass)
	RETURNS void
	AS 'MODULE_PATHNAME'
	LANGUAGE C STRICT;
SELECT de9im_remove_statistics('de9im_faults'), de9im_remove_statistics('de9im_fixed_faults');
DROP FUNCTION de9im_remove_statistics(regclass);
