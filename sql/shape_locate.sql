-- Where the cells of a matrix lie

\pset format unaligned
\pset tuples_only on
\set square '''POLYGON((0 0,6 0,6 6,0 6,0 0))'''

-- Overlapping areas
SELECT * FROM de9im_locate(:square, 'POLYGON((4 4,8 4,8 8,4 8,4 4))');

-- A line that enters, follows an edge and leaves; the SRID is kept
SELECT * FROM de9im_locate('SRID=3857;LINESTRING(3 3,6 3,6 5,9 5)',
	'SRID=3857;POLYGON((0 0,6 0,6 6,0 6,0 0))');

-- Points, empties, and a crossing at 1/3, which is rounded
SELECT * FROM de9im_locate('MULTIPOINT(0 0,1 1,9 9)', 'LINESTRING(0 0,2 2)');
SELECT * FROM de9im_locate('POINT EMPTY', 'POINT(1 2)');
SELECT * FROM de9im_locate('LINESTRING(0 0,1 1)', 'LINESTRING(0 1,1 -1)')
WHERE cell = 'II';

-- What is left of an area: a hole, one that touches the shell, two parts,
-- and an island with its own hole
SELECT location FROM (VALUES
	('POLYGON((1 1,2 1,1 2,1 1))'),
	('POLYGON((3 0,4 2,2 2,3 0))'),
	('POLYGON((3 0,4 3,3 6,2 3,3 0))'),
	('MULTIPOLYGON(((1 1,5 1,5 5,1 5,1 1),(2 2,4 2,4 4,2 4,2 2)),((2.5 2.5,3 2.5,3 3,2.5 2.5)))')
) AS cutters (shape), de9im_locate(:square, shape) WHERE cell = 'IE';

-- A cell of mixed dimensions, and a collection that counts as its union
SELECT * FROM de9im_locate(:square,
	'GEOMETRYCOLLECTION(POLYGON((1 1,2 1,2 2,1 2,1 1)),POLYGON((2 1,3 1,3 2,2 2,2 1)),LINESTRING(2 1.5,2 4),POINT(5 5))')
WHERE cell IN ('II', 'IB');

SELECT * FROM de9im_locate('SRID=4326;POINT(0 0)', :square);
SELECT * FROM de9im_locate('POINT(NaN 0)', :square);
