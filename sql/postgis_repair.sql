-- de9im_repair on PostGIS's columns, whose type may forbid a repair.

SET client_min_messages = warning;
CREATE EXTENSION de9im_postgis CASCADE;

CREATE TABLE plots (id integer PRIMARY KEY, geom geometry(Polygon, 28992));
INSERT INTO plots VALUES
	(1, ST_MakeEnvelope(0, 0, 100, 2, 28992)),
	(2, ST_MakeEnvelope(50, -1, 51, 3, 28992)),
	(3, 'SRID=28992;POLYGON((0 10,2 12,2 10,0 12,0 10))');
CREATE TABLE parts AS SELECT id, ST_Multi(geom)::geometry(MultiPolygon, 28992) AS geom FROM plots;
\pset format unaligned

-- The bars cross, so either would be cut in two, and so would the bow tie.
SELECT id FROM de9im_repair('plots', 1, apply => true);
SELECT id FROM de9im_repair('parts', 1, apply => true);
SELECT id, ST_AsText(geom), ST_SRID(geom), ST_IsValid(geom) FROM parts ORDER BY id;

-- Where one row cannot yield for its type, the other does.
UPDATE plots SET geom = ST_MakeEnvelope(50, 0, 51, 9, 28992) WHERE id = 2;
SELECT id, ST_AsText(new_geom::geometry) FROM de9im_repair('plots', 2, '{must_not_overlap}');

-- A slanting edge that is locked cannot gain the rounded corners.
DELETE FROM plots;
INSERT INTO plots VALUES
	(1, 'SRID=28992;POLYGON((0 0,30 7,0 20,0 0))'),
	(2, 'SRID=28992;POLYGON((10.1 -9,20.3 -9,20.3 5,10.1 2.7,10.1 -9))');
SELECT id FROM de9im_repair('plots', 1, '{must_not_overlap}', locked => 'id = 1', apply => true);
SELECT ST_Relate(a.geom, b.geom, 'F********') AND ST_Distance(a.geom, b.geom) < 1e-12 AS just_apart
FROM plots a, plots b WHERE a.id < b.id;

SELECT id FROM de9im_repair('plots', 1, units => 'metres');
CREATE TABLE globe (id integer PRIMARY KEY, geog geography);
INSERT INTO globe VALUES (1, 'POLYGON((0 0,1 0,1 1,0 0))');
SELECT id FROM de9im_repair('globe', 1);

DROP TABLE plots, parts, globe;
DROP EXTENSION de9im_postgis, postgis;
