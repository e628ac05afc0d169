#!/usr/bin/env bash
# Usage: test/peer.sh DIRECTORY [LAYER,LAYER...]
#
# Compares de9im with PostGIS on real layers: each LAYER.tsv.gz has rows of id,
# name and hexadecimal WKB.  It validates them all, and relates the pairings
# named.  The oracle settles each pair on which the two differ.

# shellcheck source=scripts/lib/cluster.sh
source "$(dirname "$0")/../scripts/lib/cluster.sh"
# shellcheck source=test/programs.sh
source "$ROOT/test/programs.sh"

(($# > 0)) || die "usage: $0 DIRECTORY [LAYER,LAYER...]"
installation_has_postgis || skip "PostGIS is not installed"
build_programs fast
cluster_start main
sql --file="$ROOT/test/sql/peer.sql"
status=0

for file in "$1"/*.tsv.gz; do
	layer=$(basename "$file" .tsv.gz)
	gzip --decompress --stdout "$file" | sql --command='\copy incoming FROM pstdin'
	read -r rows invalid disputed < <(
		sql --field-separator=' ' --set=layer="$layer" <<<"SELECT * FROM add_layer(:'layer')"
	)
	echo "$layer: $rows rows, $invalid invalid; ST_IsValid differs on $disputed"
	((disputed == 0)) || status=1
done

for pairing in "${@:2}"; do
	pairs=$(sql --set=a="${pairing%,*}" --set=b="${pairing#*,}" <<<"SELECT compare(:'a', :'b')")
	sql --command='\copy (SELECT id, a, b FROM disputes) TO pstdout' | tool oracle |
		sql --command='\copy verdicts FROM pstdin'
	echo "$pairing: $pairs pairs of valid rows; $(sql --command='TABLE outcome')"
	[[ $(sql --command='SELECT count(*) FROM settled WHERE NOT is_ours') == 0 ]] || status=1
done
exit "$status"
