-- Functions on matrices

CREATE FUNCTION de9im_evaluate(matrix text, predicate text, dim_a integer, dim_b integer)
	RETURNS boolean
	AS 'MODULE_PATHNAME'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION de9im_evaluate(text, text, integer, integer) IS
	'whether a named predicate holds for a matrix; NULL for an unknown name';

CREATE FUNCTION de9im_equals(matrix text, dim_a integer, dim_b integer)
	RETURNS boolean
	AS 'MODULE_PATHNAME', 'de9im_matrix_equals'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION de9im_equals(text, integer, integer) IS
	'whether a matrix says that a and b are the same set of points';

CREATE FUNCTION de9im_disjoint(matrix text, dim_a integer, dim_b integer)
	RETURNS boolean
	AS 'MODULE_PATHNAME', 'de9im_matrix_disjoint'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION de9im_disjoint(text, integer, integer) IS
	'whether a matrix says that a and b share no point';

CREATE FUNCTION de9im_intersects(matrix text, dim_a integer, dim_b integer)
	RETURNS boolean
	AS 'MODULE_PATHNAME', 'de9im_matrix_intersects'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION de9im_intersects(text, integer, integer) IS
	'whether a matrix says that a and b share a point';

CREATE FUNCTION de9im_touches(matrix text, dim_a integer, dim_b integer)
	RETURNS boolean
	AS 'MODULE_PATHNAME', 'de9im_matrix_touches'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION de9im_touches(text, integer, integer) IS
	'whether a matrix says that a and b meet, but their interiors do not';

CREATE FUNCTION de9im_crosses(matrix text, dim_a integer, dim_b integer)
	RETURNS boolean
	AS 'MODULE_PATHNAME', 'de9im_matrix_crosses'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION de9im_crosses(text, integer, integer) IS
	'whether a matrix says that a and b cross: their interiors meet in part, in a lower dimension';

CREATE FUNCTION de9im_within(matrix text, dim_a integer, dim_b integer)
	RETURNS boolean
	AS 'MODULE_PATHNAME', 'de9im_matrix_within'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION de9im_within(text, integer, integer) IS
	'whether a matrix says that a lies in b, and their interiors meet';

CREATE FUNCTION de9im_contains(matrix text, dim_a integer, dim_b integer)
	RETURNS boolean
	AS 'MODULE_PATHNAME', 'de9im_matrix_contains'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION de9im_contains(text, integer, integer) IS
	'whether a matrix says that b lies in a, and their interiors meet';

CREATE FUNCTION de9im_overlaps(matrix text, dim_a integer, dim_b integer)
	RETURNS boolean
	AS 'MODULE_PATHNAME', 'de9im_matrix_overlaps'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION de9im_overlaps(text, integer, integer) IS
	'whether a matrix says that a and b share a part of their own dimension, and each has more';

CREATE FUNCTION de9im_covers(matrix text, dim_a integer, dim_b integer)
	RETURNS boolean
	AS 'MODULE_PATHNAME', 'de9im_matrix_covers'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION de9im_covers(text, integer, integer) IS
	'whether a matrix says that no point of b lies outside a';

CREATE FUNCTION de9im_coveredby(matrix text, dim_a integer, dim_b integer)
	RETURNS boolean
	AS 'MODULE_PATHNAME', 'de9im_matrix_coveredby'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION de9im_coveredby(text, integer, integer) IS
	'whether a matrix says that no point of a lies outside b';

CREATE FUNCTION de9im_containsproperly(matrix text, dim_a integer, dim_b integer)
	RETURNS boolean
	AS 'MODULE_PATHNAME', 'de9im_matrix_containsproperly'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION de9im_containsproperly(text, integer, integer) IS
	'whether a matrix says that b lies in the interior of a';

CREATE FUNCTION de9im_matches(matrix text, relation text)
	RETURNS boolean
	AS 'MODULE_PATHNAME'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION de9im_matches(text, text) IS
	'whether a matrix satisfies a name, a pattern, or any of several joined by +';

CREATE FUNCTION de9im_transpose(matrix text)
	RETURNS text
	AS 'MODULE_PATHNAME'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION de9im_transpose(text) IS
	'the matrix of (b, a), given that of (a, b)';

CREATE FUNCTION de9im_intersection_dimension(matrix text)
	RETURNS integer
	AS 'MODULE_PATHNAME', 'de9im_matrix_intersection_dimension'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION de9im_intersection_dimension(text) IS
	'the dimension of what a and b share: 2, 1, 0, or -1 for nothing';

CREATE FUNCTION de9im_predicates(matrix text)
	RETURNS text[]
	AS 'MODULE_PATHNAME'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION de9im_predicates(text) IS
	'every predicate that holds for a matrix';

CREATE FUNCTION de9im_classify(matrix text, vocabulary text DEFAULT 'ogc')
	RETURNS text
	AS 'MODULE_PATHNAME'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION de9im_classify(text, text) IS
	'the most specific name for a matrix in the vocabulary ogc, egenhofer, rcc8 or sdo';

CREATE FUNCTION de9im_explain(matrix text)
	RETURNS TABLE (cell text, dimension integer, meaning text)
	AS 'MODULE_PATHNAME'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE ROWS 9;
COMMENT ON FUNCTION de9im_explain(text) IS
	'the nine cells of a matrix, in plain words';

