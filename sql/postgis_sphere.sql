-- PostGIS's geography as a shape
\pset format unaligned
\pset tuples_only on
SET client_min_messages = warning;
CREATE EXTENSION de9im_postgis CASCADE;

-- The cast to geometry clears the flag, and the geocentric box.
SELECT s, ST_AsEWKT(s::geometry), s::geometry::box2d, s::geometry::de9im_shape,
	de9im_identical(s, de9im_geography(s::geometry))
FROM CAST('LINESTRING(10 20,30 40,50 20)'::geography AS de9im_shape) s;
SELECT de9im_touches('LINESTRING(179 0,-179 0)'::geography, 'LINESTRING(180 0,180 1)'::geography),
	de9im_contains('POLYGON((0 80,120 80,-120 80,0 80))'::geography, 'GEOGRAPHY;POINT(0 90)');
SELECT de9im_intersects('POINT(0 0)'::geography, 'SRID=4326;POINT(0 0)'::geometry);

-- Distances are PostGIS's on the sphere.
CREATE TEMP TABLE scattered AS
SELECT i, CASE i % 3
		WHEN 0 THEN p
		WHEN 1 THEN ST_MakeLine(p, ST_Translate(p, i % 47, 5))
		ELSE ST_Expand(p, 4)
	END::geography AS geog
FROM generate_series(1, 60) i, ST_Point(i * 137.5 % 300 - 175, i * 61.8 % 160 - 80) p;
SELECT count(*), count(*) FILTER (WHERE abs(de9im_distance(a.geog, b.geog)
	- ST_Distance(a.geog, b.geog, false)) > 0.001)
FROM scattered a, scattered b WHERE a.i < b.i;

DROP EXTENSION postgis CASCADE;
