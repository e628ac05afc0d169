-- Geography in every plan, around the poles, the antimeridian and the equator.
SET client_min_messages = warning;
CREATE SCHEMA index_sphere;
SELECT set_config('search_path', 'index_sphere, ' || current_setting('search_path'), false) \gset
CREATE EXTENSION postgis;
CREATE EXTENSION de9im_postgis;
\set column_type geography
\set ECHO none
\i test/sql/sphere_searches.sql
\set ECHO all

CREATE INDEX ON indexed USING gist (geom);
SELECT * FROM try_searches('Seq Scan', 'Index Scan', 'Bitmap Index Scan', 'de9im Join', 'de9im Lookup');
TABLE bad_distances;

-- A constant is searched for too, and the pole has every longitude.
SET enable_seqscan = off;
SELECT count(*) = (SELECT count(*) FROM indexed WHERE de9im_distance(geom, 'POINT(0 90)'::geography) = 0) AS same,
	count(*) > 3 AS several
FROM indexed WHERE de9im_intersects(geom, 'POINT(77 90)'::geography);

-- A literal is in the plane, which is an error however far away it is.
SELECT count(*) FROM indexed WHERE de9im_intersects(geom, 'POINT(1000 1000)');
RESET enable_seqscan;

-- The join node searches the index of a large table for the rows of a small one.
CREATE TABLE floats AS
SELECT geog, geog::de9im_shape AS shape
FROM (SELECT ('POINT(' || place(175 + 10 * random(), 45 + 10 * random()) || ')')::geography AS geog
	FROM generate_series(1, 3000)) s;
CREATE INDEX ON floats USING gist (geog);
CREATE INDEX ON floats USING gist (shape);
ANALYZE floats;
CREATE FUNCTION explained(options text, query text) RETURNS jsonb
	LANGUAGE plpgsql AS $$
DECLARE
	plan jsonb;
BEGIN
	EXECUTE format('EXPLAIN (%s, FORMAT JSON) SELECT FROM %s', options, query) INTO plan;
	RETURN plan -> 0 -> 'Plan';
END $$;
CREATE TABLE buoy AS SELECT 'POINT(179.99 50)'::geography AS place;
SET enable_nestloop = off;
SELECT (plan ->> 'Actual Rows')::numeric = (SELECT count(*) FROM buoy, floats
		WHERE ST_DWithin(geog, place, 30000, false)) AS same, plan -> 'Index Probes' AS probes
FROM explained('ANALYZE', 'buoy JOIN floats ON de9im_dwithin(geog, place, 30000)') plan;
RESET enable_nestloop;

-- Estimates are in metres.  They are within a factor of four.
SET de9im.enable_join = off;
SELECT name, tables,
	(plan ->> 'Plan Rows')::float8 / (plan ->> 'Actual Rows')::float8 BETWEEN 0.25 AND 4 AS close
FROM unnest('{geog,shape}'::text[]) name, (VALUES
	('floats', $$de9im_dwithin(%s, 'GEOGRAPHY;POINT(177 50)', 150000)$$),
	('floats a, floats b', 'de9im_dwithin(a.%1$s, b.%1$s, 25000)')) e (tables, test),
	explained('ANALYZE, TIMING off', format(tables || ' WHERE ' || test, name)) plan
ORDER BY name, tables;

-- The constraint takes an expression, which PostGIS does not try to search.
CREATE TABLE seas (geog geography, EXCLUDE USING gist (geog de9im_gist_ops WITH &&#));
CREATE TABLE seas (geog geography, EXCLUDE USING gist (de9im_geography(geog) WITH &&#));
\set VERBOSITY terse
INSERT INTO seas VALUES ('POLYGON((170 0,-170 0,-170 10,170 10,170 0))'),
	('POLYGON((-170 0,-160 0,-170 10,-170 0))');
INSERT INTO seas VALUES ('POINT(-175 10.1)');
SELECT count(*) FROM seas WHERE ST_Intersects(geog, 'POINT(180 5)'::geography);

DROP EXTENSION de9im_postgis, postgis CASCADE;
DROP SCHEMA index_sphere CASCADE;
