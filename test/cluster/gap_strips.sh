#!/usr/bin/env bash
# Where few edges cancel, gaps are traced in strips to save memory.  They must be
# those that are found all at once.

# shellcheck source=scripts/lib/cluster.sh
source "$(dirname "$0")/../../scripts/lib/cluster.sh"

cluster_start main

# One square in five is shifted, some are missing, and a lake spans every strip.
sql <<'SQL'
CREATE EXTENSION de9im;
CREATE TABLE squares AS
SELECT i AS id, format('POLYGON((%1$s %2$s,%3$s %2$s,%3$s %4$s,%1$s %4$s,%1$s %2$s))', x, y, x + 1, y + 1)::de9im_shape AS geom
FROM generate_series(0, 35999) i,
	LATERAL (SELECT i / 100 + (i % 5 = 0)::integer * (hashint4(i) % 100) / 1e4::float8,
		i % 100 + (i % 5 = 0)::integer * (hashint4(-i) % 100) / 1e4::float8) corner (x, y)
WHERE hashint4(7 * i) % 50 <> 0 AND NOT (i / 100 BETWEEN 10 AND 340 AND i % 100 BETWEEN 41 AND 43);
SQL

# list_gaps MEMORY SNAP: writes the faults to a file, and prints whether it used strips.
list_gaps() {
	sql --command="SET maintenance_work_mem = '$1'" --command='SET client_min_messages = debug1' \
		--command="SELECT * FROM de9im_check('must_not_have_gaps', 'squares', snap => $2)" \
		2>"$SCRATCH/messages" >"$SCRATCH/$1"
	grep --count 'tracing the gaps in strips' "$SCRATCH/messages" || true
}

for snap in 0 0.002; do
	expect_equal "strips in much memory" 0 "$(list_gaps 1GB $snap)"
	expect_equal "strips in little" 1 "$(list_gaps 1MB $snap)"
	(($(wc -l <"$SCRATCH/1GB") > 1000)) || die "too few gaps under a snap of $snap"
	expect_equal "differences under a snap of $snap" "" "$(diff "$SCRATCH/1GB" "$SCRATCH/1MB" | cut -c 1-300)"
done
