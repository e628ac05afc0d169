-- Saved rules: nobody replaces their triggers, or takes over those of a lost layer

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

CREATE FUNCTION de9im_after_drop()
	RETURNS event_trigger
	AS 'MODULE_PATHNAME'
	LANGUAGE C;
COMMENT ON FUNCTION de9im_after_drop() IS
	'removes the triggers of a watched rule that has lost one of its layers';

CREATE EVENT TRIGGER de9im_after_drop ON sql_drop
	WHEN TAG IN ('DROP TABLE', 'DROP SCHEMA', 'DROP OWNED', 'DROP TYPE', 'DROP EXTENSION')
	EXECUTE FUNCTION de9im_after_drop();
ALTER EVENT TRIGGER de9im_after_drop ENABLE ALWAYS;
COMMENT ON EVENT TRIGGER de9im_after_drop IS 'for watched and enforced rules';

