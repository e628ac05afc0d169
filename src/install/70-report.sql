-- The report

CREATE FUNCTION de9im_report()
	RETURNS text
	AS 'MODULE_PATHNAME'
	LANGUAGE C STABLE;
COMMENT ON FUNCTION de9im_report() IS
	'the last run of the saved rules, as a self-contained HTML page';

