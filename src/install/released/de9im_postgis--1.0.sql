\echo Use "CREATE EXTENSION de9im_postgis CASCADE" to load this file. \quit

-- Casts between geometry and de9im_shape, which hold the same bytes

CREATE CAST (geometry AS de9im_shape) WITHOUT FUNCTION AS IMPLICIT;
COMMENT ON CAST (geometry AS de9im_shape) IS
	'passes a geometry to de9im with no copy';

-- Through a binary cast, PostGIS's predicates would match an index on a shape
-- column, and then fail to find their operators in it.
CREATE FUNCTION de9im_geometry(shape de9im_shape)
	RETURNS geometry
	AS 'MODULE_PATHNAME'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION de9im_geometry(de9im_shape) IS
	'the shape as a PostGIS geometry';

CREATE CAST (de9im_shape AS geometry)
	WITH FUNCTION de9im_geometry(de9im_shape) AS IMPLICIT;
COMMENT ON CAST (de9im_shape AS geometry) IS
	'passes a shape to PostGIS with no copy';

-- The GiST index on geometries that serves both de9im and PostGIS

CREATE OPERATOR CLASS de9im_geometry_ops
	FOR TYPE geometry USING gist AS
	STORAGE box,
	OPERATOR 3 && (geometry, geometry),
	OPERATOR 6 ~= (geometry, geometry),
	OPERATOR 7 ~ (geometry, geometry),
	OPERATOR 8 @ (geometry, geometry),
	OPERATOR 3 &#& (de9im_shape, de9im_shape),
	OPERATOR 31 &&# (de9im_shape, de9im_shape),
	FUNCTION 1 de9im_gist_consistent(internal, de9im_shape, smallint, oid, internal),
	FUNCTION 2 pg_catalog.gist_box_union(internal, internal),
	FUNCTION 3 de9im_gist_compress(internal),
	FUNCTION 5 pg_catalog.gist_box_penalty(internal, internal, internal),
	FUNCTION 6 pg_catalog.gist_box_picksplit(internal, internal),
	FUNCTION 7 pg_catalog.gist_box_same(box, box, internal),
	FUNCTION 11 de9im_gist_sortsupport(internal);
COMMENT ON OPERATOR CLASS de9im_geometry_ops USING gist IS
	'indexes geometries by their bounding boxes, for exclusion with &&#';

CREATE FUNCTION de9im_guard_indexes()
	RETURNS event_trigger
	AS 'MODULE_PATHNAME'
	LANGUAGE C;
COMMENT ON FUNCTION de9im_guard_indexes() IS
	'refuses de9im_gist_ops on a geometry column';

CREATE EVENT TRIGGER de9im_guard_indexes ON ddl_command_end
	WHEN TAG IN ('CREATE INDEX', 'CREATE TABLE', 'ALTER TABLE', 'CREATE SCHEMA')
	EXECUTE FUNCTION de9im_guard_indexes();
COMMENT ON EVENT TRIGGER de9im_guard_indexes IS
	'refuses de9im_gist_ops on a geometry column';

-- The faults as GIS layers
--
-- A layer has one type of geometry, and a location may mix all three, so each
-- view shows the parts of one dimension.  The type is left undeclared: given
-- a type without an SRID, QGIS would not look at the rows to find the SRID.

CREATE VIEW de9im_fault_points WITH (security_invoker) AS
	SELECT fault_id, rule_name, id, other_id, matrix, reach, message, accepted,
		ST_Multi(ST_Force2D(part)) AS geom
	FROM de9im_faults, ST_CollectionExtract(location::geometry, 1) AS part
	WHERE NOT ST_IsEmpty(part);
COMMENT ON VIEW de9im_fault_points IS
	'the points in the locations of de9im_faults, as a layer with the key fault_id';

CREATE VIEW de9im_fault_lines WITH (security_invoker) AS
	SELECT fault_id, rule_name, id, other_id, matrix, reach, message, accepted,
		ST_Multi(ST_Force2D(part)) AS geom
	FROM de9im_faults, ST_CollectionExtract(location::geometry, 2) AS part
	WHERE NOT ST_IsEmpty(part);
COMMENT ON VIEW de9im_fault_lines IS
	'the lines in the locations of de9im_faults, as a layer with the key fault_id';

CREATE VIEW de9im_fault_areas WITH (security_invoker) AS
	SELECT fault_id, rule_name, id, other_id, matrix, reach, message, accepted,
		ST_Multi(ST_Force2D(part)) AS geom
	FROM de9im_faults, ST_CollectionExtract(location::geometry, 3) AS part
	WHERE NOT ST_IsEmpty(part);
COMMENT ON VIEW de9im_fault_areas IS
	'the areas in the locations of de9im_faults, as a layer with the key fault_id';

GRANT SELECT ON de9im_fault_points, de9im_fault_lines, de9im_fault_areas TO PUBLIC;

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
