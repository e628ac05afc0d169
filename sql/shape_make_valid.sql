-- de9im_make_valid.  Each result is worked out from the rules in docs/validity.md.

CREATE FUNCTION pg_temp.mended(shape de9im_shape) RETURNS text LANGUAGE sql
	RETURN de9im_make_valid(shape)::text ||
		coalesce((SELECT ' INVALID: ' || min(reason) FROM de9im_validate(de9im_make_valid(shape))), '');
\pset format unaligned
\pset tuples_only

-- A valid shape comes back as it is, repeated vertices and all.
SELECT bool_and(de9im_make_valid(shape::de9im_shape) #=# shape::de9im_shape) FROM (VALUES
	('SRID=3035;POLYGON Z((0 0 1,0 1 2,0 1 2,1 0 3,0 0 1))'), ('POINT EMPTY'), ('LINESTRING(0 0,1 1,1 0,0 1)'),
	('CURVEPOLYGON(CIRCULARSTRING(0 0,2 0,0 0))'), ('GEOGRAPHY;POLYGON((-180 0,179 0,180 1,-180 0))'),
	('GEOMETRYCOLLECTION(POLYGON((0 0,2 0,0 2,0 0)),POLYGON((0 0,1 0,0 1,0 0)))')) AS valid (shape);

-- Rings, holes and parts.
SELECT name, pg_temp.mended(shape::de9im_shape) FROM (VALUES
	('bow tie', 'SRID=3035;POLYGON((0 0,2 2,2 0,0 2,0 0))'),
	('wound twice', 'POLYGON((0 0,4 0,4 3,1 3,1 1,3 1,3 4,0 4,0 0))'),
	('unclosed', 'POLYGON((0 0,2 0,2 2,0 2))'),
	('pinched', 'POLYGON((0 0,10 0,10 10,5 10,7 7,3 7,5 10,0 10,0 0))'),
	('spike', 'POLYGON((0 0,2 0,5 0,2 0,0 2,0 0))'),
	('hole across the shell', 'POLYGON((0 0,4 0,4 4,0 4,0 0),(3 1,5 1,5 2,3 2,3 1))'),
	('stray hole', 'POLYGON((0 0,4 0,0 4,0 0),(3 3,4 3,3 4,3 3))'),
	('hole in a hole', 'POLYGON((0 0,9 0,9 9,0 9,0 0),(1 1,8 1,1 8,1 1),(2 2,3 2,2 3,2 2))'),
	('no shell', 'POLYGON(EMPTY,(3 3,4 3,3 4,3 3))'),
	('empty hole', 'POLYGON((3 3,4 3,3 4,3 3),EMPTY)'),
	('parts overlap', 'MULTIPOLYGON(((0 0,2 0,2 2,0 2,0 0)),((1 1,3 1,3 3,1 3,1 1)))'),
	('a part covers a hole', 'MULTIPOLYGON(((0 0,4 0,4 4,0 4,0 0),(1 1,2 1,1 2,1 1)),((1 1,3 1,1 3,1 1)))')
) AS areas (name, shape);

-- What has collapsed is dropped, unless all has.
SELECT pg_temp.mended(shape::de9im_shape) FROM (VALUES
	('MULTIPOLYGON(((0 0,1 0,0 1,0 0)),((5 5,6 6,5 5,5 5)))'),
	('POLYGON Z((0 0 1,1 1 2,2 2 3,0 0 1))'),
	('MULTIPOLYGON(((0 0,1 1,0 0,0 0)),((5 5,6 6,5 5,5 5)),((7 7,7 7,7 7,7 7)))'),
	('POLYGON M((1 1 5,1 1 6,1 1 7,1 1 5))'),
	('POLYGON(EMPTY,EMPTY)'),
	('LINESTRING(1 1,1 1)'),
	('MULTILINESTRING((1 1,1 1),(0 0,1 0))'),
	('MULTILINESTRING((1 1,1 1),(2 2,2 2))'),
	('TIN Z(((0 0 0,1 0 0,0 1 0,0 0 0)),((0 0 0,1 0 0,1 0 1,0 0 0)))'),
	('GEOMETRYCOLLECTION(POINT(9 9),GEOMETRYCOLLECTION(LINESTRING(1 1,1 1),POLYGON((0 0,2 2,2 0,0 2,0 0))))'),
	('GEOMETRYCOLLECTION(LINESTRING(1 1,1 1),POLYGON((0 0,1 1,0 0,0 0)))')
) AS collapsed (shape);

-- A crossing takes Z and M from an edge.  Arcs stay unless they are cut.
SELECT pg_temp.mended(shape::de9im_shape) FROM (VALUES
	('POLYGON ZM((0 0 0 10,2 2 4 30,2 0 1 20,0 2 3 20,0 0 0 10))'),
	('CURVEPOLYGON(COMPOUNDCURVE((0 0,2 2),CIRCULARSTRING(2 2,3 1,2 0),(2 0,0 2,0 0)))'),
	('COMPOUNDCURVE Z(CIRCULARSTRING(0 0 1,1 1 2,2 0 3),(3 0 4,4 0 5))'),
	('CIRCULARSTRING(0 0,1 1,2 0,3 0)'),
	('POLYHEDRALSURFACE(((0 0,2 2,2 0,0 2,0 0)),((2 0,3 0,2 2,2 0)))')
) AS rich (shape);

-- On the sphere: a bow tie across the antimeridian, whose edges cross where
-- that meets the equator, halfway along both; and two parts that overlap.
SELECT regexp_replace(pg_temp.mended('GEOGRAPHY;POLYGON Z((179 -1 0,-179 1 10,-179 -1 2,179 1 8,179 -1 0))'),
	'\S+e-\d+ (5|4\.9999|5\.0000)\d*', '0 5', 'g');
SELECT de9im_equals(de9im_make_valid('GEOGRAPHY;MULTIPOLYGON(((0 0,60 0,0 90,0 0)),((30 0,90 0,0 90,30 0)))'),
	'GEOGRAPHY;POLYGON((0 0,90 0,0 90,0 0))');
SELECT pg_temp.mended('GEOGRAPHY;POLYGON((10 0,10 5,10 9,10 0))');

-- No ring can enclose half of the globe, so that comes in pieces.
SELECT de9im_covers(mended, 'GEOGRAPHY;MULTIPOINT(0 90,45 1,-135 1)'), de9im_intersects(mended, 'GEOGRAPHY;POINT(45 -1)'),
	(SELECT count(*) FROM de9im_validate(mended))
FROM de9im_make_valid('GEOGRAPHY;MULTIPOLYGON(((0 0,130 0,0 90,0 0)),((120 0,-110 0,0 90,120 0)),((-120 0,10 0,0 90,-120 0)))') mended;

SELECT de9im_make_valid('POLYGON((0 0,1 0,NaN 1,0 0))');
SELECT de9im_make_valid('GEOGRAPHY;POLYGON((0 0,1 0,1 91,0 0))');
