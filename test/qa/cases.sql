CREATE EXTENSION de9im;

CREATE TABLE cases (line serial, rule text, layer text, other text, faults bigint);
\copy cases (rule, layer, other, faults) FROM pstdin (HEADER)

CREATE TABLE a (id integer PRIMARY KEY, geom de9im_shape);
CREATE TABLE b (LIKE a INCLUDING ALL);

-- A near miss is one of up to 0.5.
CREATE FUNCTION count_faults(rule text, layer text, other text, snap float8) RETURNS bigint
LANGUAGE sql AS $$
	DELETE FROM a;
	DELETE FROM b;
	INSERT INTO a SELECT id, wkt::de9im_shape
		FROM string_to_table(layer, ';') WITH ORDINALITY AS s (wkt, id);
	INSERT INTO b SELECT id, wkt::de9im_shape
		FROM string_to_table(other, ';') WITH ORDINALITY AS s (wkt, id);
	SELECT count(*) FROM de9im_check(rule, 'a', CASE WHEN other <> '' THEN 'b'::regclass END, snap => snap,
		tolerance => CASE WHEN rule ~* 'narrow|shoots' THEN 0.5 ELSE 0 END)
$$;

-- Moves each vertex by less than a quarter of the snap, and equal vertices of
-- one shape together.
CREATE FUNCTION shake(layer text, snap float8, seed integer) RETURNS text
LANGUAGE sql AS $$
	SELECT string_agg(CASE WHEN m[1] IS NULL THEN m[3] ELSE format('%s %s',
			m[1]::float8 + snap / 6 * hashtextextended(concat_ws(' ', 'x', id, m[1], m[2]), seed) / 2 ^ 63,
			m[2]::float8 + snap / 6 * hashtextextended(concat_ws(' ', 'y', id, m[1], m[2]), seed) / 2 ^ 63)
		END, '' ORDER BY id, place)
	FROM regexp_split_to_table(layer, '(?=;)') WITH ORDINALITY AS s (wkt, id),
		regexp_matches(wkt, '(-?[\d.]+) (-?[\d.]+)|(.)', 'g') WITH ORDINALITY AS t (m, place)
$$;

-- Each rule is run by its title, by its name in SQL, and under a snap on the
-- layers as they are and as shaken.  No snap mends what shaking does to a
-- row's validity, and that of the cluster rule is its tolerance.
CREATE TABLE results AS
SELECT line + 1 AS line, spelling, faults, count_faults(spelling, layer, other, 0) AS counted
FROM cases,
	unnest(ARRAY[rule, lower(translate(regexp_replace(rule, ' \(.*', ''), ' -', '__'))]) AS spelling
UNION ALL
SELECT line + 1, rule || ', snapped', faults, count_faults(rule, layer, other, 1e-6)
FROM cases WHERE rule !~ 'Cluster'
UNION ALL
SELECT line + 1, format('%s, shaken with seed %s', rule, seed), faults,
	count_faults(rule, shake(layer, 1e-6, seed), shake(other, 1e-6, -seed), 1e-6)
FROM cases, generate_series(1, 5) seed WHERE rule !~ 'Invalid|Cluster';

SELECT format('line %s, %s: expected %s faults, found %s', line, spelling, faults, counted)
FROM results WHERE counted <> faults;

DO $$
BEGIN
	IF (SELECT bool_and(counted = faults) FROM results) IS NOT TRUE THEN
		RAISE 'some cases failed, or there are none';
	END IF;
END
$$;
SELECT format('%s cases of topology rules passed', count(*)) FROM cases;
