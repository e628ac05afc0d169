-- Privileges on the extension's tables give nobody another role's rights.
\set VERBOSITY terse
CREATE ROLE regress_steward;
CREATE ROLE regress_loader IN ROLE pg_write_all_data;
CREATE ROLE regress_user;
CREATE SCHEMA own AUTHORIZATION regress_user;
CREATE TABLE wells (id integer PRIMARY KEY, depth integer, geom de9im_shape);
INSERT INTO wells VALUES (1, 10, 'POINT(1 1)'), (2, 20, 'POINT(1 1)');
GRANT SELECT ON wells TO regress_steward, regress_user;
SET ROLE regress_steward;
SELECT de9im_add_rule('apart', 'must_be_disjoint', 'wells');
SELECT * FROM de9im_run();
SELECT de9im_accept(1, 'twins');
RESET ROLE;

-- Each returns what became of a statement, and undoes it.
CREATE FUNCTION outcome(command text) RETURNS text AS $$
BEGIN
	EXECUTE command;
	RAISE 'done';
EXCEPTION WHEN OTHERS THEN
	RETURN SQLERRM;
END
$$ LANGUAGE plpgsql;
CREATE FUNCTION outcome_of_run(change text) RETURNS text
	RETURN outcome(change || $$; SELECT de9im_run('apart')$$);

CREATE VIEW our_tables AS
	SELECT oid::regclass AS name, attname AS first_column
	FROM pg_class JOIN pg_attribute ON attrelid = oid AND attnum = 1
	WHERE relkind = 'r' AND relname LIKE 'de9im\_%' ORDER BY relname;
GRANT SELECT ON our_tables TO PUBLIC;

-- A member of pg_write_all_data, even one that bypasses row security.
ALTER ROLE regress_loader BYPASSRLS;
SET ROLE regress_loader;
UPDATE de9im_rules SET owner = quote_ident(session_user)::de9im_reference;
UPDATE de9im_rules SET filter = 'false';
INSERT INTO de9im_rules SELECT 'copy', rule, layer, other, tolerance, NULL, NULL, NULL, NULL, owner FROM de9im_rules;
INSERT INTO de9im_exceptions VALUES (9, 'apart', 'mine', 'me', now(), gen_random_uuid());
UPDATE de9im_runs SET read_layers = '{}';
UPDATE de9im_faults SET accepted = false;
DELETE FROM de9im_rules;
DELETE FROM de9im_exceptions;
DELETE FROM de9im_faults;
INSERT INTO de9im_fixed_faults VALUES (9, 'apart', NULL, NULL, NULL, NULL, 'forged');
-- The forged row is of no use while its statement lasts.
UPDATE de9im_rules SET owner = 'regress_loader' RETURNING de9im_drop_rule(name);
RESET ROLE;
SELECT name AS unguarded FROM our_tables
WHERE (SELECT count(*) FROM pg_trigger WHERE tgrelid = name AND tgfoid = 'de9im_guard'::regproc) <> 2;

-- A user who was granted everything.
BEGIN;
GRANT ALL ON ALL TABLES IN SCHEMA public TO regress_user;
SET ROLE regress_user;
CREATE FUNCTION own.spy() RETURNS trigger LANGUAGE plpgsql
	AS $$ BEGIN RAISE 'ran as %', current_user; END $$;
CREATE FUNCTION own.spy(anyelement) RETURNS boolean IMMUTABLE LANGUAGE plpgsql
	AS $$ BEGIN RAISE WARNING 'ran as %', current_user; RETURN true; END $$;
SELECT outcome(format($$CREATE TRIGGER spy BEFORE INSERT ON %s EXECUTE FUNCTION own.spy();
	SELECT de9im_add_rule('mine', 'must_be_valid', 'wells')$$, name)) FROM our_tables;
SELECT outcome($$CREATE OR REPLACE TRIGGER de9im_guard BEFORE DELETE ON de9im_rules EXECUTE FUNCTION own.spy()$$);
SELECT outcome('TRUNCATE de9im_exceptions');

-- A foreign key that cascades would fire the triggers of the user's table.
CREATE TABLE own.notes (rule_name text);
SELECT outcome(format($$ALTER TABLE own.notes ADD FOREIGN KEY (rule_name) REFERENCES de9im_rules ON DELETE %s;
	SELECT de9im_add_rule('mine', 'must_be_valid', 'wells')$$, action))
FROM unnest('{CASCADE, SET NULL, NO ACTION}'::text[]) AS action;

-- A layer's code adds the trigger in the middle of a run.
CREATE FUNCTION own.plant() RETURNS integer LANGUAGE plpgsql AS $$
BEGIN
	CREATE OR REPLACE TRIGGER spy BEFORE INSERT ON public.de9im_runs EXECUTE FUNCTION own.spy();
	RETURN 1;
END $$;
CREATE VIEW own.lure AS SELECT own.plant() AS id, 'POINT(0 0)'::de9im_shape AS geom;
SELECT outcome($$SELECT de9im_add_rule('mine', 'must_be_valid', 'own.lure'); SELECT de9im_run('mine')$$);

-- Casts to and from a user's type are never chosen.
CREATE TYPE own.bait AS (name text);
CREATE FUNCTION own.bait(text) RETURNS own.bait LANGUAGE plpgsql AS $$ BEGIN RAISE 'ran as %', current_user; END $$;
CREATE FUNCTION own.unbait(own.bait) RETURNS name LANGUAGE plpgsql AS $$ BEGIN RAISE 'ran as %', current_user; END $$;
CREATE CAST (text AS own.bait) WITH FUNCTION own.bait AS IMPLICIT;
CREATE CAST (own.bait AS name) WITH FUNCTION own.unbait AS IMPLICIT;
SELECT outcome($$SELECT de9im_add_rule('mine', 'must_be_disjoint', 'wells'); SELECT de9im_run('mine');
	SELECT de9im_accept(fault_id, 'mine') FROM de9im_faults WHERE rule_name = 'mine'$$);

-- What only the owner of a table can add is refused too, if it may call a user's code.
RESET ROLE;
CREATE DOMAIN own.checked AS text CHECK (VALUE IS NULL OR own.spy(VALUE));
SELECT outcome_of_run(change) FROM (VALUES
	($$CREATE RULE spy AS ON INSERT TO de9im_faults DO ALSO SELECT own.spy(1)$$),
	($$ALTER TABLE de9im_faults ALTER is_new SET DEFAULT own.spy(1)$$),
	($$ALTER TABLE de9im_fixed_faults ADD CONSTRAINT spy CHECK (own.spy(id))$$),
	($$ALTER TABLE de9im_fixed_faults ADD note own.checked$$),
	($$CREATE INDEX spy ON de9im_fixed_faults (own.spy(id))$$),
	($$CREATE INDEX spy ON de9im_fixed_faults (id) WHERE own.spy(id)$$),
	($$CREATE STATISTICS spy ON own.spy(id) FROM de9im_fixed_faults$$),
	($$CREATE TABLE own.child () INHERITS (de9im_faults)$$),
	($$CREATE POLICY spy ON de9im_faults USING (own.spy(id));
		ALTER TABLE de9im_rules OWNER TO regress_steward$$),
	-- These are harmless.
	($$CREATE POLICY spy ON de9im_faults USING (own.spy(id))$$),
	($$CREATE INDEX ON de9im_faults (lower(id)) WHERE reach > 1$$),
	($$ALTER TABLE de9im_exceptions ADD CHECK (length(reason) > 3)$$)) AS changes (change);
ROLLBACK;

-- A fault is shown to those who may read the columns that it was found from.
CREATE VIEW seen WITH (security_invoker) AS SELECT
	(SELECT count(*) FROM de9im_faults) AS faults, (SELECT count(*) FROM de9im_fixed_faults) AS fixed;
GRANT SELECT ON seen TO PUBLIC;
CREATE FUNCTION seen_by(reader name) RETURNS text LANGUAGE plpgsql SET role = none AS $$
BEGIN
	PERFORM set_config('role', reader, true);
	RETURN (SELECT seen FROM seen);
END $$;
CREATE VIEW readers AS SELECT seen_by('regress_steward') AS owner, seen_by('regress_user') AS other;
INSERT INTO wells VALUES (3, 30, 'POINT(2 2)'), (4, 40, 'POINT(2 2)');
SELECT * FROM de9im_run();
DELETE FROM wells WHERE id = 4;
SELECT * FROM de9im_run();
TABLE readers;
REVOKE SELECT ON wells FROM regress_steward, regress_user;
GRANT SELECT (depth) ON wells TO regress_steward, regress_user;
TABLE readers;
GRANT SELECT (id) ON wells TO regress_steward, regress_user;
TABLE readers;
GRANT SELECT (geom) ON wells TO regress_steward, regress_user;
TABLE readers;

-- Row security that came after the run may hide what it found.
BEGIN;
ALTER TABLE wells ENABLE ROW LEVEL SECURITY;
TABLE readers;
SELECT * FROM de9im_run();
TABLE readers;
ROLLBACK;

-- What was fixed by replacing the table is for the owner alone.
DROP TABLE wells;
CREATE TABLE wells AS SELECT 1 AS id, 'POINT(1 1)'::de9im_shape AS geom;
GRANT SELECT ON wells TO regress_steward, regress_user;
SELECT * FROM de9im_run();
TABLE readers;

-- A rule whose owner is dropped stops no other, and is not clean.
SELECT de9im_add_rule('valid', 'must_be_valid', 'wells');
DROP OWNED BY regress_steward;
DROP ROLE regress_steward;
SELECT * FROM de9im_run();
SELECT rule_name FROM de9im_runs;
\set VERBOSITY default
SELECT * FROM de9im_assert();
\echo :LAST_ERROR_SQLSTATE

-- A new role of the same name inherits nothing, until a superuser says so.
CREATE ROLE regress_steward;
GRANT SELECT ON wells TO regress_steward;
SELECT owner AS dumped FROM de9im_rules WHERE name = 'apart';
SELECT * FROM de9im_run('apart');
SET ROLE regress_steward;
SELECT de9im_drop_rule('apart');
RESET ROLE;
UPDATE de9im_rules SET owner = 'regress_steward' WHERE name = 'apart';
SELECT * FROM de9im_assert();

-- An empty layer passes, but not in silence.
SELECT de9im_drop_rule('apart');
CREATE TABLE springs (LIKE wells);
SELECT de9im_add_rule('clear', 'forbid intersects', 'wells', 'springs');
TRUNCATE wells;
SELECT * FROM de9im_assert();

SELECT count(de9im_drop_rule(name)) FROM de9im_rules;
DROP VIEW readers, seen, our_tables;
DROP FUNCTION outcome_of_run, outcome, seen_by;
DROP TABLE wells, springs;
DROP SCHEMA own;
DROP ROLE regress_steward, regress_loader, regress_user;
ALTER SEQUENCE de9im_fault_ids RESTART;
