-- What the planner asks of an index, beyond boxes that meet

CREATE FUNCTION de9im_search_box(shape de9im_shape, distance float8, part text)
	RETURNS de9im_shape
	AS 'MODULE_PATHNAME'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION de9im_search_box(de9im_shape, float8, text) IS
	'planner support: the diagonal of a box that an index is searched with';

CREATE FUNCTION de9im_box_within(a de9im_shape, b de9im_shape)
	RETURNS boolean
	AS 'MODULE_PATHNAME'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 5;
COMMENT ON FUNCTION de9im_box_within(de9im_shape, de9im_shape) IS
	'whether the bounding box of a lies in that of b, both rounded outward to real';

CREATE OPERATOR <#@ (
	LEFTARG = de9im_shape,
	RIGHTARG = de9im_shape,
	FUNCTION = de9im_box_within,
	RESTRICT = de9im_meeting_sel,
	JOIN = de9im_meeting_joinsel
);
COMMENT ON OPERATOR <#@ (de9im_shape, de9im_shape) IS
	'the bounding box lies in the other';

ALTER OPERATOR FAMILY de9im_gist_ops USING gist
	ADD OPERATOR 32 <#@ (de9im_shape, de9im_shape);

