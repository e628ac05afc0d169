-- Curves in geometry columns, against what PostGIS makes of them.
SET client_min_messages = warning;
CREATE EXTENSION postgis;
CREATE EXTENSION de9im_postgis;
SELECT setseed(0.5);

-- Lines and areas on a small grid, so that much coincides.
CREATE TEMP TABLE twins AS
SELECT id, linear, ST_ForceCurve(linear) AS curved
FROM generate_series(1, 60) id,
	LATERAL (SELECT ST_MakeLine(ST_Point(floor(random() * 5), floor(random() * 5))) AS line
			 FROM generate_series(id, id + 3)) l,
	LATERAL (SELECT (ARRAY[line, ST_Multi(line), ST_ConvexHull(line), ST_Multi(ST_ConvexHull(line))])[id % 4 + 1]
			 AS linear) s;
SELECT string_agg(DISTINCT GeometryType(a.curved), ' ') AS types,
	count(DISTINCT de9im_relate(a.linear, b.linear)) > 30 AS is_varied,
	count(*) FILTER (WHERE de9im_relate(a.curved, b.curved) <> de9im_relate(a.linear, b.linear)) AS differing
FROM twins a, twins b;

-- Segments of discs, which bulge far beyond their three points, and places.
CREATE TEMP TABLE ponds AS
SELECT id, ST_Translate(ST_Rotate(
		'CURVEPOLYGON(COMPOUNDCURVE(CIRCULARSTRING(3 4,0 5,3 -4),(3 -4,3 4)))'::geometry,
		random() * 7), random() * 100, random() * 100) AS geom
FROM generate_series(1, 50) id;
CREATE TEMP TABLE places AS
SELECT id, ST_Point(random() * 100, random() * 100) AS geom FROM generate_series(1, 3000) id;
CREATE INDEX ON ponds USING gist (geom);
CREATE INDEX ON places USING gist (geom);
ANALYZE ponds, places;

CREATE TEMP TABLE wet AS
WITH chords AS MATERIALIZED (SELECT id, ST_CurveToLine(geom, 2000) AS geom FROM ponds)
SELECT a.id, b.id AS place FROM chords a JOIN places b ON ST_Contains(a.geom, b.geom);
SELECT count(*) > 500 AS are_many FROM wet;
CREATE TEMP VIEW differing AS
SELECT count(*) FROM (
	SELECT a.id, b.id AS place FROM ponds a JOIN places b ON de9im_contains(a.geom, b.geom) OFFSET 0) s
FULL JOIN wet USING (id, place) WHERE s.id IS NULL OR wet.id IS NULL;
TABLE differing;
SET de9im.enable_join = off;
TABLE differing;
RESET de9im.enable_join;

-- A search of the curves' own index, of either operator class.
CREATE TEMP VIEW found AS
SELECT sum((SELECT count(*) FROM ponds a WHERE de9im_contains(a.geom, b.geom))) = (SELECT count(*) FROM wet) AS all_found
FROM places b;
SET enable_seqscan = off;
SET de9im.enable_join = off;
TABLE found;
DROP INDEX ponds_geom_idx;
CREATE INDEX ON ponds USING gist (geom de9im_geometry_ops);
TABLE found;
RESET enable_seqscan;
RESET de9im.enable_join;

-- The bytes stay as PostGIS stored them.
SELECT bool_and(geom::de9im_shape::geometry::bytea = geom::bytea) AS as_shape,
	bool_and(geom::de9im_shape::text::de9im_shape::geometry::bytea = geom::bytea) AS as_text
FROM ponds;

-- Plots that share an arc pass the constraint; one in the bulge does not.
CREATE TEMP TABLE plots (id serial, geom geometry, EXCLUDE USING gist (geom de9im_geometry_ops WITH &&#));
INSERT INTO plots (geom) VALUES
	('CURVEPOLYGON(COMPOUNDCURVE(CIRCULARSTRING(3 4,0 5,3 -4),(3 -4,3 4)))'),
	('CURVEPOLYGON(COMPOUNDCURVE(CIRCULARSTRING(3 -4,-4 -3,3 4),(3 4,3 9,-9 9,-9 -9,3 -9,3 -4)))');
SELECT de9im_relate(a.geom, b.geom) FROM plots a, plots b WHERE a.id < b.id;
SELECT count(*) AS gaps FROM de9im_check('must_not_have_gaps', 'plots');
DELETE FROM plots WHERE id = 2;
\set VERBOSITY sqlstate
INSERT INTO plots (geom) VALUES (ST_MakeEnvelope(-6, -1, -4.99, 1));
\set VERBOSITY default

DROP EXTENSION de9im_postgis, postgis CASCADE;
