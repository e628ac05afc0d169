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

