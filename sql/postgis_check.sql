-- Checks on PostGIS's columns, and against PostGIS's answers

SET client_min_messages = warning;
CREATE EXTENSION postgis;

CREATE DOMAIN lot AS geometry(PolygonZ, 2056);
CREATE TABLE parcels (id integer PRIMARY KEY, geom lot);
INSERT INTO parcels SELECT i, ST_Force3D(ST_MakeEnvelope(3 * i, 0, 3 * i + 4, 4, 2056)) FROM generate_series(1, 2) i;

SELECT * FROM de9im_check('must_not_overlap', 'parcels');
CREATE EXTENSION de9im_postgis;
SELECT id, other_id, ST_SRID(location), ST_NDims(location), ST_Area(location::geometry)
FROM de9im_check('must_not_overlap', 'parcels');

-- What PostGIS can store and not relate
CREATE TABLE odd (id serial PRIMARY KEY, geom geometry);
INSERT INTO odd (geom) VALUES
	('CURVEPOLYGON(CIRCULARSTRING(0 0,4 0,0 0))'), ('TRIANGLE((0 0,1 0,0 1,0 0))'), (ST_MakePoint('Infinity', 0)),
	('0103000000010000000400000000000000000000000000000000000000000000000000f03f0000000000000000000000000000f03f000000000000f03f0000000000000000000000000000f03f');
SELECT message FROM de9im_check('must_be_valid', 'odd');

CREATE FUNCTION pick(seed integer, salt integer, choices integer) RETURNS integer
LANGUAGE sql IMMUTABLE RETURN (hashint4extended(seed, salt) & 65535) % choices;

-- Rectangles cross at whole numbers, so here GEOS is exact.
CREATE TABLE tiles AS
SELECT id, ST_MakeEnvelope(x, y, x + 1 + pick(id, 3, 3), y + 1 + pick(id, 4, 3)) AS geom
FROM generate_series(1, 900) id, pick(id, 1, 60) x, pick(id, 2, 60) y;

SELECT count(*) > 50 AS many_gaps, count(*) FILTER (WHERE gap IS NULL OR location IS NULL) AS differing
FROM (SELECT geom AS gap, Box2D(geom)::text AS place
	FROM ST_Dump(ST_Difference(ST_MakeEnvelope(-1, -1, 99, 99), (SELECT ST_Union(geom) FROM tiles)))
	WHERE ST_XMin(geom) >= 0) theirs
FULL JOIN (SELECT location::geometry, Box2D(location::geometry)::text AS place
	FROM de9im_check('must_not_have_gaps', 'tiles')) ours
	ON ours.place = theirs.place AND ST_Equals(gap, location);

SELECT count(*) > 500 AS many_overlaps,
	count(*) FILTER (WHERE ST_Equals(part, location::geometry) IS NOT TRUE) AS differing
FROM (SELECT a.id::text, b.id::text AS other_id, ST_Intersection(a.geom, b.geom) AS part
	FROM tiles a JOIN tiles b ON a.id < b.id AND a.geom && b.geom AND ST_Relate(a.geom, b.geom, 'T********')) theirs
FULL JOIN de9im_check('must_not_overlap', 'tiles') USING (id, other_id);

SELECT count(*) > 500 AS many_uncovered,
	count(*) FILTER (WHERE ST_Equals(part, location::geometry) IS NOT TRUE) AS differing
FROM (SELECT id::text, coalesce(ST_Difference(geom,
		(SELECT ST_Union(b.geom) FROM tiles b WHERE b.id <> a.id AND b.geom && a.geom)), geom) AS part
	FROM tiles a) theirs
FULL JOIN de9im_check('union coveredby', 'tiles') USING (id)
WHERE part IS NULL OR NOT ST_IsEmpty(part) OR location IS NOT NULL;

-- A line is simple just if it has no self-intersection.
CREATE TABLE paths AS
SELECT id, ST_MakeLine(ST_MakePoint(pick(id, n, 5), pick(id, 10 + n, 5)) ORDER BY n) AS geom
FROM generate_series(1, 2000) id, generate_series(1, 3 + id % 4) n GROUP BY id;
SELECT count(*) FILTER (WHERE ST_IsSimple(geom)) > 300 AS many_simple,
	count(*) FILTER (WHERE ST_IsSimple(geom) =
		(id::text IN (SELECT id FROM de9im_check('must_not_self_intersect', 'paths')))) AS differing
FROM paths WHERE ST_Length(geom) > 0;

DROP TABLE parcels, odd, tiles, paths;
DROP FUNCTION pick;
DROP DOMAIN lot;
DROP EXTENSION de9im_postgis, postgis;
