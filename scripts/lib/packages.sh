# shellcheck shell=bash
# Installs what a task needs on Debian and Ubuntu.  On other systems the user
# provides it.  Source this after common.sh, or a file that sources that.

OLDEST_MAJOR=15
package_lists_updated=false

has_apt() {
	command -v apt-get >/dev/null
}

# apt_get ARGUMENT...: as root, asking nothing and restarting no service.
apt_get() {
	local sudo=()

	((EUID == 0)) || sudo=(sudo)
	quietly "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive NEEDRESTART_SUSPEND=1 \
		apt-get --yes --option DPkg::Lock::Timeout=300 "$@" </dev/null
}

update_package_lists() {
	$package_lists_updated && return
	((EUID == 0)) || command -v sudo >/dev/null ||
		die "ask your administrator to run: apt-get install $*"

	# One unreachable source need not hold up what the others serve.
	apt_get update || true
	package_lists_updated=true
}

# need_packages NAME...
need_packages() {
	local name missing=()

	has_apt || return 0
	for name; do
		[[ $(dpkg-query --show --showformat='${db:Status-Status}\n' "$name" \
			2>/dev/null) =~ (^|$'\n')installed ]] || missing+=("$name")
	done
	((${#missing[@]} > 0)) || return 0

	say "Installing with apt-get: ${missing[*]}"
	update_package_lists "${missing[@]}"
	apt_get install --no-install-recommends --no-remove "${missing[@]}" ||
		die "could not install ${missing[*]}"
}

# Points PG_CONFIG at the distribution's newest PostgreSQL, installed or not.
choose_packaged_postgresql() {
	local servers=(/usr/lib/postgresql/*/bin/postgres) major

	major=$(printf '%s\n' "${servers[@]}" | cut -d/ -f5 | sort -n | tail -1)
	if [[ -z $major ]] || ((${major%%.*} < OLDEST_MAJOR)); then
		say "Looking for PostgreSQL $OLDEST_MAJOR or later with apt-get"
		update_package_lists postgresql
		major=$(apt-cache search --names-only '^postgresql-1[5-8]$' |
			sed -E 's/^postgresql-([0-9]+).*/\1/' | sort -n | tail -1)
		[[ -n $major ]] || die "this system has no package of PostgreSQL 15 to 18;" \
			"add https://wiki.postgresql.org/wiki/Apt as a source, or set PG_CONFIG"
	fi
	PG_CONFIG=/usr/lib/postgresql/$major/bin/pg_config
}

# Prints PG_CONFIG's major version if it is one of the distribution's packages.
packaged_major() {
	sed -nE 's|^/usr/lib/postgresql/([0-9]+)/.*|\1|p' <<<"$PG_CONFIG"
}

# All that it takes to build the extensions and start a server.  Exports
# PG_CONFIG.
need_postgresql() {
	local major

	if [[ -z ${PG_CONFIG:-} ]]; then
		PG_CONFIG=$(command -v pg_config || echo /usr/bin/pg_config)
		if has_apt && [[ $PG_CONFIG == ?(/usr)/bin/pg_config ]]; then
			choose_packaged_postgresql
		fi
	fi
	export PG_CONFIG

	major=$(packaged_major)
	need_packages gcc libc6-dev make libgmp-dev libproj-dev procps \
		${major:+"postgresql-$major" "postgresql-server-dev-$major"}
	[[ -x $("$PG_CONFIG" --bindir)/postgres ]] ||
		die "$PG_CONFIG leads to no PostgreSQL server; set PG_CONFIG to one that does"
}

# Call this after need_postgresql.
need_postgis() {
	local major

	major=$(packaged_major)
	[[ -z $major ]] || need_packages "postgresql-$major-postgis-3"{,-scripts}
}

# What the de9im command reads and writes files with.
need_gdal() {
	command -v ogr2ogr >/dev/null || need_packages gdal-bin
	command -v unzip >/dev/null || need_packages unzip
}
