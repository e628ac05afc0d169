# A session's compiled rule follows another session's changes, and a command
# that moves a partition does not race with an edit.

setup
{
	CREATE TABLE wells (id integer, depth integer, geom de9im_shape) PARTITION BY RANGE (id);
	CREATE TABLE first_wells PARTITION OF wells FOR VALUES FROM (0) TO (10);
	CREATE INDEX ON wells USING gist (geom);
	CREATE TABLE more_wells (LIKE wells INCLUDING ALL);
	INSERT INTO wells VALUES (1, 5, 'POINT(0 0)'), (2, 5, 'POINT(9 9)'), (3, 5, 'POINT(9 9)');
	INSERT INTO more_wells VALUES (11, 5, 'POINT(1 1)');
	CREATE FUNCTION is_deep(depth integer) RETURNS boolean IMMUTABLE RETURN depth > 1;
	DO $$ BEGIN
		PERFORM de9im_add_rule('apart', 'must_be_disjoint', 'wells', id_column => 'id', filter => 'is_deep(depth)');
		PERFORM de9im_enforce('apart');
	END $$;
}

teardown
{
	DO $$ BEGIN PERFORM de9im_drop_rule('apart'); END $$;
	DROP TABLE IF EXISTS wells, more_wells;
	DROP FUNCTION is_deep;
}

session editor
step e_begin	{ BEGIN; }
step e_clean	{ INSERT INTO wells VALUES (4, 5, 'POINT(5 5)'); }
step e_near		{ INSERT INTO wells VALUES (5, 5, 'POINT(0 0.5)'); }
step e_shallow	{ INSERT INTO wells VALUES (5, 1, 'POINT(0 0)'); }
step e_onto		{ INSERT INTO wells VALUES (5, 5, 'POINT(1 1)'); }
step e_mend		{ DELETE FROM wells WHERE id = 3; }
step e_commit	{ COMMIT; }

session owner
step o_begin	{ BEGIN; }
step o_snap		{ DO $$ BEGIN PERFORM de9im_replace_rule('apart', 'must_be_disjoint', 'wells', id_column => 'id', snap => 1); END $$; }
step o_row		{ UPDATE de9im_rules SET snap = 1; }
step o_function	{ CREATE OR REPLACE FUNCTION is_deep(depth integer) RETURNS boolean IMMUTABLE RETURN depth > 0; }
step o_rename	{ ALTER TABLE wells RENAME geom TO site; }
step o_twin		{ INSERT INTO more_wells VALUES (12, 5, 'POINT(9 9)'); }
step o_attach	{ ALTER TABLE wells ATTACH PARTITION more_wells FOR VALUES FROM (10) TO (20); }
step o_commit	{ COMMIT; }

# The first edit compiles the rule.  Unchanged, it lets the others in.
permutation e_clean e_near
permutation e_clean o_rename e_shallow
permutation e_clean o_snap e_near
permutation e_clean o_row e_near
permutation e_clean o_function e_shallow

# Each is clean alone, in either order.
permutation e_begin e_onto o_attach e_commit
permutation o_begin o_attach e_onto o_commit

# A fault that is mended meanwhile makes no room for one in the new partition.
permutation o_twin e_begin e_mend o_attach e_commit
