#!/usr/bin/env bash
# A database comes back whole from pg_dump and pg_restore.  Every release's
# dump restores too, and all that it promised is still there.

# shellcheck source=test/fixtures/specimen.sh
source "$(dirname "$0")/../fixtures/specimen.sh"

# broken_promises SURFACE DATABASE: a function keeps a promise if the arguments
# that it has gained come last and have defaults.
broken_promises() {
	specimen_surface "$2" |
		sed -E ':drop; p; s/(, |(\())\w+ [^,()]+ DEFAULT [^,()]+\) returns/\2) returns/; t drop; d' |
		LC_ALL=C sort | LC_ALL=C comm -23 "$1" -
}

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
	for dump in "${dumps[@]}"; do
		createdb copy
		zcat "$dump" | quietly sql --dbname=copy
		specimen_examine copy "from $dump" "$(basename "${dump%/*}")"
		dropdb copy

		promised=${dump%.sql.gz}.surface
		broken=$(broken_promises "$promised" "$kind")
		expect_equal "promises of $promised that are broken" "" "$broken"
	done
done

# Real breaks are noticed.  Only the first of these keeps the promise.
echo 'function sample(a integer, b integer DEFAULT 0) returns integer' >"$SCRATCH/sample"
while IFS='|' read -r count arguments; do
	sql --dbname=shapes --command="CREATE FUNCTION sample($arguments) RETURNS integer RETURN 0;
		ALTER EXTENSION de9im ADD FUNCTION sample"
	expect_equal "promises that sample($arguments) breaks" "$count" \
		"$(broken_promises "$SCRATCH/sample" shapes | wc --lines)"
	sql --dbname=shapes --command='ALTER EXTENSION de9im DROP FUNCTION sample; DROP FUNCTION sample'
done <<'CASES'
0|a integer, b integer = 0, c float8 = 0, d text[] = NULL
1|a integer, c float8 = 0, b integer = 0
1|a integer, b integer, c float8 = 0
1|a integer, b integer = 1, c float8 = 0
1|a integer, c integer = 0
1|a integer
CASES
