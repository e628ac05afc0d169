-- Relating shapes: what an answer means

\set square '''POLYGON((0 0,4 0,4 4,0 4,0 0))'''

SELECT name, de9im_relate(a, b) AS matrix,
	de9im_relate(b, a) = de9im_transpose(de9im_relate(a, b)) AS transposes
FROM (VALUES
	('same point', 'POINT(1 1)', 'POINT(1 1)'),
	('Z is ignored', 'POINT(1 1 5)', 'POINTM(1 1 6)'),
	('point at a line''s end', 'POINT(0 0)', 'LINESTRING(0 0,1 1)'),
	('point on an edge', 'POINT(2 0)', :square),
	('crossing lines', 'LINESTRING(0 0,2 2)', 'LINESTRING(0 2,2 0)'),
	('line across an area', 'LINESTRING(-1 2,5 2)', :square),
	('overlapping areas', :square, 'POLYGON((2 2,6 2,6 6,2 6,2 2))'),
	('line of no length', 'LINESTRING(1 1,1 1)', 'POINT(1 1)'),
	('areas count as their union',
		'GEOMETRYCOLLECTION(POLYGON((0 0,2 0,2 4,0 4,0 0)),POLYGON((2 0,4 0,4 4,2 4,2 0)))',
		:square),
	('the area hides a line''s end',
		'GEOMETRYCOLLECTION(POLYGON((0 0,4 0,4 4,0 4,0 0)),LINESTRING(2 2,9 2))',
		'POINT(2 2)'),
	('empty and area', 'LINESTRING EMPTY', :square),
	('both empty', 'POINT EMPTY', 'POLYGON EMPTY'),
	-- As doubles, 3 * 0.1 is not 0.3, but 2 * 0.1 is 0.2.
	('just off a line', 'POINT(0.1 0.3)', 'LINESTRING(0 0,1 3)'),
	('just on a line', 'POINT(0.1 0.2)', 'LINESTRING(0 0,1 2)'),
	('least and greatest', 'POINT(5e-324 5e-324)',
		'LINESTRING(-1.7e308 -1.7e308,1.7e308 1.7e308)'),
	('three lines through 1/3, 1/3', 'LINESTRING(0 0,1 1)',
		'MULTILINESTRING((0 1,1 -1),(1 0,-1 1))')
) AS pairs (name, a, b);

-- Boundary rules, where one, two and three lines end at the point
SELECT ends, array_agg(de9im_relate('POINT(0 0)', lines, rule) ORDER BY rule)
	AS rules_1_to_4
FROM (VALUES
	(1, 'LINESTRING(0 0,1 0)'),
	(2, 'LINESTRING(0 0,1 0,0 1,0 0)'),
	(3, 'MULTILINESTRING((0 0,1 0),(0 0,0 1),(0 0,1 1))')
) AS stars (ends, lines), generate_series(1, 4) AS rule
GROUP BY ends ORDER BY ends;

-- Every predicate is the evaluator applied to the matrix
CREATE TEMP TABLE shapes AS SELECT wkt::de9im_shape AS shape FROM (VALUES
	('POINT EMPTY'), ('POINT(0 0)'), ('POINT(1 1)'), ('MULTIPOINT(1 1,9 9)'),
	('MULTIPOINT(1 1,0 0)'), ('LINESTRING(0 0,4 0)'), ('LINESTRING(2 -1,2 1)'),
	('LINESTRING(2 0,6 0)'), (:square), ('POLYGON((1 1,2 1,1 2,1 1))'),
	('POLYGON((4 0,8 0,4 4,4 0))'), ('POLYGON((2 2,6 2,2 6,2 2))')
) AS inputs (wkt);
SELECT name, count(*) FILTER (WHERE holds) > 0 AS ever_holds,
	bool_and(holds = de9im_matches(de9im_relate(a, b), name)) AS as_matrix,
	bool_and(holds = de9im_relate(a, b, name)) AS as_relation
FROM shapes AS first (a), shapes AS second (b), LATERAL (VALUES
	('equals', de9im_equals(a, b)), ('disjoint', de9im_disjoint(a, b)),
	('intersects', de9im_intersects(a, b)), ('touches', de9im_touches(a, b)),
	('crosses', de9im_crosses(a, b)), ('within', de9im_within(a, b)),
	('contains', de9im_contains(a, b)), ('overlaps', de9im_overlaps(a, b)),
	('covers', de9im_covers(a, b)), ('coveredby', de9im_coveredby(a, b)),
	('containsproperly', de9im_containsproperly(a, b)),
	('T********', a &&# b)
) AS predicates (name, holds)
GROUP BY name ORDER BY name COLLATE "C";

SELECT de9im_equals('POINT EMPTY', 'POINT EMPTY') AS empties_are_equal,
	de9im_relate(NULL, :square) IS NULL AS null_gives_null,
	de9im_relate(b => :square, a => 'POINT(0 0)', relation => ' Within + TOUCHES ')
		AS named_arguments;

-- What cannot be related
SELECT de9im_relate('POINT(0 0)', 'POINT(0 0)', 5);
SELECT de9im_relate('POINT(0 0)', 'POINT(0 0)', 'tuoches');
SELECT de9im_intersects('SRID=4326;POINT(0 0)', 'POINT(9 9)');
SELECT de9im_intersects('SRID=4326;POINT EMPTY', 'SRID=3857;POINT(9 9)');
SELECT de9im_intersects('POINT(NaN NaN)', :square);
SELECT de9im_disjoint(:square, 'MULTILINESTRING((7 7,8 8),(9 9,Infinity 9))');
