-- Seeded random edits under every rule.  An enforced rule must refuse just
-- those that add a fault, as judged from two full runs of de9im_check.
--
-- For a longer search: PGOPTIONS='-c test.steps=200 -c test.seed=0.7'
\i test/sql/random_layers.sql

CREATE TYPE fault AS (id text, other_id text, location de9im_shape);
CREATE TABLE verdicts (rule de9im_rules, edit text, adds_fault boolean, is_refused boolean);

CREATE FUNCTION faults(r de9im_rules) RETURNS fault[] LANGUAGE sql
RETURN ARRAY(SELECT (id, other_id, location)::fault FROM de9im_check(r.rule, r.layer::regclass, r.other::regclass,
	r.tolerance, snap => r.snap, filter => r.filter, pair_filter => r.pair_filter, units => r.units));

-- The locations that one list has more often than the other.
CREATE FUNCTION surplus(faults fault[], others fault[]) RETURNS de9im_shape[] LANGUAGE sql
RETURN ARRAY(
	SELECT location::de9im_shape FROM (
		SELECT location::text, CASE WHEN location IS NULL THEN id END FROM unnest(faults) EXCEPT ALL
		SELECT location::text, CASE WHEN location IS NULL THEN id END FROM unnest(others)) AS s);

-- The snap allows for the rounding of locations.  NULL if new ones overlap, which takes a count.
CREATE FUNCTION adds_fault(before fault[], after fault[]) RETURNS boolean LANGUAGE sql
RETURN CASE
	WHEN EXISTS (
		SELECT FROM unnest(surplus(after, before)) AS new
		WHERE de9im_relate(new, (
			SELECT format('%sGEOMETRYCOLLECTION(%s)', substring(new::text, '.*;'),
				string_agg(regexp_replace(old::text, '.*;', ''), ','))::de9im_shape
			FROM unnest(surplus(before, after)) AS old WHERE de9im_dwithin(old, new, 1) HAVING count(*) > 0),
			'coveredby', 1e-14) IS NOT TRUE) THEN true
	WHEN NOT EXISTS (
		SELECT FROM unnest(surplus(after, before)) WITH ORDINALITY AS a (new, n),
			unnest(surplus(after, before)) WITH ORDINALITY AS b (new, n)
		WHERE a.n < b.n AND de9im_relate(a.new, b.new, 'T********')) THEN false END;

CREATE FUNCTION random_edit(layer regclass) RETURNS text LANGUAGE sql
RETURN format((ARRAY[
		'INSERT INTO %s (geom) VALUES (%3$L)',
		'DELETE FROM %s WHERE id = %s',
		'UPDATE %s SET geom = %3$L WHERE id = %2$s',
		'UPDATE %s SET retired = NOT retired, level = 1 - level WHERE id = %s'])[1 + pick(4)],
	layer, format('(SELECT id FROM %s ORDER BY hashint4(id + %s) LIMIT 1)', layer, pick(100000)),
	random_shape(layer::text, pick(11) - 5, pick(11) - 5, false));

CREATE PROCEDURE try_edits(r de9im_rules) LANGUAGE plpgsql AS $$
DECLARE
	before fault[] := faults(r);
	after fault[];
	edit text;
BEGIN
	FOR step IN 1 .. coalesce(current_setting('test.steps', true), '3')::integer LOOP
		edit := random_edit(CASE pick(2) WHEN 0 THEN r.layer ELSE coalesce(r.other, r.layer) END::regclass);
		BEGIN
			EXECUTE edit;
			after := faults(r);
			SET CONSTRAINTS ALL IMMEDIATE;
			INSERT INTO verdicts VALUES (r, edit, adds_fault(before, after), false);
			before := after;
		EXCEPTION WHEN check_violation THEN
			INSERT INTO verdicts VALUES (r, edit, adds_fault(before, after), true);
		END;
		COMMIT;
	END LOOP;
END $$;

CREATE PROCEDURE try_rules(tolerance float8, snap float8, filter text, pair_filter text) LANGUAGE plpgsql AS $$
DECLARE
	c rules;
	r de9im_rules;
BEGIN
	CALL fill_layers(coalesce(current_setting('test.seed', true), '0.5')::float8, false);
	FOR c IN TABLE rules LOOP
		PERFORM de9im_add_rule('random', c.rule, c.layer, c.other, tolerance, snap => snap,
			filter => filter, pair_filter => CASE WHEN c.takes_pairs THEN pair_filter END);
		PERFORM de9im_enforce('random');
		SELECT * INTO r FROM de9im_rules;
		CALL try_edits(r);
		PERFORM de9im_drop_rule('random');
	END LOOP;
END $$;

CALL try_rules(0, 0, NULL, NULL);
CALL try_rules(0.1, 0.01, 'NOT retired', 'a.level = b.level');

-- On the sphere, across the antimeridian.
INSERT INTO origin VALUES (180, 60, true);
CALL try_rules(0, 0.01, NULL, NULL);

-- There must be none.
SELECT (rule).rule, (rule).snap, edit, is_refused FROM verdicts WHERE is_refused <> adds_fault;

SELECT count(*) FILTER (WHERE is_refused) > 50 AS many_refused, count(*) FILTER (WHERE NOT is_refused) > 50 AS many_passed,
	count(*) FILTER (WHERE adds_fault IS NULL) < 10 AS few_undecided
FROM verdicts;

DROP SCHEMA random_layers CASCADE;
