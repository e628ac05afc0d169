# shellcheck shell=bash
# Builds the extensions for the PostgreSQL that PG_CONFIG names, and installs
# them in a private mirror of it.  The real installation is only read.

# shellcheck source=scripts/lib/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

installation_query() {
	"${PG_CONFIG:-pg_config}" "$@"
}

installation_major() {
	installation_query --version | sed -E 's/^PostgreSQL ([0-9]+).*/\1/'
}

installation_has_postgis() {
	[[ -e $(installation_query --sharedir)/extension/postgis.control ]]
}

# Prints the directory that keeps what was fetched or built for the tests.
installation_cache() {
	local cache=${XDG_CACHE_HOME:-$HOME/.cache}/de9im

	# The server's user cannot read root's home.
	((EUID != 0)) || cache=/var/cache/de9im
	echo "${DE9IM_INSTALLATIONS:-$cache}"
}

# conda_provide NAME FILE PACKAGE...: prints the prefix of an environment of
# conda-forge's packages, which it fetches unless that has the file already.
conda_provide() {
	local prefix

	prefix=$(installation_cache)/$1
	if [[ ! -e $prefix/$2 ]]; then
		command -v micromamba >/dev/null || die "micromamba is needed to fetch ${*:3}"
		say "Installing ${*:3} from conda-forge in $prefix"
		quietly micromamba create --yes --prefix "$prefix" \
			--override-channels --channel conda-forge "${@:3}"
	fi
	echo "$prefix"
}

# installation_provide MAJOR: prints the pg_config of conda-forge's build of
# that PostgreSQL with PostGIS.
installation_provide() {
	local prefix

	prefix=$(conda_provide "pg$1" share/extension/postgis.control "postgresql=$1" postgis proj)
	echo "$prefix/bin/pg_config"
}

# installation_make DIRECTORY [ARGUMENT...]: make, for this installation.
installation_make() {
	local options=("PG_CONFIG=${PG_CONFIG:-pg_config}") compiler flags

	# conda-forge's PGXS names the toolchain that built it, which has a warning
	# and a header that the system's may lack.
	read -r compiler _ < <(installation_query --cc)
	if ! command -v "$compiler" >/dev/null; then
		mkdir -p "$ROOT/build/include"
		[[ -s $ROOT/build/include/xlocale.h ]] ||
			echo '#include <locale.h>' >"$ROOT/build/include/xlocale.h"
		flags=$(installation_query --cflags)
		flags=${flags/-Wmissing-variable-declarations/}
		options+=(CC=cc "CFLAGS=$flags -g ${COPT:-} -I$ROOT/build/include")
	fi
	MAKEFLAGS='' make --directory="$1" --jobs="$(nproc)" "${options[@]}" "${@:2}"
}

# link_tree FROM TO: fills a directory with links to another's files.
link_tree() {
	mkdir -p "$2"
	cp --recursive --symbolic-link --no-clobber --no-preserve=mode "$1/." "$2"
}

# conda-forge's server ignores where it lies.  Its paths are padded with NULs
# so that they can be rewritten, which is how conda itself moves it.
relocate_conda_server() {
	OLD=$1 STAGE=$STAGE perl -0777 -i -pe '
		my $padding = "\0" x length $ENV{STAGE};
		s{(\Q$ENV{OLD}\E/(?:share|lib)\0)$padding}{$ENV{STAGE}$1}g
	' "$STAGE_BINDIR/postgres"
}

# Mirrors the installation under STAGE, and puts its programs first in PATH.
# A server finds its files relative to its executable, so that must be a copy.
installation_mirror() {
	local bindir directory

	bindir=$(installation_query --bindir)
	STAGE=$(mktemp -d "$SCRATCH/stage.XXXXXX")
	STAGE_BINDIR=$STAGE$bindir

	mkdir -p "$STAGE_BINDIR"
	cp "$bindir"/{postgres,pg_ctl} "$STAGE_BINDIR"
	cp --symbolic-link --no-clobber "$bindir"/{pg[_b]*,psql,*db} "$STAGE_BINDIR"
	[[ ! -d $bindir/../conda-meta ]] || relocate_conda_server "${bindir%/bin}"
	for directory in --sharedir --pkglibdir; do
		directory=$(installation_query "$directory")
		link_tree "$directory" "$STAGE$directory"
	done

	# An installed release must not stand in for the one under test.
	find "$STAGE" -type l \( -name 'de9im*' -o -name 'sparse_bytes*' \) -delete
	find "$STAGE" -type d -exec chmod 755 {} +
	chmod 755 "$STAGE_BINDIR"/{postgres,pg_ctl}
	PATH=$STAGE_BINDIR:$PATH
}

# Builds under build/, in a tree of links, so that the objects of different
# installations, and those of a plain make, never mix.
installation_stage() {
	local build lock

	installation_mirror
	build=$ROOT/build/pg$(installation_major)
	build+=-$({ installation_query && echo "${COPT:-}"; } | cksum | cut -d' ' -f1)

	mkdir -p "$build"
	exec {lock}>"$build/lock"
	flock "$lock"
	find "$build" -type l -delete
	cp --recursive --symbolic-link --no-clobber "$ROOT"/{Makefile,*.control,src,extras} "$build"
	find "$build" -type l \( -name '*.[do]' -o -name '*.so' \) -delete
	(
		umask 022
		installation_make "$build" --silent install "DESTDIR=$STAGE" >&2
	)
	exec {lock}>&-
}
