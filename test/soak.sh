#!/usr/bin/env bash
# Usage: test/soak.sh [TIMES [FIRST_SEED]]
#
# Runs every property test for 500 times its usual number of trials, or TIMES,
# optimised and without sanitizers.

# shellcheck source=scripts/lib/common.sh
source "$(dirname "$0")/../scripts/lib/common.sh"
# shellcheck source=test/programs.sh
source "$ROOT/test/programs.sh"
cd "$ROOT" || exit

build_programs fast
status=0
for source in test/unit/*.c; do
	name=$(basename "$source" .c)
	"build/fast/unit/$name" "${1:-500}" "${2:-0}" | sed "s/^/$name: /" || status=1
done
exit "$status"
