-- de9im.serve_postgis
SET client_min_messages = warning;
CREATE SCHEMA serve;
SELECT set_config('search_path', 'serve, ' || current_setting('search_path'), false) \gset
CREATE EXTENSION postgis;
CREATE EXTENSION de9im_postgis;
LOAD 'de9im';
SHOW de9im.serve_postgis;

CREATE TABLE shapes AS
SELECT id::integer, wkt::geometry AS geom
FROM unnest(ARRAY[NULL, 'POINT EMPTY', 'POLYGON EMPTY', 'POINT(0 0)', 'POINT(1 1)',
	'POINT(9 9)', 'MULTIPOINT(1 1,9 9)', 'LINESTRING(0 0,2 2)', 'LINESTRING(2 2,1 1,0 0)',
	'LINESTRING(0 2,2 0)', 'LINESTRING(1 1,3 3)', 'LINESTRING(0 0,1 0,1 1,0 0)',
	'POLYGON((0 0,2 0,2 2,0 2,0 0))', 'POLYGON((2 0,4 0,4 2,2 2,2 0))',
	'POLYGON((1 1,3 1,3 3,1 3,1 1))', 'POLYGON((-1 -1,5 -1,5 5,-1 5,-1 -1))'])
	WITH ORDINALITY w (wkt, id);
CREATE INDEX ON shapes USING gist (geom);
ANALYZE shapes;

-- Who answers the query.
CREATE FUNCTION engines(query text) RETURNS text
	LANGUAGE plpgsql AS $$
DECLARE
	plan text;
BEGIN
	EXECUTE 'EXPLAIN (VERBOSE, FORMAT JSON) ' || query INTO plan;
	RETURN concat_ws(' and ', CASE WHEN plan ~ 'de9im_\w+\(' THEN 'de9im' END,
		CASE WHEN plan ~ '\m_?st_\w+\(' THEN 'PostGIS' END);
END $$;

CREATE FUNCTION answers(call text) RETURNS text
	LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
DECLARE
	listed text;
	joined text;
BEGIN
	EXECUTE format('SELECT array_agg(%s ORDER BY a.id, b.id) FROM shapes a, shapes b', call)
	INTO listed;
	IF listed ~ '[{,]t,' THEN
		EXECUTE 'SELECT array_agg((a.id, b.id) ORDER BY a.id, b.id) FROM shapes a JOIN shapes b ON ' || call
		INTO joined;
	END IF;
	RETURN concat(listed, joined);
END $$;

CREATE TABLE calls AS
SELECT call, answers(call) AS by_postgis
FROM unnest(ARRAY(
	SELECT 'ST_' || name || '(a.geom, b.geom)'
	FROM unnest('{Equals,Disjoint,Intersects,Touches,Crosses,Within,Contains,Overlaps,Covers,CoveredBy,ContainsProperly,Relate}'::text[]) name
	) || ARRAY['ST_Relate(a.geom, b.geom, 2)', $$ST_Relate(a.geom, b.geom, 'f***1****')$$,
	$$ST_Relate(a.geom, b.geom, 'FF*FF****'::varchar)$$, 'ST_DWithin(a.geom, b.geom, 1.5)',
	'ST_DWithin(a.geom, b.geom, a.id / 3.1)', '_ST_Contains(a.geom, b.geom)',
	'ST_Within(geom2 => a.geom, geom1 => b.geom)', $$ST_DWithin(a.geom, b.geom, 'NaN')$$,
	'ST_3DIntersects(a.geom, b.geom)',
	'ST_Intersects(a.geom::geography, b.geom::geography)']) call;

CREATE VIEW meeting AS SELECT a.id FROM shapes a JOIN shapes b ON ST_Intersects(a.geom, b.geom);
PREPARE kept AS SELECT id FROM shapes WHERE ST_Touches(geom, geom);
SELECT engines('EXECUTE kept');

SET de9im.serve_postgis = on;
SELECT call, engines(format('SELECT %s FROM shapes a, shapes b', call)), answers(call) = by_postgis AS same
FROM calls;

-- A name is no pattern to PostGIS.
SELECT engines($$SELECT ST_Relate(geom, geom, 'contains ') FROM shapes$$);

-- Wherever the call stands in a query, and in plans that were made before.
PREPARE matching (text) AS SELECT id FROM shapes WHERE ST_Relate(geom, geom, $1);
SELECT query, engines(query) FROM unnest(ARRAY['EXECUTE kept', $$EXECUTE matching('T********')$$,
	'TABLE meeting', 'WITH m AS MATERIALIZED (TABLE meeting) TABLE m',
	'SELECT (SELECT count(*) FROM shapes b WHERE ST_Covers(a.geom, b.geom)) FROM shapes a',
	'SELECT ST_Relate(geom, geom) FROM shapes GROUP BY 1 ORDER BY 1',
	'DELETE FROM shapes a USING shapes b WHERE ST_Within(a.geom, b.geom)']) query;
SET enable_nestloop = off;
EXPLAIN (COSTS OFF) TABLE meeting;
RESET enable_nestloop;

-- Stored definitions stay as they were written, and a partial index still matches.
CREATE TABLE stored (geom geometry CHECK (ST_Within(geom, geom)));
CREATE UNIQUE INDEX ON stored (geom) WHERE ST_Intersects(geom, 'POINT(0 0)');
CREATE VIEW later AS SELECT ST_Touches(geom, geom) FROM stored;
SELECT pg_get_viewdef('later') ~ 'st_touches' AS view,
	(SELECT pg_get_constraintdef(oid) ~ 'st_within' FROM pg_constraint
	 WHERE conrelid = 'stored'::regclass) AS constraint,
	engines($$SELECT FROM stored WHERE ST_Intersects(geom, 'POINT(0 0)')$$) = '' AS left_to_the_index,
	engines('TABLE later') AS other_call;
INSERT INTO stored VALUES ('POINT(0 0)'), ('POINT(0 0)')
ON CONFLICT (geom) WHERE ST_Intersects(geom, 'POINT(0 0)') DO NOTHING;
SELECT count(*) FROM stored;

-- A foreign server may have only PostGIS.
CREATE FOREIGN DATA WRAPPER serve_wrapper;
CREATE SERVER serve_server FOREIGN DATA WRAPPER serve_wrapper;
CREATE TABLE parted (id integer, geom geometry) PARTITION BY LIST (id);
CREATE TABLE here PARTITION OF parted FOR VALUES IN (1);
SELECT engines('SELECT ST_Touches(geom, geom) FROM parted WHERE id = 1');
CREATE FOREIGN TABLE there PARTITION OF parted FOR VALUES IN (2) SERVER serve_server;
SELECT engines('SELECT ST_Touches(geom, geom) FROM parted WHERE id = 1');
DROP FOREIGN DATA WRAPPER serve_wrapper CASCADE;

-- The setting changes nobody's rights.
CREATE ROLE regress_de9im_served;
GRANT USAGE ON SCHEMA serve TO regress_de9im_served;
CREATE TABLE guarded AS TABLE shapes;
ALTER TABLE guarded ENABLE ROW LEVEL SECURITY;
CREATE POLICY nearby ON guarded USING (ST_Intersects(geom, 'POINT(0 0)'));
CREATE VIEW barrier WITH (security_barrier) AS SELECT * FROM shapes WHERE ST_Intersects(geom, 'POINT(0 0)');
GRANT SELECT ON shapes, guarded, barrier TO regress_de9im_served;
BEGIN;
REVOKE EXECUTE ON FUNCTION de9im_crosses(de9im_shape, de9im_shape), ST_Touches(geometry, geometry)
	FROM PUBLIC;
EXECUTE kept;
SET ROLE regress_de9im_served;
SELECT engines('TABLE guarded') AS policy, engines('TABLE barrier') AS barrier,
	engines('SELECT ST_Covers(geom, geom) FROM guarded') AS beside_a_policy,
	engines('SELECT ST_Crosses(geom, geom) FROM shapes') AS ours_revoked;
EXECUTE kept;
ROLLBACK;

-- Nor can an ordinary role change what a function in a constraint decides.  The
-- point is inside the circle, but outside the chords that PostGIS gives it.
CREATE FUNCTION in_zone(g geometry) RETURNS boolean IMMUTABLE LANGUAGE plpgsql
	AS $$BEGIN RETURN ST_Intersects('CURVEPOLYGON(CIRCULARSTRING(-1000 0,1000 0,-1000 0))'::geometry, g); END$$;
CREATE TABLE zoned (geom geometry CHECK (in_zone(geom)));
GRANT INSERT ON zoned TO regress_de9im_served;
\set insert 'INSERT INTO zoned VALUES (ST_Point(999.9 * cos(pi() / 128), 999.9 * sin(pi() / 128)))'
\set acts 'SELECT count(*) = 1 AS acts FROM pg_settings WHERE name = ''de9im.serve_postgis'' AND setting = ''on'''
\set VERBOSITY sqlstate
RESET de9im.serve_postgis;
SET SESSION AUTHORIZATION regress_de9im_served;
SET de9im.serve_postgis = on;
:insert;

-- Not by setting it before the library is loaded, nor by loading the library.
RESET SESSION AUTHORIZATION;
\connect
SET search_path = serve, public;
SET SESSION AUTHORIZATION regress_de9im_served;
SET de9im.serve_postgis = on;
SELECT de9im_transpose('FF2F11212');
:insert;
RESET SESSION AUTHORIZATION;
ALTER DATABASE :"DBNAME" SET de9im.serve_postgis = on;
\connect
SET search_path = serve, public;
:acts;
SET SESSION AUTHORIZATION regress_de9im_served;
SELECT de9im_transpose('FF2F11212');
:acts;
:insert;
RESET SESSION AUTHORIZATION;
SET de9im.serve_postgis = on;
:acts;
\set VERBOSITY default
DROP OWNED BY regress_de9im_served;
DROP ROLE regress_de9im_served;

-- A session that never calls de9im is served if its database or role preloads it.
ALTER DATABASE :"DBNAME" SET session_preload_libraries = de9im;
ALTER DATABASE :"DBNAME" SET de9im.serve_postgis = on;
\connect
SELECT serve.engines('TABLE serve.meeting');
ALTER DATABASE :"DBNAME" RESET session_preload_libraries;
ALTER DATABASE :"DBNAME" RESET de9im.serve_postgis;
SET client_min_messages = warning;
SET search_path = serve, public;

-- Without the casts there is nothing to serve with.
DROP EXTENSION de9im_postgis;
SELECT engines('TABLE meeting');

DROP EXTENSION postgis CASCADE;
DROP SCHEMA serve CASCADE;
