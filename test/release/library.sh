#!/usr/bin/env bash
# What the library of 1.0 stored and answered, this one reads and answers.

# shellcheck source=scripts/lib/common.sh
source "$(dirname "$0")/../../scripts/lib/common.sh"

read -r commit <"$ROOT/test/fixtures/1.0/commit"
git -C "$ROOT" cat-file -e "$commit" 2>/dev/null || skip "this needs the project's history"

mkdir "$SCRATCH/release"
git -C "$ROOT" archive "$commit" | tar --extract --directory="$SCRATCH/release"
"$ROOT/test/cluster/update.sh" "$SCRATCH/release"
