-- Shapes on the sphere

CREATE FUNCTION de9im_geography(shape de9im_shape)
	RETURNS de9im_shape
	AS 'MODULE_PATHNAME'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION de9im_geography(de9im_shape) IS
	'the shape on the sphere, in degrees of longitude and latitude';

COMMENT ON TYPE de9im_shape IS
	'points, lines and polygons in the plane or on the sphere';
