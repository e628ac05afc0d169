-- Metres are never WGS 84's where the SRID's own would differ.
\pset tuples_only on
\pset format unaligned
SET client_min_messages = warning;
CREATE FUNCTION outcome(query text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
	result text;
BEGIN
	EXECUTE query INTO result;
	RETURN result;
EXCEPTION WHEN feature_not_supported THEN
	GET STACKED DIAGNOSTICS result = PG_EXCEPTION_DETAIL;
	RETURN result;
END $$;

-- A degree of the equator is 111319.49 m where the major axis is 6378137 m.
CREATE FUNCTION degree(srid integer) RETURNS text LANGUAGE sql RETURN outcome(format(
	$$SELECT round(de9im_distance('GEOGRAPHY;SRID=%1$s;POINT(0 0)', 'GEOGRAPHY;SRID=%1$s;POINT(1 0)')::numeric, 2)$$, srid));

-- By PROJ: GRS 80 twice, Clarke 1866, a sphere, grads, and no such code.
SELECT srid, degree(srid) FROM unnest('{4258, 4269, 4267, 4047, 4807, 990001}'::integer[]) AS srid;

-- By spatial_ref_sys, with Mars in WKT and as a PROJ string.
\c
SET client_min_messages = warning;
CREATE EXTENSION de9im_postgis CASCADE;
INSERT INTO spatial_ref_sys (srid, srtext, proj4text) VALUES
	(990001, 'GEOGCS["Mars",DATUM["Mars",SPHEROID["Mars",3396190,169.8944472236118]],PRIMEM["Reference",0],UNIT["degree",0.0174532925199433]]',
		'+proj=longlat +a=3396190 +b=3376200'),
	(990002, NULL, '+proj=longlat +a=3396190 +b=3376200'),
	(990003, NULL, '+proj=longlat +ellps=GRS80 +towgs84=1,2,3');
SELECT srid, degree(srid) FROM unnest('{4258, 4269, 4267, 4047, 4807, 990001, 990002, 990003}'::integer[]) AS srid;

-- Craters a degree apart, which is 59 km on Mars.  The column declares no SRID.
CREATE TABLE craters (id integer PRIMARY KEY, place geography);
INSERT INTO craters SELECT i, ST_Point(i, 0, 990001) FROM generate_series(0, 99) i;
CREATE INDEX ON craters USING gist (place);
ANALYZE craters;
CREATE VIEW pair AS SELECT a.place AS a, b.place AS b FROM craters a, craters b WHERE a.id = 0 AND b.id = 1;
SELECT call, outcome(format('SELECT %s FROM (TABLE pair OFFSET 0) pair', call)) FROM unnest(ARRAY[
	'de9im_relate(a, b)', 'de9im_intersects(a, b)', 'de9im_dwithin(a, b, 0)', 'de9im_locate(a, b) IS NULL',
	'de9im_dwithin(a, b, 60000)', 'de9im_distance(a, b)', 'de9im_relate(a, b, snap => 60000)',
	'de9im_relate(a, b, ''disjoint'', 60000)', 'de9im_shared_area(a, b)', 'de9im_shared_length(a, b)',
	'de9im_locate(a, b, 60000)', 'de9im_snap(a, b, 60000)', 'de9im_draw(a, b, 60000)']) AS call;

-- On WGS 84 each of these would find nothing.
\set probe 'ST_Point(0.5, 0, 990001)::geography'
SELECT outcome(query) FROM unnest(ARRAY[
	'SELECT count(*) FROM craters a JOIN craters b ON a.id < b.id AND de9im_dwithin(a.place, b.place, 60000)',
	format('SELECT count(*) FROM craters WHERE de9im_dwithin(place, %s, 30000)', :'probe'),
	format('SELECT id FROM craters ORDER BY de9im_distance(place, %s) LIMIT 1', :'probe')]) AS query;
SET enable_seqscan = off;
SELECT outcome(format('SELECT count(*) FROM craters WHERE de9im_dwithin(place, %s, 30000)', :'probe'));

-- PostGIS's functions keep PostGIS's answers when they are served.
SELECT count(*) FROM craters a, craters b WHERE a.id < b.id AND ST_Distance(a.place, b.place) <= 60000;
SET de9im.serve_postgis = on;
SELECT count(*) FROM craters WHERE ST_Distance(place, :probe) <= 30000;
RESET enable_seqscan;
SELECT count(*) FROM craters a, craters b WHERE a.id < b.id AND ST_Distance(a.place, b.place) <= 60000;
RESET de9im.serve_postgis;

-- Checks promise 1%, which any ellipsoid of the Earth keeps.
CREATE VIEW flat AS SELECT id, place::geometry FROM craters;
CREATE VIEW nad27 AS SELECT id, ST_SetSRID(place, 4267) AS place FROM flat;
CREATE VIEW paris AS SELECT id, ST_SetSRID(place, 4807) AS place FROM flat;
SELECT call, outcome('SELECT count(*) FROM ' || call) FROM unnest(ARRAY[
	$$de9im_check('must_be_disjoint', 'craters')$$,
	$$de9im_check('must_be_disjoint', 'flat')$$,
	$$de9im_check('must_be_disjoint', 'flat', units => 'm')$$,
	$$de9im_check('must_be_disjoint', 'nad27', units => 'm')$$,
	$$de9im_check('must_be_disjoint', 'paris', units => 'm')$$,
	$$de9im_repair('flat', 1, units => 'm')$$,
	$$de9im_neighbours('craters', 'intersects')$$,
	$$de9im_neighbours('craters', 'intersects', snap => 60000)$$]) AS call;

DROP TABLE craters CASCADE;
DROP FUNCTION degree, outcome;
DROP EXTENSION de9im_postgis, postgis;
