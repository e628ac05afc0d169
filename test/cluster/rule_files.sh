#!/usr/bin/env bash
# Rules that are exported from one database and imported into another give the
# same faults, the same accepted ones and the same refusals.

# shellcheck source=scripts/lib/cluster.sh
source "$(dirname "$0")/../../scripts/lib/cluster.sh"

export PGCLIENTENCODING=UTF8
cluster_start main
createdb test
createdb --template=template0 --encoding=LATIN1 production

for database in test production; do
	sql -d "$database" <<'SQL'
CREATE EXTENSION de9im;
CREATE SCHEMA "Land";
CREATE TYPE "Land".status AS ENUM ('in use', 'retired');
CREATE TABLE "Land".plots (name text, level integer, status "Land".status, geom de9im_shape);
INSERT INTO "Land".plots
SELECT 'Å' || n, n % 2, CASE n WHEN 4 THEN 'retired' ELSE 'in use' END::"Land".status,
	format('POLYGON((%1$s 0,%2$s 0,%2$s 9,%1$s 9,%1$s 0))', n * 4, n * 4 + 9)
FROM generate_series(1, 9) AS n;
CREATE TABLE wells (id integer, geom de9im_shape);
INSERT INTO wells VALUES (1, 'POINT(5 9.0005)'), (2, 'POINT(5 20)'), (3, NULL), (4, 'POINT(5 30)');
CREATE INDEX ON "Land".plots USING gist (geom);
CREATE INDEX ON wells USING gist (geom);
SQL
done

sql -d test <<'SQL' >/dev/null
SET search_path = "Land", public;
SELECT de9im_add_rule('plots "é"', 'must_not_overlap', 'plots', id_column => 'level, name',
	filter => $$status = 'in use'$$, pair_filter => 'a.level = b.level', tolerance => 0.1);
SELECT de9im_add_rule('wells', 'some coveredby', 'wells', 'plots', other_id_column => 'name', snap => 0.001);
SELECT de9im_add_rule('valid', 'must_be_valid', 'wells');
SELECT de9im_enforce('plots "é"'), de9im_watch('wells');
SELECT de9im_run();
SELECT de9im_accept(fault_id, 'für ' || id) FROM de9im_faults WHERE id IN ('(1,Å1)', '2', '3') AND rule_name <> 'valid';
SQL

# The other database has given the exceptions' numbers to faults of its own.
quietly sql -d production -c "SELECT de9im_add_rule('valid', 'must_be_disjoint', 'wells')" \
	-c "SELECT de9im_add_rule('own', 'must_not_overlap', '\"Land\".plots', id_column => 'name')" -c 'SELECT de9im_run()'
sql -d production -v rules="$(sql -d test -c 'SELECT jsonb_pretty(de9im_export_rules())')" \
	<<<"SELECT de9im_import_rules(:'rules'); SELECT de9im_drop_rule('own')" >/dev/null

outcome() {
	psql -X -q -At -d "$1" 2>&1 <<'SQL'
SELECT de9im_export_rules();
SELECT * FROM de9im_run();
SELECT f.rule_name, id, other_id, location, message, accepted, reason, accepted_at
FROM de9im_faults AS f LEFT JOIN de9im_exceptions USING (fault_id) ORDER BY 1, 2, 3;
INSERT INTO "Land".plots VALUES ('new', 1, 'in use', 'POLYGON((5 1,6 1,6 2,5 1))');
INSERT INTO "Land".plots VALUES ('new', 0, 'in use', 'POLYGON((5 1,6 1,6 2,5 1))');
DELETE FROM wells WHERE id = 4;
SELECT * FROM de9im_run();
SELECT rule_name FROM de9im_runs WHERE rechecked_count IS NOT NULL ORDER BY 1;
SQL
}
outcome test >"$SCRATCH/test"
outcome production | diff --unified "$SCRATCH/test" - || die "the imported rules give other results"
expect_equal "the counts, and the refusal" \
	'plots "é"|4|1 valid|1|0 wells|1|2 ERROR:  transaction violates saved rule "plots "é"" plots "é"|4|1 valid|1|0 wells|0|2' \
	"$(grep -oE '^[^|]+\|[0-9]\|[0-9]|ERROR.*' "$SCRATCH/test" | paste -sd ' ')"
