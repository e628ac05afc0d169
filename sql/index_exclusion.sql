-- Parcels may touch but never overlap.
CREATE TABLE parcels (id integer, geom de9im_shape, EXCLUDE USING gist (geom WITH &&#));

-- Neighbours along an edge, at a corner, and across a diagonal within one box.
INSERT INTO parcels VALUES
	(1, 'POLYGON((0 0,2 0,2 2,0 0))'),
	(2, 'POLYGON((0 0,2 2,0 2,0 0))'),
	(3, 'POLYGON((2 0,4 0,4 2,2 2,2 0))'),
	(4, 'POLYGON((4 2,5 2,5 3,4 2))'),
	(5, NULL), (6, NULL), (7, 'POLYGON EMPTY'), (8, 'POLYGON EMPTY'),
	(9, 'POINT(0 0)');

-- An overlap of one unit in the last place, a duplicate, and a shape within.
INSERT INTO parcels VALUES (10, 'POLYGON((3.9999999999999996 1,5 0,5 1,3.9999999999999996 1))');
INSERT INTO parcels SELECT 10, geom FROM parcels WHERE id = 4;
INSERT INTO parcels VALUES (10, 'POINT(3 1)');
INSERT INTO parcels VALUES (10, 'POLYGON((4 1,5 0,5 1,4 1))');

-- A row does not conflict with its old self.
UPDATE parcels SET geom = 'POLYGON((2 0,4 0,4 1,2 1,2 0))' WHERE id = 3;
UPDATE parcels SET geom = 'POLYGON((1 0,4 0,4 1,1 0))' WHERE id = 3;

INSERT INTO parcels VALUES (11, 'POINT(3 0.5)'), (12, 'POINT(9 9)')
ON CONFLICT DO NOTHING RETURNING id;

INSERT INTO parcels VALUES (13, 'SRID=4326;POINT(3 0.5)');

-- A shared boundary can be moved if the check waits for the commit.
CREATE TABLE fields (id integer, geom de9im_shape,
	EXCLUDE USING gist (geom WITH &&#) DEFERRABLE INITIALLY DEFERRED);
INSERT INTO fields VALUES (1, 'POLYGON((0 0,2 0,2 2,0 2,0 0))'), (2, 'POLYGON((2 0,4 0,4 2,2 2,2 0))');
BEGIN;
UPDATE fields SET geom = 'POLYGON((0 0,3 0,3 2,0 2,0 0))' WHERE id = 1;
UPDATE fields SET geom = 'POLYGON((3 0,4 0,4 2,3 2,3 0))' WHERE id = 2;
COMMIT;
BEGIN;
UPDATE fields SET geom = 'POLYGON((0 0,4 0,4 2,0 2,0 0))' WHERE id = 1;
COMMIT;

-- Adding the constraint checks the rows that are there.
CREATE TABLE cells AS
SELECT format('POLYGON((%1$s %2$s,%3$s %2$s,%3$s %4$s,%1$s %4$s,%1$s %2$s))',
	x, y, x + 1, y + 1)::de9im_shape AS geom
FROM generate_series(0, 39) x, generate_series(0, 39) y;
ALTER TABLE cells ADD CONSTRAINT apart EXCLUDE USING gist (geom WITH &&#);
ALTER TABLE cells DROP CONSTRAINT apart;
INSERT INTO cells VALUES ('POINT(7.5 7.5)');
ALTER TABLE cells ADD CONSTRAINT apart EXCLUDE USING gist (geom WITH &&#);

DROP TABLE parcels, fields, cells;
