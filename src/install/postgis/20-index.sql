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

