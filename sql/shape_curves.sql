-- Curves and surfaces

-- With no arc, each type is related as its linear twin.
SELECT split_part(curved, '(', 1) AS type,
	de9im_equals(curved::de9im_shape, twin::de9im_shape) AS equals_twin,
	de9im_relate(curved::de9im_shape, other) = de9im_relate(twin::de9im_shape, other) AS same_matrix,
	(SELECT count(*) FROM de9im_validate(curved::de9im_shape)) AS faults
FROM (VALUES
	('CIRCULARSTRING(0 0,1 1,3 3)', 'LINESTRING(0 0,3 3)'),
	('COMPOUNDCURVE((0 0,2 0),(2 0,2 2))', 'LINESTRING(0 0,2 0,2 2)'),
	('CURVEPOLYGON(COMPOUNDCURVE((0 0,9 0),(9 0,0 9,0 0)),(1 1,2 1,1 2,1 1))',
		'POLYGON((0 0,9 0,0 9,0 0),(1 1,2 1,1 2,1 1))'),
	('MULTICURVE((0 0,2 0),COMPOUNDCURVE((2 0,2 2)))', 'MULTILINESTRING((0 0,2 0),(2 0,2 2))'),
	('MULTISURFACE(((0 0,2 0,0 2,0 0)),CURVEPOLYGON((3 3,4 3,4 4,3 3)))',
		'MULTIPOLYGON(((0 0,2 0,0 2,0 0)),((3 3,4 3,4 4,3 3)))'),
	('TRIANGLE Z ((0 0 1,2 0 2,0 2 3,0 0 1))', 'POLYGON((0 0,2 0,0 2,0 0))'),
	('TIN(((0 0,2 0,0 2,0 0)),((2 0,2 2,0 2,2 0)))', 'POLYGON((0 0,2 0,2 2,0 2,0 0))'),
	('POLYHEDRALSURFACE(((0 0,2 0,2 2,0 2,0 0)),((1 0,3 0,3 2,1 2,1 0)))', 'POLYGON((0 0,3 0,3 2,0 2,0 0))'),
	('GEOMETRYCOLLECTION(POINT(5 5),TRIANGLE((0 0,2 0,0 2,0 0)),CURVEPOLYGON EMPTY)',
		'GEOMETRYCOLLECTION(POINT(5 5),POLYGON((0 0,2 0,0 2,0 0)))')
) AS inputs (curved, twin), CAST('LINESTRING(1 1,2 0,3 3)' AS de9im_shape) AS other;

-- Arcs.  Each matrix follows from a drawing of the true circles.
SELECT name, de9im_relate(a::de9im_shape, b::de9im_shape) AS matrix,
	de9im_relate(a::de9im_shape, b::de9im_shape) = expected AS ok
FROM (VALUES
	('reversed, by another middle', 'CIRCULARSTRING(-5 0,0 5,5 0)', 'CIRCULARSTRING(5 0,3 4,-5 0)', '1FFF0FFF2'),
	('the top of a semicircle', 'CIRCULARSTRING(0 0,1 1,2 0)', 'POINT(1 1)', '0F1FF0FF2'),
	('inside a disc', 'CURVEPOLYGON(CIRCULARSTRING(-1 0,1 0,-1 0))', 'POINT(0.70710 0.70710)', '0F2FF1FF2'),
	('outside it', 'CURVEPOLYGON(CIRCULARSTRING(-1 0,1 0,-1 0))', 'POINT(0.70711 0.70711)', 'FF2FF10F2'),
	('a plug in its hole', 'CURVEPOLYGON((-9 -9,9 -9,9 9,-9 9,-9 -9),CIRCULARSTRING(-5 0,0 5,5 0,0 -5,-5 0))',
		'CURVEPOLYGON(CIRCULARSTRING(5 0,-3 4,-5 0,4 -3,5 0))', 'FF2F112F2'),
	('beyond the given points', 'CIRCULARSTRING(3 4,4 3,3 -4)', 'LINESTRING(4.5 0,6 0)', '0F1FF0102'),
	('nearly straight', 'POLYGON((1 0,9 0,9 3,1 3,1 0))',
		'CURVEPOLYGON(COMPOUNDCURVE(CIRCULARSTRING(1 0,3 -1e-12,9 0),(9 0,5 -7,1 0)))', 'FF2F01212'),
	('a cube from above', 'POLYHEDRALSURFACE Z (((0 0 0,0 1 0,1 1 0,1 0 0,0 0 0)),((0 0 1,1 0 1,1 1 1,0 1 1,0 0 1)),
		((0 0 0,1 0 0,1 0 1,0 0 1,0 0 0)),((0 0 0,0 0 1,0 1 1,0 1 0,0 0 0)))',
		'POLYGON((0 0,1 0,1 1,0 1,0 0))', '2FFF1FFF2')
) AS inputs (name, a, b, expected);

-- Arcs of one circle with other ends coincide only under a snap.
SELECT de9im_covers(half, quarter) AS exactly, de9im_relate(half, quarter, 'covers', snap => 0.001) AS snapped
FROM CAST('CIRCULARSTRING(-5 0,0 5,5 0)' AS de9im_shape) AS half,
	CAST('CIRCULARSTRING(-3 4,0 5,4 3)' AS de9im_shape) AS quarter;

-- Locations are linear.
SELECT cell, dimension, location FROM de9im_locate('CIRCULARSTRING(0 0,1 1,2 0)', 'LINESTRING(1 0,1 2)') WHERE cell = 'II';
SELECT de9im_draw('CIRCULARSTRING(0 0,1 1,2 0)', 'TRIANGLE((0 0,2 0,0 2,0 0))') LIKE '<svg%' AS is_drawn;

-- An index and a constraint see the bulge.
CREATE TEMP TABLE ponds (shape de9im_shape, EXCLUDE USING gist (shape WITH &&#));
INSERT INTO ponds VALUES ('CURVEPOLYGON(CIRCULARSTRING(-1 0,1 0,-1 0))'), ('POLYGON((0.8 0.8,2 1,1 2,0.8 0.8))');
\set VERBOSITY sqlstate
INSERT INTO ponds VALUES ('POLYGON((0 0.9,0 2,-1 2,0 0.9))');
\set VERBOSITY default
SET enable_seqscan = off;
SELECT shape FROM ponds WHERE de9im_intersects(shape, 'POINT(0 -0.99)'::de9im_shape);
RESET enable_seqscan;

-- Faults
SELECT wkt, reason, location FROM (VALUES
	('CURVEPOLYGON(COMPOUNDCURVE(CIRCULARSTRING(0 0,1 1,2 0),(2 0,1 -1,1 2,0 2,-1 0,0 0)))'),
	('CURVEPOLYGON(CIRCULARSTRING(0 0,1 1,2 0))'),
	('MULTISURFACE(CURVEPOLYGON(CIRCULARSTRING(-9 0,9 0,-9 0)),((0 0,1 0,0 1,0 0)))'),
	('CIRCULARSTRING(0 0,1e308 1,1e307 0)'),
	('COMPOUNDCURVE(COMPOUNDCURVE((0 0,1 1)))')
) AS inputs (wkt), de9im_validate(wkt::de9im_shape);

-- Limits: 33,784 circles take more than 30 million chords.
SELECT de9im_intersects('CIRCULARSTRING(0 0,1e308 1,1e307 0)'::de9im_shape, 'POINT(0 0)'::de9im_shape);
\set VERBOSITY terse
SELECT de9im_intersects(('CIRCULARSTRING(0 0' || repeat(',1 0,0 0', 33784) || ')')::de9im_shape, 'POINT(0 0)'::de9im_shape);
