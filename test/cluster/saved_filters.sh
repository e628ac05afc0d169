#!/usr/bin/env bash
# A filter that 1.1 stored stays bound through the update, renames, a dump and
# pg_upgrade, with no run of the rule in between.

# shellcheck source=scripts/lib/cluster.sh
source "$(dirname "$0")/../../scripts/lib/cluster.sh"

cluster_start main
sql <<'SQL' >/dev/null
CREATE EXTENSION de9im VERSION '1.1';
CREATE EXTENSION citext;
CREATE TYPE status AS ENUM ('active', 'retired');
CREATE FUNCTION is_set(anyelement) RETURNS boolean IMMUTABLE LANGUAGE sql AS 'SELECT $1 IS NOT NULL';
CREATE TABLE wells (id integer PRIMARY KEY, s status, name citext, geom de9im_shape);
CREATE INDEX ON wells USING gist (geom);
INSERT INTO wells VALUES (1, 'active', 'a', 'POINT(1 1)');

-- As release 1.1 wrote it.  The column s was called state at the last run.
INSERT INTO de9im_rules (name, rule, layer, tolerance, owner, filter, pair_filter,
	search_path, filter_objects, filter_names)
VALUES ('wells', 'must_be_disjoint', 'public.wells', 0, 'postgres',
	$$(state = 'active'::public.status) AND public.is_set(state)$$, 'NOT (a.name IS DISTINCT FROM b.name)',
	'public, pg_temp', '{public.wells,public.wells.s,public.wells.name}', '{wells,state,name}');

CREATE FUNCTION never(status, status) RETURNS boolean IMMUTABLE RETURN false;
CREATE OPERATOR = (LEFTARG = status, RIGHTARG = status, FUNCTION = never);
ALTER EXTENSION de9im UPDATE;
SELECT de9im_enforce('wells');
SQL

# bound WHEN LABEL: the filter takes that label, and compares names as citext.
bound() {
	refused "a twin $1" 'violates saved rule "wells"' \
		-c "INSERT INTO wells VALUES (2, '$2', 'A', 'POINT(1 1)')"
	sql -c "INSERT INTO wells VALUES (2, '$2', 'b', 'POINT(1 1)')" -c 'DELETE FROM wells WHERE id = 2'
}

bound "after the update" active
sql -c "ALTER TYPE status RENAME VALUE 'active' TO 'live'" \
	-c "ALTER TYPE status RENAME VALUE 'retired' TO 'active'" \
	-c 'ALTER TYPE status RENAME TO stage' -c 'ALTER FUNCTION is_set RENAME TO is_known' \
	-c 'ALTER TABLE wells RENAME name TO title' \
	-c 'CREATE SCHEMA "Our types"' -c 'ALTER TYPE stage SET SCHEMA "Our types"' \
	-c 'ALTER EXTENSION citext SET SCHEMA "Our types"'
bound "after renames" live

createdb restored
pg_dump | sql -d restored >/dev/null
PGDATABASE=restored bound "after a restore" live

cluster_upgrade main upgraded
bound "after pg_upgrade" live
refused "an overload" 'other functions or operators than it was saved with' \
	-c 'CREATE FUNCTION is_known("Our types".stage) RETURNS boolean IMMUTABLE RETURN false' \
	-c 'SELECT de9im_run(name) FROM de9im_rules'

# A dump of 1.1 has no bindings, so its filters take no other role's overload.
sql <<'SQL' >/dev/null
DROP FUNCTION is_known("Our types".stage);
CREATE ROLE stranger LOGIN;
GRANT CREATE ON SCHEMA public TO stranger;
INSERT INTO de9im_rules (name, rule, layer, tolerance, owner, filter, search_path)
SELECT name, 'must_be_valid', 'public.wells', 0, 'postgres', filter, 'public, pg_temp'
FROM (VALUES ('call', 'public.is_known(id)'), ('operator', 'id IS DISTINCT FROM 2.5')) AS old (name, filter);
SET ROLE stranger;
CREATE FUNCTION is_known(integer) RETURNS boolean IMMUTABLE RETURN false;
CREATE FUNCTION always(integer, numeric) RETURNS boolean IMMUTABLE RETURN true;
CREATE OPERATOR = (LEFTARG = integer, RIGHTARG = numeric, FUNCTION = always);
SQL
for name in call operator; do
	refused "a stranger's $name" 'may not have been saved with' -c "SELECT de9im_run('$name')"
done
sql -U stranger -c 'DROP FUNCTION is_known(integer)' -c 'DROP OPERATOR = (integer, numeric)'
expect_equal "the same rules without those" 0 \
	"$(sql -c "SELECT sum(faults) FROM unnest('{call, operator}'::text[]) AS old, de9im_run(old)")"
