-- Saved rules: their filters follow the renaming of what they name

CREATE FUNCTION de9im_follow_renames()
	RETURNS event_trigger
	AS 'MODULE_PATHNAME'
	LANGUAGE C;
COMMENT ON FUNCTION de9im_follow_renames() IS
	'gives saved filters the new name of an object that they use';

DO $$
DECLARE
	moment text;
BEGIN
	FOREACH moment IN ARRAY ARRAY['start', 'end']
	LOOP
		EXECUTE pg_catalog.format($sql$
			CREATE EVENT TRIGGER de9im_rename_%1$s ON ddl_command_%1$s
				WHEN TAG IN ('ALTER AGGREGATE', 'ALTER COLLATION', 'ALTER DOMAIN',
					'ALTER EXTENSION', 'ALTER FOREIGN TABLE', 'ALTER FUNCTION',
					'ALTER INDEX', 'ALTER MATERIALIZED VIEW', 'ALTER OPERATOR',
					'ALTER ROUTINE', 'ALTER SCHEMA', 'ALTER SEQUENCE', 'ALTER TABLE',
					'ALTER TEXT SEARCH CONFIGURATION', 'ALTER TEXT SEARCH DICTIONARY',
					'ALTER TYPE', 'ALTER VIEW')
				EXECUTE FUNCTION de9im_follow_renames();
			ALTER EVENT TRIGGER de9im_rename_%1$s ENABLE ALWAYS;
			COMMENT ON EVENT TRIGGER de9im_rename_%1$s IS 'saved filters follow renames'
		$sql$, moment);
	END LOOP;
END
$$;

