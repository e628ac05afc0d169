# A check that races with a reload sees the old rows or the new ones, or raises.
# The old rows have the fault 1-2 and the new ones 8-9, so no result is empty.

setup
{
	CREATE TABLE wells (id integer, geom de9im_shape);
	INSERT INTO wells VALUES (1, 'POINT(0 0)'), (2, 'POINT(0 0)');
	CREATE TABLE spare (LIKE wells);
	CREATE TABLE parted (LIKE wells) PARTITION BY RANGE (id);
	CREATE TABLE part PARTITION OF parted DEFAULT;
	INSERT INTO parted TABLE wells;
	CREATE VIEW fresh (id, geom) AS VALUES (8, 'POINT(1 1)'::de9im_shape), (9, 'POINT(1 1)');
	CREATE VIEW shown AS TABLE wells;
	CREATE MATERIALIZED VIEW kept AS TABLE wells;
	CREATE FUNCTION all_wells() RETURNS TABLE (id integer, geom de9im_shape) STABLE
		LANGUAGE plpgsql AS 'BEGIN RETURN QUERY TABLE wells; END';
	CREATE VIEW called AS SELECT * FROM all_wells();
}

teardown
{
	DROP VIEW fresh, shown, called;
	DROP MATERIALIZED VIEW kept;
	DROP FUNCTION all_wells;
	DROP TABLE wells, spare, parted, part;
}

session loader
setup				{ BEGIN; }
step truncate		{ TRUNCATE wells; INSERT INTO wells TABLE fresh; }
step replace_rows	{ DELETE FROM wells; INSERT INTO wells TABLE fresh; }
step rewrite		{ ALTER TABLE wells ADD COLUMN noise float8 DEFAULT random(); }
step refresh		{ UPDATE wells SET id = id + 7; REFRESH MATERIALIZED VIEW kept; }
step truncate_parted { TRUNCATE parted; INSERT INTO parted TABLE fresh; }
step swap_partition	{ INSERT INTO spare TABLE fresh; ALTER TABLE parted DETACH PARTITION part; ALTER TABLE parted ATTACH PARTITION spare DEFAULT; }
step swap_view		{ INSERT INTO spare TABLE fresh; CREATE OR REPLACE VIEW shown AS TABLE spare; }
step recreate		{ DROP TABLE spare; CREATE TABLE spare AS TABLE fresh; }
step harmless		{ GRANT SELECT ON wells TO PUBLIC; ALTER TABLE wells ADD COLUMN note text; CREATE INDEX ON wells (id); }
step commit			{ COMMIT; }

session checker
step repeatable		{ BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1 AS snapshot; }
step serializable	{ BEGIN ISOLATION LEVEL SERIALIZABLE; SELECT 1 AS snapshot; }
step end			{ ROLLBACK; }
step own_reload		{ TRUNCATE wells; INSERT INTO wells TABLE fresh; }
step own_grant		{ GRANT SELECT ON wells TO PUBLIC; }
step wells			{ SELECT id, other_id FROM de9im_check('must_be_disjoint', 'wells'); }
step spare			{ SELECT id, other_id FROM de9im_check('must_be_disjoint', 'spare'); }
step shown			{ SELECT id, other_id FROM de9im_check('must_be_disjoint', 'shown'); }
step called			{ SELECT id, other_id FROM de9im_check('must_be_disjoint', 'called'); }
step kept			{ SELECT id, other_id FROM de9im_check('must_be_disjoint', 'kept'); }
step parted			{ SELECT id, other_id FROM de9im_check('must_be_disjoint', 'parted'); }
step part			{ SELECT id, other_id FROM de9im_check('must_be_disjoint', 'part'); }
step as_other		{ SELECT id, other_id FROM de9im_check('forbid disjoint', 'fresh', 'wells'); }
step in_filter		{ SELECT id, other_id FROM de9im_check('must_be_disjoint', 'fresh', filter => 'EXISTS (TABLE wells)'); }
step neighbours		{ SELECT id, other_id FROM de9im_neighbours('wells', 'equals'); }

# The check waits for the lock, and its snapshot is older than the reload.
permutation truncate wells commit wells
permutation truncate shown commit shown
permutation truncate called commit called
permutation truncate as_other commit
permutation truncate in_filter commit
permutation truncate neighbours commit
permutation rewrite wells commit wells
permutation refresh kept commit kept
permutation truncate_parted parted commit parted
permutation truncate_parted part commit part
permutation swap_partition parted commit parted
permutation swap_view shown commit shown

# The reload is over before the check begins, but the snapshot is older still.
permutation repeatable truncate commit wells end
permutation serializable truncate commit shown end
permutation repeatable truncate commit own_grant wells end
permutation serializable rewrite commit wells end
permutation repeatable swap_partition commit parted end
permutation repeatable recreate commit spare end

# What a snapshot can cope with is no error.
permutation replace_rows wells commit wells
permutation repeatable replace_rows harmless commit wells end
permutation repeatable commit own_reload wells end
