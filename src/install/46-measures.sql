-- The sizes of what two shapes share

CREATE FUNCTION de9im_shared_area(a de9im_shape, b de9im_shape, snap float8 DEFAULT 0)
	RETURNS float8
	AS 'MODULE_PATHNAME'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 400;
COMMENT ON FUNCTION de9im_shared_area(de9im_shape, de9im_shape, float8) IS
	'the area that a and b share';

CREATE FUNCTION de9im_shared_length(a de9im_shape, b de9im_shape, snap float8 DEFAULT 0)
	RETURNS float8
	AS 'MODULE_PATHNAME'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 400;
COMMENT ON FUNCTION de9im_shared_length(de9im_shape, de9im_shape, float8) IS
	'the length of the lines that a and b share, without the outline of a shared area';

