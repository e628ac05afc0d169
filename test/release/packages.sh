#!/usr/bin/env bash
# The PGXN archive, the Debian package and a clone each install, away from the
# checkout, to give what the README shows.

# shellcheck source=scripts/lib/cluster.sh
source "$(dirname "$0")/../../scripts/lib/cluster.sh"
# shellcheck source=scripts/lib/packages.sh
source "$ROOT/scripts/lib/packages.sh"

[[ -e $ROOT/.git ]] || skip "not a git checkout"
has_apt || skip "not Debian or Ubuntu"
need_postgresql
need_postgis
need_gdal
need_packages jq unzip
umask 022

# command_ends STATUS ARGUMENT...: as an ordinary user, on the last mirror made.
command_ends() {
	local status=0

	as_server_user "$STAGE_BINDIR/de9im" "${@:2}" &>"$SCRATCH/command.log" || status=$?
	expect_equal "the status of de9im ${*:2}: $(cat "$SCRATCH/command.log")" "$1" "$status"
}

# try_command NAME: finds and repairs an overlap of 2 cm, in each kind of file.
try_command() {
	local home=$SCRATCH/home-$1 format

	install --directory --owner="$SERVER_USER" "$home"
	printf '%s\n' id,WKT '1,"POLYGON((0 0,10 0,10 10,0 10,0 0))"' \
		'2,"POLYGON((9.98 0,20 0,20 10,9.98 10,9.98 0))"' >"$home/plots.csv"
	for format in gpkg shp geojson fgb csv; do
		[[ $format == csv ]] || ogr2ogr "$home/plots.$format" "$home/plots.csv" \
			-a_srs EPSG:2056 -nlt POLYGON -oo KEEP_GEOM_COLUMNS=NO
		command_ends 1 check "$home/plots.$format"
		command_ends 0 repair "$home"/{plots,repaired}."$format" --max-move 0.05
		[[ $(ogrinfo -so -al "$home/repaired.$format") == *'Feature Count: 2'* ]] ||
			die "$1: rows of the $format were lost"
	done
}

# try_readme CLUSTER FILE: runs its examples on the last mirror made.
try_readme() {
	cluster_start "$1"
	"$ROOT/test/examples.sh" "$2"
	try_command "$1"
	sql --command='CREATE EXTENSION sparse_bytes'

	# The last release's scripts are installed too, with a path from them.
	sql --command="CREATE EXTENSION de9im VERSION '1.0'" --command='ALTER EXTENSION de9im UPDATE'
	expect_equal "$1: upgrades to ${version%.*}" 2 "$(sql --command="
		SELECT count(path) FROM unnest('{de9im,de9im_postgis}'::name[]) AS name,
			pg_extension_update_paths(name)
		WHERE source = '1.0' AND target = '${version%.*}'")"
	expect_equal "$1: scripts of 1.0" 2 "$(installed_files | grep -c 'de9im[_a-z]*--1\.0\.sql$')"
}

installed_files() {
	find "$STAGE" -name 'de9im*' -o -name 'sparse_bytes*'
}

# The archive, with all that its META.json points to.
unzip -q "$("$ROOT/scripts/dist" "$SCRATCH")" -d "$SCRATCH/archive"
cd "$SCRATCH"/archive/de9im-* || exit
version=$(jq --raw-output .version META.json)
jq --raw-output '.provides[] | .file, .docfile // empty' META.json | xargs ls >/dev/null
expect_equal "version in de9im.control" "default_version = '${version%.*}'" \
	"$(grep default_version de9im.control)"

installation_mirror
quietly installation_make . install "DESTDIR=$STAGE"
try_readme archive README.md

# The Debian package.
package=$("$ROOT/scripts/deb" "$SCRATCH" | grep -v dbgsym)
expect_equal "package's version" "$version" "$(dpkg-deb --field "$package" Version)"
[[ $(dpkg-deb --info "$package" postinst) == */usr/bin/de9im* ]] || die "the package does not link the command"
installation_mirror
dpkg-deb --extract "$package" "$STAGE"
try_readme package "$STAGE"/usr/share/doc/postgresql-*-de9im/README.md

# A clone, through the targets of PGXS, which leave nothing behind.
git clone --quiet "file://$ROOT" "$SCRATCH/clone"
cd "$SCRATCH/clone" || exit
installation_mirror
quietly installation_make .
quietly installation_make . install "DESTDIR=$STAGE"
try_readme clone README.md
quietly installation_make . installcheck --jobs=1
expect_equal "files that git would add" "" "$(git status --porcelain)"

quietly installation_make . uninstall clean "DESTDIR=$STAGE"
expect_equal "files left by make uninstall" "" "$(installed_files)"
expect_equal "files left by make clean" "" "$(git status --porcelain --ignored)"
