#!/usr/bin/env bash
# The extensions work from any schema and with any search_path, names stay
# names, and another user's objects take no part in installing or calling them.

# shellcheck source=scripts/lib/cluster.sh
source "$(dirname "$0")/../../scripts/lib/cluster.sh"
cd "$ROOT/test/cluster/schemas" || exit

ODD='Odd name; --'

# new_database NAME [TEMPLATE]: makes it, and uses it.
new_database() {
	createdb --template="${2:-base}" "$1"
	PGDATABASE=$1
}

# create_extensions SCHEMA
create_extensions() {
	sql --command="CREATE EXTENSION de9im SCHEMA \"$1\""
	! installation_has_postgis ||
		sql --command="CREATE EXTENSION de9im_postgis SCHEMA \"$1\""
}

# try_calls SCHEMA SEARCH_PATH: with each type of column, and then undoes them.
try_calls() {
	local types=("\"$1\".de9im_shape") type

	! installation_has_postgis || types+=(gis.geometry)
	for type in "${types[@]}"; do
		sql --set=de9im="$1" --set=type="$type" --command="SET search_path = $2" \
			--command=BEGIN --file=calls.sql --command=ROLLBACK | grep . |
			diff --unified calls.out - || die "$type in $PGDATABASE with the path $2"
	done
}

as_user() {
	sql --username=somebody "$@"
}

cluster_start main
createuser somebody
new_database base template1
sql --command="CREATE SCHEMA \"$ODD\"; CREATE SCHEMA gis" \
	--command='GRANT USAGE ON SCHEMA gis TO somebody' \
	--command='GRANT CREATE ON SCHEMA public TO somebody' \
	--command='GRANT CREATE ON DATABASE base TO somebody'
! installation_has_postgis || sql --command='CREATE EXTENSION postgis SCHEMA gis'

[[ $(as_user --command='CREATE EXTENSION de9im' 2>&1) == *'Must be superuser'* ]] ||
	die "a user who is no superuser was not refused"

new_database elsewhere
create_extensions "$ODD"
try_calls "$ODD" "''"

new_database trapped
as_user --single-transaction --file=traps.sql
create_extensions public
expect_equal "objects that depend on a trap" "" "$(sql --command="SET search_path = ''" --command="
	WITH traps AS (
		SELECT classid, objid FROM pg_shdepend WHERE refobjid = 'somebody'::regrole AND deptype = 'o')
	SELECT pg_describe_object(classid, objid, objsubid) FROM pg_depend
	WHERE (refclassid, refobjid) IN (TABLE traps) AND (classid, objid) NOT IN (TABLE traps)
		AND deptype = 'n' AND classid <> 'pg_constraint'::regclass")"
try_calls public public
try_calls public public,pg_catalog

# refuses_planted OBJECT STATEMENT: one that would stand in for PostGIS's.
refuses_planted() {
	local message

	as_user --command="$2"
	! message=$(sql --command='CREATE EXTENSION de9im_postgis' 2>&1) ||
		die "de9im_postgis took the planted $1"
	[[ $message == *"$1"*"hides an object"* ]] || die "$message"
	sql --command='DROP OWNED BY somebody; GRANT CREATE ON SCHEMA public TO somebody' \
		--command='GRANT USAGE ON SCHEMA gis TO somebody'
}

if installation_has_postgis; then
	new_database planted
	sql --command='CREATE EXTENSION de9im'
	refuses_planted public.st_multi "CREATE FUNCTION ST_Multi(g gis.geometry, extra integer = 0)
		RETURNS gis.geometry RETURN g"
	refuses_planted 'public.&&' "CREATE FUNCTION meet(gis.geometry, gis.geometry) RETURNS boolean
		RETURN true; CREATE OPERATOR && (LEFTARG = gis.geometry, RIGHTARG = gis.geometry, FUNCTION = meet)"
fi
