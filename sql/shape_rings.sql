-- Areas against linear rings, and the dimension that two areas share

CREATE TEMP TABLE figures (name, shape) AS SELECT name, wkt::de9im_shape FROM (VALUES
	('square', 'POLYGON((0 0,6 0,6 6,0 6,0 0))'),
	('frame', 'POLYGON((0 0,6 0,6 6,0 6,0 0),(2 2,4 2,4 4,2 4,2 2))'),
	('two parts', 'MULTIPOLYGON(((0 0,6 0,6 6,0 6,0 0)),((8 0,9 0,9 1,8 0)))')
) AS inputs (name, wkt);

-- A ring has no boundary, so IB, BB and EB are F.  Rows that fail are marked.
SELECT area, ring, de9im_relate(shape, 'LINEARRING' || vertices) AS matrix,
	CASE WHEN de9im_relate(shape, 'LINEARRING' || vertices) = expected
		AND de9im_relate('LINEARRING' || vertices, shape) = de9im_transpose(expected)
	THEN 'ok' ELSE 'FAILED' END AS both_orders
FROM (VALUES
	(1, 'square', 'far away', '(20 20,21 20,20 21,20 20)', 'FF2FF11F2'),
	(2, 'square', 'around it', '(-1 -1,7 -1,7 7,-1 7,-1 -1)', 'FF2FF11F2'),
	(3, 'square', 'inside', '(1 1,2 1,1 2,1 1)', '1F2FF1FF2'),
	(4, 'square', 'inside, at a point', '(0 3,2 2,2 4,0 3)', '1F20F1FF2'),
	(5, 'square', 'inside, along an edge', '(0 1,2 2,0 3,0 1)', '1F21F1FF2'),
	(6, 'square', 'outside, at a corner', '(6 6,7 6,7 7,6 6)', 'FF20F11F2'),
	(7, 'square', 'outside, along an edge', '(6 1,7 2,6 3,6 1)', 'FF21F11F2'),
	(8, 'square', 'crossing', '(5 1,7 1,7 2,5 1)', '1F20F11F2'),
	(9, 'square', 'crossing, along an edge', '(3 0,7 0,7 3,3 3,3 0)', '1F21F11F2'),
	(10, 'square', 'its shell', '(6 6,6 0,3 0,0 0,0 6,6 6)', 'FF21FFFF2'),
	(11, 'frame', 'its shell', '(0 0,6 0,6 6,0 6,0 0)', 'FF21F1FF2'),
	(12, 'frame', 'its hole', '(2 2,4 2,4 4,2 4,2 2)', 'FF21F1FF2'),
	(13, 'frame', 'loose in the hole', '(2.5 2.5,3 2.5,3 3,2.5 2.5)', 'FF2FF11F2'),
	(14, 'frame', 'in the hole, at points', '(3 2,4 3,2 3,3 2)', 'FF20F11F2'),
	(15, 'frame', 'around the hole', '(1 1,5 1,5 5,1 5,1 1)', '1F2FF1FF2'),
	(16, 'two parts', 'one shell', '(0 0,6 0,6 6,0 6,0 0)', 'FF21F1FF2'),
	(17, 'two parts', 'between the parts', '(6 0,8 0,7 -1,6 0)', 'FF20F11F2')
) AS cases (number, area, ring, vertices, expected)
JOIN figures ON name = area ORDER BY number;

SELECT area, other, de9im_intersection_dimension(shape, wkt) AS dimension,
	CASE WHEN de9im_intersection_dimension(shape, wkt) = expected
		AND de9im_intersection_dimension(wkt, shape) = expected
		AND de9im_intersection_dimension(de9im_relate(shape, wkt)) = expected
		AND de9im_relate(wkt, shape) = de9im_transpose(de9im_relate(shape, wkt))
	THEN 'ok' ELSE 'FAILED' END AS both_orders
FROM (VALUES
	(1, 'square', 'crossing', 'POLYGON((5 5,7 5,7 7,5 5))', 2),
	(2, 'square', 'nested', 'POLYGON((1 1,2 1,1 2,1 1))', 2),
	(3, 'square', 'identical', 'POLYGON((6 6,6 0,0 0,0 6,6 6))', 2),
	(4, 'square', 'along an edge', 'POLYGON((6 1,7 2,6 3,6 1))', 1),
	(5, 'frame', 'filling the hole', 'POLYGON((2 2,4 2,4 4,2 4,2 2))', 1),
	(6, 'square', 'at a corner', 'POLYGON((6 6,7 6,7 7,6 6))', 0),
	(7, 'frame', 'in the hole, at points', 'POLYGON((3 2,4 3,2 3,3 2))', 0),
	(8, 'frame', 'loose in the hole', 'POLYGON((2.5 2.5,3 2.5,3 3,2.5 2.5))', -1),
	(9, 'two parts', 'between the parts', 'POLYGON((7 0,7.5 0,7 1,7 0))', -1)
) AS cases (number, area, other, wkt, expected)
JOIN figures ON name = area ORDER BY number;
