-- Saved rules: only their owner writes to the tables, whatever is granted
--
-- Row security would make pg_dump fail, and the TRIGGER privilege is enough to
-- replace any trigger but a constraint trigger.

DO $$
DECLARE
	guarded text;
BEGIN
	FOREACH guarded IN ARRAY ARRAY['de9im_rules', 'de9im_exceptions', 'de9im_runs',
		'de9im_faults', 'de9im_fixed_faults', 'de9im_dirty_areas', 'de9im_fault_extents',
		'de9im_index_coverage', 'de9im_claims']
	LOOP
		EXECUTE pg_catalog.format($sql$
			CREATE CONSTRAINT TRIGGER de9im_guard AFTER INSERT OR UPDATE OR DELETE ON %1$I
				FOR EACH ROW EXECUTE FUNCTION de9im_guard();
			CREATE TRIGGER de9im_guard_truncate BEFORE TRUNCATE ON %1$I
				EXECUTE FUNCTION de9im_guard();
			ALTER TABLE %1$I ENABLE ALWAYS TRIGGER de9im_guard;
			COMMENT ON TRIGGER de9im_guard ON %1$I IS 'only the owner may write';
			COMMENT ON TRIGGER de9im_guard_truncate ON %1$I IS 'only the owner may truncate'
		$sql$, guarded);
	END LOOP;
END
$$;

