#!/usr/bin/env bash
# Saved rules and their exceptions outlive a dump and pg_upgrade, work in any
# schema and encoding, and stop a pipeline.

# shellcheck source=scripts/lib/cluster.sh
source "$(dirname "$0")/../../scripts/lib/cluster.sh"

cluster_start main
sql -c 'CREATE ROLE steward LOGIN' -c 'CREATE DATABASE gis OWNER steward'
export PGDATABASE=gis

# The schema is on nobody's search path.  A dropped column makes the numbers of
# the others differ after a restore.
sql <<'SQL' >/dev/null
CREATE SCHEMA "Q A@";
GRANT USAGE ON SCHEMA "Q A@" TO PUBLIC;
CREATE EXTENSION de9im SCHEMA "Q A@";
SET ROLE steward;
CREATE TABLE wells (spare integer, id text, geom "Q A@".de9im_shape);
ALTER TABLE wells DROP spare;
INSERT INTO wells VALUES ('Zoë', 'POINT(0 0)'), ('Åsa', 'POINT(0 0)'), ('Bo', 'POINT(0 0)');
CREATE VIEW deep_wells AS TABLE wells;
CREATE TABLE staging AS TABLE wells;
SELECT "Q A@".de9im_add_rule('apart', 'must_be_disjoint', 'wells', id_column => 'id', geom_column => 'geom');
SELECT "Q A@".de9im_add_rule('deep', 'must_be_valid', 'deep_wells');
SELECT "Q A@".de9im_add_rule('staged', 'must_be_valid', 'staging');
SELECT "Q A@".de9im_run();
SELECT "Q A@".de9im_accept(2, 'twins');
ALTER TABLE wells RENAME TO "Bore holes";
ALTER TABLE "Bore holes" RENAME geom TO site;
DROP TABLE staging;
SQL

# survives WHAT: checks the database that the environment names.
survives() {
	expect_equal "the rules after $1" \
		'apart public."Bore holes".site steward, deep public.deep_wells steward, staged public.staging steward' \
		"$(sql -c "SELECT string_agg(concat_ws(' ', name, coalesce(geom_column, layer), owner), ', ' ORDER BY name)
			FROM \"Q A@\".de9im_rules")"
	expect_equal "a run after $1" $'apart|2|1\n2|Bo|Åsa|twins' "$(
		PGCLIENTENCODING=UTF8 sql -U steward <<'SQL'
BEGIN;
SET search_path = '';
ALTER TABLE public."Bore holes" RENAME TO shafts;
SELECT name, faults, accepted FROM "Q A@".de9im_run('apart');
SELECT fault_id, id, other_id, reason FROM "Q A@".de9im_faults JOIN "Q A@".de9im_exceptions USING (fault_id);
ROLLBACK;
SQL
	)"
}

survives "renaming"

# The database's owner, no superuser, can dump it.
pg_dump --username=steward --file="$SCRATCH/plain.sql"
createdb --owner=steward plain
sql -d plain -f "$SCRATCH/plain.sql" >/dev/null
PGDATABASE=plain survives "a plain dump"

pg_dump --format=custom --exclude-table=deep_wells --file="$SCRATCH/archive"
createdb --owner=steward --template=template0 --encoding=LATIN1 latin
pg_restore --dbname=latin --jobs=2 --exit-on-error "$SCRATCH/archive"
PGDATABASE=latin survives "a partial dump into another encoding"

expect_equal "new faults' numbers after a restore" t "$(sql -d latin \
	-c "SELECT FROM \"Q A@\".de9im_run('apart') LIMIT 1" \
	-c 'SELECT min(fault_id) > 3 FROM "Q A@".de9im_faults WHERE NOT accepted')"
sql -d latin -c 'SELECT "Q A@".de9im_report()' >"$SCRATCH/report.html"
grep -q 'Zo&#235;' "$SCRATCH/report.html" || die "the report lost an accent"

# A binary copy holds names too, not numbers.
expect_equal "a binary copy" 'public."Bore holes"' "$(sql <<SQL
\\copy "Q A@".de9im_rules TO '$SCRATCH/rules.bin' (FORMAT binary)
\\connect plain
CREATE TEMP TABLE copied (LIKE "Q A@".de9im_rules);
\\copy copied FROM '$SCRATCH/rules.bin' (FORMAT binary)
SELECT layer FROM copied WHERE layer::regclass = '"Bore holes"'::regclass;
SQL
)"

# A fault ends a script with psql's status for an error, before the next line.
status=0
output=$(sql 2>/dev/null <<<"SELECT \"Q A@\".de9im_assert('apart'); SELECT 'published';") || status=$?
expect_equal "a failed assertion" "3:" "$status:$output"

dropdb plain
dropdb latin
cluster_upgrade main upgraded
expect_equal "the faults after pg_upgrade" 3 "$(sql -U steward -c 'SELECT count(*) FROM "Q A@".de9im_faults')"
survives "pg_upgrade"
