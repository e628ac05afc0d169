#!/usr/bin/env bash
# The demo finds what its example holds, and reads a layer however it was saved.

# shellcheck source=scripts/lib/cluster.sh
source "$(dirname "$0")/../../scripts/lib/cluster.sh"

EXAMPLE=$ROOT/scripts/demo/parcels.tsv

# expect_line PATTERN FILE
expect_line() {
	grep -Eq -- "$1" "$2" || die "expected \"$1\" in: $(cat "$2")"
}

# Loads standard input, and prints the rows.
load() {
	cat >"$SCRATCH/file"
	sql --command='DROP TABLE IF EXISTS layer' 2>/dev/null
	"$ROOT/scripts/demo/load" "$SCRATCH/file" 2>"$SCRATCH/messages" &&
		sql --command='SELECT id, name, geom FROM layer ORDER BY line'
}

# loads WHAT COMMAND...: the example, put through the command, is the same layer.
loads() {
	expect_equal "$1" "$rows" "$("${@:2}" <"$EXAMPLE" | load || cat "$SCRATCH/messages")"
}

# refuses MESSAGE COMMAND...
refuses() {
	"${@:2}" <"$EXAMPLE" >"$SCRATCH/bad"
	! load <"$SCRATCH/bad" >/dev/null || die "loaded, but expected: $1"
	expect_line "$1" "$SCRATCH/messages"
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
expect_line '</html>' "$SCRATCH/report.html"

cluster_start main
sql --command='CREATE EXTENSION de9im'
rows=$(tr '\t' '|' <"$EXAMPLE")

loads "as it is" cat
loads gzipped gzip
loads CRLF sed 's/$/\r/'
loads "a byte order mark" sed '1s/^/\xEF\xBB\xBF/'
loads "a header" sed '1i GEOID10\tname\tgeom_4326'
loads "a title" sed '1i Parcels of 2024\t\t\n\nid\tname\tWKT'
loads "blank lines" sed 's/^/\n/; 3s/$/\n \n\t\t/'
loads "no last line end" head --bytes=-1
loads "quoted fields" sed -E 's/[^\t]+/"&"/g'
loads CSV sed -E 's/\t([^\t]+)/,"\1"/g'
loads "CSV from a spreadsheet" \
	sed -E 's/\t/;/g; s/$/\r/; 1s/^/\xEF\xBB\xBFID;Name;WKT\r\n/'

expect_equal "hex WKB, quotes and backslashes" \
	$'1|6" pipe|POINT(1 2)\n2|8" \\n pipe|' \
	"$(printf '%s\t%s\t%s\n' 1 '6" pipe' 0101000000000000000000F03F0000000000000040 \
		2 '8" \n pipe' '' | load)"

refuses 'line 3, column 3: ' sed '3s/POLYGON/POLYGONE/'
refuses 'line 1, column 3: ' sed '1s/))/)/'
refuses 'line 1, column 3: ' sed '1s/.*/A\tcut short\t0103000000/'
refuses 'line 4 repeats the id "2"' sed '4s/^4/2/'
refuses 'line 5 has no id' sed '5s/^5//'
refuses 'extra data after last' sed '2s/$/\tmore/'
refuses 'missing data for column' cut --fields=1,3
refuses 'invalid byte sequence' iconv --from-code=UTF-8 --to-code=LATIN1
refuses 'no rows' true
refuses 'unexpected end of file' sh -c 'gzip | head -c 100'
