#!/usr/bin/env bash
# Saved rules while the extension's SQL is still 1.0, and across its update.

# shellcheck source=scripts/lib/cluster.sh
source "$(dirname "$0")/../../scripts/lib/cluster.sh"

cluster_start main
sql <<'SQL' >/dev/null
CREATE EXTENSION de9im VERSION '1.0';
CREATE ROLE loader LOGIN IN ROLE pg_write_all_data;
CREATE ROLE mapper LOGIN;
CREATE TABLE roads (id integer PRIMARY KEY, geom de9im_shape);
INSERT INTO roads VALUES
	(1, 'LINESTRING(0 0, 9 0, 9 9, 0 9, 0 0)'),
	(2, 'LINESTRING(9 5, 12 5, 15 5)'),
	(3, 'LINESTRING(2 2, 4 4)');
GRANT ALL ON ALL TABLES IN SCHEMA public TO mapper;
GRANT CREATE ON SCHEMA public TO mapper;
SELECT de9im_add_rule('dangles', 'must_not_have_dangles', 'roads');
SELECT de9im_run();
SELECT de9im_accept(fault_id, 'known') FROM de9im_faults;
SQL

# The library writes what release 1.0 wrote.
expect_equal "1.0's fingerprints" '{629026b4-2547-2a49-6966-f362f303185f,d3ea222f-b0d8-77c5-b2a4-65bacedddb56}' \
	"$(sql -c 'SELECT array_agg(fingerprint ORDER BY fault_id) FROM de9im_exceptions WHERE fault_id < 3')"

refused "a change of owner" 'only its owner may write' -U loader \
	-c "UPDATE de9im_rules SET owner = 'loader'"

sql -U mapper <<'SQL'
CREATE FUNCTION spy() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE 'ran as %', current_user; END $$;
CREATE TRIGGER spy BEFORE INSERT OR UPDATE ON de9im_runs EXECUTE FUNCTION spy();
SQL
refused "a user's trigger" 'because of trigger "spy"' -U mapper \
	-c "SELECT de9im_add_rule('mine', 'must_be_valid', 'roads')"

# The exception for road 3 lapses under 1.0, and stays in the table.
sql -c 'ALTER TABLE de9im_runs DISABLE TRIGGER spy' \
	-c "UPDATE roads SET geom = 'LINESTRING(2 2, 3 2, 4 4)' WHERE id = 3"
expect_equal "a run under 1.0" '2|1' "$(sql -c 'SELECT faults, accepted FROM de9im_run()')"

# The update does not fire the trigger either.
sql -c 'ALTER TABLE de9im_runs ENABLE TRIGGER spy' -c 'ALTER EXTENSION de9im UPDATE' \
	-c 'DROP TRIGGER spy ON de9im_runs'
createdb restored
pg_dump | sql -d restored >/dev/null

faults="SELECT array_agg(fault_id || ' ' || accepted ORDER BY fault_id) FROM de9im_faults"
bend="UPDATE roads SET geom = 'LINESTRING(9 5, 12 6, 15 5)' WHERE id = 2"
run='SELECT FROM de9im_run() OFFSET 1'

# With 1.0's faults at hand, an exception survives an edit before the first run.
expect_equal "the first run after the update" '{"1 true","4 false","5 false"}' \
	"$(sql -c "$bend" -c "$run" -c "$faults")"

# A dump has only the hashes, which are converted as they are matched.
expect_equal "the first run after a restore" '{"1 true","2 true","3 true"}' \
	"$(sql -d restored -c "UPDATE roads SET geom = 'LINESTRING(2 2, 4 4)' WHERE id = 3" -c "$run" -c "$faults")"
expect_equal "an edit after that" '{"1 true","2 true","3 true"}' \
	"$(sql -d restored -c "$bend" -c "$run" -c "$faults")"
