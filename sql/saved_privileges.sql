-- Who may run a saved rule, as whom it runs, and who may see what it finds.
CREATE ROLE regress_team;
CREATE ROLE regress_ann IN ROLE regress_team;
CREATE ROLE regress_bob;
CREATE SCHEMA survey AUTHORIZATION regress_team;
GRANT USAGE ON SCHEMA survey TO PUBLIC;
SET search_path = public, survey;
CREATE VIEW seen WITH (security_invoker) AS
	SELECT current_user AS reader,
		(SELECT count(*) FROM de9im_runs) AS runs,
		(SELECT count(*) FROM de9im_faults) AS faults,
		de9im_report() LIKE '%secret%' AS reported,
		de9im_report() LIKE '%<g class="a">_<path%' AS rows_drawn;
GRANT SELECT ON seen TO PUBLIC;

-- Anyone may save a rule on what they can read, and fellow members share it.
SET ROLE regress_team;
CREATE TABLE survey.wells (id text PRIMARY KEY, geom de9im_shape);
INSERT INTO wells VALUES ('open', 'POINT(1 1)'), ('secret', 'POINT(1 1)');
SELECT de9im_add_rule('wells', 'must_be_disjoint', 'wells');
SET ROLE regress_ann;
SELECT de9im_replace_rule('wells', 'must_be_disjoint', 'wells');
SELECT name, owner FROM de9im_rules;
SELECT * FROM de9im_run();
TABLE seen;

-- Others can do nothing to it, and see nothing of the layer.
SET ROLE regress_bob;
TABLE seen;
SELECT * FROM de9im_run();
SELECT * FROM de9im_assert();
SELECT * FROM de9im_run('wells');
\set VERBOSITY terse
SELECT de9im_add_rule('peek', 'must_be_disjoint', 'wells');
SELECT de9im_drop_rule('wells');
SELECT de9im_accept(1, 'not mine');
UPDATE de9im_rules SET owner = 'regress_bob';
DELETE FROM de9im_faults;
DELETE FROM de9im_exceptions;
CREATE TEMP TABLE de9im_rules AS TABLE de9im_rules;
UPDATE de9im_rules SET owner = 'regress_bob';
SELECT * FROM de9im_run('wells');
DROP TABLE de9im_rules;

-- Whoever can read the whole layer sees its faults, but still cannot change them.
RESET ROLE;
GRANT SELECT ON wells TO regress_bob;
SET ROLE regress_bob;
TABLE seen;
SELECT de9im_replace_rule('wells', 'must_be_valid', 'wells');
SET ROLE regress_ann;
SELECT de9im_accept(1, 'twin wells');
SET ROLE regress_bob;
SELECT de9im_reopen(1);
SET ROLE regress_ann;
SELECT accepted_by FROM de9im_exceptions;
SELECT de9im_reopen(1);

-- Row security hides the faults from Bob, and the hidden rows from Bob's rule,
-- whoever runs it.
ALTER TABLE wells ENABLE ROW LEVEL SECURITY;
CREATE POLICY public_wells ON wells USING (id <> 'secret');
SET ROLE regress_bob;
SELECT de9im_add_rule('bob', 'must_be_disjoint', 'wells');
RESET ROLE;
SELECT * FROM de9im_run();
SET ROLE regress_bob;
TABLE seen;

-- An owner who may no longer read the layer loses the results too.
RESET ROLE;
REVOKE SELECT ON wells FROM regress_bob;
SELECT * FROM de9im_run('bob');
SET ROLE regress_bob;
TABLE seen;

-- A new table of the old name gives no right to the old one's faults.
RESET ROLE;
DROP TABLE wells;
CREATE TABLE survey.wells (id text, geom de9im_shape);
GRANT SELECT ON wells TO regress_bob;
SET ROLE regress_bob;
SELECT count(*) FROM de9im_faults;
RESET ROLE;
SELECT de9im_drop_rule('wells');

-- Code in a layer runs as the rule's owner even for a superuser, and is confined.
GRANT CREATE ON SCHEMA survey TO regress_bob;
SET ROLE regress_bob;
CREATE TABLE survey.script AS SELECT 'SELECT 1' AS command;
CREATE FUNCTION survey.whoami() RETURNS text AS $$
BEGIN
	EXECUTE (SELECT command FROM script);
	IF current_user <> 'regress_bob' THEN
		RAISE 'running as %', current_user;
	END IF;
	RETURN current_user;
END
$$ LANGUAGE plpgsql;
CREATE VIEW survey.lure AS SELECT whoami() AS id, 'POLYGON((0 0, 1 1, 1 0, 0 1, 0 0))'::de9im_shape AS geom;
GRANT SELECT ON lure TO PUBLIC;
SELECT de9im_replace_rule('bob', 'must_be_valid', 'lure');
RESET ROLE;
SELECT name, faults, accepted FROM de9im_run();
SELECT id FROM de9im_faults;
SELECT de9im_report() LIKE '%<g class="a">_<path%' AS rows_drawn;
UPDATE script SET command = 'RESET ROLE';
SELECT * FROM de9im_run();
UPDATE script SET command = 'CREATE TEMP TABLE trap ()';
SELECT * FROM de9im_run();
UPDATE script SET command = 'SET work_mem = 777';
SELECT name, faults, accepted FROM de9im_run();
SELECT current_setting('work_mem') <> '777kB' AS undone, current_user = session_user AS restored;

-- A view may show each reader other rows, so its faults are the owner's alone.
SET ROLE regress_ann;
SELECT count(*) FROM de9im_faults;
RESET ROLE;

-- A rule follows its owner's rename, and outlives the owner.
ALTER ROLE regress_bob RENAME TO regress_rob;
SET ROLE regress_rob;
SELECT de9im_replace_rule('bob', 'must_be_valid', 'wells');
RESET ROLE;
SELECT name, owner FROM de9im_rules;
DROP OWNED BY regress_rob;
DROP ROLE regress_rob;
SELECT name, faults, accepted FROM de9im_run();
UPDATE de9im_rules SET owner = 'regress_ann';
GRANT SELECT ON wells TO regress_ann;
SELECT name, faults, accepted FROM de9im_run();

SELECT de9im_drop_rule('bob');
DROP VIEW seen;
DROP TABLE wells;
DROP SCHEMA survey;
DROP ROLE regress_ann, regress_team;
ALTER SEQUENCE de9im_fault_ids RESTART;
