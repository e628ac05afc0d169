#!/usr/bin/env bash
# A coordinator and two shards, set up as docs/sharding.md says: predicates and
# joins run on the shards, and the loss of one is an error, not fewer rows.

# shellcheck source=scripts/lib/cluster.sh
source "$(dirname "$0")/../../scripts/lib/cluster.sh"

[[ -e $(installation_query --sharedir)/extension/postgres_fdw.control ]] ||
	skip "postgres_fdw is not installed"

COLUMNS_OF_LAYER='strip integer NOT NULL, is_first boolean NOT NULL, id integer, geom de9im_shape'
PAIRED='a.strip = b.strip AND (a.is_first OR b.is_first)'

# on CLUSTER [PSQL_ARGUMENT...]
on() {
	sql --host="$(cluster_host "$1")" "${@:2}"
}

# add_shard NAME STRIP
add_shard() {
	cluster_start "$1"
	on "$1" <<-SQL
		CREATE EXTENSION de9im;
		CREATE TABLE parcels ($COLUMNS_OF_LAYER);
		CREATE TABLE roads ($COLUMNS_OF_LAYER);
	SQL
	on coordinator <<-SQL
		CREATE SERVER $1 FOREIGN DATA WRAPPER postgres_fdw OPTIONS (
			host '$(cluster_host "$1")', port '$PGPORT', dbname 'postgres',
			extensions 'de9im', use_remote_estimate 'true', async_capable 'true', batch_size '500');
		CREATE USER MAPPING FOR CURRENT_USER SERVER $1;
		CREATE FOREIGN TABLE parcels_$1 PARTITION OF parcels FOR VALUES IN ($2)
			SERVER $1 OPTIONS (table_name 'parcels');
		CREATE FOREIGN TABLE roads_$1 PARTITION OF roads FOR VALUES IN ($2)
			SERVER $1 OPTIONS (table_name 'roads');
	SQL
}

# expect_shipped QUERY TEXT [PRELUDE]: each shard's query has the text, and
# nothing is left to be tested here.
expect_shipped() {
	local plan

	plan=$(on coordinator --command="${3:-} EXPLAIN (VERBOSE, COSTS OFF) $1")
	if [[ $(grep 'Remote SQL' <<<"$plan" | grep --count --fixed-strings "$2") != 2 ]] ||
		grep --quiet --extended-regexp 'Filter:|de9im Join' <<<"$plan"; then
		die "not shipped: $1"$'\n'"$plan"
	fi
}

# expect_same_rows SHARDED_QUERY LOCAL_QUERY
expect_same_rows() {
	local expected

	expected=$(on coordinator --command="$2" | sort)
	[[ -n $expected ]] || die "no rows: $2"
	[[ $(on coordinator --command="$1" | sort) == "$expected" ]] || die "wrong rows: $1"
}

# expect_loss_reported COMMAND: stops the east shard with it, in mid-query.
expect_loss_reported() {
	local client

	on coordinator --command="SELECT a.id, b.id FROM parcels a JOIN roads b
		ON $PAIRED AND de9im_crosses(b.geom, a.geom)" >"$SCRATCH/rows" 2>"$SCRATCH/error" &
	client=$!
	until [[ $(on east --command="SELECT count(*) FROM pg_stat_activity
		WHERE wait_event = 'PgSleep'") == 1 ]]; do
		kill -0 "$client" || die "the query did not stall: $(cat "$SCRATCH/error")"
		sleep 0.05
	done
	"$1" east

	! wait "$client" || die "$1: the query succeeded"
	expect_equal "$1: rows" '' "$(cat "$SCRATCH/rows")"
	grep --quiet --extended-regexp 'terminating connection|server closed the connection' \
		"$SCRATCH/error" || die "$1: unclear error: $(cat "$SCRATCH/error")"
	cluster_start east
}

cluster_start coordinator enable_partitionwise_join=on enable_partitionwise_aggregate=on
on coordinator <<SQL
CREATE EXTENSION de9im;
CREATE EXTENSION postgres_fdw;
CREATE TABLE parcels ($COLUMNS_OF_LAYER) PARTITION BY LIST (strip);
CREATE TABLE roads ($COLUMNS_OF_LAYER) PARTITION BY LIST (strip);
SQL
add_shard west 1
add_shard east 2

# The strips part in the middle of a column of parcels, and many roads cross.
on coordinator <<'SQL'
CREATE TABLE strips (strip, geom) AS VALUES
	(1, 'LINESTRING(-1e300 -1e300,20.5 1e300)'::de9im_shape),
	(2, 'LINESTRING(20.5 -1e300,1e300 1e300)');
CREATE TABLE all_parcels AS
SELECT 100 * y + x AS id, format('POLYGON((%1$s %2$s,%3$s %2$s,%3$s %4$s,%1$s %4$s,%1$s %2$s))',
	x, y, x + 1, y + 1)::de9im_shape AS geom
FROM generate_series(0, 39) x, generate_series(0, 39) y;
CREATE TABLE all_roads AS
SELECT i AS id, format('LINESTRING(%s %s,%s %s)', x, y, x + i % 7 + 0.1, y + i % 3)::de9im_shape AS geom
FROM generate_series(1, 400) i, LATERAL (SELECT i * 17 % 397 / 10.0 AS x, i * 29 % 389 / 10.0 AS y) start;

SELECT format('INSERT INTO %1$s
	SELECT strip, strip = min(strip) OVER (PARTITION BY id), id, l.geom
	FROM all_%1$s l JOIN strips s ON l.geom &#& s.geom', layer)
FROM unnest('{parcels,roads}'::text[]) layer \gexec
SQL
for cluster in west east coordinator; do
	on "$cluster" --command='ANALYZE parcels, roads'
done
expect_equal 'parcels in both strips' 40 \
	"$(on coordinator --command='SELECT count(*) FROM parcels WHERE NOT is_first')"

window="'POLYGON((18 5,23 5,23 9,18 5))'"
for test in "de9im_touches(geom, $window)" "geom &&# $window" \
	"de9im_relate(geom, $window, 'F***1****+within')" \
	"de9im_matches(de9im_relate(geom, $window), 'overlaps')" \
	"de9im_shared_area(geom, $window) > 0.5" "de9im_shared_length(geom, $window, 0.01) > 0"; do
	expect_shipped "SELECT id FROM parcels WHERE is_first AND $test" POLYGON
	expect_same_rows "SELECT id FROM parcels WHERE is_first AND $test" \
		"SELECT id FROM all_parcels WHERE $test"
done

expect_shipped "EXECUTE related($window, 'touches')" de9im_relate \
	"SET plan_cache_mode = force_generic_plan;
	PREPARE related(de9im_shape, text) AS SELECT id FROM parcels WHERE de9im_relate(geom, \$1, \$2);"

for test in 'de9im_crosses(b.geom, a.geom)' "de9im_relate(a.geom, b.geom, '1********')"; do
	query="SELECT a.id, b.id FROM parcels a JOIN roads b ON $PAIRED AND $test"
	expect_shipped "$query" 'INNER JOIN'
	expect_same_rows "$query" "SELECT a.id, b.id FROM all_parcels a JOIN all_roads b ON $test"
done

# The shard runs what it is sent with the join node.
remote=$(on coordinator --command="EXPLAIN (VERBOSE) $query" | sed -n 's/.*Remote SQL: //p' | tail -1)
[[ $(on east --command="EXPLAIN $remote") == *'de9im Join'* ]] || die "no join node for: $remote"

# From here on, the east shard stalls when it has joined some of its parcels.
on east <<'SQL'
ALTER TABLE parcels RENAME TO stored_parcels;
CREATE VIEW parcels AS SELECT * FROM stored_parcels
WHERE CASE WHEN id = 3535 THEN pg_sleep(100) IS NULL ELSE true END;
CHECKPOINT;
SQL
expect_loss_reported cluster_stop
expect_loss_reported cluster_kill
