DROP INDEX de9im_faults_worst_idx;
DROP POLICY IF EXISTS readers ON de9im_faults;
DROP POLICY IF EXISTS readers ON de9im_fixed_faults;

\ir ../69-fault-policies.sql
