-- The GiST index on shapes

CREATE FUNCTION de9im_boxes_meet(a de9im_shape, b de9im_shape)
	RETURNS boolean
	AS 'MODULE_PATHNAME'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 5 SUPPORT de9im_support;
COMMENT ON FUNCTION de9im_boxes_meet(de9im_shape, de9im_shape) IS
	'whether the bounding boxes of a and b, rounded outward to real, meet';

CREATE OPERATOR &#& (
	LEFTARG = de9im_shape,
	RIGHTARG = de9im_shape,
	FUNCTION = de9im_boxes_meet,
	COMMUTATOR = &#&,
	RESTRICT = de9im_meeting_sel,
	JOIN = de9im_meeting_joinsel
);
COMMENT ON OPERATOR &#& (de9im_shape, de9im_shape) IS
	'the bounding boxes meet';

CREATE FUNCTION de9im_gist_consistent(entry internal, query de9im_shape, strategy smallint,
		subtype oid, recheck internal)
	RETURNS boolean
	AS 'MODULE_PATHNAME'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION de9im_gist_consistent(internal, de9im_shape, smallint, oid, internal) IS
	'GiST support: whether a key may lead to a match';

CREATE FUNCTION de9im_gist_compress(entry internal)
	RETURNS internal
	AS 'MODULE_PATHNAME'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION de9im_gist_compress(internal) IS
	'GiST support: the key of a shape';

CREATE FUNCTION de9im_gist_sortsupport(support internal)
	RETURNS void
	AS 'MODULE_PATHNAME'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION de9im_gist_sortsupport(internal) IS
	'GiST support: the order of the keys in a sorted build';

CREATE OPERATOR CLASS de9im_gist_ops
	DEFAULT FOR TYPE de9im_shape USING gist AS
	STORAGE box,
	OPERATOR 3 &#&,
	OPERATOR 31 &&#,
	FUNCTION 1 de9im_gist_consistent(internal, de9im_shape, smallint, oid, internal),
	FUNCTION 2 pg_catalog.gist_box_union(internal, internal),
	FUNCTION 3 de9im_gist_compress(internal),
	FUNCTION 5 pg_catalog.gist_box_penalty(internal, internal, internal),
	FUNCTION 6 pg_catalog.gist_box_picksplit(internal, internal),
	FUNCTION 7 pg_catalog.gist_box_same(box, box, internal),
	FUNCTION 11 de9im_gist_sortsupport(internal);
COMMENT ON OPERATOR CLASS de9im_gist_ops USING gist IS
	'indexes shapes by their bounding boxes';

