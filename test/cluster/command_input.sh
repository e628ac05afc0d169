#!/usr/bin/env bash
# The command reads a layer however it was saved.

# shellcheck source=scripts/lib/installation.sh
source "$(dirname "$0")/../../scripts/lib/installation.sh"
# shellcheck source=scripts/lib/packages.sh
source "$ROOT/scripts/lib/packages.sh"

installation_has_postgis || skip "this needs PostGIS"
need_gdal
need_packages zip
installation_stage
cd "$SCRATCH" || exit
EXAMPLE=$ROOT/scripts/demo/parcels.tsv

# rows_of FILE [LAYER]: prints them, or the messages.
rows_of() {
	# Where its status is tested, a subshell would go on after an error.
	(load_file "$1" "${2:-}") 2>messages &
	if wait $!; then
		sql <<-'SQL'
			SELECT format('SELECT %I, %s, %I FROM %s ORDER BY 1', attname,
				coalesce(quote_ident(command.find_column(relation, 'name')), 'NULL'), shape_column, relation)
			FROM command.layers JOIN pg_index ON indrelid = relation
				JOIN pg_attribute ON (attrelid, attnum) = (indrelid, indkey[0]) ORDER BY number \gexec
		SQL
	else
		cat messages
	fi
}

# loads WHAT NAME COMMAND...: the example, put through the command, is the same layer.
loads() {
	"${@:3}" <"$EXAMPLE" >"$2"
	expect_equal "$1" "$rows" "$(rows_of "$2")"
}

# refuses MESSAGE NAME COMMAND...
refuses() {
	local output

	"${@:3}" <"$EXAMPLE" >"$2"
	output=$(rows_of "$2")
	[[ $output == *"$1"* ]] || die "expected \"$1\" in: $output"
}

# Four columns, with the WKT second and under no special name.
as_wide_csv() {
	sed -E 's/(.*)\t(.*)\t(.*)/x,"\3","\2",\1/; 1i owner,outline,name,id' | sed -E "$1"
}

# convert FILE [OPTION...]
convert() {
	ogr2ogr "$1" parcels.csv -oo GEOM_POSSIBLE_NAMES=outline -oo KEEP_GEOM_COLUMNS=NO \
		-a_srs EPSG:2056 "${@:2}"
}

test_text() {
	rows=$(tr '\t' '|' <"$EXAMPLE")

	loads "as it is" a.tsv cat
	loads gzipped a.tsv.gz gzip
	loads "CRLF and a byte order mark" a.TSV sed '1s/^/\xEF\xBB\xBF/; s/$/\r/'
	loads "a title and a header" a.tsv sed '1i Parcels of 2024\t\t\n\nGEOID10\tname\tgeom_4326'
	loads "another ending" a.txt cat
	loads "blank lines" a.tsv sed '2,7s/^/\n/; 3s/$/\n \n\t\t/'
	loads "CSV from a spreadsheet" a.csv sed -E 's/\t/;/g; s/$/\r/; 1s/^/\xEF\xBB\xBFID;Name;WKT\r\n/'
	loads "columns in another order" a.tsv sed -E 's/(.*)\t(.*)\t(.*)/\3\t\2\t \1/; 1i WKT\tName\tID'
	# shellcheck disable=SC2016
	loads "lines around the table" a.csv as_wide_csv '1s/^/sep=,\n# Exported on 1 May\n```csv\n/; $a ```'
	loads "a row of units" a.csv as_wide_csv '1a m2,,,'

	printf '%s\t%s\t%s\n' 1 '8 \n pipe' 0101000000000000000000F03F0000000000000040 2 b '\N' 2 c '' >a.tsv
	expect_equal "hex WKB, backslashes, no shape, and a repeated id" \
		$'1|8 \\n pipe|POINT(1 2)\n2 (row 2)|b|\n2 (row 3)|c|' "$(rows_of a.tsv)"

	refuses 'row 3, column 3: ' a.tsv sed '3s/POLYGON/POLYGONE/'
	refuses 'row 1, column 3: ' a.tsv sed '1s/))/)/'
	refuses 'row 2, column 3: the row ends' a.tsv sed '2s/Orchard/&\x00/'
	refuses 'is empty' a.tsv true
	refuses 'no column holds geometries' a.tsv cut --fields=1,2
	refuses 'UTF-8' a.tsv iconv --from-code=UTF-8 --to-code=LATIN1
	expect_equal "Latin-1" "$rows" "$(encoding=LATIN1 rows_of a.tsv)"
	refuses 'Unable to open datasource' a.parquet cat
}

test_gis_files() {
	local file points=$'1|a|SRID=2056;POINT(0.30000000000000004 1e-20)\n2|b|SRID=2056;POINT(1 2 3)\n3|c|'

	as_wide_csv '' <"$EXAMPLE" >parcels.csv
	mkdir 'my folder'
	convert 'my folder/parcels.shp' -lco ENCODING=UTF-8
	zip --quiet --junk-paths flat.zip 'my folder'/*
	zip --quiet --recurse-paths folder.ZIP 'my folder'
	convert parcels.geojson
	convert parcels.fgb
	convert parcels.gpkg -lco GEOMETRY_NAME=geom

	# A shapefile turns rings its own way.
	rows_of parcels.csv >/dev/null
	sql <<<'CREATE TABLE original AS TABLE file.parcels'
	for file in 'my folder/parcels.shp' flat.zip folder.ZIP parcels.{geojson,fgb,gpkg}; do
		rows_of "$file" >/dev/null
		expect_equal "$file: $(cat messages)" 7 "$(sql <<<"
			SELECT count(*) FROM file.parcels a JOIN original b USING (id, name)
			WHERE de9im_relate(a.geom, 'SRID=2056;' || b.outline::text) = de9im_relate(b.outline, b.outline)")"
	done

	# A table without geometry is no layer.
	ogr2ogr -update parcels.gpkg parcels.csv -nln layer_styles
	convert parcels.gpkg -update -nln 'old plots' -where "id = '1'"
	expect_equal "the rows of all layers" 8 "$(rows_of parcels.gpkg | wc --lines)"
	expect_equal "the rows of one" 1 "$(rows_of parcels.gpkg 'Old Plots' | wc --lines)"
	expect_equal "a layer that is not there" \
		$'de9im: the file has no layer "roads", but has:\n  parcels\n  old plots' "$(rows_of parcels.gpkg roads)"

	# shellcheck disable=SC2016
	for file in '-overwrite' $'it\'s "a.b"; $(c) \\gexec'; do
		printf '%s' '{"type": "FeatureCollection",
			"crs": {"type": "name", "properties": {"name": "EPSG:2056"}}, "features": [
			{"type": "Feature", "id": 1, "properties": {"name": "a", "\"; DROP": 1, "geom": 1},
				"geometry": {"type": "Point", "coordinates": [0.30000000000000004, 1e-20]}},
			{"type": "Feature", "id": 2, "properties": {"name": "b"},
				"geometry": {"type": "Point", "coordinates": [1, 2, 3]}},
			{"type": "Feature", "id": 3, "properties": {"name": "c"}, "geometry": null}]}' >"./$file.json"
		expect_equal "every bit, each row's Z, and no shape, in $file" "$points" "$(rows_of "./$file.json")"
	done
}

# The command has its own way to end, so its functions run in a subshell.
# shellcheck disable=SC1091,SC2034
(
	source "$STAGE_BINDIR/de9im"
	start_cluster "$STAGE_BINDIR"
	test_text
	test_gis_files
	exit_status=0
)
