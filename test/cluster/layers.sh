#!/usr/bin/env bash
# scripts/check-layers finds each kind of fault that it is there to find.

# shellcheck source=scripts/lib/common.sh
source "$(dirname "$0")/../../scripts/lib/common.sh"

# expect_fault MESSAGE FILE LINE: adds the line to a sound tree.
expect_fault() {
	local tree

	tree=$(mktemp -d "$SCRATCH/tree.XXXXXX")
	mkdir "$tree"/{geometry,relate}
	echo 'typedef int Box;' >"$tree/geometry/box.h"
	echo '#include "geometry/box.h"' >"$tree/relate/grid.h"
	echo '#include "relate/grid.h"' >"$tree/relate/locator.h"
	quietly "$ROOT/scripts/check-layers" "$tree"

	install -D <(echo "$3") "$tree/$2"
	! "$ROOT/scripts/check-layers" "$tree" &>"$SCRATCH/said" || die "$2 passes with $3"
	grep --quiet "$1" "$SCRATCH/said" || die "$2 fails with: $(<"$SCRATCH/said")"
}

expect_fault 'of a later layer' geometry/shape.c '#include "relate/grid.h"'
expect_fault 'plain C includes' relate/grid.c '#include "postgres.h"'
expect_fault 'a circle of files' relate/grid.c '#include "relate/locator.h"'
expect_fault 'is in no layer' engine/grid.c ''
expect_fault 'Box: two things' relate/grid.c '} Box;'
