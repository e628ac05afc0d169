# Two rows, far apart and in different SRIDs, are put in an empty layer.  Only
# the first to commit may.

setup
{
	CREATE TABLE posts (id integer PRIMARY KEY, geom de9im_shape);
	CREATE INDEX ON posts USING gist (geom);
	DO $$ BEGIN
		PERFORM de9im_add_rule('apart', 'must_be_disjoint', 'posts');
		PERFORM de9im_enforce('apart');
	END $$;
}

teardown
{
	DO $$ BEGIN PERFORM de9im_drop_rule('apart'); END $$;
	DROP TABLE posts;
}

session first
setup			{ BEGIN; }
step f_edit		{ INSERT INTO posts VALUES (1, 'SRID=3857;POINT(0 0)'); }
step f_check	{ SET CONSTRAINTS ALL IMMEDIATE; }
step f_commit	{ COMMIT; }

session second
step s_edit		{ INSERT INTO posts VALUES (2, 'SRID=2056;POINT(50 50)'); }
step s_count	{ SELECT count(*) FROM posts; }

permutation f_edit f_check s_edit f_commit s_count
