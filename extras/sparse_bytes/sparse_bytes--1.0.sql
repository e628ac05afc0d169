\echo Use "CREATE EXTENSION sparse_bytes" to load this file. \quit

CREATE FUNCTION sparse_bytes(size bigint, offsets bigint[], bytes integer[])
RETURNS bytea
AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;

COMMENT ON FUNCTION sparse_bytes(bigint, bigint[], integer[]) IS
'all the bytes of a sparse file: bytes[i] at offsets[i], and zero in every hole';
