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

-- Distances are PostGIS's on the spheroid.  It measures between the points that
-- are nearest on the sphere, so along an edge there may be a little less.
CREATE TEMP TABLE scattered AS
SELECT i, CASE i % 3
		WHEN 0 THEN p
		WHEN 1 THEN ST_MakeLine(p, ST_Translate(p, i % 47, 5))
		ELSE ST_Expand(p, 4)
	END::geography AS geog
FROM generate_series(1, 60) i, ST_Point(i * 137.5 % 300 - 175, i * 61.8 % 160 - 80) p;
SELECT count(*), count(*) FILTER (WHERE ours > theirs * (1 + 2e-6) OR ours < theirs * 0.999),
	bool_or(ours < theirs * (1 - 2e-6))
FROM scattered a, scattered b, de9im_distance(a.geog, b.geog) ours, ST_Distance(a.geog, b.geog) theirs
WHERE a.i < b.i;

-- Between points, from centimetres to antipodes, the two agree to a tenth of a
-- micrometre; and the distance is the least for which de9im_dwithin holds.
CREATE TEMP TABLE pairs AS
SELECT a, ST_Project(a, 20003931 * 0.98 ^ (i % 1000), i) AS b
FROM generate_series(1, 3000) i,
	CAST(ST_Point(i * 137.5 % 360 - 180, i * 61.8 % 181 * 180 / 181 - 90) AS geography) a;
SELECT count(*), count(*) FILTER (WHERE abs(d - ST_Distance(a, b)) > 1e-7),
	count(*) FILTER (WHERE NOT de9im_dwithin(a, b, d) OR de9im_dwithin(b, a, d * (1 - 2 ^ -52)))
FROM pairs, de9im_distance(a, b) d;
SELECT count(*) FILTER (WHERE de9im_dwithin(a, b, d) <> ST_DWithin(a, b, d))
FROM pairs, ST_Distance(a, b) exact,
	unnest(ARRAY[exact * 0.993, exact * 0.998, exact - 1e-7, exact + 1e-7, exact * 1.002]) d;

DROP TABLE pairs;
DROP EXTENSION postgis CASCADE;
