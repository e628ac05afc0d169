-- Seeded random edits, some rolled back.  After each, the faults of every
-- watched rule must equal those of a full run, in every column.
--
-- For a longer search: PGOPTIONS='-c test.steps=2000 -c test.seed=0.7'
\i test/sql/random_layers.sql

CREATE TABLE cases AS
SELECT concat_ws(' ', rule, layer, variant) AS name, rule, layer, other, tolerance, snap, filter,
	CASE WHEN other IS NOT NULL THEN filter END AS other_filter,
	CASE WHEN takes_pairs THEN pair_filter END AS pair_filter
FROM rules, (VALUES
	('plain', 0, 0, NULL, NULL),
	('loose', 0.1, 0.01, 'NOT retired', 'a.level = b.level')) v (variant, tolerance, snap, filter, pair_filter);

CREATE PROCEDURE save_rules(units text) LANGUAGE plpgsql AS $$
DECLARE
	c cases;
	name text;
BEGIN
	FOR c IN TABLE cases LOOP
		FOREACH name IN ARRAY ARRAY[c.name, 'full ' || c.name] LOOP
			PERFORM de9im_add_rule(name, c.rule, c.layer, c.other, c.tolerance, snap => c.snap,
				filter => c.filter, other_filter => c.other_filter, pair_filter => c.pair_filter, units => units);
		END LOOP;
		PERFORM de9im_watch(c.name);
		PERFORM de9im_run(c.name);
	END LOOP;
END $$;

CREATE PROCEDURE edit(layer text) LANGUAGE plpgsql AS $$
DECLARE
	victim integer;
	kind integer := pick(40);
	shape de9im_shape := random_shape(layer, pick(11) - 5, pick(11) - 5, NOT EXISTS (TABLE origin));
BEGIN
	-- A row with no place makes the next run a full one, so it does not stay.
	EXECUTE format('SELECT id FROM %I ORDER BY geom IS NOT NULL, hashint4(id + $1) LIMIT 1', layer)
		INTO victim USING pick(100000);
	EXECUTE format(CASE
		WHEN kind = 0 THEN 'UPDATE %I SET geom = NULL WHERE id = $1'
		WHEN kind < 3 THEN $q$UPDATE %I SET id = nextval('ids') WHERE id = $1$q$
		WHEN kind < 6 THEN 'UPDATE %I SET level = nullif(pick(3), 2) WHERE id = $1'
		WHEN kind < 9 THEN 'UPDATE %I SET retired = NOT retired WHERE id = $1'
		WHEN kind < 18 THEN 'UPDATE %I SET geom = $2 WHERE id = $1'
		WHEN kind < 29 THEN 'DELETE FROM %I WHERE id = $1'
		ELSE 'INSERT INTO %I (geom) VALUES ($2)' END, layer) USING victim, shape;
END $$;

CREATE FUNCTION faults_of(name text) RETURNS SETOF text LANGUAGE sql AS $$
	SELECT (id, other_id, matrix, location, reach, message, nearest_id, nearest_distance)::text
	FROM de9im_faults WHERE rule_name = name
$$;

-- A full run scans each row; a local one at most a few.
CREATE FUNCTION rows_scanned(layer regclass) RETURNS numeric LANGUAGE sql AS $$
	SELECT sum(pg_stat_get_xact_tuples_returned(oid)) FROM pg_class WHERE relname ~ ('^' || layer || '(_.)?$')
$$;

CREATE TABLE outcomes (step integer, name text, is_local boolean, faults bigint, missing text[], extra text[]);

CREATE PROCEDURE compare(step integer, edited regclass[]) LANGUAGE plpgsql AS $$
DECLARE
	c cases;
	scanned numeric;
BEGIN
	FOR c IN SELECT * FROM cases WHERE ARRAY[layer, other] && edited LOOP
		scanned := rows_scanned(c.layer);
		PERFORM de9im_run(c.name);
		scanned := rows_scanned(c.layer) - scanned;
		INSERT INTO outcomes SELECT step, c.name, scanned < 30, faults FROM de9im_run('full ' || c.name);
		UPDATE outcomes AS o SET
			missing = ARRAY(SELECT faults_of('full ' || c.name) EXCEPT ALL SELECT faults_of(c.name)),
			extra = ARRAY(SELECT faults_of(c.name) EXCEPT ALL SELECT faults_of('full ' || c.name))
		WHERE o.name = c.name AND missing IS NULL;
	END LOOP;
END $$;
CREATE INDEX ON outcomes (name) WHERE missing IS NULL;

CREATE PROCEDURE edit_at_random(steps integer, units text, addition text DEFAULT '') LANGUAGE plpgsql AS $$
DECLARE
	is_planar boolean := NOT EXISTS (TABLE origin);
	names text[] := ARRAY(TABLE layers);
	edited text[];
	layer text;
BEGIN
	TRUNCATE outcomes;
	CALL fill_layers(coalesce(current_setting('test.seed', true), '0.5')::float8, is_planar);
	EXECUTE addition;
	CALL save_rules(units);
	FOR step IN 1 .. coalesce(current_setting('test.steps', true)::integer, steps) LOOP
		edited := ARRAY[names[1 + step % cardinality(names)]];
		IF pick(4) = 0 THEN
			edited := edited || names[1 + pick(cardinality(names))];
		END IF;
		FOREACH layer IN ARRAY edited LOOP
			FOR i IN 0 .. pick(3) LOOP
				CALL edit(layer);
			END LOOP;
		END LOOP;

		-- An edit that is undone, even with a run that saw it, leaves no trace.
		IF pick(4) = 0 THEN
			COMMIT;
			CALL edit(edited[1]);
			PERFORM de9im_run(name) FROM cases WHERE cases.layer = edited[1]::regclass AND pick(2) = 0;
			ROLLBACK;
		END IF;
		CALL compare(step, edited::regclass[]);
		COMMIT;
	END LOOP;
	PERFORM de9im_drop_rule(name) FROM de9im_rules;
END $$;

-- The first difference under each rule: there must be none.
CREATE VIEW differences AS SELECT DISTINCT ON (name) name, step, missing, extra FROM outcomes
WHERE missing <> '{}' OR extra <> '{}' ORDER BY name, step;
CREATE VIEW locality AS SELECT avg(is_local::integer) > 0.6 AS mostly_local FROM outcomes;

CALL edit_at_random(18, NULL, $$
	INSERT INTO points (geom) SELECT geom FROM points WHERE id % 7 = 0;
	INSERT INTO lines (geom) VALUES ('LINESTRING(0 0,0 0)'), ('LINESTRING(2 1,2 1)')$$);
TABLE differences;
TABLE locality;

-- The rules that this has not put to the test are those that are never local.
SELECT rule, max(faults) > 0 AS had_faults, bool_or(is_local) AS ran_locally
FROM cases LEFT JOIN outcomes USING (name) GROUP BY rule
HAVING (max(faults) > 0 AND bool_or(is_local)) IS NOT TRUE ORDER BY rule COLLATE "C";

-- In metres
DELETE FROM cases WHERE snap = 0;
INSERT INTO origin VALUES (20, 80, false);
CALL edit_at_random(6, 'metres');
TABLE differences;
TABLE locality;

-- As geography, and then around a pole, where the antimeridian ends
UPDATE origin SET longitude = 100, latitude = -40, is_geography = true;
CALL edit_at_random(6, NULL);
TABLE differences;
TABLE locality;
UPDATE origin SET latitude = 90;
CALL edit_at_random(6, NULL);
TABLE differences;

-- Gaps have a method of their own, and get more edits, in a wider layer.
DELETE FROM cases WHERE rule <> 'must_not_have_gaps';
DELETE FROM layers WHERE layer !~ 'areas';
TRUNCATE origin;
CALL edit_at_random(50, NULL, $$
	INSERT INTO areas (geom) SELECT ('POLYGON' || cell(x, y, 1, 1, 0))::de9im_shape
	FROM generate_series(-8, 8) x, generate_series(-8, 8) y WHERE greatest(abs(x), abs(y)) > 4$$);
TABLE differences;
SELECT count(*) FILTER (WHERE is_local) > 3 AS often_local FROM outcomes;

ALTER SEQUENCE de9im_fault_ids RESTART;
DROP SCHEMA random_layers CASCADE;
