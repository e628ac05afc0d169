-- What the planner knows of the functions on shapes

CREATE FUNCTION de9im_support(request internal)
	RETURNS internal
	AS 'MODULE_PATHNAME'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION de9im_support(internal) IS
	'planner support: index conditions, selectivity and spatial joins';

ALTER FUNCTION de9im_evaluate(text, text, integer, integer) SUPPORT de9im_support;
ALTER FUNCTION de9im_matches(text, text) SUPPORT de9im_support;
ALTER FUNCTION de9im_relate(de9im_shape, de9im_shape) SUPPORT de9im_support;
ALTER FUNCTION de9im_relate(de9im_shape, de9im_shape, integer) SUPPORT de9im_support;
ALTER FUNCTION de9im_relate(de9im_shape, de9im_shape, text) SUPPORT de9im_support;
ALTER FUNCTION de9im_equals(de9im_shape, de9im_shape) SUPPORT de9im_support;
ALTER FUNCTION de9im_disjoint(de9im_shape, de9im_shape) SUPPORT de9im_support;
ALTER FUNCTION de9im_intersects(de9im_shape, de9im_shape) SUPPORT de9im_support;
ALTER FUNCTION de9im_touches(de9im_shape, de9im_shape) SUPPORT de9im_support;
ALTER FUNCTION de9im_crosses(de9im_shape, de9im_shape) SUPPORT de9im_support;
ALTER FUNCTION de9im_within(de9im_shape, de9im_shape) SUPPORT de9im_support;
ALTER FUNCTION de9im_contains(de9im_shape, de9im_shape) SUPPORT de9im_support;
ALTER FUNCTION de9im_overlaps(de9im_shape, de9im_shape) SUPPORT de9im_support;
ALTER FUNCTION de9im_covers(de9im_shape, de9im_shape) SUPPORT de9im_support;
ALTER FUNCTION de9im_coveredby(de9im_shape, de9im_shape) SUPPORT de9im_support;
ALTER FUNCTION de9im_containsproperly(de9im_shape, de9im_shape) SUPPORT de9im_support;
ALTER FUNCTION de9im_interiors_meet(de9im_shape, de9im_shape) SUPPORT de9im_support;
ALTER FUNCTION de9im_intersection_dimension(de9im_shape, de9im_shape) SUPPORT de9im_support;

CREATE FUNCTION de9im_shape_analyze(statistics internal)
	RETURNS boolean
	AS 'MODULE_PATHNAME'
	LANGUAGE C STRICT PARALLEL SAFE;
COMMENT ON FUNCTION de9im_shape_analyze(internal) IS
	'samples the boxes of a column for ANALYZE';

ALTER TYPE de9im_shape SET (ANALYZE = de9im_shape_analyze);

CREATE FUNCTION de9im_meeting_sel(root internal, operator oid, arguments internal, relid integer)
	RETURNS float8
	AS 'MODULE_PATHNAME'
	LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION de9im_meeting_sel(internal, oid, internal, integer) IS
	'estimates the fraction of the rows whose boxes meet that of a shape';

CREATE FUNCTION de9im_meeting_joinsel(root internal, operator oid, arguments internal,
		join_type smallint, join_info internal)
	RETURNS float8
	AS 'MODULE_PATHNAME'
	LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION de9im_meeting_joinsel(internal, oid, internal, smallint, internal) IS
	'estimates the fraction of the pairs whose boxes meet';

ALTER OPERATOR &&# (de9im_shape, de9im_shape)
	SET (RESTRICT = de9im_meeting_sel, JOIN = de9im_meeting_joinsel);

