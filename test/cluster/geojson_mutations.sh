#!/usr/bin/env bash
# Usage: test/cluster/geojson_mutations.sh [COUNT]
#
# Damaged GeoJSON is refused as bad input, or gives a shape that reads back.

# shellcheck source=scripts/lib/cluster.sh
source "$(dirname "$0")/../../scripts/lib/cluster.sh"

cluster_start main
sql --set=count="${1:-20000}" --file="$ROOT/test/sql/geojson_mutations.sql"
