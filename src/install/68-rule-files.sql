-- Saved rules as a file

CREATE FUNCTION de9im_export_rules(names text[] DEFAULT NULL)
	RETURNS jsonb
	AS 'MODULE_PATHNAME'
	LANGUAGE C STABLE;
COMMENT ON FUNCTION de9im_export_rules(text[]) IS
	'the named saved rules, or all, with their exceptions, for de9im_import_rules';

CREATE FUNCTION de9im_import_rules(rules jsonb)
	RETURNS void
	AS 'MODULE_PATHNAME'
	LANGUAGE C;
COMMENT ON FUNCTION de9im_import_rules(jsonb) IS
	'saves all of these rules or none, as de9im_replace_rule does, and adds their exceptions';

