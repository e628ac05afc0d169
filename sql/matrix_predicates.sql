-- The fixtures of Failure Map record FA-70421 (CC0).
CREATE TEMP TABLE fixtures (matrix text, predicate text, dim_a integer, dim_b integer, expected boolean);
INSERT INTO fixtures VALUES
	('FF2F11212', 'crosses', 2, 2, false),
	('FF2F11212', 'intersects', 2, 2, true),
	('FF2F11212', 'within', 2, 2, false),
	('FF2F11212', 'touches', 2, 2, true),
	('212101212', 'overlaps', 2, 2, true),
	('212101212', 'crosses', 2, 2, false),
	('F0FFFF102', 'touches', 0, 1, true),
	('F0FFFFFF2', 'touches', 0, 0, false),
	('212101212', 'touches', 2, 2, false),
	('212101212', 'intersects', 2, 2, true),
	('2FF1FF212', 'contains', 2, 2, false),
	('2FF1FF212', 'crosses', 2, 2, false),
	('2FF1FF212', 'intersects', 2, 2, true),
	('2FF1FF212', 'disjoint', 2, 2, false),
	('212FF1FF2', 'intersects', 2, 2, true),
	('212FF1FF2', 'contains', 2, 2, true),
	('212FF1FF2', 'covers', 2, 2, true),
	('212FF1FF2', 'disjoint', 2, 2, false),
	('2FF1FF2F2', 'equals', 2, 2, false),
	('2FF1FF2F2', 'disjoint', 2, 2, false);

SELECT *, de9im_evaluate(matrix, predicate, dim_a, dim_b) = expected AS evaluate_ok,
	de9im_matches(matrix, predicate) = expected AS matches_ok
FROM fixtures;

SELECT matrix, dim_a, dim_b, de9im_touches(matrix, dim_a, dim_b) = expected AS touches_ok
FROM fixtures WHERE predicate = 'touches';

--
-- Two points never touch
--
SELECT de9im_evaluate('F0FFFFFF2', 'touches', 0, 0) AS evaluate,
	de9im_touches('F0FFFFFF2', 0, 0) AS touches,
	de9im_matches('F0FFFFFF2', 'touches') AS matches;

-- A point and a line can.
SELECT de9im_evaluate('F0FFFF102', 'touches', 0, 1) AS evaluate,
	de9im_touches('F0FFFF102', 0, 1) AS touches,
	de9im_matches('F0FFFF102', 'touches') AS matches;

--
-- Each named function is the evaluator under its own name
--
SELECT name, bool_and(holds = de9im_evaluate(m, name, a, b)) AS agrees,
	bool_or(holds) AS ever_true, bool_and(holds) AS always_true
FROM unnest('{2FFF1FFF2,FF2FF1212,FF2F11212,0F1FF0102,2FF1FF212,212FF1FF2,212101212,F0FFFF212,FF20F1FF2,212F11FF2}'::text[]) m,
	generate_series(-1, 2) a, generate_series(-1, 2) b,
	LATERAL (VALUES
		('equals', de9im_equals(m, a, b)), ('disjoint', de9im_disjoint(m, a, b)),
		('intersects', de9im_intersects(m, a, b)), ('touches', de9im_touches(m, a, b)),
		('crosses', de9im_crosses(m, a, b)), ('within', de9im_within(m, a, b)),
		('contains', de9im_contains(m, a, b)), ('overlaps', de9im_overlaps(m, a, b)),
		('covers', de9im_covers(m, a, b)), ('coveredby', de9im_coveredby(m, a, b)),
		('containsproperly', de9im_containsproperly(m, a, b))) p (name, holds)
GROUP BY name ORDER BY name COLLATE "C";

--
-- Unknown predicates and NULLs
--
SELECT name, de9im_evaluate('FF2F11212', name, 2, 2) IS NULL AS is_null
FROM unnest(ARRAY['near', '', 'rook', 'F***1****', 'touches+within', NULL]) name;
SELECT de9im_evaluate(NULL, 'touches', 2, 2) IS NULL AS matrix,
	de9im_touches('FF2F11212', NULL, 2) IS NULL AS dimension,
	de9im_matches('FF2F11212', NULL) IS NULL AS relation;

--
-- Input as it is typed and stored
--
SELECT de9im_evaluate(E' ff2f11212\r\n', ' Touches ', 2, 2) AS loose,
	de9im_touches('FF2F11212'::char(9), 2, 2) AS "char(9)",
	de9im_matches('FF2F11212'::char(12), 'f***1****'::varchar) AS padded,
	de9im_touches(dim_b => 2, dim_a => 2, matrix => 'FF2F11212') AS named;

--
-- Malformed input
--
SELECT de9im_touches('', 2, 2);
SELECT de9im_touches('FF2F1121', 2, 2);
SELECT de9im_touches('FF2F112122', 2, 2);
SELECT de9im_touches('  FF2T11212', 2, 2);
SELECT de9im_evaluate('FF2 F11 212', 'near', 2, 2);
SELECT de9im_touches(repeat('F', 100000), 2, 2);
SELECT de9im_touches('FF2F11212', 3, 2);
SELECT de9im_evaluate('FF2F11212', 'touches', 2, -2);
\echo :LAST_ERROR_SQLSTATE
SELECT de9im_matches('FF2F11212', '');
SELECT de9im_matches('FF2F11212', 'touches+');
SELECT de9im_matches('FF2F11212', 'F***1***');
SELECT de9im_matches('FF2F11212', 'within + F***3****');
\echo :LAST_ERROR_SQLSTATE
SELECT de9im_matches('FF2F11212', 'within+Tuoches');
\echo :LAST_ERROR_SQLSTATE
SELECT de9im_matches('FF2F11212', 'ST_CoveredBy');
SELECT de9im_matches('FF2F11212', 'ANYINTERACT');
SELECT de9im_matches('FF2F11212', repeat('touches+', 1000) || 'within');
