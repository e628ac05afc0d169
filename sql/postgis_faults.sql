-- The faults as GIS layers.
SET client_min_messages = warning;
CREATE EXTENSION de9im_postgis CASCADE;

-- Roads 1 and 2 share a stretch and also cross; 3 is a curve, and 4 is missing.
CREATE TABLE roads (gid integer PRIMARY KEY, geom geometry(GeometryZ, 2056));
INSERT INTO roads VALUES
	(1, 'LINESTRING(0 0 5, 10 0 5)'), (2, 'LINESTRING(1 0 7, 3 0 7, 5 1 7, 7 -1 7)'),
	(3, 'LINESTRING(20 0 0, 20 0 1)'), (4, NULL);
CREATE TABLE lots (gid integer PRIMARY KEY, geom geometry(Polygon, 3857));
INSERT INTO lots VALUES (1, ST_MakeEnvelope(0, 0, 3, 2)), (2, ST_MakeEnvelope(2, 0, 5, 2));
SELECT de9im_add_rule('roads', 'must_not_intersect', 'roads'), de9im_add_rule('lots', 'must_not_overlap', 'lots');
SELECT name, faults FROM de9im_run();

SELECT f_table_name, f_geometry_column, type FROM geometry_columns
WHERE f_table_name LIKE 'de9im%' ORDER BY 1;
SELECT fault_id, id, other_id, ST_AsEWKT(geom) FROM de9im_fault_points ORDER BY 1;
SELECT fault_id, id, other_id, ST_AsEWKT(ST_Normalize(geom)) FROM de9im_fault_lines ORDER BY 1;
SELECT fault_id, id, other_id, ST_AsEWKT(ST_Normalize(geom)) FROM de9im_fault_areas ORDER BY 1;

SELECT fault_id, srid, is_new, nearest_id, nearest_distance FROM de9im_fault_areas;

-- The report takes a system's name and unit from spatial_ref_sys.
CREATE TABLE sites (gid integer PRIMARY KEY, geom geometry);
SELECT count(de9im_add_rule(srid::text, 'must_be_valid', 'sites', filter => 'gid = ' || srid))
FROM unnest('{2263,4269,7415,102003,123456}'::integer[]) AS srid;
INSERT INTO sites SELECT name::integer, ST_Point(0, 0, name::integer) FROM de9im_rules WHERE name ~ '^\d';
SELECT count(*) FROM de9im_run();
SELECT (regexp_matches(de9im_report(), '<br>([^<]*unit[^<]*)</small><td', 'g'))[1] AS crs;
SELECT count(de9im_drop_rule(name)) FROM de9im_rules WHERE name ~ '^\d';
DROP TABLE sites;

-- An exception outlasts a change of the column's type, and of the stored box.
SELECT de9im_accept(1, 'a party wall');
ALTER TABLE lots ALTER geom TYPE de9im_shape USING postgis_dropbbox(geom);
SELECT name, faults, accepted FROM de9im_run('lots');
SELECT accepted FROM de9im_fault_areas;

-- The views show only what the table would.
CREATE ROLE regress_mapper;
GRANT SELECT ON roads TO regress_mapper;
SET ROLE regress_mapper;
SELECT (SELECT count(*) FROM de9im_fault_lines) AS lines, (SELECT count(*) FROM de9im_fault_areas) AS areas;
RESET ROLE;

SELECT count(de9im_drop_rule(name)) FROM de9im_rules;
DROP TABLE roads, lots;
DROP ROLE regress_mapper;
DROP EXTENSION de9im_postgis, postgis;
ALTER SEQUENCE de9im_fault_ids RESTART;
