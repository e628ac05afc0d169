-- Reads rows of id, WKT, WKT and matrix, and prints each wrong answer.  A pair
-- with no matrix is invalid: its answers need only agree with each other.

SET client_min_messages = warning;
SET jit = off;
CREATE EXTENSION de9im;

CREATE TABLE given (id text, a de9im_shape, b de9im_shape, matrix text);
\copy given FROM pstdin (NULL '')

SELECT id, 'de9im_validate finds no defect'
FROM given
WHERE matrix IS NULL
	AND NOT EXISTS (SELECT FROM de9im_validate(a))
	AND NOT EXISTS (SELECT FROM de9im_validate(b));

CREATE FUNCTION is_refused(a de9im_shape, b de9im_shape) RETURNS boolean
LANGUAGE plpgsql AS $$
BEGIN
	RETURN de9im_relate(a, b) IS NULL;
EXCEPTION WHEN data_exception THEN
	RETURN true;
END $$;

DELETE FROM given WHERE matrix IS NULL AND is_refused(a, b);

CREATE TABLE cases AS
SELECT row_number() OVER ()::integer AS number, id, given.matrix IS NOT NULL AS is_valid,
	ordered.*
FROM given,
	coalesce(matrix, de9im_relate(a, b)) AS known,
	LATERAL (VALUES (a, b, known), (b, a, de9im_transpose(known))) AS ordered (a, b, matrix);

-- Each relation, with a condition on the columns a and b that asks for it.
CREATE TABLE questions AS
SELECT relation, format('de9im_%s(a, b)', relation) AS condition
FROM unnest('{equals, disjoint, intersects, touches, crosses, within, contains,
	overlaps, covers, coveredby, containsproperly}'::text[]) AS relation
UNION ALL
VALUES ('T********', 'a &&# b'),
	('F***1****+0********', $$de9im_relate(a, b, 'F***1****+0********')$$);

CREATE TABLE truths AS
SELECT relation, number
FROM cases, questions
WHERE CASE WHEN is_valid THEN de9im_matches(matrix, relation)
	ELSE de9im_relate(a, b, relation) END;
CREATE INDEX ON truths (relation, number);

-- A shape that comes again and again is kept, so later rounds use the cache.
SELECT id, format('de9im_relate in round %s', round)
FROM cases,
	LATERAL (SELECT generate_series(1, 3) AS round, a AS same_a, b AS same_b) AS rounds
WHERE de9im_relate(same_a, same_b) <> matrix;

SELECT id, 'de9im_intersection_dimension'
FROM cases
WHERE de9im_intersection_dimension(a, b) <> de9im_intersection_dimension(matrix);

SELECT id, 'de9im_locate'
FROM cases
WHERE is_valid
	AND ARRAY(SELECT (cell, dimension) FROM de9im_locate(a, b) ORDER BY cell)::text
		<> ARRAY(SELECT (cell, dimension) FROM de9im_explain(matrix)
			WHERE dimension >= 0 ORDER BY cell)::text;

/*
 * Joins the first shapes to the second, and keeps the pairs that are cases.
 * Most cases lie on top of each other, so it takes a batch at a time.
 */
CREATE FUNCTION wrong_in_joins(path text, column_type text, plan_sign text)
RETURNS TABLE (id text, complaint text)
LANGUAGE plpgsql AS $$
DECLARE
	batch constant integer := 50;
	question record;
	query text;
	plan json;
BEGIN
	EXECUTE format('CREATE TABLE firsts (first integer, a %s);
		CREATE TABLE seconds (second integer, b %1$s);
		CREATE INDEX ON seconds USING gist (b)', column_type);
	FOR start IN 1 .. (SELECT count(*) FROM cases) BY batch LOOP
		TRUNCATE firsts, seconds;
		INSERT INTO firsts SELECT number, a FROM cases WHERE number - start BETWEEN 0 AND batch - 1;
		INSERT INTO seconds SELECT number, b FROM cases WHERE number - start BETWEEN 0 AND batch - 1;

		FOR question IN TABLE questions LOOP
			query := format('SELECT first FROM firsts JOIN seconds
				ON %s AND first - second = 0', question.condition);
			IF start = 1 AND question.relation <> 'disjoint' THEN
				EXECUTE 'EXPLAIN (FORMAT json) ' || query INTO plan;
				ASSERT strpos(plan::text, plan_sign) > 0, format('%s: %s', path, plan);
			END IF;
			RETURN QUERY EXECUTE format(
				'SELECT (SELECT id FROM cases WHERE number = suspect), $1
				FROM (%s UNION ALL
					SELECT number FROM truths WHERE relation = $2 AND number BETWEEN $3 AND $4
				) AS twice (suspect)
				GROUP BY suspect HAVING count(*) <> 2', query)
			USING format('%s by %s', question.condition, path), question.relation,
				start, start + batch - 1;
		END LOOP;
	END LOOP;
	DROP TABLE firsts, seconds;
END $$;

SET enable_bitmapscan = off;
SET de9im.enable_join = off;
SET enable_indexscan = off;
SELECT * FROM wrong_in_joins('plain calls', 'de9im_shape', 'Materialize');

RESET enable_indexscan;
SELECT * FROM wrong_in_joins('an index', 'de9im_shape', 'seconds_b_idx');

SELECT count(*) > 0 AS has_postgis FROM pg_available_extensions WHERE name = 'postgis' \gset
\if :has_postgis
	CREATE EXTENSION de9im_postgis CASCADE;

	-- A polygon with an empty hole cannot be cast to geometry.
	UPDATE cases SET a = replace(a::text, ',EMPTY', ''), b = replace(b::text, ',EMPTY', '');
	SELECT * FROM wrong_in_joins('an index of PostGIS', 'geometry', 'seconds_b_idx');
\endif

RESET de9im.enable_join;
SET enable_nestloop = off;
SELECT * FROM wrong_in_joins('the join node', 'de9im_shape', 'de9im Join');
