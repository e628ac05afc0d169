#!/usr/bin/env bash
# What the library of 1.0 stored and answered, this one reads and answers, and
# the faults that were accepted under it stay accepted.

# shellcheck source=test/fixtures/specimen.sh
source "$(dirname "$0")/../fixtures/specimen.sh"

read -r commit <"$FIXTURES/1.0/commit"
git -C "$ROOT" cat-file -e "$commit" 2>/dev/null || skip "this needs the project's history"

mkdir "$SCRATCH/release"
git -C "$ROOT" archive "$commit" | tar --extract --directory="$SCRATCH/release"
"$ROOT/test/cluster/update.sh" "$SCRATCH/release"

ROOT=$SCRATCH/release installation_stage
cluster_start main
createdb accepted
quietly sql --dbname=accepted --file="$FIXTURES/exceptions.sql" <"$ROOT/test/qa/rules.tsv"
count=$(sql --dbname=accepted --command='SELECT count(*) FROM de9im_exceptions')
((count > 200)) || die "only $count faults were accepted"
pg_dump --file="$SCRATCH/dump" accepted

cluster_reinstall main

# stay_accepted DATABASE WHEN
stay_accepted() {
	expect_equal "rules with open faults $2" "" "$(sql --dbname="$1" \
		--command='SELECT name FROM de9im_run() WHERE faults IS DISTINCT FROM 0')"
}

createdb --template=accepted updated
stay_accepted accepted "before the update"
sql --dbname=updated --command='ALTER EXTENSION de9im UPDATE'
stay_accepted updated "after the update"
createdb restored
quietly sql --dbname=restored --file="$SCRATCH/dump"
stay_accepted restored "after a restore"
