#!/usr/bin/env bash
# Usage: test/cluster/update.sh [SOURCE]
#
# A database made with the scripts of 1.0 gives the same results before ALTER
# EXTENSION UPDATE, after it, and after a dump and restore.  Given the source
# of 1.0, it is that library which fills the database and sets the results.

# shellcheck source=test/fixtures/specimen.sh
source "$(dirname "$0")/../fixtures/specimen.sh"

(cd "$ROOT/src/install/released" && sha256sum --check --quiet --strict SHA256SUMS) ||
	die "a released script was edited"

outcomes() {
	specimen_sql "$1" --command='BEGIN; SET client_min_messages = error' \
		--command='SELECT count(*) FROM de9im_run()' \
		--command='SELECT * FROM outcomes ORDER BY 1, 2' \
		--command="SELECT proname, pronamespace::regnamespace, proowner::regrole,
				has_function_privilege('stranger', oid, 'EXECUTE'),
				has_function_privilege('steward', oid, 'EXECUTE WITH GRANT OPTION')
			FROM pg_proc WHERE proname IN ('de9im_check', 'de9im_report') ORDER BY 1, 4" \
		--command=ROLLBACK
}

# compare DATABASE KIND WHEN
compare() {
	specimen_examine "$1" "$3" 1.0
	outcomes "$1" | diff --unified "$SCRATCH/$2.out" - || die "$2 gives other results $3"
}

update() {
	specimen_sql "$1" --command='ALTER EXTENSION de9im UPDATE'
	[[ $2 == shapes ]] || specimen_sql "$1" --command='ALTER EXTENSION de9im_postgis UPDATE'
}

catalog() {
	specimen_sql "$1" --file="$FIXTURES/catalog.sql" | LC_ALL=C sort
}

ROOT=${1:-$ROOT} installation_stage
cluster_start main
sql --command='CREATE ROLE stranger; CREATE ROLE steward'
for kind in $(specimen_kinds); do
	specimen_create "$kind" 1.0
	createdb --template="$kind" "plain_$kind"
	quietly specimen_sql "$kind" --file="$FIXTURES/dependents.sql" --command='
		REVOKE EXECUTE ON FUNCTION de9im_report() FROM PUBLIC;
		REVOKE EXECUTE ON FUNCTION
			de9im_check(text, regclass, regclass, float8, text, text, text, text) FROM PUBLIC;
		GRANT EXECUTE ON FUNCTION de9im_report() TO steward WITH GRANT OPTION'
	outcomes "$kind" >"$SCRATCH/$kind.out"

	# de9im_assert finds faults, and three calls misplace a tolerance.
	expect_equal "the functions that raise" "add_rule assert check replace_rule" \
		"$(sed -nE 's/^de9im_(\w+).*\|error .*/\1/p' "$SCRATCH/$kind.out" | uniq | xargs)"
done

(($# == 0)) || cluster_reinstall main

for kind in $(specimen_kinds); do
	compare "$kind" "$kind" "before the update"
	update "$kind" "$kind"
	compare "$kind" "$kind" "after the update"

	pg_dump --format=custom --file="$SCRATCH/dump" "$kind"
	createdb copy
	pg_restore --exit-on-error --dbname=copy "$SCRATCH/dump"
	compare copy "$kind" "after a restore"
	dropdb copy

	update "plain_$kind" "$kind"
	specimen_fill "plain_$kind" "$kind" specimen_1_1.sql
	specimen_examine "plain_$kind" "after the update"
	expect_equal "functions of 1.0 that nothing needs" "" "$(specimen_sql "plain_$kind" \
		--command="SELECT proname FROM pg_proc WHERE proname LIKE 'de9im%1_0'")"

	# Apart from privileges, which are the administrator's, and are tested above.
	catalog "$kind" | grep -vE '^function de9im_(check|report)\(' >"$SCRATCH/used"
	catalog "plain_$kind" >"$SCRATCH/plain"
	dropdb "$kind"
	specimen_create "$kind"
	catalog "$kind" >"$SCRATCH/fresh"
	diff --unified=0 "$SCRATCH/fresh" "$SCRATCH/plain" ||
		die "an updated catalog of $kind differs from a fresh one"
	grep -vE '^function de9im_(check|report)\(' "$SCRATCH/fresh" |
		diff --unified=0 - "$SCRATCH/used" ||
		die "an updated catalog of $kind with dependents differs from a fresh one"
done
