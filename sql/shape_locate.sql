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

-- Every location is valid, though rounding closes the tip of this thin hole.
SELECT kind, cell, dimension, (SELECT count(*) FROM de9im_validate(location)) AS defects
FROM (VALUES ('plane', '',
	'POLYGON((379.694383 3423,382 3423,382 3428,379.694383 3428,379.694383 3423))',
	'POLYGON((380 3428.3,382 3429,388 3422,377 3422,378 3427,380 3428.3),
		(379.153701 3427.199712952367,380.736005 3427.1997128766443,379.777158 3427.199712922531,379.153701 3427.199712952367))'),
	('sphere', 'GEOGRAPHY;', 'POLYGON((1.0000001 -1,3 -1,3 1,1.0000001 1,1.0000001 -1))',
	'POLYGON((0 -2,4 -2,4 2,0 2,0 -2),(1 0,2 0,2 0.000001,1 0))')
) AS pairs (kind, prefix, a, b), de9im_locate((prefix || a)::de9im_shape, (prefix || b)::de9im_shape)
WHERE cell IN ('II', 'IE', 'EI');

-- A line that cuts a corner by less than rounding is located at a point.
SELECT dimension, location FROM de9im_locate('LINESTRING(0 1.9999999999999998,2 0)', 'POLYGON((1 1,0.9 0,1.1 0,1 1))')
WHERE cell = 'II';

-- A condition on the cell alone is passed to the function, and changes no row.
CREATE TEMP TABLE pairs (a de9im_shape, b de9im_shape);
INSERT INTO pairs VALUES ('LINESTRING(-1 1,1 1)', :square), ('POLYGON((1 1,7 2,2 7,1 1))', :square),
	('GEOGRAPHY;LINESTRING(-1 1,1 1)', de9im_geography(:square));
EXPLAIN (VERBOSE, COSTS OFF) SELECT location FROM pairs, de9im_locate(a, b) WHERE cell IN ('II', 'IB');
SELECT count(*), bool_and(chosen #=# among_all) FROM pairs, unnest('{0,0.1}'::float8[]) snap,
	LATERAL (SELECT location FROM de9im_locate(a, b, snap) WHERE cell = 'II') c (chosen),
	LATERAL (SELECT * FROM de9im_locate(a, b, snap) OFFSET 0) e (cell, dimension, among_all) WHERE e.cell = 'II';
SELECT cell, ordinality FROM de9im_locate('LINESTRING(-1 1,1 1)', :square) WITH ORDINALITY WHERE cell = 'IE';
SELECT cell FROM de9im_locate('LINESTRING(-1 1,1 1)', :square) WHERE cell >= 'E' AND cell < 'F' OR dimension = 0;
SELECT count(*), count(cell) FROM pairs LEFT JOIN de9im_locate(a, b) ON cell = 'BB';
