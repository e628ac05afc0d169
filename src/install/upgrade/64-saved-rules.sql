-- Saved rules take a snap, filters and units.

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

CALL de9im_supersede(
	'de9im_add_rule(text, text, regclass, regclass, float8, text, text, text, text)'::regprocedure,
	'de9im_add_rule(text, text, regclass, regclass, float8, text, text, text, text, float8, text, text, text, text)'::regprocedure);
CALL de9im_supersede(
	'de9im_replace_rule(text, text, regclass, regclass, float8, text, text, text, text)'::regprocedure,
	'de9im_replace_rule(text, text, regclass, regclass, float8, text, text, text, text, float8, text, text, text, text)'::regprocedure);

COMMENT ON FUNCTION de9im_accept(bigint, text) IS
	'accepts a fault as an exception, for as long as it stays as it is';

\ir ../65-watch.sql
\ir ../66-guards.sql

