-- Locating only the cells that a query keeps

CREATE FUNCTION de9im_locate_cells(a de9im_shape, b de9im_shape, snap float8, cells integer)
	RETURNS TABLE (cell text, dimension integer, location de9im_shape)
	AS 'MODULE_PATHNAME'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 1000 ROWS 1;
COMMENT ON FUNCTION de9im_locate_cells(de9im_shape, de9im_shape, float8, integer) IS
	'de9im_locate for the cells whose bits are set, from 1 for II; the planner uses it';

-- This loads the library in time to plan the call.
ALTER FUNCTION de9im_locate(de9im_shape, de9im_shape) SUPPORT de9im_support;
ALTER FUNCTION de9im_locate(de9im_shape, de9im_shape, float8) SUPPORT de9im_support;

