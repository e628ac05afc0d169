#!/usr/bin/env bash
# Restores of rules and of the layers that they guard lose no row and no
# exception, and leave the rules watched and enforced.

# shellcheck source=scripts/lib/cluster.sh
source "$(dirname "$0")/../../scripts/lib/cluster.sh"

cluster_start main
createdb gis

# Each of six partitions has an old duplicate.  That of the first is accepted.
sql -d gis <<'SQL' >/dev/null
CREATE EXTENSION de9im;
CREATE TABLE wells (id integer, geom de9im_shape) PARTITION BY RANGE (id);
SELECT format('CREATE TABLE wells_%s PARTITION OF wells FOR VALUES FROM (%1$s0) TO (%s0)', n, n + 1)
FROM generate_series(1, 6) AS n \gexec
CREATE INDEX ON wells USING gist (geom);
INSERT INTO wells SELECT n * 10 + copy, format('POINT(%s 0)', n) FROM generate_series(1, 6) AS n, generate_series(0, 1) AS copy;
SELECT de9im_add_rule('apart', 'must_be_disjoint', 'wells');
SELECT de9im_enforce('apart');
SELECT de9im_run();
SELECT de9im_accept(1, 'twins');
SQL
pg_dump --format=custom --file="$SCRATCH/archive" gis

run='SELECT faults, accepted FROM de9im_run()'

# whole DATABASE: it has every row, warns of nothing, and follows its edits.
whole() {
	expect_equal "the rows and faults of $1" $'12\n5|1' "$(sql -d "$1" -c 'SELECT count(*) FROM wells' -c "$run" 2>&1)"
	refused "a duplicate in $1" 'violates saved rule' -d "$1" -c "INSERT INTO wells VALUES (15, 'POINT(2 0)')"
	expect_equal "a replicated edit in $1" $'4|1\nt' "$(sql -d "$1" -c 'SET session_replication_role = replica' \
		-c 'DELETE FROM wells WHERE id = 61' -c "$run" -c 'SELECT rechecked_count IS NOT NULL FROM de9im_runs' 2>&1)"
}

createdb parallel
pg_restore --dbname=parallel --jobs=12 --exit-on-error "$SCRATCH/archive"
whole parallel

# The worst order that a parallel restore may choose: the partitioned table has
# no data to wait for, so its triggers come before its partitions' rows.
pg_restore --list "$SCRATCH/archive" >"$SCRATCH/contents"
grep -E 'TRIGGER public wells |TABLE DATA public de9im_rules ' "$SCRATCH/contents" >"$SCRATCH/early"
grep -vFf "$SCRATCH/early" "$SCRATCH/contents" >"$SCRATCH/late"
restore_early() {
	createdb "$1"
	pg_restore --dbname="$1" --section=pre-data --exit-on-error "$SCRATCH/archive"
	pg_restore --dbname="$1" --use-list="$SCRATCH/early" --exit-on-error "$SCRATCH/archive"
}
restore_late() {
	pg_restore --dbname="$1" --use-list="$SCRATCH/late" --section=data --section=post-data --exit-on-error "$SCRATCH/archive"
}
restore_early unlucky
restore_late unlucky
whole unlucky

# The same with the triggers of release 1.1, which reach every partition at once.
restore_early old
sql -d old <<'SQL'
CREATE CONSTRAINT TRIGGER de9im_track_apart AFTER INSERT OR DELETE OR UPDATE ON wells
	FOR EACH ROW EXECUTE FUNCTION de9im_track('apart');
ALTER TABLE wells ENABLE ALWAYS TRIGGER de9im_track_apart;
CREATE CONSTRAINT TRIGGER de9im_verify_apart AFTER INSERT OR DELETE OR UPDATE ON wells
	DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION de9im_verify('apart');
SELECT format('BEGIN; TRUNCATE ONLY wells_%s;
		INSERT INTO wells_%1$s SELECT %1$s0 + copy, ''POINT(%1$s 0)'' FROM generate_series(0, 1) AS copy; COMMIT', n),
	format('CREATE TRIGGER de9im_truncate_apart BEFORE TRUNCATE ON wells_%s EXECUTE FUNCTION de9im_track(''apart'');
		ALTER TABLE wells_%1$s ENABLE ALWAYS TRIGGER de9im_truncate_apart', n)
FROM generate_series(1, 6) AS n \gexec
SQL
pg_restore --dbname=old --data-only --table=de9im_exceptions --exit-on-error "$SCRATCH/archive"
sql -d old -c 'CREATE TABLE wells_7 PARTITION OF wells DEFAULT'
refused "a duplicate in a new partition" 'violates saved rule' -d old -c "INSERT INTO wells VALUES (75, 'POINT(2 0)')"
whole old

createdb staged
pg_restore --dbname=staged --schema-only --exit-on-error "$SCRATCH/archive"
pg_restore --dbname=staged --data-only --disable-triggers --exit-on-error "$SCRATCH/archive"
whole staged

# The rules alone, without the sequence that numbered their faults, into a
# database that is new, and into one that has given those numbers to others.
for database in new used; do
	createdb "$database"
	sql -d "$database" -c 'CREATE EXTENSION de9im' -c "CREATE TABLE wells AS
		SELECT n * 10 + copy AS id, format('POINT(%s 0)', n)::de9im_shape AS geom
		FROM generate_series(1, 6) AS n, generate_series(0, 1) AS copy"
	[[ $database == new ]] || quietly sql -d used -c "SELECT de9im_add_rule('single', 'must_not_have_duplicates', 'wells')" -c "$run"
	pg_dump --data-only --table=de9im_rules --table=de9im_exceptions gis | quietly sql -d "$database"
	expect_equal "the accepted fault in the $database database" $'5|1\n10|11|twins' "$(sql -d "$database" \
		-c 'SET client_min_messages = error' -c "SELECT faults, accepted FROM de9im_run('apart')" \
		-c 'SELECT id, other_id, reason FROM de9im_faults JOIN de9im_exceptions USING (fault_id)')"
done
