#!/usr/bin/env bash
# Random pairs, with the oracle's matrices, along every path through SQL.

# shellcheck source=scripts/lib/common.sh
source "$(dirname "$0")/../../scripts/lib/common.sh"
# shellcheck source=test/programs.sh
source "$ROOT/test/programs.sh"

build_programs fast
tool generate cases 500 >"$SCRATCH/random.tsv"
"$ROOT/test/cases.sh" "$SCRATCH"
