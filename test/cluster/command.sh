#!/usr/bin/env bash
# The command checks and repairs files, for an ordinary user, and leaves nothing
# else behind.

# shellcheck source=scripts/lib/cluster.sh
source "$(dirname "$0")/../../scripts/lib/cluster.sh"
# shellcheck source=scripts/lib/packages.sh
source "$ROOT/scripts/lib/packages.sh"

installation_has_postgis || skip "this needs PostGIS"
need_gdal
need_packages jq
installation_stage
install --directory --owner="$SERVER_USER" "$SCRATCH"/{home,tmp}
cd "$SCRATCH/home" || exit
umask 022

de9im=(env --chdir="$PWD" TMPDIR="$SCRATCH/tmp" "$STAGE_BINDIR/de9im")

# ends STATUS ARGUMENT...: leaves the output in ../out and ../err.
ends() {
	local status=0

	as_server_user "${de9im[@]}" "${@:2}" >../out 2>../err || status=$?
	expect_equal "the status of de9im ${*:2}: $(cat ../out ../err)" "$1" "$status"
	expect_equal "what de9im ${*:2} left" "" "$(find "$SCRATCH/tmp" -mindepth 1; find . -name '.de9im*')"
}

# fails MESSAGE ARGUMENT...
fails() {
	ends 2 "${@:2}"
	grep -qF -- "$1" ../err || die "de9im ${*:2} said: $(cat ../err)"
}

counts() {
	jq --raw-output 'map("\(.name): \(.faults)") | join(", ")' ../out
}

# What a file holds, but for its shapes.
attributes() {
	ogr2ogr -f CSV /vsistdout/ "$1" -select id,Name,fid,area -lco STRING_QUOTING=IF_NEEDED
}

# Plot 2 overlaps plot 1 by 2 cm, and plot 3 has a coordinate of 17 digits.
cat >plots.csv <<'CSV'
id,Name,fid,area,WKT
1,Café,x,1.5,"POLYGON((0 0,10 0,10 10,0 10,0 0))"
2,"a ""b"", c",x,,"POLYGON((9.98 0,20 0,20 10,9.98 10,9.98 0))"
3,,y,3,"POLYGON((30.000000000000004 0,40 0,40 10,30.000000000000004 0))"
CSV
for format in gpkg shp geojson fgb; do
	OGR_WKT_ROUND=NO ogr2ogr -q "plots.$format" plots.csv -a_srs EPSG:2056 -nlt POLYGON \
		-oo KEEP_GEOM_COLUMNS=NO -oo AUTODETECT_TYPE=YES \
		-lco FID=number -lco ENCODING=UTF-8 -lco COORDINATE_PRECISION=20 -lco SPATIAL_INDEX=NO 2>/dev/null
done

ends 0 --version
expect_equal "the version" "de9im $(sed -n 's/^EXTVERSION = //p' "$ROOT/Makefile")" "$(cat ../out)"
ends 0 --help
fails 'expected "de9im check FILE"' check
fails 'repair has no option --snap' repair plots.csv x.csv --max-move 1 --snap 1
fails '--snap takes a distance' check plots.csv --snap '1; DROP TABLE plots'
fails 'would overwrite the input' check plots.gpkg --faults ./plots.gpkg
fails 'exists, and is not overwritten' repair plots.gpkg plots.shp --max-move 1
fails 'cannot read nothing.gpkg' check nothing.gpkg
echo '{"type": "FeatureCollection", "features": []}' >empty.json
fails 'has no rows' check empty.json

ends 1 check plots.gpkg --json --report report.html --faults faults.gpkg
expect_equal "the faults" "no gaps: 0, no overlaps: 1, valid shapes: 0" "$(counts)"
grep -q 'plots 1 overlaps plots 2' report.html || die "the report lacks the fault"
[[ $(ogrinfo faults.gpkg areas) == *'MULTIPOLYGON (((9.98 0'* ]] || die "$(ogrinfo faults.gpkg areas)"
ends 0 check plots.shp --snap 0.05

printf '\xEF\xBB\xBF%s\r\n' '[{"name": "apart", "rule": "esriTRTAreaNoOverlap", "layer": "Plots", "enforced": true},
	{"name": "but 2", "rule": "must_not_overlap", "layer": "plots", "filter": "id <> 2"}]' >rules.json
ends 1 check plots.fgb --rules rules.json --json
expect_equal "the rules of a file" "apart: 1, but 2: 0" "$(counts)"
sed -i 's/"Plots"/"roads"/' rules.json
fails 'the layer "roads", which the file lacks' check plots.fgb --rules rules.json

for format in gpkg shp geojson fgb csv; do
	ends 0 repair "plots.$format" "repaired.$format" --max-move 0.05
	grep -q '^plots: 1 of 3 rows changed' ../out || die "$format: $(cat ../out)"
	expect_equal "the attributes in $format" "$(attributes "plots.$format")" "$(attributes "repaired.$format")"
	OGR_WKT_PRECISION=17 OGR_WKT_ROUND=NO ogrinfo -al "repaired.$format" >../info
	grep -q '(30.000000000000004 0' ../info || die "$format lost a digit: $(cat ../info)"
	[[ $format == csv ]] || grep -q 'ID."EPSG",2056' ../info || die "$format lost its CRS"
done

# On longitude and latitude a distance is in metres.  The lines are 0.56 m apart.
printf '%s\n' id,WKT '1,"LINESTRING(10 59,10 61)"' '2,"LINESTRING Z (11 60 5,10.00001 60 7)"' >lanes.csv
ogr2ogr lanes.gpkg lanes.csv -a_srs EPSG:4326 -oo KEEP_GEOM_COLUMNS=NO
ends 0 repair lanes.gpkg joined.gpkg --max-move 0.6
[[ $(ogrinfo -al joined.gpkg) == *'LINESTRING Z (11 60 5,10 60 7)'* ]] || die "$(ogrinfo -al joined.gpkg)"

# An interrupt stops the server.  The rules come from a pipe that nobody writes to.
mkfifo --mode=644 pipe
as_server_user "${de9im[@]}" check plots.csv --rules pipe 2>../err &
until grep -q 'has 3 rows' ../err; do
	kill -0 $! || die "$(cat ../err)"
	sleep 0.1
done
server=$(head --lines=1 "$SCRATCH"/tmp/*/data/postmaster.pid)
kill $(($(ps -o ppid= -p "$server")))
wait $! && die "an interrupted check passed"
: <>pipe
[[ ! -e /proc/$server ]] || die "the server outlived the command"
expect_equal "what an interrupt left" "" "$(ls -A "$SCRATCH/tmp")"
