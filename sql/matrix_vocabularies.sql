\pset null -
CREATE TEMP TABLE pairs (scene text, matrix text);
INSERT INTO pairs VALUES
	('equal areas', '2FFF1FFF2'),
	('areas apart', 'FF2FF1212'),
	('areas sharing an edge', 'FF2F11212'),
	('areas sharing a corner', 'FF2F01212'),
	('area and the filling of its hole', 'FF2F112F2'),
	('overlapping areas', '212101212'),
	('area deep in another', '2FF1FF212'),
	('area at the edge of another', '2FF11F212'),
	('area around another', '212FF1FF2'),
	('area around another, to its edge', '212F11FF2'),
	('crossing lines', '0F1FF0102'),
	('line through an area', '101FF0212'),
	('area around a line through it', '1F20F1102'),
	('line grazing from inside', '10F0FF212'),
	('line along a boundary', 'F1FF0F212'),
	('equal points', '0FFFFFFF2'),
	('two empty shapes', 'FFFFFFFF2');

SELECT scene, de9im_classify(matrix) AS ogc, de9im_classify(matrix, 'Egenhofer') AS egenhofer,
	de9im_classify(matrix, ' RCC8') AS rcc8, de9im_classify(matrix, 'sdo') AS sdo
FROM pairs;
SELECT de9im_classify('2FFF1FFF2', 'esri');

SELECT scene, de9im_intersection_dimension(matrix) AS shared, de9im_transpose(matrix), de9im_predicates(matrix)
FROM pairs;

-- The relation changes from row to row.
SELECT relation, array_agg(matrix ORDER BY matrix COLLATE "C") FILTER (WHERE de9im_matches(matrix, relation))
FROM pairs, unnest(ARRAY['rook', 'bishop', 'queen', 'sfCrosses', 'crosses', 'sfOverlaps', 'sfEquals',
	'sdo_inside + SDO_TOUCH', 'sdo_overlaps', 'ehcovers+0********']) WITH ORDINALITY r (relation, n)
GROUP BY n, relation ORDER BY n;

SELECT * FROM de9im_explain('FF2F01102');
