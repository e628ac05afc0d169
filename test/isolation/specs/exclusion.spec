# Two sessions cannot both add overlapping parcels, whoever commits first, and
# neighbours never wait for each other.

setup
{
	CREATE TABLE parcels (id integer, geom de9im_shape,
		CONSTRAINT apart EXCLUDE USING gist (geom WITH &&#));
	CREATE TABLE fields (id integer, geom de9im_shape,
		CONSTRAINT apart_at_commit EXCLUDE USING gist (geom WITH &&#)
			DEFERRABLE INITIALLY DEFERRED);
	INSERT INTO parcels VALUES (0, 'POLYGON((8 8,9 8,9 9,8 8))');
}

teardown { DROP TABLE parcels, fields; }

session first
setup { BEGIN; }
step add { INSERT INTO parcels VALUES (1, 'POLYGON((0 0,2 0,2 2,0 0))'); }
step remove { DELETE FROM parcels WHERE id = 0; }
step defer { INSERT INTO fields VALUES (1, 'POLYGON((0 0,2 0,2 2,0 0))'); }
step give_way { UPDATE fields SET geom = 'POLYGON((0 0,1 0,1 1,0 0))' WHERE id = 1; }
step commit1 { COMMIT; }
step rollback1 { ROLLBACK; }

session second
setup { BEGIN; }
step snapshot { SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; SELECT count(*) FROM parcels; }
step overlap { INSERT INTO parcels VALUES (2, 'POLYGON((1 0,3 0,3 2,1 0))'); }
step overlap_or_skip { INSERT INTO parcels VALUES (2, 'POLYGON((1 0,3 0,3 2,1 0))') ON CONFLICT DO NOTHING; }
step move_onto { UPDATE parcels SET geom = 'POLYGON((1 0,3 0,3 2,1 0))' WHERE id = 0; }
step touch { INSERT INTO parcels VALUES (2, 'POLYGON((0 0,2 2,0 2,0 0))'); }
step replace { INSERT INTO parcels VALUES (2, 'POLYGON((8 8,9 8,9 9,8 8))'); }
step defer_overlap { INSERT INTO fields VALUES (2, 'POLYGON((1 0,3 0,3 2,1 0))'); }
step defer_touch { INSERT INTO fields VALUES (2, 'POLYGON((0 0,2 2,0 2,0 0))'); }
step commit2 { COMMIT; }
step parcels { SELECT id FROM parcels ORDER BY id; }
step fields { SELECT id FROM fields ORDER BY id; }

permutation add overlap commit1 commit2 parcels
permutation add overlap rollback1 commit2 parcels
permutation add overlap_or_skip commit1 commit2 parcels
permutation add move_onto commit1 commit2 parcels
permutation add touch commit2 commit1 parcels
permutation snapshot add commit1 overlap commit2 parcels
permutation remove replace commit1 commit2 parcels
permutation remove replace rollback1 commit2 parcels

permutation defer defer_overlap commit2 commit1 fields
permutation defer defer_overlap commit1 commit2 fields
permutation defer defer_overlap commit2 rollback1 fields
permutation defer defer_overlap give_way commit2 commit1 fields
permutation defer defer_touch commit2 commit1 fields
