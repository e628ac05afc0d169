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

