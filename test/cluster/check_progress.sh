#!/usr/bin/env bash
# A long check says how far it has come, can be cancelled, and leaves nothing.

# shellcheck source=scripts/lib/cluster.sh
source "$(dirname "$0")/../../scripts/lib/cluster.sh"

cluster_start main maintenance_work_mem=1MB

# Each of these rows is compared with all the others, which takes minutes.
# The repeated vertex makes them large enough to be spilled.
sql <<'SQL'
CREATE EXTENSION de9im;
CREATE TABLE heap AS
SELECT id, format('LINESTRING(%s1e6 %s)', repeat(format('0 %s,', id), 20), 1e6 + id)::de9im_shape AS geom
FROM generate_series(1, 60000) id;
SQL

sql --set=ON_ERROR_STOP=0 >"$SCRATCH/out" 2>"$SCRATCH/messages" <<'SQL' &
SET application_name = 'long check';
SELECT count(*) FROM de9im_check('must_not_intersect', 'heap');
SELECT count(*) FROM pg_ls_tmpdir();
SELECT count(*) FROM pg_cursors;
SELECT count(*) FROM pg_backend_memory_contexts WHERE name IN ('de9im layer', 'de9im row');
SQL
client=$!

until grep --quiet --no-messages --extended-regexp \
	'NOTICE:  must_not_intersect: checking heap, row [0-9]+ of 60000$' "$SCRATCH/messages"; do
	kill -0 "$client" 2>/dev/null || die "no progress was reported: $(<"$SCRATCH/messages")"
	sleep 0.1
done
expect_equal "a spill while it runs" t "$(sql --command='SELECT count(*) > 0 FROM pg_ls_tmpdir()')"

expect_equal "the cancellation" t "$(sql --command="SELECT pg_cancel_backend(pid)
	FROM pg_stat_activity WHERE application_name = 'long check'")"
wait "$client"
grep --quiet 'canceling statement due to user request' "$SCRATCH/messages" ||
	die "the check was not cancelled: $(<"$SCRATCH/messages")"
expect_equal "files, cursors and memory left" $'0\n0\n0' "$(<"$SCRATCH/out")"
