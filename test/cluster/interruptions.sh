#!/usr/bin/env bash
# The cache stays usable, and leaks nothing, after errors, cancels and a lack of
# memory.

# shellcheck source=scripts/lib/cluster.sh
source "$(dirname "$0")/../../scripts/lib/cluster.sh"

# survive HANDICAP CALLS: makes calls that may fail, and then checks the answers.
# Each run has a new backend, with no freed memory to fall back on.
survive() {
	# Only the server's user may limit its processes.
	as_server_user psql --quiet --tuples-only >"$SCRATCH/answer" 2>>"$SCRATCH/errors" <<-EOF
		BEGIN;
		SELECT pg_backend_pid() AS backend, data_size() \gset
		SAVEPOINT start;
		$1
		SELECT count(relate(ring, dots)) FROM shapes, generate_series(1, $2);
		\set lifted \`prlimit --pid :backend --data=unlimited:\`
		ROLLBACK TO start;
		SELECT 'usable', check_answers(ring, dots) FROM shapes;
	EOF
	grep -q usable "$SCRATCH/answer" || die "after $1: $(tail "$SCRATCH/errors")"
}

cluster_start main jit=off
sql --file="$ROOT/test/sql/interruptions.sql"

# Timeouts strike at points that a cancel from within cannot reach.
for milliseconds in {1..20}; do
	survive "SET LOCAL statement_timeout = $milliseconds;" 100000
done
expect_equal "timeouts" 20 "$(grep -c 'statement timeout' "$SCRATCH/errors")"

# A limit on memory would fall on a wrapper such as valgrind too.
[[ -z ${DE9IM_POSTGRES:-} ]] || exit 0
for step in {1..20}; do
	survive "SELECT :data_size + $step * 200000 AS bytes \gset
		\set limited \`prlimit --pid :backend --data=:bytes:\`" 3
done
grep -q 'Failed on request .* "de9im' "$SCRATCH/errors" ||
	die "the cache never ran out of memory: $(cat "$SCRATCH/errors")"
