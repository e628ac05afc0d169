\echo Use "ALTER EXTENSION de9im_postgis UPDATE" to load this file. \quit

-- A control file cannot require a version of another extension

DO $$
BEGIN
	PERFORM FROM pg_catalog.pg_extension
	WHERE extname OPERATOR(pg_catalog.=) 'de9im' AND extversion OPERATOR(pg_catalog.=) '1.0';
	IF FOUND THEN
		RAISE 'de9im_postgis 1.1 needs de9im 1.1'
			USING ERRCODE = 'object_not_in_prerequisite_state',
				HINT = 'Run ALTER EXTENSION de9im UPDATE first.';
	END IF;
END
$$;

-- A geography is stored as a geometry is, with the geodetic flag set

CREATE CAST (geography AS de9im_shape) WITHOUT FUNCTION AS IMPLICIT;
COMMENT ON CAST (geography AS de9im_shape) IS
	'passes a geography to de9im with no copy';
-- PostGIS's boxes as shapes, since casts do not chain through geometry
--
-- The bodies call functions and use no cast.  PostgreSQL records no dependency
-- on a cast, so pg_upgrade might restore a body before one that it needs.

CREATE FUNCTION de9im_shape_from_box(box box2d)
	RETURNS de9im_shape
	LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
	RETURN de9im_shape_from_bytea(ST_AsEWKB(geometry(box)));
COMMENT ON FUNCTION de9im_shape_from_box(box2d) IS
	'the box as a rectangle, a line or a point';

-- PostGIS's own cast gives a solid, whose upright faces have no area in plan.
CREATE FUNCTION de9im_shape_from_box(box box3d)
	RETURNS de9im_shape
	LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
	RETURN de9im_shape_from_bytea(ST_AsEWKB(ST_SetSRID(geometry(box2d(box)), ST_SRID(geometry(box)))));
COMMENT ON FUNCTION de9im_shape_from_box(box3d) IS
	'the box without its height, as a rectangle, a line or a point';

CREATE CAST (box2d AS de9im_shape)
	WITH FUNCTION de9im_shape_from_box(box2d) AS IMPLICIT;
COMMENT ON CAST (box2d AS de9im_shape) IS
	'passes a box, such as that of ST_Extent, to de9im';

CREATE CAST (box3d AS de9im_shape)
	WITH FUNCTION de9im_shape_from_box(box3d) AS IMPLICIT;
COMMENT ON CAST (box3d AS de9im_shape) IS
	'passes a box, such as that of ST_3DExtent, to de9im';

-- Boxes within boxes, and the guard on concurrent index builds

ALTER OPERATOR FAMILY de9im_geometry_ops USING gist
	ADD OPERATOR 32 <#@ (de9im_shape, de9im_shape);

CREATE EVENT TRIGGER de9im_guard_concurrent_indexes ON ddl_command_start
	WHEN TAG IN ('CREATE INDEX')
	EXECUTE FUNCTION de9im_guard_indexes();
COMMENT ON EVENT TRIGGER de9im_guard_concurrent_indexes IS
	'refuses de9im_gist_ops on a geometry column before a concurrent build starts';

-- The faults as GIS layers
--
-- A layer has one type of geometry, and a location may mix all three, so each
-- view shows the parts of one dimension.  The type is left undeclared: given
-- a type without an SRID, QGIS would not look at the rows to find the SRID.
--
-- The upgrade runs this file too, which keeps the views' privileges.

CREATE OR REPLACE VIEW de9im_fault_points WITH (security_invoker) AS
	SELECT fault_id, rule_name, id, other_id, matrix, reach, message, accepted,
		ST_Multi(ST_Force2D(part)) AS geom,
		nearest_id, nearest_distance, is_new, ST_SRID(part) AS srid
	FROM de9im_faults, ST_CollectionExtract(location::geometry, 1) AS part
	WHERE NOT ST_IsEmpty(part);
COMMENT ON VIEW de9im_fault_points IS
	'the points in the locations of de9im_faults, as a layer with the key fault_id';

CREATE OR REPLACE VIEW de9im_fault_lines WITH (security_invoker) AS
	SELECT fault_id, rule_name, id, other_id, matrix, reach, message, accepted,
		ST_Multi(ST_Force2D(part)) AS geom,
		nearest_id, nearest_distance, is_new, ST_SRID(part) AS srid
	FROM de9im_faults, ST_CollectionExtract(location::geometry, 2) AS part
	WHERE NOT ST_IsEmpty(part);
COMMENT ON VIEW de9im_fault_lines IS
	'the lines in the locations of de9im_faults, as a layer with the key fault_id';

CREATE OR REPLACE VIEW de9im_fault_areas WITH (security_invoker) AS
	SELECT fault_id, rule_name, id, other_id, matrix, reach, message, accepted,
		ST_Multi(ST_Force2D(part)) AS geom,
		nearest_id, nearest_distance, is_new, ST_SRID(part) AS srid
	FROM de9im_faults, ST_CollectionExtract(location::geometry, 3) AS part
	WHERE NOT ST_IsEmpty(part);
COMMENT ON VIEW de9im_fault_areas IS
	'the areas in the locations of de9im_faults, as a layer with the key fault_id';

-- Nothing above may have bound to an object that a user planted
--
-- PostgreSQL 15 gives a script no way to qualify the names of the extensions
-- that it requires, and a schema earlier in the path may be open to others.

SET LOCAL search_path = pg_catalog, pg_temp;

DO $$
DECLARE
	stranger text;
BEGIN
	WITH RECURSIVE part (classid, objid, extension) AS (
		SELECT classid, objid, extname
		FROM pg_depend JOIN pg_extension ON refobjid = pg_extension.oid
		WHERE deptype = 'e' AND refclassid = 'pg_extension'::regclass
			AND extname IN ('de9im', 'de9im_postgis', 'postgis')
		UNION
		SELECT link.classid, link.objid, extension
		FROM part JOIN pg_depend AS link
			ON (refclassid, refobjid) = (part.classid, part.objid)
		WHERE deptype IN ('a', 'i') AND extension = 'de9im_postgis'
	)
	SELECT pg_describe_object(refclassid, refobjid, 0) INTO stranger
	FROM part JOIN pg_depend USING (classid, objid)
	WHERE extension = 'de9im_postgis'
		AND refclassid NOT IN ('pg_extension'::regclass, 'pg_namespace'::regclass)
		AND (refclassid, refobjid) NOT IN (SELECT classid, objid FROM part);

	IF FOUND THEN
		RAISE '% hides an object of de9im or PostGIS', stranger
			USING ERRCODE = 'duplicate_object', HINT = 'Rename it, or choose another schema.';
	END IF;
END
$$;
