#!/usr/bin/env bash
# Usage: test/rounding.sh FOLDER
#
# Lets PostGIS round real layers, by interpolating, cutting, clipping and
# reprojecting them, and checks that a snap gives the answers that were meant.
# The folder is the one that the benchmark takes; see docs/benchmarks.md.

# shellcheck source=scripts/lib/cluster.sh
source "$(dirname "$0")/../scripts/lib/cluster.sh"

(($# == 1)) || die "usage: $0 FOLDER"
installation_has_postgis || skip "the server has no PostGIS"

cluster_start main client_min_messages=warning jit=off
sql --command='CREATE EXTENSION de9im_postgis CASCADE'
for layer in counties rivers roads; do
	sql --command="CREATE TABLE $layer (id integer PRIMARY KEY, name text, geom geometry)"
	gzip --decompress <"$1/$layer.tsv.gz" | sql --command="COPY $layer FROM STDIN"
done
sql --file="$ROOT/test/sql/rounding.sql"
