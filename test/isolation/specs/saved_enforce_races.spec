# Two transactions that are each clean, but faulty together, never both commit.
# SET CONSTRAINTS makes the check of a commit, and leaves the transaction open.

setup
{
	CREATE FUNCTION square(x float8, y float8) RETURNS de9im_shape IMMUTABLE
		RETURN format('POLYGON((%1$s %2$s,%3$s %2$s,%3$s %4$s,%1$s %4$s,%1$s %2$s))', x, y, x + 10, y + 10);
	CREATE TABLE plots AS SELECT n AS id, square(n * 10, 500) AS geom FROM generate_series(100, 1100) AS n;
	CREATE TABLE pipes (id integer, geom de9im_shape);
	INSERT INTO pipes VALUES (1, 'LINESTRING(0 0,900 0)'), (2, 'LINESTRING(50 -5,50 5)');
	CREATE TABLE valves AS SELECT 1 AS id, 'POINT(50 0)'::de9im_shape AS geom;

	-- A court that is open to the north and to the south.
	CREATE TABLE zones AS SELECT n AS id, square(n / 3 * 20, n % 3 * 10) AS geom FROM generate_series(0, 5) AS n;
	CREATE INDEX ON plots USING gist (geom);
	CREATE INDEX ON pipes USING gist (geom);
	CREATE INDEX ON valves USING gist (geom);
	CREATE INDEX ON zones USING gist (geom);
	ANALYZE plots;
	DO $$ BEGIN
		PERFORM de9im_add_rule('apart', 'must_not_overlap', 'plots');
		PERFORM de9im_add_rule('fitted', 'must_be_covered_by', 'valves', 'pipes');
		PERFORM de9im_add_rule('whole', 'must_not_have_gaps', 'zones');
		PERFORM de9im_enforce(name) FROM de9im_rules;
		PERFORM de9im_run();
	END $$;
}

teardown
{
	DO $$ BEGIN PERFORM de9im_drop_rule(name) FROM de9im_rules; END $$;
	DROP TABLE plots, pipes, valves, zones;
	DROP FUNCTION square;
	ALTER SEQUENCE de9im_fault_ids RESTART;
}

session a
step a_committed	{ BEGIN ISOLATION LEVEL READ COMMITTED; }
step a_repeatable	{ BEGIN ISOLATION LEVEL REPEATABLE READ; }
step a_serializable	{ BEGIN ISOLATION LEVEL SERIALIZABLE; }
step a_plot		{ INSERT INTO plots VALUES (1, square(0, 0)); }
step a_pipe		{ DELETE FROM pipes WHERE id = 1; }
step a_valve	{ INSERT INTO valves VALUES (3, 'POINT(100 0)'); }
step a_cluster	{ CLUSTER pipes USING pipes_geom_idx; }
step a_north	{ INSERT INTO zones VALUES (6, square(10, 20)); }
step a_run		{ SELECT faults FROM de9im_run('apart'); }
step a_check	{ SET CONSTRAINTS ALL IMMEDIATE; }
step a_commit	{ COMMIT; }
step a_rollback	{ ROLLBACK; }

session b
step b_committed	{ BEGIN ISOLATION LEVEL READ COMMITTED; }
step b_repeatable	{ BEGIN ISOLATION LEVEL REPEATABLE READ; }
step b_serializable	{ BEGIN ISOLATION LEVEL SERIALIZABLE; }
step b_plot		{ INSERT INTO plots VALUES (2, square(5, 5)); }
step b_beside	{ INSERT INTO plots VALUES (2, square(10, 0)); }
step b_far		{ INSERT INTO plots VALUES (2, square(9000, 510)); }
step b_valve	{ INSERT INTO valves VALUES (2, 'POINT(800 0)'); }
step b_pipe		{ DELETE FROM pipes WHERE id = 2; }
step b_read		{ SELECT count(*) FROM valves; }
step b_south	{ INSERT INTO zones VALUES (7, square(10, 0)); }
step b_check	{ SET CONSTRAINTS ALL IMMEDIATE; }
step b_commit	{ COMMIT; }

# Two inserts overlap: the other has committed, or is about to.
permutation a_committed b_committed a_plot b_plot a_commit b_commit
permutation a_repeatable b_repeatable a_plot b_plot a_commit b_commit
permutation a_serializable b_serializable a_plot b_plot a_commit b_commit
permutation a_committed b_committed a_plot b_plot a_check b_commit a_commit
permutation a_repeatable b_repeatable a_plot b_plot a_check b_commit a_commit
permutation a_serializable b_serializable a_plot b_plot a_check b_commit a_commit

# A delete races with an insert that needs the row, in either order.
permutation a_committed b_committed a_pipe b_valve a_commit b_commit
permutation a_repeatable b_repeatable a_pipe b_valve a_commit b_commit
permutation a_serializable b_serializable a_pipe b_valve a_commit b_commit
permutation a_committed b_committed a_pipe b_valve b_commit a_commit
permutation a_repeatable b_repeatable a_pipe b_valve b_commit a_commit
permutation a_serializable b_serializable a_pipe b_valve b_commit a_commit
permutation a_committed b_committed a_pipe b_valve a_check b_commit a_commit
permutation a_repeatable b_repeatable a_pipe b_valve a_check b_commit a_commit
permutation a_serializable b_serializable a_pipe b_valve a_check b_commit a_commit
permutation a_committed b_committed a_pipe b_valve b_check a_commit b_commit
permutation a_repeatable b_repeatable a_pipe b_valve b_check a_commit b_commit
permutation a_serializable b_serializable a_pipe b_valve b_check a_commit b_commit

# Each deletes one of a valve's two pipes.
permutation a_committed b_committed a_pipe b_pipe a_check b_commit a_commit
permutation a_repeatable b_repeatable a_pipe b_pipe a_check b_commit a_commit
permutation a_serializable b_serializable a_pipe b_pipe a_check b_commit a_commit

# Each closes one end of the court.
permutation a_committed b_committed a_north b_south a_check b_commit a_commit
permutation a_repeatable b_repeatable a_north b_south a_check b_commit a_commit
permutation a_serializable b_serializable a_north b_south a_check b_commit a_commit

# Distant edits do not wait.
permutation a_committed b_committed a_plot b_far a_check b_commit a_commit
permutation a_repeatable b_repeatable a_plot b_far a_check b_commit a_commit
permutation a_serializable b_serializable a_plot b_far a_check b_commit a_commit

# Nor do two that rely on one long row, which neither changes.
permutation a_committed b_committed a_valve b_valve a_check b_commit a_commit

# Whoever waits goes on if the two fit together, or the other gives up.
permutation a_committed b_committed a_plot b_beside a_check b_commit a_commit
permutation a_committed b_committed a_plot b_plot a_check b_commit a_rollback

# An editor does not wait for a run.
permutation a_committed b_committed a_run b_far b_commit a_commit

# A snapshot that is older than a rewrite of the other layer does no harm.
permutation a_committed b_repeatable b_read a_cluster a_commit b_valve b_commit
