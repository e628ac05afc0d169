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

