-- Covering boxes, distances and bad rows: the same in every plan, on geometries.
SET client_min_messages = warning;
CREATE SCHEMA index_searches;
SELECT set_config('search_path', 'index_searches, ' || current_setting('search_path'), false) \gset
CREATE EXTENSION postgis;
CREATE EXTENSION de9im_postgis;
\set column_type geometry
\set ECHO none
\i test/sql/plane_searches.sql
\set ECHO all

CREATE INDEX trial ON indexed USING gist (geom);
SELECT * FROM try_searches('Seq Scan', 'Index Scan', 'de9im Join', 'de9im Lookup');
TABLE bad_rows;
TABLE bad_distances;
SET de9im.enable_join = off;
EXPLAIN (COSTS OFF) SELECT FROM probes a JOIN indexed b ON de9im_contains(a.geom, b.geom);
RESET de9im.enable_join;
DROP INDEX trial;

CREATE INDEX trial ON indexed USING gist (geom de9im_geometry_ops);
SELECT * FROM try_searches('Index Scan');
DROP INDEX trial;

CREATE INDEX trial ON indexed USING spgist (geom);
SELECT * FROM try_searches('Index Scan');
DROP INDEX trial;

-- PostGIS boxes a tiny arc by its ends.  These two bulge opposite ways.
CREATE TABLE arcs (id integer, geom geometry(CircularString));
INSERT INTO arcs VALUES
	(1, 'CIRCULARSTRING(0 0,1e-5 1e-5,2e-5 0)'), (2, 'CIRCULARSTRING(0 0,1e-5 -1e-5,2e-5 0)');
CREATE TABLE stubs (id, geom) AS VALUES
	(1, 'LINESTRING(1e-5 5e-6,1e-5 1)'::geometry), (2, 'LINESTRING(1e-5 -5e-6,1e-5 -1)');
CREATE VIEW crossings AS
SELECT (SELECT array_agg(ARRAY[a.id, s.id] ORDER BY a.id) FROM arcs a JOIN stubs s ON de9im_crosses(a.geom, s.geom)),
	(SELECT id FROM stubs WHERE de9im_crosses(geom, 'CIRCULARSTRING(0 0,1e-5 1e-5,2e-5 0)'::geometry));
TABLE crossings;
SET de9im.enable_join = off;
TABLE crossings;
SET enable_seqscan = off;
CREATE INDEX trial ON stubs USING gist (geom);
TABLE crossings;
DROP INDEX trial;
CREATE INDEX trial ON stubs USING gist (geom de9im_geometry_ops);
TABLE crossings;
DROP INDEX trial;
CREATE INDEX trial ON arcs USING gist (geom de9im_geometry_ops);
TABLE crossings;
DROP INDEX trial;
CREATE INDEX ON arcs USING gist (geom);
TABLE crossings;
EXPLAIN (COSTS OFF) SELECT id FROM arcs WHERE de9im_dwithin(geom, 'POINT(1e-5 2e-5)', 1.1e-5);
SELECT id FROM arcs WHERE de9im_dwithin(geom, 'POINT(1e-5 2e-5)', 1.1e-5);

-- The column need not declare them.  These are of 10 to 270 degrees, of every
-- size around PostGIS's limit, and turned all ways.
DROP TABLE arcs CASCADE;
CREATE TABLE arcs (id integer, geom geometry);
CREATE INDEX ON arcs USING gist (geom);
INSERT INTO arcs
SELECT i, format('GEOMETRYCOLLECTION(CIRCULARSTRING(%s))', string_agg(format('%s %s',
	i / 100.0 + radius * cosd(i * 7 + k * angle / 2), radius * sind(i * 7 + k * angle / 2)), ',' ORDER BY k))::geometry
FROM generate_series(0, 539) i, generate_series(0, 2) k,
	LATERAL (SELECT 10 + i % 27 * 10 AS angle, 3e-5 * 1.1 ^ (i / 27) AS radius) s
GROUP BY i;
CREATE TABLE tips AS SELECT id, ST_Expand(ST_PointN(ST_GeometryN(geom, 1), 2), 1e-8) AS geom FROM arcs;
CREATE VIEW tips_found AS SELECT count(*) FROM tips t JOIN arcs a ON de9im_intersects(a.geom, t.geom);
SELECT count(*) > 100 AS postgis_misses_many FROM tips t JOIN arcs a USING (id) WHERE NOT a.geom && t.geom;
TABLE tips_found;
DROP INDEX arcs_geom_idx;
CREATE INDEX ON arcs USING spgist (geom);
TABLE tips_found;
RESET enable_seqscan;
RESET de9im.enable_join;

-- The join node probes the index too, and so does the check of an edit.
CREATE TABLE plots (id integer PRIMARY KEY, geom geometry);
CREATE INDEX ON plots USING gist (geom);
INSERT INTO plots SELECT i, ST_MakeEnvelope(i, 50, i + 0.5, 51) FROM generate_series(10, 3000) i;
INSERT INTO plots VALUES (1, 'CURVEPOLYGON(COMPOUNDCURVE(CIRCULARSTRING(8 47,8.00004 47.00004,8.00008 47),(8.00008 47,8 47)))');
ANALYZE plots;
SET enable_nestloop = off;
SELECT id FROM ST_DumpPoints('POINT(8.00004 47.00003)'::geometry) d JOIN plots p ON de9im_intersects(p.geom, d.geom);
RESET enable_nestloop;
SELECT de9im_add_rule('plots', 'must_not_overlap', 'plots'), de9im_enforce('plots') \gset
\set VERBOSITY sqlstate
INSERT INTO plots VALUES (2, ST_MakeEnvelope(8.00003, 47.00002, 8.00005, 47.00006));
\set VERBOSITY default
SELECT de9im_drop_rule('plots') \gset

-- Estimates are within a factor of two of the pairs whose boxes are near.  On a
-- square lattice of side n, n(2d + 1) - d(d + 1) pairs of columns are within d.
CREATE FUNCTION estimate(query text) RETURNS float8
	LANGUAGE plpgsql AS $$
DECLARE
	plan jsonb;
BEGIN
	EXECUTE 'EXPLAIN (FORMAT JSON) SELECT FROM ' || query INTO plan;
	RETURN plan -> 0 -> 'Plan' -> 'Plan Rows';
END $$;
CREATE TABLE lattice AS
SELECT ST_Point(x, y) AS geom, ST_Point(x, y)::de9im_shape AS shape, 10 AS radius
FROM generate_series(0, 99) x, generate_series(0, 99) y;
ANALYZE lattice;
SELECT name, test, estimate(format(tables || ' WHERE ' || test, name)) / pairs BETWEEN 0.5 AND 2 AS close
FROM unnest('{geom,shape}'::text[]) name, (VALUES
	('lattice', $$de9im_dwithin(%s, 'POINT(50 50)', 10)$$, 21 ^ 2),
	('lattice a, lattice b', 'de9im_dwithin(a.%1$s, b.%1$s, 5)', 1070 ^ 2),
	('lattice a, lattice b', 'de9im_dwithin(a.%1$s, b.%1$s, b.radius)', 1990 ^ 2),
	('lattice a, lattice b', 'de9im_equals(a.%1$s, b.%1$s)', 10000)) e (tables, test, pairs)
ORDER BY name, pairs;

-- Small shapes in clusters: about 15 * 2000 * 400 * 0.04 ^ 2 boxes meet, although each
-- cell of a histogram has many more pairs.  The tables may be partitioned.
CREATE TABLE pings AS
SELECT i AS id, ST_Point(i % 15 * 10 + random(), i % 5 * 10 + random()) AS geom FROM generate_series(1, 30000) i;
CREATE TABLE zones AS SELECT id, ST_Expand(geom, 0.02) AS geom FROM pings WHERE id <= 6000;
CREATE TABLE parted (LIKE zones) PARTITION BY RANGE (id);
CREATE TABLE parted_1 PARTITION OF parted FOR VALUES FROM (0) TO (3000);
CREATE TABLE parted_2 PARTITION OF parted DEFAULT;
INSERT INTO parted TABLE zones;
ANALYZE pings, zones, parted;
SELECT name, estimate(format('pings p JOIN %s z ON de9im_within(p.geom, z.geom)', name)) /
	(15 * 2000 * 400 * 0.04 ^ 2) BETWEEN 0.2 AND 5 AS close
FROM unnest('{zones,parted}'::text[]) name;

-- A prepared search for a few rows is soon planned no more.  A large one is estimated.
CREATE INDEX ON pings USING gist (geom);
PREPARE few (geometry) AS SELECT count(*) FROM pings WHERE de9im_dwithin(geom, $1, 0.001);
DO $$BEGIN FOR i IN 1..9 LOOP EXECUTE format('EXECUTE few(ST_Point(%s, 0.5))', i / 10.0); END LOOP; END$$;
SELECT generic_plans, custom_plans FROM pg_prepared_statements WHERE name = 'few';
EXPLAIN (COSTS OFF) SELECT FROM pings WHERE de9im_dwithin(geom, 'POINT(0 0)', 0.001);
EXPLAIN (COSTS OFF) SELECT FROM pings WHERE de9im_dwithin(geom, 'POINT(0 0)', 1000);

-- The histograms that the session keeps give way to newer ones.
CREATE TABLE drifting AS SELECT geom FROM lattice WHERE ST_X(geom) < 10;
DO $$
BEGIN
	FOR step IN 0..9 LOOP
		ANALYZE drifting;
		ASSERT estimate(format('drifting WHERE de9im_dwithin(geom, ST_Point(%s, 50), 100)', step * 1000)) > 900;
		ASSERT estimate(format('drifting WHERE de9im_dwithin(geom, ST_Point(%s, 50), 100)', step * 1000 + 1000)) < 9;
		UPDATE drifting SET geom = ST_Translate(geom, 1000, 0);
	END LOOP;
END $$;

-- A concurrent build of the class for shapes is refused before it leaves anything.
\set VERBOSITY terse
CREATE TABLE vacant (geom geometry);
CREATE INDEX CONCURRENTLY refused ON vacant USING gist (geom de9im_gist_ops);
CREATE INDEX CONCURRENTLY refused ON lattice USING gist ((geom::de9im_shape));
SELECT to_regclass('refused');

-- One that version 1.0 left invalid cannot be made valid.
ALTER EVENT TRIGGER de9im_guard_concurrent_indexes DISABLE;
CREATE INDEX CONCURRENTLY refused ON lattice USING gist (geom de9im_gist_ops);
ALTER EVENT TRIGGER de9im_guard_concurrent_indexes ENABLE;
REINDEX INDEX refused;
REINDEX INDEX CONCURRENTLY refused;
SELECT count(*) FROM lattice WHERE ST_Intersects(geom, ST_Point(1, 1));
DROP INDEX refused, refused_ccnew;

-- Other concurrent builds work, and fail as they always do.
CREATE INDEX CONCURRENTLY ON lattice USING gist (geom);
CREATE INDEX CONCURRENTLY ON lattice USING gist (geom de9im_geometry_ops, shape);
CREATE INDEX CONCURRENTLY ON lattice USING gist (ST_Centroid(geom)) WHERE radius > 0;
CREATE INDEX CONCURRENTLY ON lattice (radius);
REINDEX TABLE CONCURRENTLY lattice;
SELECT count(*), bool_and(indisvalid) FROM pg_index WHERE indrelid = 'lattice'::regclass;
CREATE INDEX CONCURRENTLY ON lattice USING gist (nothing);
CREATE INDEX CONCURRENTLY ON nothing USING gist (geom);

DROP EXTENSION de9im_postgis, postgis CASCADE;
DROP SCHEMA index_searches CASCADE;
