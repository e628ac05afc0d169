# Whatever touches one saved rule takes its turn; readers and other rules do not wait.

setup
{
	CREATE TABLE wells (id integer PRIMARY KEY, geom de9im_shape);
	INSERT INTO wells VALUES (1, 'POINT(0 0)'), (2, 'POINT(0 0)');
	DO $$ BEGIN
		PERFORM de9im_add_rule('apart', 'must_be_disjoint', 'wells');
		PERFORM de9im_add_rule('valid', 'must_be_valid', 'wells');
		PERFORM de9im_run();
	END $$;
}

teardown
{
	DO $$ BEGIN PERFORM de9im_drop_rule(name) FROM de9im_rules; END $$;
	DROP TABLE wells;
	ALTER SEQUENCE de9im_fault_ids RESTART;
}

session a
setup			{ BEGIN; }
step a_run		{ SELECT name, faults, accepted FROM de9im_run('apart'); }
step a_add		{ INSERT INTO wells VALUES (3, 'POINT(0 0)'); }
step a_mend		{ DELETE FROM wells WHERE id = 2; }
step a_reload	{ TRUNCATE wells; INSERT INTO wells VALUES (8, 'POINT(1 1)'), (9, 'POINT(1 1)'); }
step a_accept	{ SELECT de9im_accept(1, 'twins'); }
step a_drop		{ SELECT de9im_drop_rule('apart'); }
step a_commit	{ COMMIT; }

session b
step b_snapshot	{ BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT count(*) FROM wells; }
step b_run		{ SELECT name, faults, accepted FROM de9im_run(); }
step b_other	{ SELECT name, faults FROM de9im_run('valid'); }
step b_accept	{ SELECT de9im_accept(1, 'twins'); }
step b_end		{ ROLLBACK; }
step b_faults	{ SELECT fault_id, id, other_id, accepted FROM de9im_faults ORDER BY fault_id; }

# Two runs leave each fault once.
permutation a_add a_run b_faults b_other b_run a_commit b_faults

# A fault is accepted before a run or after it, unless the run finds it gone.
permutation a_accept b_run a_commit b_faults
permutation a_run b_accept a_commit b_faults
permutation a_mend a_run b_accept a_commit b_faults

# A run that waits for a layer sees what was loaded into it.
permutation a_reload b_run a_commit b_faults

permutation a_drop b_run a_commit b_faults

# An old snapshot cannot overwrite a newer run.
permutation b_snapshot a_add a_run a_commit b_run b_end b_faults
