-- Pictures

CREATE FUNCTION de9im_draw(a de9im_shape, b de9im_shape)
	RETURNS text
	AS 'MODULE_PATHNAME'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10000;
COMMENT ON FUNCTION de9im_draw(de9im_shape, de9im_shape) IS
	'an SVG picture of both shapes, and of where each cell of their matrix lies';

