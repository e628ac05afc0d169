-- Saved rules: the new columns of their results

ALTER TABLE de9im_exceptions ADD place uuid;
CREATE INDEX de9im_exceptions_place_idx ON de9im_exceptions (place);

ALTER TABLE de9im_runs ADD row_count bigint, ADD other_row_count bigint, ADD rechecked_count bigint;

-- Unlike UPDATE, a rewrite fires no trigger that a user may have added.
ALTER TABLE de9im_faults ADD is_bad_row boolean NOT NULL DEFAULT false;
ALTER TABLE de9im_faults ALTER is_bad_row TYPE boolean USING message OPERATOR(pg_catalog.~)
	' has (a NULL|an empty) geometry$| is (unreadable|invalid): | has (arcs too large|coordinates that are not) |, but (its layer|the rule is for) ';

