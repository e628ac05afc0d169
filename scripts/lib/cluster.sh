# shellcheck shell=bash
# Throwaway clusters, each on a Unix socket in a private directory.  Source
# this and call cluster_start; all are stopped and removed when the script ends.
#
# DE9IM_SETTINGS   NAME=VALUE words for every cluster's configuration
# DE9IM_POSTGRES   a program to start in place of postgres

# shellcheck source=scripts/lib/installation.sh
source "$(dirname "${BASH_SOURCE[0]}")/installation.sh"

# Nothing inherited may lead a client to some other server.
unset PGHOSTADDR PGSERVICE PGDATA PGOPTIONS PGSSLMODE PGCLUSTER
export PGHOST=$SCRATCH PGPORT=5432 PGUSER=postgres PGDATABASE=postgres
export PSQLRC=/dev/null

# PostgreSQL refuses to run as root.
SERVER_USER=$EUID
if ((EUID == 0)); then
	SERVER_USER=$(id -u postgres 2>/dev/null || id -u nobody)
fi

as_server_user() (
	cd "$SCRATCH" || exit
	((EUID == 0)) || exec "$@"
	exec setpriv --reuid="$SERVER_USER" --regid="$(id -g "$SERVER_USER")" \
		--clear-groups env HOME="$SCRATCH" TMPDIR=/tmp "$@"
)

# cluster_host NAME: prints the directory of its socket, log and data/.
cluster_host() {
	echo "$SCRATCH/cluster-$1"
}

# cluster_use NAME: points clients at it.
cluster_use() {
	PGHOST=$(cluster_host "$1")
}

# cluster_create NAME [INITDB_OPTION...]
cluster_create() {
	local host

	host=$(cluster_host "$1")
	[[ -v STAGE_BINDIR ]] || installation_stage
	install --directory --mode=700 --owner="$SERVER_USER" "$host"
	ln -s "$STAGE_BINDIR" "$host/bin"
	quietly as_server_user "$host/bin/initdb" --pgdata="$host/data" --no-sync \
		--username=postgres --auth=trust --encoding=UTF8 --no-locale "${@:2}"
	printf '%s\n' "listen_addresses = ''" "unix_socket_directories = '$host'" \
		"port = $PGPORT" "fsync = off" >>"$host/data/postgresql.conf"
}

cluster_control() {
	local host

	host=$(cluster_host "$1")
	quietly as_server_user "$host/bin/pg_ctl" --pgdata="$host/data" \
		--timeout=300 "${@:2}"
}

# cluster_start NAME [SETTING=VALUE...]: creates it if need be, and uses it.
cluster_start() {
	local settings

	cluster_use "$1"
	[[ -d $PGHOST ]] || cluster_create "$1"
	read -ra settings <<<"${DE9IM_SETTINGS:-}"
	printf '%s\n' "${settings[@]}" "${@:2}" |
		sed -E "s/'/''/g; s/=(.*)/ = '\\1'/" >>"$PGHOST/data/postgresql.conf"
	cluster_control "$1" --log="$PGHOST/log" \
		${DE9IM_POSTGRES:+-p "$DE9IM_POSTGRES"} start ||
		die "the server did not start: $(tail "$PGHOST/log")"
}

# cluster_stop NAME
cluster_stop() {
	cluster_control "$1" --mode=fast stop
}

# cluster_reinstall NAME: restarts it with a new installation of the checkout.
cluster_reinstall() {
	cluster_stop "$1"
	installation_stage
	ln --symbolic --force --no-dereference "$STAGE_BINDIR" "$(cluster_host "$1")/bin"
	cluster_start "$1"
}

# cluster_upgrade FROM TO: stops one, and starts its copy made by pg_upgrade.
cluster_upgrade() {
	local new

	new=$(cluster_host "$2")
	cluster_stop "$1"
	cluster_create "$2"
	quietly as_server_user env --chdir="$new" "$new/bin/pg_upgrade" --no-sync --socketdir="$new" \
		--old-bindir="$(cluster_host "$1")/bin" --old-datadir="$(cluster_host "$1")/data" \
		--new-bindir="$new/bin" --new-datadir="$new/data"
	cluster_start "$2"
}

# cluster_kill NAME: ends all its processes at once, as a power cut would.
cluster_kill() {
	local host postmaster children process

	host=$(cluster_host "$1")
	read -r postmaster <"$host/data/postmaster.pid"
	kill -STOP "$postmaster"
	mapfile -t children < <(pgrep --parent "$postmaster")
	kill -KILL "${children[@]}" "$postmaster" 2>/dev/null || true
	for process in "${children[@]}" "$postmaster"; do
		while [[ $(ps -o state= -p "$process") == [^Z] ]]; do sleep 0.05; done
	done

	# A process that nobody has reaped would seem to hold these locks still.
	rm "$host/data/postmaster.pid" "$host/.s.PGSQL.$PGPORT.lock"
}

cluster_stop_all() {
	local file name

	for file in "$SCRATCH"/cluster-*/data/postmaster.pid; do
		name=${file#"$SCRATCH"/cluster-}
		cluster_control "${name%%/*}" --mode=immediate stop || true
	done
}
at_exit cluster_stop_all

# sql [PSQL_ARGUMENT...]: psql that prints bare rows and stops at an error.
sql() {
	psql --no-psqlrc --quiet --no-align --tuples-only --set=ON_ERROR_STOP=1 "$@"
}

# refused WHAT MESSAGE PSQL_ARGUMENT...: expects an error with that message.
refused() {
	local output

	output=$(sql "${@:3}" 2>&1) && die "$1 was not refused"
	[[ $output == *"$2"* ]] || die "$1 gave: $output"
}
