#!/usr/bin/env bash
# Usage: test/cluster/picture.sh [--update]
#
# The picture in the documentation is what de9im_draw gives.

# shellcheck source=scripts/lib/cluster.sh
source "$(dirname "$0")/../../scripts/lib/cluster.sh"

cluster_start main
sql --file=- >"$SCRATCH/draw.svg" <<'SQL'
CREATE EXTENSION de9im;
SELECT de9im_draw('POLYGON((0 0, 6 0, 7 5, 3 9, 0 6, 0 0))',
                  'POLYGON((4 0, 10 0, 10 7, 4 3, 4 0))');
SQL
[[ ${1:-} != --update ]] || cp "$SCRATCH/draw.svg" "$ROOT/docs/draw.svg"
cmp "$SCRATCH/draw.svg" "$ROOT/docs/draw.svg" ||
	die "docs/draw.svg is out of date; run $0 --update, and look at it"
