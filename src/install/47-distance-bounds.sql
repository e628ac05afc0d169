-- A comparison of de9im_distance with a limit, as an index and join condition

ALTER FUNCTION de9im_distance(de9im_shape, de9im_shape) SUPPORT de9im_support;

CREATE FUNCTION de9im_search_distance(distance float8, kind text)
	RETURNS float8
	AS 'MODULE_PATHNAME'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION de9im_search_distance(float8, text) IS
	'planner support: how far to search for the shapes that are within a limit';

