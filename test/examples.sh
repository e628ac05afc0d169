#!/usr/bin/env bash
# Usage: test/examples.sh PAGE.md...
#
# Runs each page's SQL examples in a new database of the server that psql
# reaches.  docs/testing.md says how an example states what it should print.

# shellcheck source=scripts/lib/common.sh
source "$(dirname "$0")/../scripts/lib/common.sh"

(($# > 0)) || die "usage: $0 PAGE.md..."
database=de9im_examples_$$

administer() {
	PGOPTIONS='-c client_min_messages=warning' psql -X -q -At -v ON_ERROR_STOP=1 "$@"
}

drop_database() {
	administer -c "DROP DATABASE IF EXISTS $database WITH (FORCE)"
}
at_exit drop_database

# split_page DIRECTORY: writes LINE.sql for each example, and LINE.text for its
# stated output, if any.  LINE is where the example begins.
split_page() {
	DIRECTORY=$1 awk '
		{ sub(/\r$/, "") }
		in_block && /^ *``` *$/ { in_block = 0; close(file); next }
		in_block { if (file) print substr($0, indent) >file; next }
		/^ *```/ {
			in_block = 1
			indent = index($0, "`")
			file = $1 == "```text" && example ? example ".text" : ""
			example = ""
			if ($1 == "```sql") {
				example = sprintf("%s/%05d", ENVIRON["DIRECTORY"], NR)
				file = example ".sql"
			}
			if (file) printf "" >file
		}
		!in_block && NF { example = "" }'
}

# Later examples may depend on the first that cannot run, so all of them go.
leave_out_unrunnable() {
	local example is_runnable=true

	[[ ! $has_postgis ]] || return 0
	for example in "$1"/*.sql; do
		$is_runnable && ! grep -qiE 'CREATE EXTENSION.*postgis' "$example" && continue
		is_runnable=false
		echo "$page:$((10#$(basename "$example" .sql))): left out, for want of PostGIS"
		rm "$example"
	done
}

# run_examples DIRECTORY: runs them in one session, and writes each LINE.out.
run_examples() (
	local example

	cd "$1" || exit
	administer -c "CREATE DATABASE $database TEMPLATE template0"
	if ! grep -qiE 'CREATE EXTENSION (IF NOT EXISTS )?de9im\b' ./*.sql; then
		administer -d "$database" -c 'CREATE EXTENSION de9im'
	fi
	for example in *.sql; do
		printf '\\warn @example %s\n%s\n' "${example%.sql}.out" "$(<"$example")"
	done | psql -X -q -d "$database" 2>&1 |
		awk '$1 == "@example" { close(file); file = $2; printf "" >file; next }
			{ print >file }'
	drop_database
)

# What a reader cannot see does not count.
visible() {
	printf '%s\n' "$(sed 's/ *$//' "$1")"
}

# check_example PATH: PATH.out against PATH.sql's last line and PATH.text.
check_example() {
	diff <(sed -n '$s/^-- ERROR: */ERROR: /p' "$1.sql") \
		<(sed -nE 's/^(ERROR|FATAL|error): */ERROR: /p; /^invalid command/p' "$1.out") &&
		{ [[ ! -e $1.text ]] || diff <(visible "$1.text") <(visible "$1.out"); }
}

has_postgis=$(administer -c "SELECT 1 FROM pg_available_extensions WHERE name = 'postgis'")
count=0
wrong=0
for page; do
	directory=$(mktemp -d "$SCRATCH/page.XXXXXX")
	split_page "$directory" <"$page"
	leave_out_unrunnable "$directory"
	examples=("$directory"/*.sql)
	((${#examples[@]} > 0)) || continue

	run_examples "$directory" || die "$page: psql gave up: $(tail -n 5 "$directory"/*.out)"
	for example in "${examples[@]%.sql}"; do
		((++count))
		if ! check_example "$example" >"$SCRATCH/difference"; then
			echo "$page:$((10#${example##*/})): stated (<) and printed (>):"
			cat "$SCRATCH/difference"
			((++wrong))
		fi
	done
done
echo "$count examples, $wrong wrong"
((count > 0 && wrong == 0))
