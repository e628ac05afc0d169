#!/usr/bin/env bash
# Logical replication of all tables goes on while rules are run, although the
# subscriber lacks their owner and one of their layers.

# shellcheck source=scripts/lib/cluster.sh
source "$(dirname "$0")/../../scripts/lib/cluster.sh"

cluster_start subscriber wal_retrieve_retry_interval=100
cluster_start publisher wal_level=logical
publisher=$(cluster_host publisher)
subscriber=$(cluster_host subscriber)

# The publisher's tables come from an update, and the subscriber's are fresh.
sql -h "$publisher" -c "CREATE EXTENSION de9im VERSION '1.0'" -c 'ALTER EXTENSION de9im UPDATE'
sql -h "$subscriber" -c 'CREATE EXTENSION de9im'
for host in "$publisher" "$subscriber"; do
	sql -h "$host" -c 'CREATE TABLE wells (id integer PRIMARY KEY, geom de9im_shape)'
done
sql -h "$publisher" <<'SQL' >/dev/null
CREATE ROLE steward;
CREATE VIEW deep_wells AS TABLE wells;
ALTER TABLE wells OWNER TO steward;
ALTER VIEW deep_wells OWNER TO steward;
INSERT INTO wells VALUES (1, 'POINT(0 0)'), (2, 'POINT(0 0)');
SET ROLE steward;
SELECT de9im_add_rule('apart', 'must_be_disjoint', 'wells');
SELECT de9im_add_rule('deep', 'must_be_disjoint', 'deep_wells');
SELECT de9im_run();
RESET ROLE;
CREATE PUBLICATION everything FOR ALL TABLES;
SQL
connection="host=$publisher port=$PGPORT user=postgres dbname=postgres"
quietly sql -h "$subscriber" -c "CREATE SUBSCRIPTION everything CONNECTION '$connection' PUBLICATION everything"

state="SELECT (SELECT array_agg(id ORDER BY id) FROM wells),
	(SELECT array_agg(rule_name || ' ' || read_by ORDER BY rule_name) FROM de9im_runs),
	(SELECT array_agg(fault_id ORDER BY fault_id) FROM de9im_faults),
	(SELECT count(*) FROM de9im_exceptions), (SELECT count(*) FROM de9im_fixed_faults)"

# await WHAT OUTPUT PSQL_ARGUMENT...: on the subscriber.
await() {
	for ((try = 0; try < 600; try++)); do
		[[ $(sql -h "$subscriber" "${@:3}") == "$2" ]] && return
		sleep 0.1
	done
	die "$1 did not reach the subscriber: $(tail "$subscriber/log")"
}

# arrives WHAT STATE
arrives() {
	expect_equal "$1 on the publisher" "$2" "$(sql -h "$publisher" -c "$state")"
	await "$1" "$2" -c "$state"
}

arrives "the first copy" '{1,2}|{"apart steward","deep steward"}|{1,2}|0|0'

sql -h "$publisher" <<'SQL' >/dev/null
SET ROLE steward;
INSERT INTO wells VALUES (3, 'POINT(5 5)'), (4, 'POINT(5 5)');
DELETE FROM wells WHERE id = 2;
SELECT de9im_run();
SELECT de9im_accept(3, 'twins');
SELECT de9im_drop_rule('deep');
INSERT INTO wells VALUES (5, 'POINT(9 9)');
SQL
arrives "a run" '{1,3,4,5}|{"apart steward"}|{3}|1|1'

sql -h "$publisher" <<'SQL' >/dev/null
SET client_min_messages = warning;
SET ROLE steward;
SELECT de9im_enforce('apart');
SELECT de9im_run();
INSERT INTO wells VALUES (6, 'POINT(7 7)');
DELETE FROM wells WHERE id = 4;
SELECT de9im_run();
INSERT INTO wells VALUES (7, 'POINT(8 8)');
SQL
arrives "an enforced edit" '{1,3,5,6,7}|{"apart steward"}||1|1'

expect_equal "the publisher's run" 'steward|{wells}' \
	"$(sql -h "$publisher" -c 'SELECT run_as, layers FROM de9im_runs')"
expect_equal "the subscriber's run" '-|{wells}' \
	"$(sql -h "$subscriber" -c 'SELECT run_as, layers FROM de9im_runs')"
expect_equal "errors on the subscriber" "" "$(grep ERROR "$subscriber/log" || true)"

# A subscriber to the layer alone can have rules of its own.  It tracks the
# edits that arrive, and does not refuse them.
createdb -h "$subscriber" mirror
sql -h "$publisher" -c 'CREATE PUBLICATION layer FOR TABLE wells'
quietly sql -h "$subscriber" -d mirror <<SQL
CREATE EXTENSION de9im;
CREATE TABLE wells (id integer PRIMARY KEY, geom de9im_shape);
INSERT INTO wells VALUES (0, 'POINT(20 20)');
SELECT de9im_add_rule('apart', 'must_be_disjoint', 'wells');
SELECT de9im_enforce('apart');
SELECT de9im_run();
CREATE SUBSCRIPTION layer CONNECTION '$connection' PUBLICATION layer;
SQL
sql -h "$publisher" -c "INSERT INTO wells VALUES (8, 'POINT(20 20)')"
await "a fault" 1 -d mirror -c 'SELECT faults FROM de9im_run()'
sql -h "$publisher" -c 'DELETE FROM wells WHERE id = 8'
await "its repair" 0 -d mirror -c 'SELECT faults FROM de9im_run()'
