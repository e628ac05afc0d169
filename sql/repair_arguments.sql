-- What de9im_repair refuses, and what apply promises.
CREATE TABLE plots (id integer, note json, geom de9im_shape);
INSERT INTO plots VALUES
	(1, NULL, 'POLYGON((0 0,21 0,21 10,0 10,0 0))'),
	(2, NULL, 'POLYGON((20 0,30 0,30 10,20 10,20 0))'),
	(3, NULL, 'POLYGON((29 0,50 0,50 10,29 10,29 0))');
CREATE VIEW overlaps_left AS SELECT count(*) FROM de9im_check('must_not_overlap', 'plots');
\pset format unaligned

SELECT id FROM de9im_repair(NULL, 2);
SELECT id FROM de9im_repair('plots', NULL);
SELECT id FROM de9im_repair('plots', -1);
SELECT id FROM de9im_repair('plots', 'NaN');
SELECT id FROM de9im_repair('plots', 0);
SELECT id FROM de9im_repair('plots', 'infinity');
SELECT id FROM de9im_repair('plots', 2, '{}');
SELECT id FROM de9im_repair('plots', 2, '{NULL}');
SELECT id FROM de9im_repair('plots', 2, '{must_not_overlpa}');
SELECT id FROM de9im_repair('plots', 2, '{must_not_have_gaps}');
SELECT id FROM de9im_repair('plots', 2, '{must_not_have_overshoots}');
SELECT id FROM de9im_repair('plots', 2, '{" Must Not Overlap (Area)"}');
SELECT id FROM de9im_repair('plots', 2, priority => 'rank');
SELECT id FROM de9im_repair('plots', 2, priority => 'note');
SELECT id FROM de9im_repair('plots', 2, priority => 'max(id)');
SELECT id FROM de9im_repair('plots', 2, priority => 'generate_series(1, 2)');
SELECT id FROM de9im_repair('plots', 2, priority => 'id FROM plots');
SELECT id FROM de9im_repair('plots', 2, locked => 'id');
SELECT id FROM de9im_repair('plots', 2, locked => 'true; DROP TABLE plots');
SELECT id FROM de9im_repair('plots', 2, filter => 'colour IS NULL');
SELECT id FROM de9im_repair('plots', 2, id_column => 'number');
SELECT id FROM de9im_repair('plots', 2, geom_column => 'outline');
SELECT id FROM de9im_repair('plots', 2, units => 'feet');
SELECT id FROM de9im_repair('plots', 2, apply => NULL);

-- A condition that is null does not hold, and subqueries work.
SELECT id FROM de9im_repair('plots', 2, locked => 'NULL', filter => 'id IN (SELECT 1 UNION SELECT 2)');

CREATE TABLE others (id integer, geom de9im_shape);
SELECT id FROM de9im_repair('others', 1, apply => true);
INSERT INTO others VALUES (1, 'POINT(0 0)');
SELECT id FROM de9im_repair('others', 1);
UPDATE others SET geom = de9im_geography('POLYGON((0 0,1 0,1 1,0 0))');
SELECT id FROM de9im_repair('others', 1);

-- A preview needs only to read.
CREATE VIEW shown AS TABLE plots;
CREATE TABLE spelled AS SELECT id, geom::text FROM plots;
BEGIN READ ONLY;
SELECT id FROM de9im_repair('shown', 2) UNION ALL SELECT id FROM de9im_repair('spelled', 2);
SELECT id FROM de9im_repair('plots', 2, apply => true);
ROLLBACK;
SELECT id FROM de9im_repair('shown', 2, apply => true);
SELECT id FROM de9im_repair('spelled', 2, apply => true);

BEGIN;
UPDATE plots SET id = 1 WHERE id = 2;
SELECT id FROM de9im_repair('plots', 2, apply => true);
ROLLBACK;

-- All the rows are updated, or none.
CREATE FUNCTION object() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
	IF TG_ARGV[0] = 'raise' THEN
		RAISE 'not this one';
	ELSIF TG_ARGV[0] = 'cancel' THEN
		PERFORM pg_cancel_backend(pg_backend_pid()), pg_sleep(60);
	END IF;
	RETURN NULL;
END $$;
CREATE TRIGGER object BEFORE UPDATE ON plots FOR EACH ROW WHEN (NEW.id = 3) EXECUTE FUNCTION object('raise');
\set VERBOSITY terse
SELECT id FROM de9im_repair('plots', 2, apply => true);
CREATE OR REPLACE TRIGGER object BEFORE UPDATE ON plots FOR EACH ROW WHEN (NEW.id = 3) EXECUTE FUNCTION object('cancel');
SELECT id FROM de9im_repair('plots', 2, apply => true);
\set VERBOSITY default
CREATE OR REPLACE TRIGGER object BEFORE UPDATE ON plots FOR EACH ROW WHEN (NEW.id = 3) EXECUTE FUNCTION object();
SELECT id FROM de9im_repair('plots', 2, apply => true);
DROP TRIGGER object ON plots;
TABLE overlaps_left;

-- It is all done even if few of its rows are fetched, and it sees the transaction's edits.
BEGIN;
INSERT INTO plots VALUES (4, NULL, 'POLYGON((49 0,55 0,55 10,49 10,49 0))');
SELECT id FROM de9im_repair('plots', 2, apply => true) LIMIT 1;
TABLE overlaps_left;
ROLLBACK;

-- It acts as the caller.
CREATE ROLE regress_de9im_steward;
GRANT SELECT (id, geom) ON plots TO regress_de9im_steward;
SET ROLE regress_de9im_steward;
SELECT id FROM de9im_repair('plots', 2, priority => $$CASE WHEN current_user = 'regress_de9im_steward' THEN id END$$);
SELECT id FROM de9im_repair('plots', 2, locked => 'note IS NULL');
\set VERBOSITY terse
SELECT id FROM de9im_repair('plots', 2, apply => true);
\set VERBOSITY default
RESET ROLE;
GRANT SELECT, UPDATE ON plots TO regress_de9im_steward;
ALTER TABLE plots ENABLE ROW LEVEL SECURITY;
CREATE POLICY first_two ON plots USING (id < 3);
SET ROLE regress_de9im_steward;
SELECT id FROM de9im_repair('plots', 2);
SELECT id FROM de9im_repair('plots', 2, apply => true);
RESET ROLE;

-- Partitions, whose rows share their places; a key of two columns; awkward names.
CREATE TABLE "change" (town text, layer integer, "re paired" de9im_shape, PRIMARY KEY (town, layer))
	PARTITION BY LIST (town);
CREATE TABLE east PARTITION OF "change" FOR VALUES IN ('east');
CREATE TABLE west PARTITION OF "change" DEFAULT;
INSERT INTO "change" SELECT CASE id WHEN 1 THEN 'west' ELSE 'east' END, id, geom FROM plots ORDER BY id;
SELECT id FROM de9im_repair('change', 2, apply => true);
SELECT * FROM "change" ORDER BY layer;

DROP VIEW shown, overlaps_left;
DROP TABLE plots, others, spelled, "change";
DROP FUNCTION object;
DROP ROLE regress_de9im_steward;
