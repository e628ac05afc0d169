-- This comes last, as the library reads the tables in their final form.

CREATE FUNCTION de9im_bind_filters()
	RETURNS void
	AS 'MODULE_PATHNAME'
	LANGUAGE C;
SELECT de9im_bind_filters();
DROP FUNCTION de9im_bind_filters();
