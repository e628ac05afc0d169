-- A control file cannot require a version of another extension

DO $$
BEGIN
	PERFORM FROM pg_catalog.pg_extension
	WHERE extname OPERATOR(pg_catalog.=) 'de9im' AND extversion OPERATOR(pg_catalog.=) ANY ('{1.0,1.1}');
	IF FOUND THEN
		RAISE 'de9im_postgis 1.2 needs de9im 1.2'
			USING ERRCODE = 'object_not_in_prerequisite_state',
				HINT = 'Run ALTER EXTENSION de9im UPDATE first.';
	END IF;
END
$$;

