#!/usr/bin/env bash
# Usage: test/cases.sh DIRECTORY
#
# Runs the pairs in a directory's .tsv files, first in C beside the oracle, then
# along every path through SQL.  docs/testing.md describes the files.

# shellcheck source=scripts/lib/cluster.sh
source "$(dirname "$0")/../scripts/lib/cluster.sh"
# shellcheck source=test/programs.sh
source "$ROOT/test/programs.sh"

(($# == 1)) || die "usage: $0 DIRECTORY"
files=()
for file in "$1"/*.tsv; do
	if [[ $(head -n 1 "$file") == $'id\twkt_a\twkt_b\t'@(dim_a|defect)* ]]; then
		files+=("$file")
	fi
done
((${#files[@]} > 0)) || die "there are no files of pairs in $1"

build_programs fast
tool cases "${files[@]}"

cluster_start main
awk -F '\t' -v OFS='\t' '{ sub(/\r$/, "") } FNR > 1 { print $1, $2, $3, $6 }' "${files[@]}" |
	sql --file="$ROOT/test/sql/cases.sql" | tee "$SCRATCH/wrong"
if [[ -e $1/noisy.tsv ]]; then
	createdb snap
	DE9IM_CASES=$1 sql --dbname=snap --file="$ROOT/test/sql/snap_cases.sql" | tee -a "$SCRATCH/wrong"
fi
[[ ! -s $SCRATCH/wrong ]] || die "these answers are wrong"
echo "every path through SQL agrees"
