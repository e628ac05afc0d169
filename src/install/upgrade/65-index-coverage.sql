\ir ../65-index-coverage.sql

CREATE CONSTRAINT TRIGGER de9im_guard AFTER INSERT OR UPDATE OR DELETE ON de9im_index_coverage
	FOR EACH ROW EXECUTE FUNCTION de9im_guard();
CREATE TRIGGER de9im_guard_truncate BEFORE TRUNCATE ON de9im_index_coverage
	EXECUTE FUNCTION de9im_guard();
ALTER TABLE de9im_index_coverage ENABLE ALWAYS TRIGGER de9im_guard;
COMMENT ON TRIGGER de9im_guard ON de9im_index_coverage IS 'only the owner may write';
COMMENT ON TRIGGER de9im_guard_truncate ON de9im_index_coverage IS 'only the owner may truncate';
