-- A watched rule is checked only where its layers were edited, with the same result.
\set VERBOSITY terse
CREATE FUNCTION square(x float8, y float8, side float8 DEFAULT 10) RETURNS de9im_shape IMMUTABLE
	RETURN format('POLYGON((%1$s %2$s,%3$s %2$s,%3$s %4$s,%1$s %4$s,%1$s %2$s))', x, y, x + side, y + side);

-- Runs a rule.  Says whether the run read most of a layer, and whether it agrees with de9im_check.
CREATE FUNCTION rows_read() RETURNS numeric
	RETURN (SELECT sum(seq_tup_read + coalesce(idx_tup_fetch, 0)) FROM pg_stat_xact_user_tables
		WHERE relname NOT LIKE 'de9im%');
CREATE FUNCTION run(wanted text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
	before numeric := rows_read();
	result record;
	extent text;
	agrees boolean;
BEGIN
	SELECT * INTO result FROM de9im_run(wanted);
	extent := CASE WHEN rows_read() - before > 400 THEN 'full' ELSE 'local' END;
	SELECT (SELECT array_agg((id, other_id, location, message)::text ORDER BY id, other_id)
			FROM de9im_faults WHERE rule_name = name) IS NOT DISTINCT FROM array_agg(fault ORDER BY id, other_id)
			FILTER (WHERE fault IS NOT NULL) AND count(fault) = result.faults + result.accepted
		INTO agrees
	FROM de9im_rules LEFT JOIN LATERAL (
		SELECT id, other_id, (id, other_id, location, message)::text AS fault
		FROM de9im_check(rule, layer::regclass, other::regclass, filter => filter, pair_filter => pair_filter)
	) AS faults ON true
	WHERE name = wanted GROUP BY name;
	RETURN format('%s run: %s open, %s accepted%s', extent, result.faults, result.accepted,
		CASE WHEN agrees IS NOT TRUE THEN ', WRONG' END);
END $$;
\pset tuples_only on
\pset format unaligned

CREATE TABLE plots (id integer PRIMARY KEY, note text, retired boolean, geom de9im_shape);
INSERT INTO plots SELECT n, NULL, NULL, square(n % 40 * 10, n / 40 * 10) FROM generate_series(0, 1599) AS n;
SELECT de9im_add_rule('apart', 'must_not_overlap', 'plots', filter => 'retired IS NULL');
SELECT de9im_watch('apart');
CREATE INDEX ON plots USING gist (geom);
ANALYZE plots;
SELECT run('apart');
SELECT run('apart');

-- Each kind of edit.
INSERT INTO plots VALUES (2000, NULL, NULL, square(5, 5));
SELECT run('apart');
UPDATE plots SET geom = square(200, 205) WHERE id = 2000;
SELECT run('apart');
SELECT count(*) FROM de9im_fixed_faults;
COPY plots (id, geom) FROM STDIN;
2001	POLYGON((301 301,302 301,302 302,301 301))
\.
SELECT run('apart');
SELECT id, other_id FROM de9im_faults WHERE is_new;
SELECT de9im_accept(fault_id, 'a hut') FROM de9im_faults WHERE is_new;
UPDATE plots SET retired = true WHERE id = 2000;
SELECT run('apart');
UPDATE plots SET id = 2002 WHERE id = 2001;
SELECT run('apart');
UPDATE plots SET id = 2001 WHERE id = 2002;
SELECT run('apart');
INSERT INTO plots (id, geom) VALUES (2001, square(50, 50, 1)) ON CONFLICT (id) DO UPDATE SET geom = excluded.geom;
SELECT run('apart');
DELETE FROM plots WHERE id = 2001;
SELECT run('apart');

-- A column that the rule does not read makes nothing dirty.
UPDATE plots SET note = 'surveyed';
SELECT count(*) FROM de9im_dirty_areas;

-- A run sees its own transaction's edits, and a rollback undoes both.
BEGIN;
INSERT INTO plots VALUES (2003, NULL, NULL, square(15, 10));
SAVEPOINT edited;
SELECT run('apart');
ROLLBACK TO edited;
SAVEPOINT unwatched;
SELECT de9im_unwatch('apart');
ROLLBACK TO unwatched;
INSERT INTO plots VALUES (2004, NULL, NULL, square(115, 10));
COMMIT;
SELECT run('apart');
BEGIN;
DELETE FROM plots WHERE id > 2000;
SELECT run('apart');
COMMIT;
SELECT count(*) FROM de9im_dirty_areas;

-- Replication's edits count.
SET session_replication_role = replica;
UPDATE plots SET retired = NULL WHERE id = 2000;
RESET session_replication_role;
SELECT run('apart');

-- More edits than are kept one by one, and rows that have no place.
INSERT INTO plots SELECT n, NULL, NULL, square(1000 + n % 200 * 10, n / 200 * 10) FROM generate_series(10000, 22000) AS n;
SELECT cardinality(areas) < 10000 FROM de9im_dirty_areas;
DELETE FROM plots WHERE id >= 10000;
VACUUM ANALYZE plots;
INSERT INTO plots (id) VALUES (2005);
SELECT run('apart');
DELETE FROM plots WHERE id = 2005;
SELECT run('apart');

-- What no trigger sees brings a full run.
ALTER TABLE plots DISABLE TRIGGER ALL;
DELETE FROM plots WHERE id = 2000;
ALTER TABLE plots ENABLE TRIGGER ALL;
SELECT run('apart');
SELECT de9im_watch('apart');
SELECT run('apart');
SELECT format('ALTER TABLE plots DISABLE TRIGGER %1$I; INSERT INTO plots (id, geom) VALUES (2006, square(1, 1, 1));
	ALTER TABLE plots ENABLE ALWAYS TRIGGER %1$I', tgname) AS load
FROM pg_trigger WHERE tgname LIKE 'de9im\_track%' \gset
:load;
SELECT run('apart');
ALTER TABLE plots ALTER retired TYPE boolean USING nullif(id = 2006, false);
SELECT run('apart');
ALTER TABLE plots DROP retired;
-- The rule is broken, but edits go on.
UPDATE plots SET geom = square(2, 2, 1) WHERE id = 2006;
ALTER TABLE plots ADD retired boolean;
SELECT run('apart');

-- Renames are followed.
ALTER TABLE plots RENAME TO lots;
ALTER TABLE lots RENAME retired TO "Gone";
SELECT run('apart');
UPDATE lots SET "Gone" = true WHERE id = 2006;
SELECT run('apart');

BEGIN;
CREATE TEMP TABLE kept ON COMMIT DROP AS TABLE lots;
TRUNCATE lots;
INSERT INTO lots SELECT id, note, geom FROM kept;
SELECT run('apart');
TRUNCATE lots;
SELECT faults FROM de9im_run('apart');
INSERT INTO lots SELECT id, note, geom FROM kept WHERE id < 2000;
COMMIT;
SELECT run('apart');

-- Two layers, one partitioned, with a partition whose columns are in another order.
CREATE TABLE wells (id integer, zone integer, geom de9im_shape) PARTITION BY LIST (zone);
CREATE TABLE wells_1 PARTITION OF wells FOR VALUES IN (1);
CREATE TABLE wells_2 (geom de9im_shape, zone integer, id integer);
ALTER TABLE wells ATTACH PARTITION wells_2 FOR VALUES IN (2);
CREATE INDEX ON wells USING gist (geom);
INSERT INTO wells SELECT n, n % 2 + 1, format('POINT(%s %s)', n % 40 * 10 + 5, n / 40 * 10 + 5) FROM generate_series(0, 1599) AS n;
ANALYZE wells, lots;
SELECT de9im_add_rule('watered', 'contains_point', 'lots', 'wells');
SELECT de9im_watch('watered');
SELECT run('watered');
DELETE FROM wells_2 WHERE id = 801;
SELECT run('watered');
UPDATE wells SET zone = 2, geom = 'POINT(15 205)' WHERE id = 820;
SELECT run('watered');
DELETE FROM lots WHERE id = 820;
SELECT run('watered');
CREATE TABLE wells_3 PARTITION OF wells FOR VALUES IN (3);
SELECT run('watered');
UPDATE wells SET zone = 3 WHERE id = 500;
SELECT run('watered');
TRUNCATE wells_3;
SELECT run('watered');
ALTER TABLE wells DETACH PARTITION wells_2;
DELETE FROM wells_2 WHERE id = 901;
ALTER TABLE wells ATTACH PARTITION wells_2 FOR VALUES IN (2);
SELECT run('watered');
ALTER TABLE wells DETACH PARTITION wells_2;
SELECT run('watered');

-- A table that inherits from a layer.
CREATE TABLE huts () INHERITS (lots);
CREATE INDEX ON huts USING gist (geom);
SELECT run('apart');
SELECT de9im_watch('apart');
SELECT run('apart');
INSERT INTO huts (id, geom) VALUES (3000, square(71, 71, 1));
SELECT run('apart');
DROP TABLE huts;
SELECT run('apart');

-- A table with no key, whose ids change with each update and each rewrite.
CREATE TABLE keyless AS SELECT geom FROM lots UNION ALL SELECT square(1, 1, 1);
CREATE INDEX ON keyless USING gist (geom);
ANALYZE keyless;
SELECT de9im_add_rule('keyless', 'must_not_overlap', 'keyless');
SELECT de9im_watch('keyless');
SELECT run('keyless');
UPDATE keyless SET geom = geom WHERE ctid = '(0,1)';
SELECT run('keyless');
VACUUM FULL keyless;
SELECT run('keyless');
SELECT de9im_drop_rule('keyless');
DROP TABLE keyless;

-- A local run reads only the exceptions of the faults that it finds.
BEGIN;
INSERT INTO lots (id, geom) VALUES (3000, square(0, 0, 300));
SELECT run('apart');
SELECT count(de9im_accept(fault_id, 'an estate')) FROM de9im_faults WHERE rule_name = 'apart';
SELECT idx_tup_fetch + seq_tup_read AS before FROM pg_stat_xact_user_tables WHERE relname = 'de9im_exceptions' \gset
UPDATE lots SET geom = 'POLYGON((10 10,10 20,20 20,20 10,10 10))' WHERE id = 41;
SELECT run('apart');
SELECT idx_tup_fetch + seq_tup_read - :before < 20 FROM pg_stat_xact_user_tables WHERE relname = 'de9im_exceptions';
ROLLBACK;

-- What cannot be tracked.
CREATE VIEW shown AS TABLE lots;
SELECT de9im_add_rule('untracked', 'must_not_overlap', 'shown');
SELECT de9im_watch('untracked');
INSERT INTO lots (id, geom) VALUES (3001, square(71, 71, 1));
SELECT run('untracked');
SELECT de9im_replace_rule('untracked', 'must_not_overlap', 'lots', filter => 'id IN (SELECT id FROM wells)');
SELECT de9im_replace_rule('untracked', 'must_not_overlap', 'lots', filter => 'id < random()');
SELECT de9im_drop_rule('untracked');
DROP VIEW shown;

-- Only the owner of every layer may watch, and a trigger on another table does nothing.
CREATE ROLE regress_reader;
CREATE SCHEMA own AUTHORIZATION regress_reader;
GRANT SELECT ON lots TO regress_reader;
SELECT count(*) FROM de9im_run();
SET ROLE regress_reader;
SELECT de9im_add_rule('theirs', 'must_be_valid', 'lots');
SELECT de9im_watch('theirs');
SELECT de9im_unwatch('apart');
CREATE TABLE own.decoy (LIKE lots);
CREATE TRIGGER decoy AFTER INSERT ON own.decoy FOR EACH ROW EXECUTE FUNCTION de9im_track('apart');
CREATE TRIGGER misuse BEFORE UPDATE ON own.decoy EXECUTE FUNCTION de9im_track();
INSERT INTO own.decoy (id) VALUES (1);
UPDATE own.decoy SET id = 2;
RESET ROLE;
SELECT count(*) FROM de9im_dirty_areas;
SELECT de9im_drop_rule('theirs');
DROP OWNED BY regress_reader;
DROP ROLE regress_reader;

-- Nothing is left behind.
CREATE VIEW traces AS SELECT format('%s triggers, %s dirty areas, %s extents',
	(SELECT count(*) FROM pg_trigger WHERE tgfoid = 'de9im_track'::regproc),
	(SELECT count(*) FROM de9im_dirty_areas), (SELECT count(*) FROM de9im_fault_extents));
DELETE FROM lots WHERE id = 7;
SELECT de9im_drop_rule('watered');
TABLE traces;
SELECT de9im_unwatch('apart');
TABLE traces;
SELECT de9im_watch('apart');
SELECT run('apart');
DELETE FROM lots WHERE id = 8;
DROP TABLE lots;
SELECT * FROM de9im_run();
TABLE traces;

SELECT de9im_drop_rule('apart');
DROP VIEW traces;
DROP TABLE wells, wells_2;
DROP FUNCTION run, rows_read, square;
ALTER SEQUENCE de9im_fault_ids RESTART;
