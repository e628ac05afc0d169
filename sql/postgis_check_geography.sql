-- Checks on PostGIS's geography, and on its systems of longitude and latitude
SET client_min_messages = warning;
CREATE EXTENSION de9im_postgis CASCADE;

-- Plots of about 111 m, across the antimeridian
CREATE FUNCTION plot(x float8, y float8, width float8 DEFAULT 1) RETURNS geography
RETURN ST_MakeEnvelope(179.98 + x / 1000, y / 1000, 179.98 + (x + width) / 1000, (y + 1) / 1000, 4326)::geography;
CREATE TABLE atoll AS SELECT id, plot(id % 40, id / 40) AS geog FROM generate_series(0, 1599) id;
ALTER TABLE atoll ADD PRIMARY KEY (id);
CREATE INDEX ON atoll USING gist (geog);
SELECT de9im_add_rule(rule, rule, 'atoll', snap => 0.001), de9im_watch(rule)
FROM unnest('{must_not_overlap,must_not_have_gaps}'::text[]) rule;
SELECT sum(faults) FROM de9im_run();

-- After these edits, the run for overlaps reads through PostGIS's index, and little.
UPDATE atoll SET geog = plot(19, 10, 1.5) WHERE id = 419;
DELETE FROM atoll WHERE id = 1210;
BEGIN;
SELECT pg_stat_get_xact_tuples_returned('atoll'::regclass) + pg_stat_get_xact_tuples_fetched('atoll'::regclass) AS before \gset
SELECT faults FROM de9im_run('must_not_overlap');
SELECT pg_stat_get_xact_tuples_returned('atoll'::regclass) + pg_stat_get_xact_tuples_fetched('atoll'::regclass) - :before < 400 AS is_local;
COMMIT;
SELECT faults FROM de9im_run('must_not_have_gaps');
SELECT message, round(reach), round(ST_Area(location::geometry::geography) / 1000) AS thousands_of_square_metres
FROM de9im_faults ORDER BY message;

-- The kind of an uncommon SRID comes from spatial_ref_sys.
CREATE VIEW itrf AS SELECT 1 AS id, 'SRID=9000;POINT(1 1)'::geometry AS geom;
CREATE VIEW feet AS SELECT 1 AS id, 'SRID=6539;POINT(1 1)'::geometry AS geom;
SELECT count(*) FROM de9im_check('must_be_disjoint', 'itrf', snap => 0.01);
SELECT count(*) FROM de9im_check('must_be_disjoint', 'feet', snap => 0.01);
SELECT count(*) FROM de9im_check('must_be_disjoint', 'feet', units => 'metres');

SELECT count(de9im_drop_rule(name)) FROM de9im_rules;
ALTER SEQUENCE de9im_fault_ids RESTART;
DROP VIEW itrf, feet;
DROP TABLE atoll;
DROP FUNCTION plot;
DROP EXTENSION de9im_postgis, postgis;
