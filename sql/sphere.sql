-- Shapes on the sphere
\pset format unaligned
\pset tuples_only on

CREATE FUNCTION pg_temp.g(wkt text) RETURNS de9im_shape RETURN de9im_geography(wkt);

-- The flag is printed, read back, and part of a shape's identity.
SELECT de9im_geography('POINT(1 2)'), ' geography; SRID=4269;LINESTRING(0 0 1,1 1 2,2 0 3)'::de9im_shape;
SELECT 'GEOGRAPHY;{"type": "Point", "coordinates": [1, 2]}'::de9im_shape;
SELECT get_byte(s::bytea, 0) = ascii('G'), de9im_identical(s::bytea, s),
	de9im_identical(s::text, s), de9im_identical(de9im_geography(s), s),
	NOT de9im_identical(s, 'POLYGON((0 0,1 0,1 1,0 0))')
FROM pg_temp.g('POLYGON((0 0,1 0,1 1,0 0))') s;

-- What WKT cannot hold is printed as WKB, with the flag.
SELECT s::text LIKE 'GEOGRAPHY;0%', de9im_identical(s::text, s)
FROM pg_temp.g('0101000000010000000000f87f000000000000f03f') s;
SELECT 'GEOGRAPHY;POINT(1)'::de9im_shape;
SELECT '\x47'::bytea::de9im_shape;

CREATE TEMP TABLE named (name text, shape de9im_shape);
INSERT INTO named
SELECT name, de9im_geography(wkt)
FROM (VALUES
	('wide', 'POLYGON((-170 0,170 0,170 20,-170 20,-170 0))'),
	('cut', 'MULTIPOLYGON(((170 0,180 0,180 20,170 20,170 0)),
		((-180 5,-170 5,-170 15,-179.99999999999991 15,-180 5)))'),
	('slit', 'POLYGON((-180 -90,180 -90,180 -70,60 -70,-60 -70,-180 -70,-180 -90))'),
	('cap', 'POLYGON((0 80,120 80,-120 80,0 80))'),
	('belt', 'POLYGON((-180 -9,-60 -9,60 -9,180 -9,180 9,60 9,-60 9,-180 9,-180 -9))'),
	('equator', 'LINESTRING(0 0,120 0,-120 0,0 0)'),
	('globe', 'GEOMETRYCOLLECTION(POLYGON((0 90,0 0,0 -90,120 0,0 90)),
		POLYGON((0 90,120 0,0 -90,-120 0,0 90)),POLYGON((0 90,-120 0,0 -90,0 0,0 90)))')
	) v (name, wkt);

-- Each row is printed with whether both orders give the matrix that is right.
SELECT name, other,
	de9im_relate(shape, pg_temp.g(other)) = matrix
	AND de9im_relate(pg_temp.g(other), shape) = de9im_transpose(matrix)
FROM (VALUES
	('wide', 'POINT(-179 10)', '0F2FF1FF2'),
	('wide', 'POINT(541 10)', '0F2FF1FF2'),
	('wide', 'POINT(0 10)', 'FF2FF10F2'),
	('wide', 'POINT(180 20.2)', '0F2FF1FF2'),
	('wide', 'LINESTRING(175 0,-175 0)', 'FF2101FF2'),
	('cut', 'POINT(180 10)', '0F2FF1FF2'),
	('cut', 'POINT(-180 2)', 'FF20F1FF2'),
	('cut', 'LINESTRING(180 6,-180 14)', '102FF1FF2'),
	('cut', 'LINESTRING(180 1,180 10)', '102101FF2'),
	('slit', 'POINT(33 -90)', '0F2FF1FF2'),
	('slit', 'POINT(180 -80)', '0F2FF1FF2'),
	('slit', 'POINT(180 -70)', 'FF20F1FF2'),
	('slit', 'POLYGON((180 -70,60 -70,-60 -70,180 -70))', '2FFF1FFF2'),
	('cap', 'POINT(0 90)', '0F2FF1FF2'),
	('cap', 'POINT(60 81)', 'FF2FF10F2'),
	('cap', 'LINESTRING(0 80,180 86)', '102F01FF2'),
	('belt', 'LINESTRING(0 0,120 0,-120 0,0 0)', '1F2FF1FF2'),
	('belt', 'MULTIPOINT(0 90,0 -90)', 'FF2FF10F2'),
	('belt', 'LINESTRING(10 -80,10 80)', '1F20F1102'),
	('belt', 'POLYGON((0 -1,120 -1,-120 -1,0 -1))', '2121F12F2'),
	('equator', 'LINESTRING(10 0,-170 1,-90 0)', 'F01FFF1F2'),
	('equator', 'LINESTRING(45 0,-90 0,170 0,45 0)', '1FFFFFFF2'),
	('globe', 'POINT(120 0)', '0F2FFFFFF'),
	('globe', 'POLYGON((-1 -1,1 -1,0 1,-1 -1))', '212FFFFFF'),
	('globe', 'POINT EMPTY', 'FF2FFFFFF')
	) v (name, other, matrix)
	JOIN named USING (name)
ORDER BY name, other COLLATE "C";

SELECT name, de9im_relate(shape, shape), (SELECT count(*) FROM de9im_validate(shape))
FROM named ORDER BY name;

-- A ring's direction does not matter, and a pole has one name.
SELECT de9im_equals(pg_temp.g('POLYGON((0 0,9 0,0 9,0 0))'), pg_temp.g('POLYGON((0 0,0 9,9 0,0 0))')),
	de9im_equals(pg_temp.g('POINT(10 90)'), pg_temp.g('POINT(-70 90.000000000001)')),
	de9im_equals(pg_temp.g('POINT(180 1)'), pg_temp.g('SRID=4326;POINT(-180 1)'));

-- Metres are WGS 84's.  A degree of the equator is 6378137 * pi / 180, and
-- antipodes are two meridian quadrants of 10001965.729 m apart.  Along the
-- meridian, the last degree is 111693.865 m and the first three are 331725.870.
SELECT round(de9im_distance(pg_temp.g(a), pg_temp.g(b))::numeric, 3)
FROM (VALUES ('POINT(179.5 0)', 'POINT(-179.5 0)'), ('POINT(0 89)', 'POINT(180 89)'),
	('POINT(5 3)', 'LINESTRING(0 0,10 0)'), ('POINT(10 20)', 'POINT(-170 -20)'),
	('POINT(0 0)', 'POINT(0 0.000000000005)'), ('POINT(0 0)', 'POINT EMPTY')) v (a, b);

-- A snap is in metres at any latitude.  This point is 0.558 m from the line.
SELECT snap, de9im_dwithin(a, b, snap), de9im_relate(a, b, snap => snap)
FROM pg_temp.g('POINT(0.00001 60)') a, pg_temp.g('LINESTRING(0 59,0 61)') b,
	unnest('{0,0.5579,0.5581}'::float8[]) snap;
SELECT de9im_snap(pg_temp.g('POINT(0.00001 60)'), pg_temp.g('LINESTRING(0 59,0 61)'), 1);

-- Vertices come back as they were; a belt comes back in pieces.
SELECT * FROM de9im_locate(pg_temp.g('LINESTRING(179 0,-179 0)'), pg_temp.g('LINESTRING(180 0,180 1)'));
SELECT cell, dimension, de9im_equals(location, a.shape)
FROM named a, named b, de9im_locate(a.shape, b.shape)
WHERE (a.name, b.name) = ('belt', 'cap');
SELECT name, de9im_draw(shape, pg_temp.g('LINESTRING(10 -80,10 80)')) LIKE '%</svg>%'
FROM named WHERE name <> 'globe' ORDER BY name;
SELECT de9im_draw(shape, shape) FROM named WHERE name = 'globe';

-- Validity is judged along great circles.
SELECT wkt, reason
FROM unnest(ARRAY[
	'POLYGON((-60 50,60 50,0 60,-60 50))',
	'POLYGON((-60 50,60 50,60 55,0 60,-60 55,-60 50))',
	'POLYGON((0 0,9 0,9 9,0 0),(4 0,6 2,6 1,4 0))',
	'POLYGON((0 0,9 0,5 0,5 5,0 0))',
	'POLYGON((170 0,180 0,180 9,180 5,170 5,170 0))',
	'LINESTRING(0 90,50 90)',
	'POINT(0 91)',
	'LINESTRING(10 20,-170 -20)',
	'POLYGON((0 0,120 0,-120 0,0 0))']) wkt
	LEFT JOIN de9im_validate(de9im_geography(wkt)) ON true;

-- An edge right round the globe has no length.  The first eight mean a parallel
-- by it; in the rest it only crosses the antimeridian, or stands for a pole.
SELECT wkt, reason
FROM unnest(ARRAY[
	'POLYGON((-180 50,180 50,180 90,-180 90,-180 50))',
	'POLYGON((0.1 -10,360.1 -10,360.1 10,0.1 10,0.1 -10))',
	'POLYGON((-180 -90,180 -90,180 90,-180 90,-180 -90))',
	'POLYGON((-180 -90,180 -90,180 0,180 90,-180 90,-180 0,-180 -90))',
	'POLYGON((-180 86,180 86,180 90,-180 90,-180 86))',
	'POLYGON((-180 50,180 50,180 50,180 60,60 60,-60 60,-180 60,-180 50))',
	'LINESTRING(-180 0,180 0)',
	'MULTIPOLYGON(((0 0,1 0,0 1,0 0)),((-180 9,180 9,180 20,-180 20,-180 9)))',
	'LINESTRING(179 0,180 0,-180 0,-179 0)',
	'LINESTRING(180 0,180 5,-180 5,-180 9)',
	'POLYGON((-180 70,-60 70,60 70,180 70,-180 70))',
	'POLYGON((-180 50,-60 50,60 50,180 50,180 90,-180 90,-180 50))',
	'POLYGON((-180 -85.05,180 -85.05,180 -70,60 -70,-60 -70,-180 -70,-180 -85.05))']) wkt
	LEFT JOIN de9im_validate(de9im_geography(wkt)) ON true;
SELECT de9im_intersects('GEOGRAPHY;POLYGON((-180 50,180 50,180 90,-180 90,-180 50))', 'GEOGRAPHY;POINT(0 70)');
SELECT de9im_intersects('GEOGRAPHY;POLYGON((-180 50,-60 50,60 50,180 50,180 90,-180 90,-180 50))', 'GEOGRAPHY;POINT(0 70)');

SELECT de9im_relate(pg_temp.g('LINESTRING(0 0,50 91)'), pg_temp.g('POINT(0 0)'));
SELECT de9im_relate(pg_temp.g('LINESTRING(1 1,10 20,-170 -20)'), pg_temp.g('POINT(0 0)'));
SELECT de9im_relate(pg_temp.g('POLYGON((0 0,120 0,-120 0,0 0))'), pg_temp.g('POINT(0 0)'));
SELECT de9im_relate(pg_temp.g('SRID=4269;POINT(0 0)'), pg_temp.g('POINT(0 0)'));
SELECT de9im_relate(pg_temp.g('POINT(0 0)'), 'POINT(0 0)');

-- That is an error even where the boxes are far apart.
SELECT count(*) FROM named WHERE de9im_intersects(shape, 'POINT(5000 5000)');
