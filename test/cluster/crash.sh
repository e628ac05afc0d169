#!/usr/bin/env bash
# A server that is killed during inserts loses no committed row, and its
# indexes, constraints and rules come back whole.

# shellcheck source=test/fixtures/specimen.sh
source "$(dirname "$0")/../fixtures/specimen.sh"

BATCH=200

# insert_until_killed KIND: prints the number of each batch once it commits.
insert_until_killed() {
	seq 0 9999 | sed "s/.*/INSERT INTO strips SELECT & * $BATCH + n, square(n, &, 1) \
		FROM generate_series(0, $BATCH - 1) n; SELECT &;/" | specimen_sql "$1"
}

cluster_start main
for kind in $(specimen_kinds); do
	specimen_create "$kind"
	specimen_sql "$kind" --command='CREATE TABLE strips (LIKE parcels INCLUDING ALL)'

	: >"$SCRATCH/committed"
	insert_until_killed "$kind" >>"$SCRATCH/committed" 2>"$SCRATCH/errors" &
	client=$!
	until (($(wc -l <"$SCRATCH/committed") >= 20)); do
		kill -0 "$client" || die "the inserts stopped: $(cat "$SCRATCH/errors")"
		sleep 0.05
	done
	cluster_kill main
	! wait "$client" || die "the inserts ended before the server did"

	: >"$PGHOST/log"
	cluster_start main
	grep -q 'automatic recovery in progress' "$PGHOST/log" || die "there was no recovery"
	specimen_examine "$kind" "after a crash"

	# One more batch may have committed without the client's hearing of it.
	batches=$(wc -l <"$SCRATCH/committed")
	rows=$(specimen_sql "$kind" --command='SELECT count(*) FROM strips')
	((rows == batches * BATCH || rows == (batches + 1) * BATCH)) ||
		die "$rows rows are left of $batches batches of $BATCH"

	expect_equal "rows that the index finds at their place" "$rows" \
		"$(specimen_sql "$kind" --command='SET enable_seqscan = off' --command="
			SELECT sum((SELECT count(*) FROM strips
				WHERE id + 0 = n AND de9im_equals(geom, place)))
			FROM generate_series(0, $rows - 1) n, square(n % $BATCH, n / $BATCH, 1) place")"
	expect_equal "copies of rows that the constraint lets in" "" \
		"$(specimen_sql "$kind" --command='INSERT INTO strips
			SELECT -1 - id, geom FROM strips ON CONFLICT DO NOTHING RETURNING id')"
done
