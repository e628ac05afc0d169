-- Geodetic shapes in every plan, around the poles, the antimeridian and the equator.
CREATE SCHEMA index_sphere;
SELECT set_config('search_path', 'index_sphere, ' || current_setting('search_path'), false) \gset
\set column_type de9im_shape
\set ECHO none
\i test/sql/sphere_searches.sql
\set ECHO all

CREATE INDEX ON indexed USING gist (geom);
SELECT * FROM try_searches('Seq Scan', 'Index Scan', 'Bitmap Index Scan', 'de9im Join', 'de9im Lookup');
TABLE bad_distances;

-- The index rules out most rows, whichever shape covers the other.
SET enable_seqscan = off;
SET enable_bitmapscan = off;
DO $$
DECLARE
	name text;
	plan jsonb;
BEGIN
	FOREACH name IN ARRAY '{within,contains,equals}'::text[] LOOP
		EXECUTE format('EXPLAIN (ANALYZE, FORMAT JSON) SELECT FROM indexed WHERE de9im_%s(geom, %L)',
			name, 'GEOGRAPHY;POLYGON((1 1,2 1,1 2,1 1))') INTO plan;
		ASSERT (plan -> 0 -> 'Plan' -> 'Rows Removed by Filter')::integer < 20, name;
	END LOOP;
END $$;
RESET enable_seqscan;

-- The constraint sees an edge's bulge, the antimeridian and the pole.
CREATE TABLE seas (geom de9im_shape, EXCLUDE USING gist (geom WITH &&#));
\set VERBOSITY terse
INSERT INTO seas VALUES ('GEOGRAPHY;POLYGON((170 0,-170 0,-170 10,170 10,170 0))'),
	('GEOGRAPHY;POLYGON((-170 0,-160 0,-170 10,-170 0))'), ('GEOGRAPHY;POLYGON((0 80,120 80,-120 80,0 80))');
INSERT INTO seas VALUES ('GEOGRAPHY;POINT(-175 10.1)');
INSERT INTO seas VALUES ('GEOGRAPHY;POINT(180 5)');
INSERT INTO seas VALUES ('GEOGRAPHY;POINT(33 90)');
INSERT INTO seas VALUES ('GEOGRAPHY;POINT(-175 10.2)'), ('GEOGRAPHY;POINT(0 5)'), ('GEOGRAPHY;POINT(60 81)');

-- The cache keeps a geodetic shape, and tells it from its planar twin.
CREATE TABLE rings AS
SELECT format('POLYGON((%s,-180 80))', string_agg(x / 10.0 || ' 80', ',' ORDER BY x))::de9im_shape AS geom
FROM generate_series(-1800, 1799) x;
ALTER TABLE rings ADD geog de9im_shape;
UPDATE rings SET geog = de9im_geography(geom);
SET de9im.cache_size = 0;
RESET de9im.cache_size;
SELECT de9im_contains(geog, 'GEOGRAPHY;POINT(0 85)'), de9im_disjoint(geom, 'POINT(0 85)') FROM rings, generate_series(1, 2);
SELECT count(*) FROM pg_backend_memory_contexts WHERE name = 'de9im shape';

SET client_min_messages = warning;
DROP SCHEMA index_sphere CASCADE;
