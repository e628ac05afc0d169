-- A geography is stored as a geometry is, with the geodetic flag set

CREATE CAST (geography AS de9im_shape) WITHOUT FUNCTION AS IMPLICIT;
COMMENT ON CAST (geography AS de9im_shape) IS
	'passes a geography to de9im with no copy';
