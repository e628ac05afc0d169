#!/usr/bin/env bash
# The demo finds what its example holds.

# shellcheck source=scripts/lib/installation.sh
source "$(dirname "$0")/../../scripts/lib/installation.sh"

installation_has_postgis || skip "this needs PostGIS"

# expect_line PATTERN FILE
expect_line() {
	grep -Eq -- "$1" "$2" || die "expected \"$1\" in: $(cat "$2")"
}

# Parcels 1 to 4 make a square of four, and 6 runs along 2 and 4.  4 bulges
# into 2, 5 lies in 1, a notch in 6 leaves a gap, and 7 crosses itself.
REPORT=$SCRATCH/report.html make --silent --directory="$ROOT" demo >"$SCRATCH/tour"
expect_line '7 rows, of which 6 are valid' "$SCRATCH/tour"
expect_line 'touches +\| a line +\| +5$' "$SCRATCH/tour"
expect_line 'touches +\| points +\| +2$' "$SCRATCH/tour"
expect_line '^2 Orchard \(a\) overlaps 4 Church Acre' "$SCRATCH/tour"
expect_line "^1 Mill Field \\(a\\) contains 5 Miller's" "$SCRATCH/tour"
expect_line 'Bow Tie .*POINT\(310 40\)' "$SCRATCH/tour"
expect_line '^ 7 +\| .*parcels 7 becomes valid' "$SCRATCH/tour"
expect_line '</html>' "$SCRATCH/report.html"

cd "$SCRATCH" || exit

# Lines get the rules for lines.
printf '%s\n' WKT,id '"LINESTRING(0 0,1 0)",a' '"LINESTRING(1 0,1 1)",b' >roads.csv
REPORT=$SCRATCH/report.html make --silent --directory="$ROOT" demo \
	DATA="$SCRATCH/roads.csv" LAYER=roads >"$SCRATCH/tour"
expect_line 'no dangles +\| +2 ' "$SCRATCH/tour"

# An empty shape is counted once, as a bad row.
printf '%s\n' WKT,id 'POLYGON EMPTY,a' 'POLYGON EMPTY,b' >empty.csv
REPORT=$SCRATCH/report.html make --silent --directory="$ROOT" demo DATA="$SCRATCH/empty.csv" >"$SCRATCH/tour"
expect_line '2 rows, of which 0 are valid' "$SCRATCH/tour"
expect_line 'valid shapes +\| +2 ' "$SCRATCH/tour"
