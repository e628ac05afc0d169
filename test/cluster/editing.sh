#!/usr/bin/env bash
# Enforcing outlives a rename, a dump, a crash and pg_upgrade, holds
# against a crowd of editors, and goes with the extension.

# shellcheck source=scripts/lib/cluster.sh
source "$(dirname "$0")/../../scripts/lib/cluster.sh"

cluster_start main max_prepared_transactions=1
sql -c 'CREATE ROLE steward LOGIN' -c 'CREATE ROLE editor LOGIN' -c 'CREATE DATABASE gis OWNER steward'
export PGDATABASE=gis

# Valve 0 is off the pipes, and has an exception.
sql <<'SQL' >/dev/null
CREATE EXTENSION de9im;
SET ROLE steward;
CREATE TABLE pipes (id integer, retired boolean, geom de9im_shape) PARTITION BY RANGE (id);
CREATE TABLE mains PARTITION OF pipes DEFAULT;
CREATE TABLE valves (id serial, geom de9im_shape);
CREATE INDEX ON pipes USING gist (geom);
CREATE INDEX ON valves USING gist (geom);
GRANT ALL ON pipes, mains, valves, valves_id_seq TO editor;
INSERT INTO pipes SELECT n, NULL, format('LINESTRING(%1$s 0,%1$s 9)', n * 10) FROM generate_series(1, 2000) AS n;
INSERT INTO valves VALUES (0, 'POINT(13 5)'), (-1, 'POINT(20 5)');
ANALYZE pipes, valves;
SELECT de9im_add_rule('fitted', 'must_be_covered_by', 'valves', 'pipes');
SELECT de9im_run();
SELECT de9im_accept(1, 'a spare');
DELETE FROM valves WHERE id = 0;
SELECT de9im_replace_rule('fitted', 'must_be_covered_by', 'valves', 'pipes', other_filter => 'retired IS NULL');
SELECT de9im_enforce('fitted');
SET ROLE editor;
INSERT INTO valves VALUES (0, 'POINT(13 5)');
SET ROLE steward;
ALTER TABLE pipes RENAME TO lines;
ALTER TABLE lines RENAME retired TO gone;
SQL

# enforced WHEN: checks the database that the environment names.
enforced() {
	local edit violation='violates saved rule "fitted"' run='SELECT faults, accepted FROM de9im_run()'

	for edit in "INSERT INTO valves (geom) VALUES ('POINT(33 5)')" \
		'UPDATE lines SET gone = true WHERE id = 2' 'DELETE FROM mains WHERE id = 2' 'TRUNCATE mains'; do
		refused "$edit $1" "$violation" -U editor -c "$edit"
	done
	expect_equal "a run $1" '0|1' "$(sql -U steward -c "$run" 2>&1)"
	sql -U editor -c "INSERT INTO valves (geom) VALUES ('POINT(30 5)')"
	expect_equal "the next run $1" $'0|1\nt' "$(sql -U steward -c BEGIN -c "$run" -c "
		SELECT seq_tup_read < 100 FROM pg_stat_xact_user_tables WHERE relname = 'mains'" -c COMMIT 2>&1)"
}

# The triggers and the constraints on users' tables.
traces() {
	sql -c "SELECT (SELECT count(*) FROM pg_trigger WHERE tgrelid::regclass::text !~ '^de9im'),
		(SELECT count(*) FROM pg_constraint WHERE contype = 't' AND conrelid::regclass::text !~ '^de9im')"
}

enforced "after a rename"

pg_dump --username=steward --format=custom --file="$SCRATCH/archive"
createdb --owner=steward restored
pg_restore --dbname=restored --jobs=2 --exit-on-error "$SCRATCH/archive"
PGDATABASE=restored enforced "after a restore"

# The layers' shapes become text, so that no CASCADE is needed.
sql -d restored -c 'DROP INDEX pipes_geom_idx, valves_geom_idx' \
	-c 'ALTER TABLE lines ALTER geom TYPE text' -c 'ALTER TABLE valves ALTER geom TYPE text' \
	-c 'DROP EXTENSION de9im' -c 'DELETE FROM lines'
expect_equal "what DROP EXTENSION leaves" '0|0' "$(PGDATABASE=restored traces)"
dropdb restored

# A prepared transaction keeps its claim, even through a crash.
sql -U editor -c BEGIN -c 'DELETE FROM lines WHERE id = 5' -c "PREPARE TRANSACTION 'removal'"
cluster_kill main
cluster_start main
needy="INSERT INTO valves (geom) VALUES ('POINT(50 5)')"
refused "a valve on a doomed pipe" 'lock timeout' -U editor -c 'SET lock_timeout = 100' -c "$needy"
sql -U editor -c "COMMIT PREPARED 'removal'"
refused "a valve on a pipe that is gone" 'violates saved rule' -U editor -c "$needy"

# Editors at all three levels lay and lift ten pipes, and their valves.
for level in 'READ COMMITTED' 'REPEATABLE READ' SERIALIZABLE; do
	for ((edit = 0; edit < 150; edit++)); do
		pipe=$((10 + edit / 15))
		case $(((edit + ${#level}) % 4)) in
			0) change="INSERT INTO valves (geom) VALUES ('POINT(${pipe}0 5)')" ;;
			1) change="DELETE FROM lines WHERE id = $pipe" ;;
			2) change="DELETE FROM valves WHERE de9im_equals(geom, 'POINT(${pipe}0 5)'::de9im_shape)" ;;
			3) change="INSERT INTO lines VALUES ($pipe, NULL, 'LINESTRING(${pipe}0 0,${pipe}0 9)')" ;;
		esac
		echo "BEGIN ISOLATION LEVEL $level; $change; COMMIT;"
		echo "SELECT 'loose valve' FROM de9im_check('must_be_covered_by', 'valves', 'lines',
			filter => 'id > 0', other_filter => 'id < 20');"
	done | psql -X -q -At -U editor >"$SCRATCH/editor.${#level}" 2>&1 &
done
wait
grep -q 'violates saved rule' "$SCRATCH"/editor.* || die "the crowd met no refusal"
expect_equal "what the crowd saw" "" "$(grep -hE '^loose|ERROR' "$SCRATCH"/editor.* |
	grep -vE 'violates saved rule|could not serialize|deadlock detected' || true)"

cluster_upgrade main upgraded
enforced "after pg_upgrade"

quietly sql -U steward -c 'DROP TABLE lines' -c 'SELECT de9im_run()'
expect_equal "what DROP TABLE leaves" '0|0' "$(traces)"
