# shellcheck shell=bash disable=SC2034,SC2119,SC2120

# The throwaway cluster

# Only the status of a finished check says whether there are faults.
exit_status=2
temporaries=()

clean_up() {
	trap '' HUP INT TERM PIPE
	[[ ! -v server ]] || kill -QUIT "$server" 2>/dev/null || true
	[[ ! -v child ]] || kill "$child" 2>/dev/null || true
	wait
	rm -rf -- "${temporaries[@]}"
	exit "$exit_status"
}

# Runs a program so that a signal need not wait for its end.
interruptible() {
	local status=0

	"$@" <&0 &
	child=$!
	wait "$child" || status=$?
	unset child
	return "$status"
}

# sql [PSQL_ARGUMENT...]: runs standard input, and prints bare rows.  A value
# goes in as a psql variable, so that it stays text.
sql() {
	interruptible "$bindir/psql" --no-psqlrc --quiet --no-align --tuples-only \
		--set=ON_ERROR_STOP=1 --set=SHOW_CONTEXT=never "$@"
}

# start_cluster BINDIR: sets work to a directory for temporary files.
start_cluster() {
	local as_server=(setpriv --pdeathsig QUIT) socket_directory deadline

	bindir=$1
	command -v ogr2ogr >/dev/null || die "GDAL's ogr2ogr is needed, as in Debian's gdal-bin"

	trap clean_up EXIT
	trap 'exit 2' HUP INT TERM PIPE
	work=$(mktemp --directory --tmpdir de9im.XXXXXX)
	work=$(realpath -- "$work")
	temporaries+=("$work")
	mkdir --mode=700 "$work/data"

	# PostgreSQL refuses to run as root.
	if ((EUID == 0)); then
		as_server+=(--reuid=nobody --regid="$(id --group nobody)" --clear-groups)
		chmod 711 "$work"
		chown nobody "$work/data"
	fi
	as_server+=(env --ignore-environment --chdir=/)

	# Nothing inherited may lead a client to another server.  The path of a
	# socket must be short, as that of a file descriptor is.
	encoding=${PGCLIENTENCODING:-UTF8}
	unset "${!PG@}"
	exec {socket_directory}<"$work/data"
	export PGHOST=/proc/$BASHPID/fd/$socket_directory PGPORT=5432 PGUSER=postgres \
		PGDATABASE=postgres PGCLIENTENCODING=UTF8

	say "Starting a throwaway PostgreSQL"
	interruptible "${as_server[@]}" "$bindir/initdb" --pgdata="$work/data" --no-sync \
		--username=postgres --auth=trust --encoding=UTF8 --no-locale >/dev/null
	"${as_server[@]}" "$bindir/postgres" -D "$work/data" -h '' -k . -p "$PGPORT" \
		-c fsync=off -c wal_level=minimal -c max_wal_senders=0 -c autovacuum=off \
		-c maintenance_work_mem=512MB -c search_path=public,file >"$work/log" 2>&1 &
	server=$!
	deadline=$((SECONDS + 60))
	until "$bindir/pg_isready" --quiet; do
		[[ -e /proc/$server && $SECONDS -lt $deadline ]] ||
			die "PostgreSQL did not start: $(cat "$work/log")"
		sleep 0.02
	done

	sql <<'SQL'
SET client_min_messages = warning;
CREATE EXTENSION de9im_postgis CASCADE;
\ir layers.sql
\ir text.sql
\ir rules.sql
\ir repair.sql
SQL
}
