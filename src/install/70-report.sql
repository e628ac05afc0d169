-- The report

CREATE FUNCTION de9im_report(rules text[] DEFAULT NULL, title text DEFAULT NULL)
	RETURNS text
	AS 'MODULE_PATHNAME'
	LANGUAGE C STABLE;
COMMENT ON FUNCTION de9im_report(text[], text) IS
	'the last run of the saved rules named, or of all, as a self-contained HTML page';

