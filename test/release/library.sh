#!/usr/bin/env bash
# Usage: test/release/library.sh [VERSION...]
#
# What the library of each release stored and answered, this one reads and
# answers after ALTER EXTENSION UPDATE, and after a dump and restore.  The
# faults that were accepted stay accepted.

# shellcheck source=test/fixtures/specimen.sh
source "$(dirname "$0")/../fixtures/specimen.sh"

# stage_release VERSION: builds it from the history.
stage_release() {
	local commit

	read -r commit <"$FIXTURES/$1/commit"
	git -C "$ROOT" cat-file -e "$commit" 2>/dev/null || skip "this needs the project's history"
	mkdir "$SCRATCH/$1"
	git -C "$ROOT" archive "$commit" | tar --extract --directory="$SCRATCH/$1"
	ROOT=$SCRATCH/$1 installation_stage
}

# outcomes DATABASE: what each view and function of dependents.sql gives, and
# who may call two functions.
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

# fill_specimen KIND VERSION
fill_specimen() {
	specimen_create "$1" "$2"
	quietly specimen_sql "$1" --file="$FIXTURES/dependents.sql" --file=- <<-'SQL'
		SELECT format('REVOKE EXECUTE ON FUNCTION %s FROM PUBLIC', oid::regprocedure)
		FROM pg_proc WHERE proname IN ('de9im_check', 'de9im_report') AND pronargs <> 3 \gexec
		GRANT EXECUTE ON FUNCTION de9im_report TO steward WITH GRANT OPTION;
	SQL
	outcomes "$1" >"$SCRATCH/$1.$2"

	# de9im_assert finds faults, and three calls misplace a tolerance.
	expect_equal "the functions of $2 that raise" "add_rule assert check replace_rule" \
		"$(sed -nE 's/^de9im_(\w+).*\|error .*/\1/p' "$SCRATCH/$1.$2" | uniq | xargs)"
}

accept_faults() {
	local count

	createdb accepted
	quietly sql --dbname=accepted --file="$FIXTURES/exceptions.sql" <"$ROOT/test/qa/rules.tsv"
	count=$(sql --dbname=accepted --command='SELECT count(*) FROM de9im_exceptions')
	((count > 200)) || die "only $count faults were accepted under $1"
	pg_dump --file="$SCRATCH/accepted.$1" accepted
}

# listed_breaks KIND VERSION: only PostGIS has the views of faults.
listed_breaks() {
	local other='^#'

	[[ $1 == geometries ]] || other+='|^de9im_fault_'
	grep --invert-match --extended-regexp "$other" "$FIXTURES/$2/breaks"
}

# compare DATABASE KIND VERSION WHEN: the outcomes differ only by the breaks
# that CHANGELOG.md lists.
compare() {
	specimen_examine "$1" "$4" "$3"
	outcomes "$1" >"$SCRATCH/outcomes"
	diff "$SCRATCH/$2.$3" "$SCRATCH/outcomes" >"$SCRATCH/difference" || true
	sed -nE 's/^> ([^|]*)\|(error .*)?.*/\1|\2/p' "$SCRATCH/difference" | uniq |
		diff --unified <(listed_breaks "$2" "$3") - ||
		die "$2 of $3 gives other results $4: $(git diff --no-index --word-diff=porcelain \
			"$SCRATCH/$2.$3" "$SCRATCH/outcomes" | grep '^[-+]')"
}

# stay_accepted DATABASE WHEN
stay_accepted() {
	expect_equal "rules with open faults $2" "" "$(sql --dbname="$1" \
		--command='SELECT name FROM de9im_run() WHERE faults IS DISTINCT FROM 0')"
}

versions=("$@")
(($# > 0)) || mapfile -t versions < <(specimen_releases)
for version in "${versions[@]}"; do
	stage_release "$version"
	cluster_start "$version" client_min_messages=warning
	sql --command='CREATE ROLE stranger; CREATE ROLE steward'
	for kind in $(specimen_kinds); do
		fill_specimen "$kind" "$version"
	done
	accept_faults "$version"

	cluster_reinstall "$version"
	for kind in $(specimen_kinds); do
		expect_equal "shapes of $version through an index, before the update" 4 "$(
			specimen_sql "$kind" --command="SET enable_seqscan = off;
				SELECT count(*) FROM parcels WHERE de9im_intersects(geom, 'POINT(110 110)')")"
		specimen_update "$kind" "$kind"
		compare "$kind" "$kind" "$version" "after the update"

		pg_dump --format=custom --file="$SCRATCH/dump" "$kind"
		createdb copy
		pg_restore --exit-on-error --dbname=copy "$SCRATCH/dump"
		compare copy "$kind" "$version" "after a restore"
		dropdb copy
	done

	sql --dbname=accepted --command='ALTER EXTENSION de9im UPDATE'
	stay_accepted accepted "after the update from $version"
	createdb restored
	quietly sql --dbname=restored --file="$SCRATCH/accepted.$version"
	stay_accepted restored "after a restore from $version"
	cluster_stop "$version"
done
