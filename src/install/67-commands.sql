-- Watched rules: following whole statements, and those that fire no row trigger

CREATE FUNCTION de9im_end_statement()
	RETURNS trigger
	AS 'MODULE_PATHNAME'
	LANGUAGE C;
COMMENT ON FUNCTION de9im_end_statement() IS
	'checks a statement''s edits, if the enforced rules are set to be immediate';

-- de9im_track queues this trigger, so that it fires after a statement's others.
CREATE TRIGGER de9im_end_statement AFTER DELETE ON de9im_claims
	EXECUTE FUNCTION de9im_end_statement();
COMMENT ON TRIGGER de9im_end_statement ON de9im_claims IS
	'marks the end of a statement that edits a layer';

CREATE FUNCTION de9im_before_ddl()
	RETURNS event_trigger
	AS 'MODULE_PATHNAME'
	LANGUAGE C;
COMMENT ON FUNCTION de9im_before_ddl() IS
	'notes a command that changes the rows of a watched rule''s layer as an edit';

CREATE FUNCTION de9im_after_ddl()
	RETURNS event_trigger
	AS 'MODULE_PATHNAME'
	LANGUAGE C;
COMMENT ON FUNCTION de9im_after_ddl() IS
	'keeps a watched rule''s triggers on every partition and child of its layers';

CREATE EVENT TRIGGER de9im_before_ddl ON ddl_command_start
	WHEN TAG IN ('ALTER TABLE', 'ALTER TYPE', 'DROP TABLE', 'DROP SCHEMA', 'DROP OWNED')
	EXECUTE FUNCTION de9im_before_ddl();
ALTER EVENT TRIGGER de9im_before_ddl ENABLE ALWAYS;
COMMENT ON EVENT TRIGGER de9im_before_ddl IS 'for watched and enforced rules';

CREATE EVENT TRIGGER de9im_after_ddl ON ddl_command_end
	WHEN TAG IN ('ALTER TABLE', 'ALTER FOREIGN TABLE', 'CREATE TABLE', 'CREATE FOREIGN TABLE', 'CREATE SCHEMA')
	EXECUTE FUNCTION de9im_after_ddl();
ALTER EVENT TRIGGER de9im_after_ddl ENABLE ALWAYS;
COMMENT ON EVENT TRIGGER de9im_after_ddl IS 'for watched and enforced rules';
