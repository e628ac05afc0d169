# A row gains a hole beyond its shell's box, where no index finds it, while
# another row is put there.  Only the first to commit may.

setup
{
	CREATE TABLE lots (id integer PRIMARY KEY, geom de9im_shape);
	CREATE INDEX ON lots USING gist (geom);
	INSERT INTO lots VALUES (1, 'POLYGON((0 0,10 0,10 10,5 10,7 7,3 7,5 10,0 10,0 0))');
	DO $$ BEGIN
		PERFORM de9im_add_rule('apart', 'must_not_overlap', 'lots');
		PERFORM de9im_enforce('apart');
	END $$;
}

teardown
{
	DO $$ BEGIN PERFORM de9im_drop_rule('apart'); END $$;
	DROP TABLE lots;
}

session hole
setup			{ BEGIN; }
step h_edit		{ UPDATE lots SET geom = 'POLYGON((0 0,10 0,10 10,5 10,7 7,3 7,5 10,0 10,0 0),(50 50,53 50,50 53,50 50))' WHERE id = 1; }
step h_check	{ SET CONSTRAINTS ALL IMMEDIATE; }
step h_commit	{ COMMIT; }

session square
setup			{ BEGIN ISOLATION LEVEL REPEATABLE READ; }
step s_edit		{ INSERT INTO lots VALUES (2, 'POLYGON((50 50,51 50,51 51,50 51,50 50))'); }
step s_check	{ SET CONSTRAINTS ALL IMMEDIATE; }
step s_commit	{ COMMIT; }

permutation h_edit s_edit h_check s_commit h_commit
permutation h_edit s_edit s_check h_commit s_commit
