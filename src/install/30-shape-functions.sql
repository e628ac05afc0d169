-- Functions that relate two shapes

-- A whole matrix costs more than a predicate, which stops early.
CREATE FUNCTION de9im_relate(a de9im_shape, b de9im_shape)
	RETURNS text
	AS 'MODULE_PATHNAME'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 400;
COMMENT ON FUNCTION de9im_relate(de9im_shape, de9im_shape) IS
	'the DE-9IM matrix of a and b';

CREATE FUNCTION de9im_relate(a de9im_shape, b de9im_shape, boundary_rule integer)
	RETURNS text
	AS 'MODULE_PATHNAME'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 400;
COMMENT ON FUNCTION de9im_relate(de9im_shape, de9im_shape, integer) IS
	'the DE-9IM matrix of a and b, under boundary rule 1, 2, 3 or 4';

CREATE FUNCTION de9im_relate(a de9im_shape, b de9im_shape, relation text)
	RETURNS boolean
	AS 'MODULE_PATHNAME', 'de9im_relate_holds'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION de9im_relate(de9im_shape, de9im_shape, text) IS
	'whether a and b are in a relation: a name, a pattern, or several joined by +';

CREATE FUNCTION de9im_equals(a de9im_shape, b de9im_shape)
	RETURNS boolean
	AS 'MODULE_PATHNAME', 'de9im_shape_equals'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION de9im_equals(de9im_shape, de9im_shape) IS
	'whether a and b are the same set of points';

CREATE FUNCTION de9im_disjoint(a de9im_shape, b de9im_shape)
	RETURNS boolean
	AS 'MODULE_PATHNAME', 'de9im_shape_disjoint'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION de9im_disjoint(de9im_shape, de9im_shape) IS
	'whether a and b share no point';

CREATE FUNCTION de9im_intersects(a de9im_shape, b de9im_shape)
	RETURNS boolean
	AS 'MODULE_PATHNAME', 'de9im_shape_intersects'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION de9im_intersects(de9im_shape, de9im_shape) IS
	'whether a and b share a point';

CREATE FUNCTION de9im_touches(a de9im_shape, b de9im_shape)
	RETURNS boolean
	AS 'MODULE_PATHNAME', 'de9im_shape_touches'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION de9im_touches(de9im_shape, de9im_shape) IS
	'whether a and b meet, but their interiors do not';

CREATE FUNCTION de9im_crosses(a de9im_shape, b de9im_shape)
	RETURNS boolean
	AS 'MODULE_PATHNAME', 'de9im_shape_crosses'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION de9im_crosses(de9im_shape, de9im_shape) IS
	'whether a and b cross: their interiors meet in part, in a lower dimension';

CREATE FUNCTION de9im_within(a de9im_shape, b de9im_shape)
	RETURNS boolean
	AS 'MODULE_PATHNAME', 'de9im_shape_within'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION de9im_within(de9im_shape, de9im_shape) IS
	'whether a lies in b, and their interiors meet';

CREATE FUNCTION de9im_contains(a de9im_shape, b de9im_shape)
	RETURNS boolean
	AS 'MODULE_PATHNAME', 'de9im_shape_contains'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION de9im_contains(de9im_shape, de9im_shape) IS
	'whether b lies in a, and their interiors meet';

CREATE FUNCTION de9im_overlaps(a de9im_shape, b de9im_shape)
	RETURNS boolean
	AS 'MODULE_PATHNAME', 'de9im_shape_overlaps'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION de9im_overlaps(de9im_shape, de9im_shape) IS
	'whether a and b share a part of their own dimension, and each has more';

CREATE FUNCTION de9im_covers(a de9im_shape, b de9im_shape)
	RETURNS boolean
	AS 'MODULE_PATHNAME', 'de9im_shape_covers'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION de9im_covers(de9im_shape, de9im_shape) IS
	'whether no point of b lies outside a';

CREATE FUNCTION de9im_coveredby(a de9im_shape, b de9im_shape)
	RETURNS boolean
	AS 'MODULE_PATHNAME', 'de9im_shape_coveredby'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION de9im_coveredby(de9im_shape, de9im_shape) IS
	'whether no point of a lies outside b';

CREATE FUNCTION de9im_containsproperly(a de9im_shape, b de9im_shape)
	RETURNS boolean
	AS 'MODULE_PATHNAME', 'de9im_shape_containsproperly'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION de9im_containsproperly(de9im_shape, de9im_shape) IS
	'whether b lies in the interior of a';

CREATE FUNCTION de9im_intersection_dimension(a de9im_shape, b de9im_shape)
	RETURNS integer
	AS 'MODULE_PATHNAME', 'de9im_shape_intersection_dimension'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION de9im_intersection_dimension(de9im_shape, de9im_shape) IS
	'the dimension of what a and b share: 2, 1, 0, or -1 for nothing';

CREATE FUNCTION de9im_interiors_meet(a de9im_shape, b de9im_shape)
	RETURNS boolean
	AS 'MODULE_PATHNAME'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION de9im_interiors_meet(de9im_shape, de9im_shape) IS
	'whether the interiors of a and b share a point';

CREATE OPERATOR &&# (
	LEFTARG = de9im_shape,
	RIGHTARG = de9im_shape,
	FUNCTION = de9im_interiors_meet,
	COMMUTATOR = &&#
);
COMMENT ON OPERATOR &&# (de9im_shape, de9im_shape) IS
	'the interiors meet';

