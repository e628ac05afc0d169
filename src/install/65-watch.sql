-- Watching and enforcing saved rules

-- No foreign key, as an editor must not wait for a run that has the rule locked.
CREATE TABLE de9im_dirty_areas (
	rule_name text NOT NULL,
	id uuid NOT NULL,
	areas box[] NOT NULL,
	PRIMARY KEY (rule_name, id)
);
COMMENT ON TABLE de9im_dirty_areas IS
	'where each transaction since a watched rule''s last run edited its layers';

CREATE TABLE de9im_fault_extents (
	fault_id bigint PRIMARY KEY,
	rule_name text NOT NULL REFERENCES de9im_runs ON DELETE CASCADE,
	anchor box NOT NULL,
	extent box NOT NULL,
	bounds box NOT NULL
);
CREATE INDEX de9im_fault_extents_bounds_idx ON de9im_fault_extents USING gist (bounds);
COMMENT ON TABLE de9im_fault_extents IS
	'where an edit may change each fault of a watched rule';

CREATE TABLE de9im_claims (
	transaction bigint NOT NULL,
	number bigint NOT NULL,
	rule_name text NOT NULL,
	area box NOT NULL,
	PRIMARY KEY (transaction, number)
);
COMMENT ON TABLE de9im_claims IS
	'the places that committing transactions have locked; no query sees a row';

-- With no policy, row security hides every row, even from pg_read_all_data.
-- The grant lets any user's pg_dump lock the tables.
ALTER TABLE de9im_dirty_areas ENABLE ROW LEVEL SECURITY;
ALTER TABLE de9im_fault_extents ENABLE ROW LEVEL SECURITY;
ALTER TABLE de9im_claims ENABLE ROW LEVEL SECURITY;
GRANT SELECT ON de9im_dirty_areas, de9im_fault_extents, de9im_claims TO PUBLIC;

CREATE FUNCTION de9im_track()
	RETURNS trigger
	AS 'MODULE_PATHNAME'
	LANGUAGE C;
COMMENT ON FUNCTION de9im_track() IS 'notes an edit to a layer of a watched rule';

CREATE FUNCTION de9im_verify()
	RETURNS trigger
	AS 'MODULE_PATHNAME'
	LANGUAGE C;
COMMENT ON FUNCTION de9im_verify() IS 'checks the noted edits under the enforced rules';

-- The right to call de9im_watch must suffice, whatever the default privileges are.
GRANT EXECUTE ON FUNCTION de9im_track(), de9im_verify() TO PUBLIC;

CREATE FUNCTION de9im_watch(name text)
	RETURNS void
	AS 'MODULE_PATHNAME'
	LANGUAGE C;
COMMENT ON FUNCTION de9im_watch(text) IS
	'notes where a saved rule''s layers are edited, so that de9im_run checks only there';

CREATE FUNCTION de9im_enforce(name text)
	RETURNS void
	AS 'MODULE_PATHNAME'
	LANGUAGE C;
COMMENT ON FUNCTION de9im_enforce(text) IS
	'watches a saved rule, and refuses at commit a transaction that adds a fault';

CREATE FUNCTION de9im_unwatch(name text)
	RETURNS void
	AS 'MODULE_PATHNAME'
	LANGUAGE C;
COMMENT ON FUNCTION de9im_unwatch(text) IS
	'ends the watching and enforcing of a saved rule';

