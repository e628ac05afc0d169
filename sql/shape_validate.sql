-- What makes a shape invalid, and where

\pset format unaligned
\pset tuples_only on

-- Valid shapes give no rows
SELECT count(*) AS shapes, count(reason) AS defects FROM (VALUES
	('POINT EMPTY'),
	('MULTIPOINT(1 1,1 1)'),
	('LINESTRING(0 0,2 2,2 0,0 2,2 0)'),
	('POLYGON((0 0,0 0,1 0,2 0,0 1,0 0,0 0))'),
	('POLYGON((0 0,6 0,6 6,0 6,0 0),(3 0,4 2,2 2,3 0),(4 2,5 3,4 3,4 2))'),
	('POLYGON((0 0,6 0,6 6,0 6,0 0),(3 3,4 2,2 2,3 3),(3 3,5 3,5 4,3 3),(3 3,1 3,1 4,3 3))'),
	('MULTIPOLYGON(((0 0,2 0,1 1,2 2,0 2,0 0)),((2 0,3 0,3 2,2 2,2 0)))'),
	('MULTIPOLYGON(((0 0,9 0,9 9,0 9,0 0),(1 1,5 1,5 5,1 5,1 1)),((3 1,5 3,1 3,3 1)))'),
	('GEOMETRYCOLLECTION(POLYGON((0 0,2 0,0 2,0 0)),POLYGON((0 0,3 0,0 1,0 0)))')
) AS valid (shape) LEFT JOIN LATERAL de9im_validate(shape) ON true;

SELECT name, reason, location FROM (VALUES
	('infinity', 'LINESTRING(0 0,Infinity 1)'),
	('dot', 'SRID=4326;LINESTRING(1 2,1 2)'),
	('open', 'POLYGON((0 0,1 0,0 1))'),
	('needle', 'POLYGON((0 0,1 0,1 0,0 0))'),
	('bow tie', 'POLYGON((0 0,2 2,2 0,0 2,0 0))'),
	('bow tie at a vertex', 'POLYGON((0 0,1 1,2 2,2 0,1 1,0 2,0 0))'),
	('pinched', 'POLYGON((0 0,4 0,4 4,2 0,0 4,0 0))'),
	('spike', 'POLYGON((0 0,4 0,4 4,9 9,4 4,0 4,0 0))'),
	('flat', 'POLYGON((0 0,1 0,2 0,3 0,0 0))'),
	('hole across the shell', 'POLYGON((0 0,4 0,4 4,0 4,0 0),(3 1,5 1,5 3,3 1))'),
	('hole along the shell', 'POLYGON((0 0,4 0,4 4,0 4,0 0),(1 0,2 0,2 1,1 0))'),
	('stray hole', 'POLYGON((0 0,4 0,0 4,0 0),(3 3,4 3,3 4,3 3))'),
	('no shell', 'POLYGON(EMPTY,(3 3,4 3,3 4,3 3))'),
	('hole in a hole', 'POLYGON((0 0,9 0,9 9,0 9,0 0),(1 1,8 1,1 8,1 1),(2 2,3 2,2 3,2 2))'),
	('split', 'POLYGON((0 0,4 0,4 4,0 4,0 0),(2 0,3 2,2 4,1 2,2 0))'),
	('parts side by side', 'MULTIPOLYGON(((0 0,1 0,1 1,1 2,0 0)),((1 0,2 0,1 2,1 1,1 0)))'),
	('inscribed part', 'MULTIPOLYGON(((0 0,4 0,4 4,0 4,0 0)),((2 0,4 2,0 2,2 0)))'),
	('two members', 'GEOMETRYCOLLECTION(POLYGON((0 0,2 2,2 0,0 2,0 0)),POLYGON((0 0,4 0,0 4,0 0),(3 3,4 3,3 4,3 3)))')
) AS invalid (name, shape) LEFT JOIN LATERAL de9im_validate(shape) ON true;

-- Deep in a nest of 40 bands, one more ring: in a band, between two, and a
-- hole that belongs to another band.  Then the same among a polygon's holes.
CREATE FUNCTION pg_temp.square(r numeric) RETURNS text LANGUAGE sql
	RETURN format('(-%1$s -%1$s,%1$s -%1$s,%1$s %1$s,-%1$s %1$s,-%1$s -%1$s)', r);
SELECT name, reason, location
FROM (VALUES
	('in a band', '((5.1 0,5.4 0,5.4 1,5.1 0))'),
	('between bands', '((5.6 0,5.9 0,5.9 1,5.6 0))'),
	('stray hole', '((90 0,91 0,91 1,90 0),(5.1 0,5.4 0,5.4 1,5.1 0))')) AS extras (name, part)
LEFT JOIN LATERAL de9im_validate((
	SELECT format('MULTIPOLYGON(%s,%s)', part,
		string_agg(format('(%s,%s)', pg_temp.square(i + 0.5), pg_temp.square(i)), ','))
	FROM generate_series(1, 40) i)::de9im_shape) ON true;
SELECT name, reason, location
FROM (VALUES
	('in a hole', '(70.1 50,70.4 50,70.4 50.1,70.1 50)'),
	('between holes', '(70.6 50,70.9 50,70.9 50.01,70.6 50)')) AS extras (name, hole)
LEFT JOIN LATERAL de9im_validate((
	SELECT format('POLYGON(%s,%s,%s)', pg_temp.square(200), hole,
		string_agg(format('(%1$s 0,%1$s.5 0,%2$s.5 100,%2$s 100,%1$s 0)', i, i + 100), ','))
	FROM generate_series(1, 40) i)::de9im_shape) ON true;

-- On the sphere, vertices within a micrometre of the antimeridian are put on
-- it, which makes no valid shape invalid.  Nor does it hide a real defect.
SELECT name, reason FROM (VALUES
	('corner', 'POLYGON((-179 62,-180 62,-180 63,-180 63.00000000000001,-179.99999999999994 63,-179 62))'),
	('corner of a cut area', 'MULTIPOLYGON(((-179 62,-180 62,-180 63,-180 63.00000000000001,-179.99999999999994 63,-179 62)),
		((179 62,180 62,179.99999999999994 63,179 62)))'),
	('needle', 'POLYGON((179 0,180 0,180 1,180 2,179.999999999995 1,179 0))'),
	('sliver', 'POLYGON((180 0,180 1,179.999999999995 1,180 0))'),
	('short line', 'LINESTRING(180 0,179.999999999995 0)'),
	('spike', 'POLYGON((179 0,180 0,180 1,180 2,180 1,179.999999999995 0.5,179 0))'),
	('spike from a cut', 'MULTIPOLYGON(((179 0,180 0,180 1,-179 2,180 1,179 0)),((-179 0,-180 0,-180 1,-179 0)))'),
	('no shell to speak of', 'POLYGON((0 0,4 0,0 1e-300,0 0),(3 3,4 3,3 4,3 3))'),
	('bow tie', 'POLYGON((179 0,179.999999999995 1,179.999999999995 0,179 1,179 0))')
) AS near (name, wkt) LEFT JOIN LATERAL (
	SELECT min(reason) AS reason FROM de9im_validate(de9im_geography(wkt::de9im_shape))) v ON true;
