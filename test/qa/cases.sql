CREATE EXTENSION de9im;

CREATE TABLE cases (line serial, rule text, layer text, other text, faults bigint);
\copy cases (rule, layer, other, faults) FROM pstdin (HEADER)

CREATE TABLE a (id integer PRIMARY KEY, geom de9im_shape);
CREATE TABLE b (LIKE a INCLUDING ALL);

CREATE FUNCTION count_faults(rule text, layer text, other text) RETURNS bigint
LANGUAGE sql AS $$
	DELETE FROM a;
	DELETE FROM b;
	INSERT INTO a SELECT id, wkt::de9im_shape
		FROM string_to_table(layer, ';') WITH ORDINALITY AS s (wkt, id);
	INSERT INTO b SELECT id, wkt::de9im_shape
		FROM string_to_table(other, ';') WITH ORDINALITY AS s (wkt, id);
	SELECT count(*) FROM de9im_check(rule, 'a', CASE WHEN other <> '' THEN 'b'::regclass END)
$$;

-- Each rule is run by its title, and by its name in SQL.
CREATE TABLE results AS
SELECT line + 1 AS line, spelling, faults, count_faults(spelling, layer, other) AS counted
FROM cases,
	unnest(ARRAY[rule, lower(translate(regexp_replace(rule, ' \(.*', ''), ' -', '__'))]) AS spelling;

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
