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

-- As with de9im_dirty_areas, pg_dump may lock it, and nobody sees a row.
ALTER TABLE de9im_index_coverage ENABLE ROW LEVEL SECURITY;
GRANT SELECT ON de9im_index_coverage TO PUBLIC;

