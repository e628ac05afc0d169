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

