-- What the nearest scan asks of an index

CREATE FUNCTION de9im_gist_distance(entry internal, query de9im_shape, strategy smallint,
		subtype oid, recheck internal)
	RETURNS float8
	AS 'MODULE_PATHNAME'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION de9im_gist_distance(internal, de9im_shape, smallint, oid, internal) IS
	'GiST support: a lower bound on the distance of what is under a key';

ALTER OPERATOR FAMILY de9im_gist_ops USING gist
	ADD FUNCTION 8 (de9im_shape, de9im_shape) de9im_gist_distance(internal, de9im_shape, smallint, oid, internal);

