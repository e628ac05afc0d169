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

