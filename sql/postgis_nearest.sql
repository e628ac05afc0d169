-- The nearest forms on PostGIS's types and indexes, and as it spells them
SET client_min_messages = warning;
CREATE SCHEMA nearest;
SELECT set_config('search_path', 'nearest, ' || current_setting('search_path'), false) \gset
CREATE EXTENSION postgis;
CREATE EXTENSION de9im_postgis;
LOAD 'de9im';
\set ECHO none
\i test/sql/nearest_forms.sql
\set ECHO all
SET de9im.serve_postgis = on;

CALL make_layers('ST_GeomFromText(wkt, 3035)', 40, 4000000, 3000000);
DELETE FROM towns WHERE id % 3 <> 1 AND id <> 39;
CALL ask('de9im_distance(r.geom, t.geom)');
CREATE INDEX ON roads USING gist (geom de9im_geometry_ops);
SELECT * FROM try_forms('64kB');
DROP INDEX roads_geom_idx;
CREATE INDEX ON roads USING gist (geom);
TABLE trials;

CALL ask('t.geom <-> r.geom');
TABLE trials;
DROP INDEX roads_geom_idx;
CALL ask('ST_Distance(r.geom, t.geom)');
TABLE trials;

-- PostGIS's own error
\set VERBOSITY sqlstate
SELECT id FROM roads ORDER BY geom <-> 'POINT(0 0)' LIMIT 1;
\set VERBOSITY default

-- Only on request
SET de9im.serve_postgis = off;
SELECT count(*) FROM expected, nearest_nodes(query);
SET de9im.serve_postgis = on;

CALL make_layers($$CASE WHEN id % 39 <> 37 THEN wkt::geography END$$, 39, 150, 52);
DELETE FROM towns WHERE id % 3 <> 1 AND id <> 39;
CREATE INDEX ON roads USING gist (geom);
CALL ask('de9im_distance(r.geom, t.geom)');
TABLE trials;
DELETE FROM forms WHERE name NOT IN ('one', 'ties', 'correlated', 'single');
CALL ask('t.geom <-> r.geom');
TABLE trials;
CALL ask('ST_Distance(r.geom, t.geom)');
TABLE trials;

DROP EXTENSION postgis CASCADE;
DROP SCHEMA nearest CASCADE;
