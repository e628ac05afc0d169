\echo Use "CREATE EXTENSION de9im" to load this file. \quit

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

-- The type de9im_shape

CREATE TYPE de9im_shape;

CREATE FUNCTION de9im_shape_in(input cstring)
	RETURNS de9im_shape
	AS 'MODULE_PATHNAME'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION de9im_shape_in(cstring) IS
	'reads WKT, hexadecimal WKB or GeoJSON';

CREATE FUNCTION de9im_shape_out(shape de9im_shape)
	RETURNS cstring
	AS 'MODULE_PATHNAME'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION de9im_shape_out(de9im_shape) IS
	'prints extended WKT';

CREATE FUNCTION de9im_shape_recv(input internal)
	RETURNS de9im_shape
	AS 'MODULE_PATHNAME'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION de9im_shape_recv(internal) IS
	'reads WKB';

CREATE FUNCTION de9im_shape_send(shape de9im_shape)
	RETURNS bytea
	AS 'MODULE_PATHNAME'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION de9im_shape_send(de9im_shape) IS
	'writes extended WKB';

-- The layout is that of PostGIS's geometry, so that one can pass as a shape.
CREATE TYPE de9im_shape (
	INPUT = de9im_shape_in,
	OUTPUT = de9im_shape_out,
	RECEIVE = de9im_shape_recv,
	SEND = de9im_shape_send,
	INTERNALLENGTH = VARIABLE,
	ALIGNMENT = double,
	STORAGE = main
);

CREATE FUNCTION de9im_shape_from_text(input text)
	RETURNS de9im_shape
	AS 'MODULE_PATHNAME'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION de9im_shape_from_text(text) IS
	'reads WKT, hexadecimal WKB or GeoJSON';

CREATE FUNCTION de9im_shape_from_bytea(input bytea)
	RETURNS de9im_shape
	AS 'MODULE_PATHNAME'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 20;
COMMENT ON FUNCTION de9im_shape_from_bytea(bytea) IS
	'reads WKB';

CREATE FUNCTION de9im_shape_from_json(input json)
	RETURNS de9im_shape
	AS 'MODULE_PATHNAME', 'de9im_shape_from_text'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION de9im_shape_from_json(json) IS
	'reads GeoJSON';

CREATE FUNCTION de9im_shape_from_jsonb(input jsonb)
	RETURNS de9im_shape
	AS 'MODULE_PATHNAME'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION de9im_shape_from_jsonb(jsonb) IS
	'reads GeoJSON';

CREATE CAST (text AS de9im_shape)
	WITH FUNCTION de9im_shape_from_text(text) AS IMPLICIT;
CREATE CAST (varchar AS de9im_shape)
	WITH FUNCTION de9im_shape_from_text(text) AS IMPLICIT;
CREATE CAST (bytea AS de9im_shape)
	WITH FUNCTION de9im_shape_from_bytea(bytea) AS IMPLICIT;
CREATE CAST (json AS de9im_shape)
	WITH FUNCTION de9im_shape_from_json(json) AS IMPLICIT;
CREATE CAST (jsonb AS de9im_shape)
	WITH FUNCTION de9im_shape_from_jsonb(jsonb) AS IMPLICIT;
CREATE CAST (de9im_shape AS bytea)
	WITH FUNCTION de9im_shape_send(de9im_shape) AS ASSIGNMENT;

-- DISTINCT, UNION and GROUP BY need an equality.  It is not named "=", since
-- with the casts above that would change how other queries resolve.
CREATE FUNCTION de9im_identical(a de9im_shape, b de9im_shape)
	RETURNS boolean
	AS 'MODULE_PATHNAME'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION de9im_identical(de9im_shape, de9im_shape) IS
	'whether a and b have the same SRID, structure and ordinates, bit for bit';

CREATE OPERATOR #=# (
	LEFTARG = de9im_shape,
	RIGHTARG = de9im_shape,
	FUNCTION = de9im_identical,
	COMMUTATOR = #=#,
	RESTRICT = eqsel,
	JOIN = eqjoinsel,
	HASHES
);
COMMENT ON OPERATOR #=# (de9im_shape, de9im_shape) IS
	'identical, bit for bit';

CREATE FUNCTION de9im_shape_hash(shape de9im_shape)
	RETURNS integer
	AS 'MODULE_PATHNAME'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION de9im_shape_hash(de9im_shape) IS
	'hash for de9im_identical';

CREATE FUNCTION de9im_shape_hash(shape de9im_shape, seed bigint)
	RETURNS bigint
	AS 'MODULE_PATHNAME'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION de9im_shape_hash(de9im_shape, bigint) IS
	'seeded hash for de9im_identical';

CREATE OPERATOR CLASS de9im_hash_ops
	DEFAULT FOR TYPE de9im_shape USING hash AS
	OPERATOR 1 #=#,
	FUNCTION 1 de9im_shape_hash(de9im_shape),
	FUNCTION 2 de9im_shape_hash(de9im_shape, bigint);
COMMENT ON OPERATOR CLASS de9im_hash_ops USING hash IS
	'groups identical shapes';

-- Shapes on the sphere

CREATE FUNCTION de9im_geography(shape de9im_shape)
	RETURNS de9im_shape
	AS 'MODULE_PATHNAME'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION de9im_geography(de9im_shape) IS
	'the shape on the sphere, in degrees of longitude and latitude';

COMMENT ON TYPE de9im_shape IS
	'points, lines and polygons in the plane or on the sphere';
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

-- Functions that say where

CREATE FUNCTION de9im_locate(a de9im_shape, b de9im_shape)
	RETURNS TABLE (cell text, dimension integer, location de9im_shape)
	AS 'MODULE_PATHNAME'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 1000 ROWS 6;
COMMENT ON FUNCTION de9im_locate(de9im_shape, de9im_shape) IS
	'where each non-empty cell of the matrix lies';

CREATE FUNCTION de9im_validate(shape de9im_shape)
	RETURNS TABLE (reason text, location de9im_shape)
	AS 'MODULE_PATHNAME'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 200 ROWS 1;
COMMENT ON FUNCTION de9im_validate(de9im_shape) IS
	'what makes a shape invalid, and where; no rows if it is valid';

-- Pictures

CREATE FUNCTION de9im_draw(a de9im_shape, b de9im_shape)
	RETURNS text
	AS 'MODULE_PATHNAME'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10000;
COMMENT ON FUNCTION de9im_draw(de9im_shape, de9im_shape) IS
	'an SVG picture of both shapes, and of where each cell of their matrix lies';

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

-- Topology checks on tables

-- These read tables that the planner cannot see, temporary ones among them.
CREATE FUNCTION de9im_check(
	rule text,
	layer regclass,
	other regclass DEFAULT NULL,
	tolerance float8 DEFAULT 0,
	id_column text DEFAULT NULL,
	geom_column text DEFAULT NULL,
	other_id_column text DEFAULT NULL,
	other_geom_column text DEFAULT NULL,
	snap float8 DEFAULT 0,
	filter text DEFAULT NULL,
	other_filter text DEFAULT NULL,
	pair_filter text DEFAULT NULL,
	units text DEFAULT NULL)
	RETURNS TABLE (id text, other_id text, matrix text, location de9im_shape,
		reach float8, message text)
	AS 'MODULE_PATHNAME'
	LANGUAGE C STABLE PARALLEL UNSAFE COST 10000;
COMMENT ON FUNCTION de9im_check(text, regclass, regclass, float8, text, text, text, text,
		float8, text, text, text, text) IS
	'the faults of a layer under a topology rule, with the place and reach of each';

-- With rule of type name, untyped arguments still choose the function above.
CREATE FUNCTION de9im_check(rule name, layer regclass, other numeric)
	RETURNS TABLE (id text, other_id text, matrix text, location de9im_shape,
		reach float8, message text)
	AS 'MODULE_PATHNAME', 'de9im_misplaced_tolerance'
	LANGUAGE C STABLE PARALLEL SAFE;
COMMENT ON FUNCTION de9im_check(name, regclass, numeric) IS
	'raises an error that says how to give a tolerance';

CREATE FUNCTION de9im_neighbours(
	layer regclass,
	relation text DEFAULT 'queen',
	id_column text DEFAULT NULL,
	geom_column text DEFAULT NULL,
	snap float8 DEFAULT 0,
	filter text DEFAULT NULL)
	RETURNS TABLE (id text, other_id text, matrix text)
	AS 'MODULE_PATHNAME'
	LANGUAGE C STABLE PARALLEL UNSAFE COST 10000;
COMMENT ON FUNCTION de9im_neighbours(regclass, text, text, text, float8, text) IS
	'the ordered pairs of a layer''s rows that have a relation';

-- Saved rules: the type that names their roles, tables and columns

CREATE TYPE de9im_reference;

CREATE FUNCTION de9im_reference_in(input cstring)
	RETURNS de9im_reference
	AS 'MODULE_PATHNAME'
	LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION de9im_reference_in(cstring) IS 'text input';

CREATE FUNCTION de9im_reference_out(reference de9im_reference)
	RETURNS cstring
	AS 'MODULE_PATHNAME'
	LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION de9im_reference_out(de9im_reference) IS 'text output';

CREATE FUNCTION de9im_reference_recv(message internal)
	RETURNS de9im_reference
	AS 'MODULE_PATHNAME'
	LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION de9im_reference_recv(internal) IS 'binary input';

CREATE FUNCTION de9im_reference_send(reference de9im_reference)
	RETURNS bytea
	AS 'MODULE_PATHNAME'
	LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION de9im_reference_send(de9im_reference) IS 'binary output';

CREATE TYPE de9im_reference (
	INPUT = de9im_reference_in,
	OUTPUT = de9im_reference_out,
	RECEIVE = de9im_reference_recv,
	SEND = de9im_reference_send,
	INTERNALLENGTH = 200,
	ALIGNMENT = int4
);
COMMENT ON TYPE de9im_reference IS
	'a role, table or column that is followed through a rename, and found by name after a drop';

CREATE FUNCTION de9im_reference_table(reference de9im_reference)
	RETURNS regclass
	AS 'MODULE_PATHNAME'
	LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION de9im_reference_table(de9im_reference) IS
	'the table that a reference stands for now; NULL if there is none';

CREATE CAST (de9im_reference AS regclass)
	WITH FUNCTION de9im_reference_table(de9im_reference);
COMMENT ON CAST (de9im_reference AS regclass) IS
	'the table that a reference stands for now';

-- Saved rules: the functions that their tables call

CREATE FUNCTION de9im_stored_role(reference de9im_reference)
	RETURNS regrole
	AS 'MODULE_PATHNAME'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION de9im_stored_role(de9im_reference) IS
	'the role that a reference stood for when it was made';

CREATE FUNCTION de9im_stored_tables(layers de9im_reference[])
	RETURNS regclass[]
	AS 'MODULE_PATHNAME'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION de9im_stored_tables(de9im_reference[]) IS
	'the tables that references stood for when they were made';

CREATE FUNCTION de9im_run_is_visible(
		run_as regrole, read_layers de9im_reference[], read_columns de9im_reference[],
		under_row_security boolean, beyond_layers boolean)
	RETURNS boolean
	AS 'MODULE_PATHNAME'
	LANGUAGE C STABLE PARALLEL SAFE;
COMMENT ON FUNCTION de9im_run_is_visible(regrole, de9im_reference[], de9im_reference[], boolean, boolean) IS
	'whether the current user may read all that a run read';

-- Every reader of the faults needs it, whatever the default privileges are.
GRANT EXECUTE ON FUNCTION de9im_run_is_visible(regrole, de9im_reference[], de9im_reference[], boolean, boolean)
	TO PUBLIC;

CREATE FUNCTION de9im_guard()
	RETURNS trigger
	AS 'MODULE_PATHNAME'
	LANGUAGE C;
COMMENT ON FUNCTION de9im_guard() IS
	'refuses a write by anyone but the table''s owner';

-- Saved rules: their tables

-- What a dump holds must be readable by all, with no row security, or pg_dump
-- would fail for everyone but a superuser.  So it holds no data of any layer.

CREATE TABLE de9im_rules (
	name text PRIMARY KEY,
	rule text NOT NULL,
	layer de9im_reference NOT NULL,
	other de9im_reference,
	tolerance float8 NOT NULL,
	id_column de9im_reference[],
	geom_column de9im_reference,
	other_id_column de9im_reference[],
	other_geom_column de9im_reference,
	owner de9im_reference NOT NULL,
	snap float8 NOT NULL DEFAULT 0,
	filter text,
	other_filter text,
	pair_filter text,
	units text,
	watched boolean NOT NULL DEFAULT false,
	enforced boolean NOT NULL DEFAULT false,
	search_path text,
	filter_objects de9im_reference[],
	filter_names text[]
);
COMMENT ON TABLE de9im_rules IS
	'saved rules: the arguments of de9im_check, and the role that each runs as';

-- With a foreign key, a parallel restore could fail by loading this table first.
CREATE TABLE de9im_exceptions (
	fault_id bigint PRIMARY KEY,
	rule_name text NOT NULL,
	reason text NOT NULL,
	accepted_by name NOT NULL,
	accepted_at timestamptz NOT NULL,
	fingerprint uuid NOT NULL,
	fingerprint_version smallint NOT NULL DEFAULT 1,
	UNIQUE (rule_name, fingerprint)
);
CREATE INDEX de9im_exceptions_version_1_idx ON de9im_exceptions (rule_name) WHERE fingerprint_version = 1;
COMMENT ON TABLE de9im_exceptions IS 'the faults that were accepted, and why';

CREATE SEQUENCE de9im_fault_ids;
COMMENT ON SEQUENCE de9im_fault_ids IS 'numbers each new fault';

SELECT pg_catalog.pg_extension_config_dump('de9im_rules', '');
SELECT pg_catalog.pg_extension_config_dump('de9im_exceptions', '');
SELECT pg_catalog.pg_extension_config_dump('de9im_fault_ids', '');

-- Results are left out of dumps, but logical replication carries them.  It
-- skips generated columns, so a subscriber need not have the roles and tables
-- that run_as and layers name.

CREATE TABLE de9im_runs (
	rule_name text PRIMARY KEY REFERENCES de9im_rules ON DELETE CASCADE,
	run_at timestamptz NOT NULL,
	run_as regrole NOT NULL GENERATED ALWAYS AS (de9im_stored_role(read_by)) STORED,
	layers regclass[] NOT NULL GENERATED ALWAYS AS (de9im_stored_tables(read_layers)) STORED,
	read_by de9im_reference NOT NULL,
	read_layers de9im_reference[] NOT NULL,
	read_columns de9im_reference[],
	under_row_security boolean NOT NULL,
	beyond_layers boolean NOT NULL,
	reading_changed boolean NOT NULL,
	previous_run_at timestamptz,
	fault_count bigint NOT NULL,
	accepted_count bigint NOT NULL,
	signature bigint,
	profile bigint
);
COMMENT ON TABLE de9im_runs IS 'the last run of each saved rule';

CREATE TABLE de9im_faults (
	fault_id bigint PRIMARY KEY,
	rule_name text NOT NULL REFERENCES de9im_runs ON DELETE CASCADE,
	id text,
	other_id text,
	matrix text,
	location de9im_shape,
	reach float8,
	message text NOT NULL,
	accepted boolean NOT NULL,
	fingerprint uuid NOT NULL,
	nearest_id text,
	nearest_distance float8,
	is_new boolean NOT NULL DEFAULT false,
	fingerprint_version smallint NOT NULL DEFAULT 1
);
CREATE INDEX de9im_faults_rule_name_idx ON de9im_faults (rule_name);
CREATE INDEX de9im_faults_worst_idx
	ON de9im_faults (rule_name, reach DESC NULLS LAST, fault_id) WHERE NOT accepted;
CREATE INDEX de9im_faults_new_idx ON de9im_faults (rule_name) WHERE is_new;
COMMENT ON TABLE de9im_faults IS
	'the faults that the last run of each saved rule found';

ALTER TABLE de9im_runs ENABLE ROW LEVEL SECURITY;
CREATE POLICY readers ON de9im_runs FOR SELECT USING (
	de9im_run_is_visible(run_as, read_layers, read_columns, under_row_security, beyond_layers));
COMMENT ON POLICY readers ON de9im_runs IS
	'shows a run to those who may read every row that it read';

ALTER TABLE de9im_faults ENABLE ROW LEVEL SECURITY;
CREATE POLICY readers ON de9im_faults FOR SELECT USING (
	rule_name IN (SELECT run.rule_name FROM de9im_runs AS run));
COMMENT ON POLICY readers ON de9im_faults IS
	'shows a fault to those who may see its run';

GRANT SELECT
	ON de9im_rules, de9im_exceptions, de9im_fault_ids, de9im_runs, de9im_faults
	TO PUBLIC;

-- Saved rules: the faults that are gone

CREATE TABLE de9im_fixed_faults (
	fault_id bigint NOT NULL,
	rule_name text NOT NULL REFERENCES de9im_runs ON DELETE CASCADE,
	id text,
	other_id text,
	location de9im_shape,
	reach float8,
	message text NOT NULL,
	PRIMARY KEY (rule_name, fault_id)
);
COMMENT ON TABLE de9im_fixed_faults IS
	'the faults that the last run of each saved rule no longer found';

-- They come from the run before, which may have read other tables or columns.
ALTER TABLE de9im_fixed_faults ENABLE ROW LEVEL SECURITY;
CREATE POLICY readers ON de9im_fixed_faults FOR SELECT USING (
	rule_name IN (
		SELECT run.rule_name FROM de9im_runs AS run
		WHERE NOT reading_changed OR pg_catalog.pg_has_role(run_as::oid, 'USAGE')));
COMMENT ON POLICY readers ON de9im_fixed_faults IS
	'shows a fixed fault to those who may see the run that found it';

GRANT SELECT ON de9im_fixed_faults TO PUBLIC;

-- Saved rules: their functions

CREATE FUNCTION de9im_add_rule(
		name text, rule text, layer regclass, other regclass DEFAULT NULL,
		tolerance float8 DEFAULT 0,
		id_column text DEFAULT NULL, geom_column text DEFAULT NULL,
		other_id_column text DEFAULT NULL, other_geom_column text DEFAULT NULL,
		snap float8 DEFAULT 0,
		filter text DEFAULT NULL, other_filter text DEFAULT NULL, pair_filter text DEFAULT NULL,
		units text DEFAULT NULL)
	RETURNS void
	AS 'MODULE_PATHNAME'
	LANGUAGE C;
COMMENT ON FUNCTION de9im_add_rule(text, text, regclass, regclass, float8, text, text, text, text, float8, text, text, text, text) IS
	'saves the arguments of de9im_check under a new name';

CREATE FUNCTION de9im_replace_rule(
		name text, rule text, layer regclass, other regclass DEFAULT NULL,
		tolerance float8 DEFAULT 0,
		id_column text DEFAULT NULL, geom_column text DEFAULT NULL,
		other_id_column text DEFAULT NULL, other_geom_column text DEFAULT NULL,
		snap float8 DEFAULT 0,
		filter text DEFAULT NULL, other_filter text DEFAULT NULL, pair_filter text DEFAULT NULL,
		units text DEFAULT NULL)
	RETURNS void
	AS 'MODULE_PATHNAME'
	LANGUAGE C;
COMMENT ON FUNCTION de9im_replace_rule(text, text, regclass, regclass, float8, text, text, text, text, float8, text, text, text, text) IS
	'saves a rule in place of any of that name, and keeps its exceptions';

-- With a first argument of type text, these would capture untyped layer names.
CREATE FUNCTION de9im_add_rule(name name, rule text, layer regclass, other numeric)
	RETURNS void
	AS 'MODULE_PATHNAME', 'de9im_misplaced_tolerance'
	LANGUAGE C;
COMMENT ON FUNCTION de9im_add_rule(name, text, regclass, numeric) IS
	'raises an error that says how to give a tolerance';

CREATE FUNCTION de9im_replace_rule(name name, rule text, layer regclass, other numeric)
	RETURNS void
	AS 'MODULE_PATHNAME', 'de9im_misplaced_tolerance'
	LANGUAGE C;
COMMENT ON FUNCTION de9im_replace_rule(name, text, regclass, numeric) IS
	'raises an error that says how to give a tolerance';

CREATE FUNCTION de9im_drop_rule(name text)
	RETURNS void
	AS 'MODULE_PATHNAME'
	LANGUAGE C;
COMMENT ON FUNCTION de9im_drop_rule(text) IS
	'removes a saved rule, with its faults and exceptions';

CREATE FUNCTION de9im_run(name text DEFAULT NULL)
	RETURNS TABLE (name text, faults bigint, accepted bigint, greatest_reach float8)
	AS 'MODULE_PATHNAME'
	LANGUAGE C ROWS 10;
COMMENT ON FUNCTION de9im_run(text) IS
	'runs a saved rule, or all, and keeps what it finds in de9im_faults';

CREATE FUNCTION de9im_assert(name text DEFAULT NULL)
	RETURNS TABLE (name text, faults bigint, accepted bigint, greatest_reach float8)
	AS 'MODULE_PATHNAME'
	LANGUAGE C ROWS 10;
COMMENT ON FUNCTION de9im_assert(text) IS
	'like de9im_run, but raises an error if any fault is not accepted';

CREATE FUNCTION de9im_accept(fault_id bigint, reason text)
	RETURNS void
	AS 'MODULE_PATHNAME'
	LANGUAGE C;
COMMENT ON FUNCTION de9im_accept(bigint, text) IS
	'accepts a fault as an exception, for as long as it stays as it is';

CREATE FUNCTION de9im_reopen(fault_id bigint)
	RETURNS void
	AS 'MODULE_PATHNAME'
	LANGUAGE C;
COMMENT ON FUNCTION de9im_reopen(bigint) IS
	'withdraws the exception for a fault';

-- Watching and enforcing saved rules

-- No foreign key, as an editor must not wait for a run that has the rule locked.
CREATE TABLE de9im_dirty_areas (
	rule_name text NOT NULL,
	id uuid NOT NULL,
	areas box[] NOT NULL,
	PRIMARY KEY (rule_name, id)
);
COMMENT ON TABLE de9im_dirty_areas IS
	'where each transaction since a watched rule''s last run edited its layers';

CREATE TABLE de9im_fault_extents (
	fault_id bigint PRIMARY KEY,
	rule_name text NOT NULL REFERENCES de9im_runs ON DELETE CASCADE,
	anchor box NOT NULL,
	extent box NOT NULL,
	bounds box NOT NULL
);
CREATE INDEX de9im_fault_extents_bounds_idx ON de9im_fault_extents USING gist (bounds);
COMMENT ON TABLE de9im_fault_extents IS
	'where an edit may change each fault of a watched rule';

CREATE TABLE de9im_claims (
	transaction bigint NOT NULL,
	number bigint NOT NULL,
	rule_name text NOT NULL,
	area box NOT NULL,
	PRIMARY KEY (transaction, number)
);
COMMENT ON TABLE de9im_claims IS
	'the places that committing transactions have locked; no query sees a row';

-- With no policy, row security hides every row, even from pg_read_all_data.
-- The grant lets any user's pg_dump lock the tables.
ALTER TABLE de9im_dirty_areas ENABLE ROW LEVEL SECURITY;
ALTER TABLE de9im_fault_extents ENABLE ROW LEVEL SECURITY;
ALTER TABLE de9im_claims ENABLE ROW LEVEL SECURITY;
GRANT SELECT ON de9im_dirty_areas, de9im_fault_extents, de9im_claims TO PUBLIC;

CREATE FUNCTION de9im_track()
	RETURNS trigger
	AS 'MODULE_PATHNAME'
	LANGUAGE C;
COMMENT ON FUNCTION de9im_track() IS 'notes an edit to a layer of a watched rule';

CREATE FUNCTION de9im_verify()
	RETURNS trigger
	AS 'MODULE_PATHNAME'
	LANGUAGE C;
COMMENT ON FUNCTION de9im_verify() IS 'checks the noted edits under the enforced rules';

-- The right to call de9im_watch must suffice, whatever the default privileges are.
GRANT EXECUTE ON FUNCTION de9im_track(), de9im_verify() TO PUBLIC;

CREATE FUNCTION de9im_watch(name text)
	RETURNS void
	AS 'MODULE_PATHNAME'
	LANGUAGE C;
COMMENT ON FUNCTION de9im_watch(text) IS
	'notes where a saved rule''s layers are edited, so that de9im_run checks only there';

CREATE FUNCTION de9im_enforce(name text)
	RETURNS void
	AS 'MODULE_PATHNAME'
	LANGUAGE C;
COMMENT ON FUNCTION de9im_enforce(text) IS
	'watches a saved rule, and refuses at commit a transaction that adds a fault';

CREATE FUNCTION de9im_unwatch(name text)
	RETURNS void
	AS 'MODULE_PATHNAME'
	LANGUAGE C;
COMMENT ON FUNCTION de9im_unwatch(text) IS
	'ends the watching and enforcing of a saved rule';

-- Saved rules: only their owner writes to the tables, whatever is granted
--
-- Row security would make pg_dump fail, and the TRIGGER privilege is enough to
-- replace any trigger but a constraint trigger.

DO $$
DECLARE
	guarded text;
BEGIN
	FOREACH guarded IN ARRAY ARRAY['de9im_rules', 'de9im_exceptions', 'de9im_runs',
		'de9im_faults', 'de9im_fixed_faults', 'de9im_dirty_areas', 'de9im_fault_extents',
		'de9im_claims']
	LOOP
		EXECUTE pg_catalog.format($sql$
			CREATE CONSTRAINT TRIGGER de9im_guard AFTER INSERT OR UPDATE OR DELETE ON %1$I
				FOR EACH ROW EXECUTE FUNCTION de9im_guard();
			CREATE TRIGGER de9im_guard_truncate BEFORE TRUNCATE ON %1$I
				EXECUTE FUNCTION de9im_guard();
			ALTER TABLE %1$I ENABLE ALWAYS TRIGGER de9im_guard;
			COMMENT ON TRIGGER de9im_guard ON %1$I IS 'only the owner may write';
			COMMENT ON TRIGGER de9im_guard_truncate ON %1$I IS 'only the owner may truncate'
		$sql$, guarded);
	END LOOP;
END
$$;

-- The report

CREATE FUNCTION de9im_report(rules text[] DEFAULT NULL, title text DEFAULT NULL)
	RETURNS text
	AS 'MODULE_PATHNAME'
	LANGUAGE C STABLE;
COMMENT ON FUNCTION de9im_report(text[], text) IS
	'the last run of the saved rules named, or of all, as a self-contained HTML page';

