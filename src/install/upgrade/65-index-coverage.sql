-- Enforced rules: the rows that no index finds

CREATE TABLE de9im_index_coverage (
	rule_name text NOT NULL,
	id uuid NOT NULL,
	is_complete boolean NOT NULL,
	signature bigint NOT NULL,
	PRIMARY KEY (rule_name, id)
);
COMMENT ON TABLE de9im_index_coverage IS
	'whether a search by box finds every row of a watched rule, as learnt since its last run';
ALTER TABLE de9im_index_coverage ENABLE ROW LEVEL SECURITY;
GRANT SELECT ON de9im_index_coverage TO PUBLIC;

CREATE CONSTRAINT TRIGGER de9im_guard AFTER INSERT OR UPDATE OR DELETE ON de9im_index_coverage
	FOR EACH ROW EXECUTE FUNCTION de9im_guard();
CREATE TRIGGER de9im_guard_truncate BEFORE TRUNCATE ON de9im_index_coverage
	EXECUTE FUNCTION de9im_guard();
ALTER TABLE de9im_index_coverage ENABLE ALWAYS TRIGGER de9im_guard;
COMMENT ON TRIGGER de9im_guard ON de9im_index_coverage IS 'only the owner may write';
COMMENT ON TRIGGER de9im_guard_truncate ON de9im_index_coverage IS 'only the owner may truncate';
