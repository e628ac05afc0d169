-- Functions that say where

CREATE FUNCTION de9im_locate(a de9im_shape, b de9im_shape)
	RETURNS TABLE (cell text, dimension integer, location de9im_shape)
	AS 'MODULE_PATHNAME'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 1000 ROWS 6;
COMMENT ON FUNCTION de9im_locate(de9im_shape, de9im_shape) IS
	'where each non-empty cell of the matrix lies';

CREATE FUNCTION de9im_validate(shape de9im_shape)
	RETURNS TABLE (reason text, location de9im_shape)
	AS 'MODULE_PATHNAME'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 200 ROWS 1;
COMMENT ON FUNCTION de9im_validate(de9im_shape) IS
	'what makes a shape invalid, and where; no rows if it is valid';

