#!/usr/bin/env bash
# Old SQL is refused until the update, and 1.0's exceptions hold after it.

# shellcheck source=scripts/lib/cluster.sh
source "$(dirname "$0")/../../scripts/lib/cluster.sh"

cluster_start main
sql <<'SQL' >/dev/null
CREATE EXTENSION de9im VERSION '1.0';
CREATE ROLE mapper LOGIN;
CREATE TABLE roads (id integer PRIMARY KEY, geom de9im_shape);
INSERT INTO roads VALUES
	(1, 'LINESTRING(0 0, 9 0, 9 9, 0 9, 0 0)'),
	(2, 'LINESTRING(9 5, 12 5, 15 5)'),
	(3, 'LINESTRING(2 2, 3 2, 4 4)');
GRANT ALL ON ALL TABLES IN SCHEMA public TO mapper;
GRANT CREATE ON SCHEMA public TO mapper;
CREATE VIEW checked AS SELECT * FROM de9im_check('must_be_valid', 'roads');
CREATE VIEW paired AS SELECT * FROM de9im_neighbours('roads');
CREATE VIEW reported AS SELECT de9im_report();
CREATE VIEW added AS SELECT de9im_add_rule('valid', 'must_be_valid', 'roads')::text;
CREATE VIEW replaced AS SELECT de9im_replace_rule('valid', 'must_be_valid', 'roads')::text;

-- As release 1.0 wrote them.  Road 3 has been bent since its ends were accepted.
INSERT INTO de9im_rules (name, rule, layer, tolerance, owner)
VALUES ('dangles', 'must_not_have_dangles', 'public.roads', 0, 'postgres');
INSERT INTO de9im_runs VALUES ('dangles', now(), 'postgres', '{roads}');
INSERT INTO de9im_faults VALUES
	(1, 'dangles', '2', NULL, NULL, 'POINT(15 5)', NULL, '', true, '629026b4-2547-2a49-6966-f362f303185f'),
	(4, 'dangles', '3', NULL, NULL, 'POINT(2 2)', NULL, '', false, '3e7ed67b-fce2-90ca-af4d-05f334b72dd8'),
	(5, 'dangles', '3', NULL, NULL, 'POINT(4 4)', NULL, '', false, 'b38360c7-60b9-c13b-ed0d-c8656eda467e');
INSERT INTO de9im_exceptions VALUES
	(1, 'dangles', 'known', 'postgres', now(), '629026b4-2547-2a49-6966-f362f303185f'),
	(2, 'dangles', 'known', 'postgres', now(), 'd3ea222f-b0d8-77c5-b2a4-65bacedddb56'),
	(3, 'dangles', 'known', 'postgres', now(), '9987d2ff-4d24-89f0-c6bd-8f2766323f01');
SELECT setval('de9im_fault_ids', 5);
SQL

views=(checked paired reported added replaced)
for query in "${views[@]/#/TABLE }" 'SELECT de9im_run()' 'SELECT de9im_reopen(1)'; do
	refused "$query under 1.0" 'run ALTER EXTENSION de9im UPDATE' -c "$query"
done
expect_equal "a function on shapes under 1.0" 2 \
	"$(sql -c "SELECT id FROM roads WHERE de9im_touches(geom, 'POINT(15 5)')")"

# The update does not fire a user's trigger.
sql -U mapper <<'SQL'
CREATE FUNCTION spy() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE 'ran as %', current_user; END $$;
CREATE TRIGGER spy BEFORE INSERT OR UPDATE ON de9im_runs EXECUTE FUNCTION spy();
SQL
sql -c "ALTER EXTENSION de9im UPDATE TO '1.1'"
refused "a run under 1.1" 'must be updated from version 1.1' -c 'SELECT de9im_run()'
sql -c 'ALTER EXTENSION de9im UPDATE' -c 'DROP TRIGGER spy ON de9im_runs'
for view in "${views[@]}"; do
	refused "the view $view" 'is left over from version 1.0' -c "TABLE $view"
done

createdb --template=postgres renumbered
createdb restored
pg_dump | sql -d restored >/dev/null

faults="SELECT array_agg(fault_id || ' ' || accepted ORDER BY fault_id) FROM de9im_faults"
bend="UPDATE roads SET geom = 'LINESTRING(9 5, 12 6, 15 5)' WHERE id = 2"
run='SELECT FROM de9im_run() OFFSET 1'

# With 1.0's faults at hand, an exception survives an edit before the first run.
expect_equal "the first run after the update" '{"1 true","4 false","5 false"}' \
	"$(sql -c "$bend" -c "$run" -c "$faults")"

# Under an enforced rule, a fault that 1.0 accepted may come back before any run.
createdb --template=restored enforced
quietly sql -d enforced -c 'DELETE FROM roads WHERE id = 3' -c "SELECT de9im_enforce('dangles')"
refused "a road with other ends" 'violates saved rule' -d enforced -c "INSERT INTO roads VALUES (3, 'LINESTRING(2 2, 4 5)')"
sql -d enforced -c "INSERT INTO roads VALUES (3, 'LINESTRING(2 2, 4 4)')"

# The last run has the locations, so its exceptions survive a reload with other ids.
expect_equal "a reload after the update" '{"1 true","6 false","7 false"}' \
	"$(sql -d renumbered -c 'UPDATE roads SET id = id + 10' -c "$run" -c "$faults")"

# A dump has only the hashes, which are converted as they are matched.
expect_equal "the first run after a restore" '{"1 true","2 true","3 true"}' \
	"$(sql -d restored -c "UPDATE roads SET geom = 'LINESTRING(2 2, 4 4)' WHERE id = 3" -c "$run" -c "$faults")"
expect_equal "an edit after that" '{"1 true","2 true","3 true"}' \
	"$(sql -d restored -c "$bend" -c "$run" -c "$faults")"
