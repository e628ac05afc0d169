#!/usr/bin/env bash
# Clean and faulty layers for every named rule.  The counts of faults in
# test/qa/rules.tsv are model-labelled.

# shellcheck source=scripts/lib/common.sh
source "$(dirname "$0")/../../scripts/lib/common.sh"

# Brackets that name no single type may be left off.
mapfile -t titles < <(sed -nE 's/^\t\{"([^"]*)",$/\1/p' "$ROOT/src/check/rules/rule.c" |
	sed -E 's/ \([a-z].*//')
((${#titles[@]} > 0)) || die "found no rules in src/check/rules/rule.c"
for title in "${titles[@]}"; do
	awk -F '\t' -v title="$title" 'index($1, title) == 1 { seen[$4 > 0] = 1 }
		END { exit !(seen[0] && seen[1]) }' "$ROOT/test/qa/rules.tsv" ||
		die "test/qa/rules.tsv lacks a clean or a faulty case of $title"
done

"$ROOT/test/qa/cases" "$ROOT/test/qa"
