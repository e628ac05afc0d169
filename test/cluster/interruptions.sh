#!/usr/bin/env bash
# The cache stays usable, and keeps nothing, after errors, cancels and a lack of
# memory.

# shellcheck source=scripts/lib/cluster.sh
source "$(dirname "$0")/../../scripts/lib/cluster.sh"

cluster_start main jit=off

# A limit on memory would fall on a wrapper such as valgrind too.
limits_memory=on
[[ -z ${DE9IM_POSTGRES:-} ]] || limits_memory=off
sql --set=limits_memory="$limits_memory" --file="$ROOT/test/sql/interruptions.sql"

# Timeouts strike at points that a cancel from within cannot reach.
timeouts=30
for milliseconds in $(seq "$timeouts"); do
	echo "BEGIN; SAVEPOINT start; SET LOCAL statement_timeout = $milliseconds;
		SELECT count(relate(ring, dots)) FROM shapes, generate_series(1, 100000);
		ROLLBACK TO start; SELECT 'usable', check_answers(ring, dots) FROM shapes; COMMIT;"
done | sql --set=ON_ERROR_STOP=0 >"$SCRATCH/answers" 2>"$SCRATCH/errors"
expect_equal "timeouts" "$timeouts" "$(grep -c 'statement timeout' "$SCRATCH/errors")"
expect_equal "answers after them" "$timeouts" "$(grep -c usable "$SCRATCH/answers")"
