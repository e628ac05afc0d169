-- Making a shape valid

CREATE FUNCTION de9im_make_valid(shape de9im_shape)
	RETURNS de9im_shape
	AS 'MODULE_PATHNAME'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 500;
COMMENT ON FUNCTION de9im_make_valid(de9im_shape) IS
	'a valid shape that covers what this one does; the same one if it is valid';

