#!/usr/bin/env bash
# A database comes back whole from pg_dump and pg_restore.  Every release's
# dump restores too, and all that it promised is still there.

# shellcheck source=test/fixtures/specimen.sh
source "$(dirname "$0")/../fixtures/specimen.sh"

cluster_start main
for kind in $(specimen_kinds); do
	specimen_create "$kind"
	specimen_examine "$kind" "to begin with"

	pg_dump --format=custom --file="$SCRATCH/dump" "$kind"
	createdb copy
	pg_restore --exit-on-error --jobs=2 --dbname=copy "$SCRATCH/dump"
	specimen_examine copy "as a copy of $kind"
	dropdb copy

	dumps=("$FIXTURES"/*/"$kind.sql.gz")
	((${#dumps[@]} > 0)) || die "there are no fixtures for $kind"
	specimen_surface "$kind" >"$SCRATCH/surface"
	for dump in "${dumps[@]}"; do
		createdb copy
		zcat "$dump" | quietly sql --dbname=copy
		specimen_examine copy "from $dump"
		dropdb copy

		promised=${dump%.sql.gz}.surface
		missing=$(LC_ALL=C comm -23 "$promised" "$SCRATCH/surface")
		expect_equal "promises of $promised that are broken" "" "$missing"
	done
done
