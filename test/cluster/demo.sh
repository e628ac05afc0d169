#!/usr/bin/env bash
# The demo finds what its example holds, and reads a layer however it was saved.

# shellcheck source=scripts/lib/cluster.sh
source "$(dirname "$0")/../../scripts/lib/cluster.sh"
# shellcheck source=scripts/lib/packages.sh
source "$ROOT/scripts/lib/packages.sh"

EXAMPLE=$ROOT/scripts/demo/parcels.tsv

# expect_line PATTERN FILE
expect_line() {
	grep -Eq -- "$1" "$2" || die "expected \"$1\" in: $(cat "$2")"
}

# load_file FILE [LAYER]: prints the rows.
load_file() {
	sql --command='DROP TABLE IF EXISTS file, layer' 2>/dev/null
	"$ROOT/scripts/demo/load" "$@" 2>"$SCRATCH/messages" &&
		sql --command='SELECT id, name, geom FROM layer ORDER BY id'
}

# The same, for standard input.
load() {
	cat >"$SCRATCH/file"
	load_file "$SCRATCH/file"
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
		2 '8" \n pipe' '\N' | load)"

expect_equal "an id that looks like a comment" '#1|a|POINT(1 2)' "$(load <<<$'#1\ta\tPOINT(1 2)')"

loads "columns in another order" sed -E 's/(.*)\t(.*)\t(.*)/\3\t\2\t\1/; 1i WKT\tName\tID'
loads "semicolons and no header" tr '\t' ';'
loads "repeated ids" sed '4s/^4/2/'
expect_line 'numbered from 1' "$SCRATCH/messages"

refuses 'row 3, column 3: ' sed '3s/POLYGON/POLYGONE/'
refuses 'row 1, column 3: ' sed '1s/))/)/'
refuses 'row 1, column 3: ' sed '1s/.*/A\tcut short\t0103000000/'
refuses 'no rows' true
refuses 'unexpected end of file' sh -c 'gzip | head -c 100'

command -v ogr2ogr >/dev/null || need_packages gdal-bin
command -v ogr2ogr >/dev/null || skip "the other formats need GDAL"
need_packages zip
cd "$SCRATCH" || exit

# as_wide_csv: four columns, with the WKT second and under no special name.
as_wide_csv() {
	sed -E 's/(.*)\t(.*)\t(.*)/x,"\3","\2",\1/; 1i owner,outline,name,id'
}

loads "a wide CSV" as_wide_csv
# shellcheck disable=SC2016
for edit in '1i # Exported on 1 May\n# Source: the survey' '1s/^/```csv\n/; $a ```' '2s/^x/x\x00/'; do
	expect_equal "a wide CSV after $edit" "$rows" "$(as_wide_csv <"$EXAMPLE" | sed "$edit" | load)"
done
expect_equal "Excel's sep line, a row of units, and a name of two lines" $'7|a\tb\nc\\|POINT(1 2)' \
	"$(printf '%s\r\n' sep=, WKT,id,name,area ,,,m2 $'POINT(1 2),7,"a\tb\nc\\",0' | load)"
refuses 'row 4, column 2: ' sed -E '3s/POLYGON/POLYGONE/; s/(.*)\t(.*)\t(.*)/x,"\3","\2",\1/; 1i a,b,c,d'
refuses 'PGCLIENTENCODING' iconv --from-code=UTF-8 --to-code=LATIN1
refuses 'no rows with a geometry' cut --fields=1,2
expect_equal "Latin-1" "$rows" \
	"$(iconv --from-code=UTF-8 --to-code=LATIN1 <"$EXAMPLE" | PGCLIENTENCODING=LATIN1 load |
		iconv --from-code=LATIN1 --to-code=UTF-8)"

# A shapefile turns rings its own way, so these compare the points that are covered.
as_wide_csv <"$EXAMPLE" >parcels.csv
load_file parcels.csv >/dev/null
sql --command='CREATE TABLE original AS TABLE layer'

# convert FILE [OPTION...]
convert() {
	ogr2ogr "$1" parcels.csv -oo GEOM_POSSIBLE_NAMES=outline -oo KEEP_GEOM_COLUMNS=NO \
		-a_srs EPSG:2056 "${@:2}"
}

# has_parcels FILE [LAYER]
has_parcels() {
	load_file "$@" >/dev/null || die "$1: $(cat "$SCRATCH/messages")"
	expect_equal "$*" 7 "$(sql --command="
		SELECT count(*) FROM layer a JOIN original b USING (id, name)
		WHERE de9im_relate(a.geom, 'SRID=2056;' || b.geom::text) = de9im_relate(b.geom, b.geom)")"
}

mkdir 'my folder'
convert 'my folder/parcels.shp' -lco ENCODING=UTF-8
zip --quiet --junk-paths flat.zip 'my folder'/*
zip --quiet --recurse-paths folder.ZIP 'my folder'
convert parcels.geojson
convert parcels.fgb
convert parcels.gpkg
for file in 'my folder/parcels.shp' flat.zip folder.ZIP parcels.{geojson,fgb,gpkg}; do
	has_parcels "$file"
done

# A table without geometry is no layer to choose from.
ogr2ogr -update parcels.gpkg parcels.csv -nln layer_styles
has_parcels parcels.gpkg
convert parcels.gpkg -update -nln 'old plots' -where "id = '1'"
! load_file parcels.gpkg || die "loaded one of two layers"
expect_equal "the list of layers" $'  LAYER=parcels\n  LAYER=old\\ plots' \
	"$(grep LAYER= "$SCRATCH/messages")"
! load_file parcels.gpkg roads || die "loaded a layer that is not there"
has_parcels parcels.gpkg Parcels

# Every bit of a coordinate arrives, and a feature's own id.
printf '%s' '{"type": "Feature", "id": 42, "properties": {},
	"geometry": {"type": "Point", "coordinates": [0.30000000000000004, 1e-20]}}' >point.json
expect_equal "a GeoJSON feature" '42||SRID=4326;POINT(0.30000000000000004 1e-20)' \
	"$(load_file point.json)"

# Lines get the rules for lines.
printf '%s\n' WKT,id '"LINESTRING(0 0,1 0)",a' '"LINESTRING(1 0,1 1)",b' >roads.csv
REPORT=$SCRATCH/report.html make --silent --directory="$ROOT" demo \
	DATA="$SCRATCH/roads.csv" LAYER=roads >"$SCRATCH/tour"
expect_line 'no dangles +\| +2 ' "$SCRATCH/tour"
