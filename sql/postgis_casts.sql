-- Casts from a shape to PostGIS's types.
SET client_min_messages = warning;
CREATE EXTENSION postgis;
CREATE EXTENSION de9im_postgis;
CREATE TEMP TABLE shapes (flat, round) AS
VALUES ('SRID=4326;POLYGON((0 0,1 0,0 1,0 0))'::de9im_shape, 'GEOGRAPHY;POLYGON((0 0,1 0,0 1,0 0))'::de9im_shape);

-- Only an explicit cast takes a shape off the sphere.
SELECT ST_Area(flat) AS flat, ST_Area(round::geometry) AS flattened FROM shapes;
SELECT ST_Area(round) FROM shapes;
SELECT ST_Area('GEOGRAPHY;POLYGON((0 0,1 0,0 1,0 0))'::de9im_shape);
CREATE TEMP TABLE typed (geom geometry(Polygon, 4326), geog geography(Polygon));
INSERT INTO typed (geom) SELECT round FROM shapes;

-- Either kind casts straight to geography, as PostGIS would read it.
INSERT INTO typed SELECT flat, round FROM shapes;
SELECT geog::bytea = expected::bytea AS assigned, flat::geography::bytea = expected::bytea AS from_plane,
	ST_Area(round::geography) = ST_Area(expected) AS same_area
FROM typed, shapes, CAST('POLYGON((0 0,1 0,0 1,0 0))' AS geography) expected;

-- Type modifiers are enforced.
\set VERBOSITY terse
INSERT INTO typed (geom) VALUES ('SRID=2056;POLYGON((0 0,1 0,0 1,0 0))'::de9im_shape);
INSERT INTO typed (geog) VALUES ('GEOGRAPHY;POINT(0 0)'::de9im_shape);
SELECT flat::geometry(Point) FROM shapes;
SELECT 'SRID=2056;POINT(1 2)'::de9im_shape::geography;

-- The explicit cast is still a call of de9im_geometry, which an index may hold.
EXPLAIN (VERBOSE, COSTS OFF) SELECT flat::geometry, ST_Area(flat) FROM shapes;

-- However deep a collection is, its text and its bytes read back.
CREATE TEMP TABLE nested AS
SELECT (repeat('GEOMETRYCOLLECTION(POINT(3 4),', 300) || 'POINT(1 2)' || repeat(',POINT(5 6))', 300))::geometry::de9im_shape AS geom;
SELECT geom::text::de9im_shape #=# geom AS as_text, geom::bytea::de9im_shape #=# geom AS as_bytes,
	ST_NPoints(geom) AS points
FROM nested;
UPDATE nested SET geom = repeat('010700000001000000', 200000) || '0101000000000000000000f03f0000000000000040';
SELECT geom::text::de9im_shape #=# geom AS as_text, de9im_equals(geom, 'POINT(1 2)') AS is_point FROM nested;
SELECT ST_NPoints(geom) FROM nested;

DROP EXTENSION de9im_postgis, postgis CASCADE;
