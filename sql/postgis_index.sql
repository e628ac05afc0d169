-- Indexes and joins on geometry columns, with PostGIS in a schema of its own.
SET client_min_messages = warning;
CREATE SCHEMA gis;
CREATE SCHEMA postgis_index;
CREATE EXTENSION postgis SCHEMA gis;
CREATE EXTENSION de9im_postgis;
SELECT current_setting('search_path') AS bare_path \gset
SET search_path = postgis_index, gis, :bare_path;

SELECT amvalidate(oid) FROM pg_opclass WHERE opcname = 'de9im_geometry_ops';

CREATE FUNCTION plan(query text) RETURNS jsonb
	LANGUAGE plpgsql AS $$
DECLARE
	result jsonb;
BEGIN
	EXECUTE 'EXPLAIN (FORMAT JSON) ' || query INTO result;
	RETURN result -> 0 -> 'Plan';
END $$;

CREATE TABLE probes AS
SELECT row_number() OVER () AS id, wkt::geometry AS geom
FROM unnest(ARRAY[NULL, 'POINT EMPTY', 'POLYGON EMPTY', 'POINT(0 0)', 'POINT(0.1 0.1)',
	'POINT Z(3 3 9)', 'POINT Z(3 3 1)', 'POINT(1e300 1e300)', 'POINT(1e-300 0)',
	'LINESTRING(0 0,5 5)', 'LINESTRING(-1e308 2,1e308 2)', 'MULTIPOINT(1 1,EMPTY,7 7)',
	'POLYGON((2 2,3 2,3 3,2 3,2 2))', 'POLYGON((-1 -1,9.5 -1,9.5 9.5,-1 -1))']) wkt;
CREATE TABLE cells AS
SELECT 1000 + 30 * y + x AS id, ST_MakeEnvelope(x, y, x + 1, y + 1) AS geom
FROM generate_series(0, 29) x, generate_series(0, 29) y
UNION ALL
SELECT * FROM probes;
ANALYZE probes, cells;

-- Whether the test uses the index, and gives the rows that it does without.
CREATE FUNCTION try(test text, OUT indexed boolean, OUT same boolean)
	LANGUAGE plpgsql SET de9im.enable_join = off SET enable_seqscan = off SET jit = off AS $$
DECLARE
	query text := 'SELECT string_agg(a.id || '' '' || b.id, '','' ORDER BY a.id, b.id)
		FROM probes a JOIN cells b ON ' || test;
	results text[] := '{}';
	result text;
BEGIN
	FOREACH indexed IN ARRAY '{false,true}'::boolean[] LOOP
		PERFORM set_config('enable_seqscan', (NOT indexed)::text, true),
			set_config('enable_indexscan', indexed::text, true),
			set_config('enable_bitmapscan', indexed::text, true);
		EXECUTE query INTO result;
		results := results || result;
	END LOOP;
	indexed := plan(query) @? '$.**."Index Cond"';
	same := results[1] = results[2];
END $$;

CREATE VIEW ours AS
SELECT test, t.* FROM unnest(ARRAY['de9im_intersects(a.geom, b.geom)', 'de9im_equals(b.geom, a.geom)',
	$$de9im_relate(a.geom, b.geom, 'F***1****')$$, 'a.geom &&# b.geom',
	'de9im_within(a.geom::de9im_shape, b.geom)', 'de9im_disjoint(a.geom, b.geom)']) test, try(test) t;

-- PostGIS's classes of two dimensions serve.
CREATE INDEX trial ON cells USING gist (geom);
TABLE ours;
DROP INDEX trial;
CREATE INDEX trial ON cells USING spgist (geom);
SELECT count(*) FILTER (WHERE indexed) AS indexed, bool_and(same) AS same FROM ours;
DROP INDEX trial;

-- In these, strategy 3 is not the overlap of plane boxes.
CREATE INDEX trial ON cells USING gist (geom gist_geometry_ops_nd);
CREATE INDEX other_trial ON cells USING btree (geom);
SELECT count(*) FILTER (WHERE indexed) AS indexed, bool_and(same) AS same FROM ours;
DROP INDEX trial, other_trial;

-- Our class serves both extensions.
CREATE INDEX trial ON cells USING gist (geom de9im_geometry_ops);
TABLE ours;
-- PostGIS's answer is not stable where GEOS overflows, or where PostGIS 3.3
-- reads the coordinates of a multipoint's empty member.
DELETE FROM probes WHERE ST_XMax(geom) > 1e100 OR ST_NumGeometries(geom) > 1;
DELETE FROM cells WHERE ST_XMax(geom) > 1e100 OR ST_NumGeometries(geom) > 1;
SELECT test, t.* FROM unnest(ARRAY['a.geom && b.geom', 'b.geom ~= a.geom', 'a.geom ~ b.geom',
	'a.geom @ b.geom', 'a.geom &#& b.geom', 'ST_Intersects(a.geom, b.geom)',
	'ST_Contains(a.geom, b.geom)', 'ST_Within(a.geom, b.geom)', 'ST_Equals(b.geom, a.geom)',
	'ST_DWithin(a.geom, b.geom, 1.5)']) test, try(test) t;
DROP INDEX trial;

-- The planner finds PostGIS's operator when it is not on the search path.
CREATE INDEX ON cells USING gist (geom);
BEGIN;
SET LOCAL search_path = postgis_index, :bare_path;
SELECT * FROM try('de9im_touches(a.geom, b.geom)');
COMMIT;

-- A window's estimate is PostGIS's own, and a join's is near the pairs that meet.
DELETE FROM cells WHERE id < 1000;
ANALYZE cells;
SELECT plan('SELECT * FROM cells WHERE de9im_touches(geom, ST_MakeEnvelope(5, 5, 15, 15))') -> 'Plan Rows' =
	plan('SELECT * FROM cells WHERE geom && ST_MakeEnvelope(5, 5, 15, 15)') -> 'Plan Rows' AS window,
	(plan('SELECT * FROM cells a JOIN cells b ON de9im_touches(a.geom, b.geom)') -> 'Plan Rows')::float8 /
	(SELECT count(*) FROM cells a JOIN cells b ON a.geom && b.geom) BETWEEN 0.3 AND 3 AS join;

-- The join node takes on && only in a query that uses de9im.
SELECT plan(query) @? '$.**."Custom Plan Provider"' AS chosen, query FROM unnest(ARRAY[
	'SELECT de9im_relate(a.geom, b.geom) FROM cells a JOIN cells b ON a.geom && b.geom',
	'SELECT ST_Relate(a.geom, b.geom) FROM cells a JOIN cells b ON a.geom && b.geom',
	'SELECT 1 FROM cells a JOIN cells b ON a.geom && b.geom AND de9im_touches(a.geom, b.geom)']) query;

-- It then gives the pairs that && does, also of shapes that cannot be related.
INSERT INTO cells SELECT * FROM probes
UNION ALL VALUES (-1, 'CIRCULARSTRING(0 0,1 1,2 0)'::geometry), (-2, 'SRID=4326;POINT(1 1)'),
	(-3, 'POINT(1e300 1e300)'), (-4, 'POINT(1e39 1e39)'), (-5, 'POINT(0.10000000001 0.1)');
CREATE VIEW boxed AS
SELECT a.id AS a, b.id AS b, CASE WHEN least(a.id, b.id) > 0 THEN de9im_relate(a.geom, b.geom) END
FROM cells a JOIN cells b ON a.geom && b.geom;
SELECT plan('TABLE boxed') @? '$.**."Custom Plan Provider"' AS chosen;
CREATE TABLE by_node AS TABLE boxed;
SET de9im.enable_join = off;
(TABLE by_node EXCEPT ALL TABLE boxed) UNION ALL (TABLE boxed EXCEPT ALL TABLE by_node);
RESET de9im.enable_join;

-- A shape column with its index goes wherever a geometry is expected.
CREATE TABLE shapes AS SELECT id, geom::de9im_shape FROM cells WHERE id >= 1000;
CREATE INDEX ON shapes USING gist (geom);
SELECT count(*), sum(ST_Area(geom)) FROM shapes WHERE ST_Intersects(geom, ST_Point(3, 3));
SET enable_seqscan = off;
SELECT count(*) FROM shapes WHERE de9im_intersects(geom, ST_Point(3, 3));
RESET enable_seqscan;

-- Exclusion, on a domain too.
CREATE DOMAIN footprint AS geometry (Polygon);
CREATE TABLE parcels (geom footprint, EXCLUDE USING gist (geom de9im_geometry_ops WITH &&#));
INSERT INTO parcels VALUES (ST_MakeEnvelope(0, 0, 2, 2)), (ST_MakeEnvelope(2, 0, 4, 2));
\set VERBOSITY terse
INSERT INTO parcels VALUES (ST_MakeEnvelope(1, 1, 3, 3));
\set VERBOSITY default
SELECT count(*) FROM parcels WHERE ST_Intersects(geom, ST_Point(2, 1));

-- The class for shapes is refused, however it is asked for.
CREATE INDEX ON cells USING gist (geom de9im_gist_ops);
\set VERBOSITY terse
CREATE INDEX ON parcels USING gist (geom de9im_gist_ops);
CREATE INDEX ON cells USING gist ((geom::de9im_shape));
CREATE INDEX ON cells USING gist (ST_Centroid(geom) de9im_gist_ops);
ALTER TABLE parcels ADD EXCLUDE USING gist (geom de9im_gist_ops WITH &&#);
CREATE TABLE refused (geom geometry, EXCLUDE USING gist (geom de9im_gist_ops WITH &&#));
CREATE TABLE parted (id integer, geom geometry) PARTITION BY RANGE (id);
CREATE INDEX ON parted USING gist (geom de9im_gist_ops);
CREATE SCHEMA refused CREATE TABLE t (geom geometry) CREATE INDEX ON t USING gist (geom de9im_gist_ops);

DROP SCHEMA postgis_index CASCADE;
DROP EXTENSION de9im_postgis, postgis;
DROP SCHEMA gis;
