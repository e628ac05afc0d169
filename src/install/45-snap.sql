-- Relations under a snap distance, and distances
--
-- None has a default, which would make calls without the argument ambiguous.

CREATE FUNCTION de9im_relate(a de9im_shape, b de9im_shape, snap float8)
	RETURNS text
	AS 'MODULE_PATHNAME', 'de9im_relate_snapped'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 400 SUPPORT de9im_support;
COMMENT ON FUNCTION de9im_relate(de9im_shape, de9im_shape, float8) IS
	'the DE-9IM matrix of a and b, where what is within the snap coincides';

CREATE FUNCTION de9im_relate(a de9im_shape, b de9im_shape, boundary_rule integer, snap float8)
	RETURNS text
	AS 'MODULE_PATHNAME', 'de9im_relate_snapped'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 400 SUPPORT de9im_support;
COMMENT ON FUNCTION de9im_relate(de9im_shape, de9im_shape, integer, float8) IS
	'the DE-9IM matrix of a and b, under a boundary rule and a snap';

CREATE FUNCTION de9im_relate(a de9im_shape, b de9im_shape, relation text, snap float8)
	RETURNS boolean
	AS 'MODULE_PATHNAME', 'de9im_relate_holds'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100 SUPPORT de9im_support;
COMMENT ON FUNCTION de9im_relate(de9im_shape, de9im_shape, text, float8) IS
	'whether a and b are in a relation, where what is within the snap coincides';

-- A smallint would otherwise be taken for a snap.  With the name boundary_rule,
-- this would compete for calls that name an untyped argument.
CREATE FUNCTION de9im_relate(a de9im_shape, b de9im_shape, smallint)
	RETURNS text
	AS 'MODULE_PATHNAME', 'de9im_relate_smallint'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 400 SUPPORT de9im_support;
COMMENT ON FUNCTION de9im_relate(de9im_shape, de9im_shape, smallint) IS
	'the DE-9IM matrix of a and b, under boundary rule 1, 2, 3 or 4';

CREATE FUNCTION de9im_dwithin(a de9im_shape, b de9im_shape, distance float8)
	RETURNS boolean
	AS 'MODULE_PATHNAME'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100 SUPPORT de9im_support;
COMMENT ON FUNCTION de9im_dwithin(de9im_shape, de9im_shape, float8) IS
	'whether a and b are at most the distance apart';

CREATE FUNCTION de9im_distance(a de9im_shape, b de9im_shape)
	RETURNS float8
	AS 'MODULE_PATHNAME'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 400;
COMMENT ON FUNCTION de9im_distance(de9im_shape, de9im_shape) IS
	'the least distance for which de9im_dwithin holds; NULL for an empty shape';

CREATE FUNCTION de9im_snap(INOUT a de9im_shape, INOUT b de9im_shape, snap float8)
	AS 'MODULE_PATHNAME'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION de9im_snap(de9im_shape, de9im_shape, float8) IS
	'a and b as they are related under the snap';

CREATE FUNCTION de9im_locate(a de9im_shape, b de9im_shape, snap float8)
	RETURNS TABLE (cell text, dimension integer, location de9im_shape)
	AS 'MODULE_PATHNAME'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 1000 ROWS 6;
COMMENT ON FUNCTION de9im_locate(de9im_shape, de9im_shape, float8) IS
	'where each non-empty cell of the matrix lies, under a snap';

CREATE FUNCTION de9im_draw(a de9im_shape, b de9im_shape, snap float8)
	RETURNS text
	AS 'MODULE_PATHNAME'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10000;
COMMENT ON FUNCTION de9im_draw(de9im_shape, de9im_shape, float8) IS
	'an SVG picture of both shapes as snapped, and of each cell of their matrix';

