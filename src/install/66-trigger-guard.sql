-- Saved rules: the privilege TRIGGER does not let anyone replace their triggers

CREATE FUNCTION de9im_guard_triggers()
	RETURNS event_trigger
	AS 'MODULE_PATHNAME'
	LANGUAGE C;
COMMENT ON FUNCTION de9im_guard_triggers() IS
	'refuses to replace a trigger of the extension''s';

CREATE EVENT TRIGGER de9im_guard_triggers ON ddl_command_start
	WHEN TAG IN ('CREATE TRIGGER')
	EXECUTE FUNCTION de9im_guard_triggers();
ALTER EVENT TRIGGER de9im_guard_triggers ENABLE ALWAYS;
COMMENT ON EVENT TRIGGER de9im_guard_triggers IS 'only a superuser may replace a trigger of de9im';

