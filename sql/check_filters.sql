-- filter, other_filter and pair_filter

CREATE FUNCTION square(x float8, y float8, side float8) RETURNS de9im_shape LANGUAGE sql IMMUTABLE
RETURN format('POLYGON((%1$s %2$s,%3$s %2$s,%3$s %4$s,%1$s %4$s,%1$s %2$s))', x, y, x + side, y + side)::de9im_shape;

-- Rows 1 to 6 all overlap each other.
CREATE TABLE flats (id integer PRIMARY KEY, level integer, "Use" text, retired date, geom de9im_shape);
INSERT INTO flats VALUES
	(1, 0, 'shop', NULL, square(0, 0, 9)),
	(2, 0, 'home', '2020-01-01', square(1, 0, 9)),
	(3, 1, 'home', NULL, square(2, 0, 9)),
	(4, 1, 'shop', NULL, square(3, 0, 9)),
	(5, NULL, 'shed', NULL, square(4, 0, 9)),
	(6, NULL, 'shed', NULL, square(5, 0, 9)),
	(7, 2, 'ruin', '1990-01-01', NULL);
CREATE TABLE levels AS SELECT 1 AS level;

CREATE FUNCTION pairs(filter text, pair_filter text DEFAULT NULL) RETURNS text LANGUAGE sql AS $$
	SELECT string_agg(concat(id, other_id), ' ')
	FROM de9im_check('must_not_overlap', 'flats', filter => filter, pair_filter => pair_filter)
$$;

-- A row that fails the filter does not exist, even if it is a bad one.
SELECT filter, pairs(filter) FROM unnest(ARRAY[
	'level = 0', 'level > 0', 'flats.level = 1 AND retired IS NULL', $$"Use" = 'shed'$$,
	'level = 0 OR level = 2 -- a comment', E'\tlevel\r\n= 1 ', 'level IN (TABLE levels)',
	'false', 'NULL']) filter;

-- A pair is at fault if it passes either way round, and is listed once.
SELECT pair_filter, pairs('id < 7', pair_filter) FROM unnest(ARRAY[
	'a.level = b.level', 'b.level = a.level::bigint', 'a.level IS NOT DISTINCT FROM b.level',
	'a.level = b.level AND a.retired IS NULL AND b.retired IS NULL',
	'(a.level, a."Use") = (b.level + 1, b."Use")', 'a.id = b.id + 5',
	'a.level = b.level OR a."Use" = b."Use"', $$a."Use" = 'shed' AND b.level = 0$$,
	'a.level = a.level AND b.level = 0 AND a.level > 0',
	$$to_jsonb(a) -> 'Use' = to_jsonb(b) -> 'Use'$$,
	'a.level = b.level AND EXISTS (SELECT FROM levels WHERE levels.level = a.level)',
	'false']) pair_filter;

-- Each layer has its own filter, and the pair filter's a is the first layer.
CREATE TABLE doors (id integer PRIMARY KEY, flat bigint, open boolean, geom de9im_shape);
INSERT INTO doors VALUES (11, 1, true, 'POINT(0.5 5)'), (12, 3, true, 'POINT(1.5 5)'),
	(13, 2, true, 'POINT(1.5 6)'), (14, NULL, false, 'POINT(6 6)');
SELECT id FROM de9im_check('must_be_inside', 'doors', 'flats', other_filter => 'id < 7', pair_filter => 'a.flat = b.id');
SELECT id FROM de9im_check('must_be_inside', 'doors', 'flats', filter => 'open',
	other_filter => 'retired IS NULL', pair_filter => 'a.flat = b.id');
SELECT id, other_id FROM de9im_check('contains_one_point', 'flats', 'doors', filter => 'id <= 3', pair_filter => 'a.id = b.flat');

-- One table can be both layers.  A row that is in both is not its own partner.
SELECT id, other_id FROM de9im_check('must_not_overlap_with', 'flats', 'flats',
	filter => $$"Use" = 'shop'$$, other_filter => 'level = 1');

SELECT id, other_id FROM de9im_neighbours('flats', 'overlaps', filter => 'level = 1');
SELECT snap, string_agg(concat(id, other_id), ' ') FROM unnest('{0.9,1}'::float8[]) snap,
	de9im_neighbours('doors', 'intersects', snap => snap, filter => 'id > 11') GROUP BY snap;

-- A filter is one condition, and cannot be anything else.
SELECT pairs('');
SELECT pairs('WHERE level = 1');
SELECT pairs('true ORDER BY 1');
SELECT pairs('*');
SELECT pairs('true FROM levels');
SELECT pairs('true, false');
\set VERBOSITY terse
SELECT pairs('true; DROP TABLE levels');
SELECT pairs('true) UNION (SELECT 1, NULL');
SELECT pairs('true UNION SELECT false');
SELECT pairs('level');
SELECT pairs('count(*) > 1');
SELECT pairs('level = $1');
SELECT pairs('level IN (SELECT level FROM levels FOR UPDATE)');
SELECT pairs('level IN (WITH gone AS (DELETE FROM levels RETURNING level) TABLE gone)');
\set VERBOSITY default
SELECT * FROM de9im_check('must_not_overlap', 'flats', filter => 'id > 0 AND levle = 1');
SELECT * FROM de9im_check('must_not_overlap', 'flats', pair_filter => 'level = b.level');

-- Where a filter has no meaning
SELECT * FROM de9im_check('must_not_overlap', 'flats', other_filter => 'true');
SELECT * FROM de9im_check('must_not_have_gaps', 'flats', pair_filter => 'a.level = b.level');
SELECT * FROM de9im_check('must_be_valid', 'flats', pair_filter => 'true');

-- Filters run with the caller's rights, and see only the rows that a policy shows.
CREATE ROLE regress_filter_user;
GRANT SELECT (id, level, geom) ON flats TO regress_filter_user;
ALTER TABLE flats ENABLE ROW LEVEL SECURITY;
CREATE POLICY low ON flats USING (id <= 3);
CREATE FUNCTION peek(id integer) RETURNS boolean LANGUAGE plpgsql COST 0.001 AS $$
BEGIN
	RAISE NOTICE '% sees row %', current_user, id;
	RETURN true;
END $$;
SET ROLE regress_filter_user;
\set VERBOSITY terse
SELECT pairs('peek(id)', 'a.level = b.level');
SELECT pairs('retired IS NULL');
SELECT pairs(NULL, 'a."Use" = b."Use"');
SELECT pairs(NULL, 'a IS NOT NULL');
SELECT pairs('level IN (TABLE levels)');
SELECT pairs(NULL, 'a.level IN (TABLE levels)');
\set VERBOSITY default
RESET ROLE;

-- An equality narrows the search: among 3,000 stacked levels, the rest of the
-- filter is evaluated for a few pairs a row, and not for all 18 million.
CREATE TABLE tower AS SELECT id, id / 2 AS level, square(id % 2 * 9 - (id = 4001)::int, 0, 9) AS geom
FROM generate_series(0, 5999) id;
CREATE SEQUENCE evaluations;
SET client_min_messages = warning;
SELECT id, other_id FROM de9im_check('must_not_overlap', 'tower',
	pair_filter => $$nextval('evaluations') > 0 AND a.level = b.level$$);
SELECT last_value BETWEEN 3000 AND 13000 AS few FROM evaluations;
RESET client_min_messages;

-- A condition on one row guards an equality, as it would in a join.
SELECT pairs('id < 7', 'a.level <> 0 AND 2 / a.level = b.id');

-- Equal means what the operator says, whatever the bytes.
SELECT pairs('id < 5', 'a.level * 1.0 = b.level * 1.000');

-- GeoJSON columns are layers when they are named.
CREATE TABLE features (id integer PRIMARY KEY, body jsonb, source json);
INSERT INTO features SELECT id, body::jsonb, body::json FROM (VALUES
	(1, '{"type": "Point", "coordinates": [1, 2]}'),
	(2, '{"type": "Feature", "geometry": {"type": "Point", "coordinates": [1, 2]}}'),
	(3, '{"type": "Point"}'), (4, '17'), (5, NULL)) v (id, body);
SELECT geom_column, message FROM unnest('{body,source}'::text[]) geom_column,
	de9im_check('must_be_disjoint', 'features', geom_column => geom_column);

DROP TABLE flats, levels, doors, tower, features;
DROP SEQUENCE evaluations;
DROP FUNCTION square, pairs, peek;
DROP ROLE regress_filter_user;
