# Exclusion holds between sessions on a geometry column too.

setup
{
	SET client_min_messages = warning;
	CREATE EXTENSION de9im_postgis CASCADE;
	CREATE TABLE lots (id integer, geom geometry (Polygon, 2056),
		CONSTRAINT apart EXCLUDE USING gist (geom de9im_geometry_ops WITH &&#) DEFERRABLE);
}

teardown
{
	DROP TABLE lots;
	DROP EXTENSION de9im_postgis, postgis;
}

session west
setup { BEGIN; }
step add { INSERT INTO lots VALUES (1, ST_MakeEnvelope(0, 0, 2, 2, 2056)); }
step commit_west { COMMIT; }
step rollback_west { ROLLBACK; }

session east
setup { BEGIN; }
step defer { SET CONSTRAINTS apart DEFERRED; }
step overlap { INSERT INTO lots VALUES (2, ST_MakeEnvelope(1, 0, 4, 2, 2056)); }
step touch { INSERT INTO lots VALUES (3, ST_MakeEnvelope(2, 0, 4, 2, 2056)); }
step commit_east { COMMIT; }
step lots { SELECT id FROM lots ORDER BY id; }

permutation add overlap commit_west commit_east lots
permutation add touch commit_east commit_west lots
permutation defer add overlap commit_east commit_west lots
permutation defer add overlap commit_east rollback_west lots
