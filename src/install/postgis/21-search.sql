-- Boxes within boxes, and the guard on concurrent index builds

ALTER OPERATOR FAMILY de9im_geometry_ops USING gist
	ADD OPERATOR 32 <#@ (de9im_shape, de9im_shape);

CREATE EVENT TRIGGER de9im_guard_concurrent_indexes ON ddl_command_start
	WHEN TAG IN ('CREATE INDEX')
	EXECUTE FUNCTION de9im_guard_indexes();
COMMENT ON EVENT TRIGGER de9im_guard_concurrent_indexes IS
	'refuses de9im_gist_ops on a geometry column before a concurrent build starts';

