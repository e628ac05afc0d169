-- The kind, name and unit of a coordinate reference system.
\pset format unaligned
\pset tuples_only
CREATE TABLE mast (id integer, geom de9im_shape);
INSERT INTO mast VALUES (1, NULL), (2, NULL);
SELECT de9im_add_rule('mast', 'must_be_disjoint', 'mast');
CREATE FUNCTION place(srid integer) RETURNS void LANGUAGE sql
	AS $$ UPDATE mast SET geom = format('SRID=%s;POINT(1 1)', srid)::de9im_shape $$;
CREATE FUNCTION is_projected(srid integer) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
	PERFORM place(srid);
	PERFORM FROM de9im_check('must_be_valid', 'mast', units => 'metres');
	RETURN false;
EXCEPTION WHEN invalid_parameter_value THEN
	RETURN true;
WHEN feature_not_supported THEN
	RETURN false;
END $$;
CREATE FUNCTION reported(srid integer) RETURNS text LANGUAGE sql AS $$
	SELECT place(srid);
	SELECT FROM de9im_run('mast');
	SELECT substring(de9im_report('{mast}') FROM 'public.mast<br>([^<]*)') $$;

-- Without PostGIS an SRID is an EPSG code: plain, in feet, compound, or none.
SELECT is_projected(srid), reported(srid) FROM unnest('{4258, 2056, 2263, 7415, 5498, 990000}'::integer[]) AS srid;

CREATE EXTENSION postgis;
SELECT is_projected(srid), reported(srid) FROM unnest('{4258, 2056, 2263, 7415, 5498, 990000}'::integer[]) AS srid;

-- The kind agrees with the definition in PROJ's syntax.
SELECT count(*) > 500, count(*) FILTER (WHERE is_projected(srid) = (proj4text LIKE '%+proj=longlat%'))
FROM spatial_ref_sys WHERE srid % 9 = 0 AND proj4text <> '' AND srtext <> '';

-- Users' own definitions.
INSERT INTO spatial_ref_sys (srid, srtext) VALUES
	(990001, E' projcs ( "The ""old"" grid" ,\r\n geogcs("GEOGCS", unit("degree", 0.017)), unit("chain", 20.1))'),
	(990002, 'BOUNDCRS[SOURCECRS[GEODCRS["No PROJCS", CS[ellipsoidal, 2], AXIS["lat", north, ANGLEUNIT["grad", 0.0157]]]], TARGETCRS[PROJCRS["x"]]]'),
	(990003, 'PROJCS["cut short, UNIT['),
	(990004, '');
SELECT is_projected(srid), reported(srid) FROM generate_series(990001, 990004) AS srid;

SELECT de9im_drop_rule('mast');
ALTER SEQUENCE de9im_fault_ids RESTART;
DROP FUNCTION reported, is_projected, place;
DROP TABLE mast;
DROP EXTENSION postgis;
