-- Rings that touch themselves at a point, as shapefiles and ArcGIS allow

CREATE TEMP TABLE spellings (name, touching, valid) AS
SELECT name, touching::de9im_shape, valid::de9im_shape FROM (VALUES
	('inverted shell', 'POLYGON((0 0,0 10,10 10,10 5,5 6,5 5,10 5,10 0,0 0))',
		'POLYGON((0 0,0 10,10 10,10 0,0 0),(10 5,5 6,5 5,10 5))'),
	('at the least vertex', 'POLYGON((0 0,10 0,10 10,0 10,0 0,2 6,6 2,0 0))',
		'POLYGON((0 0,10 0,10 10,0 10,0 0),(0 0,2 6,6 2,0 0))'),
	('mid-edge', 'POLYGON((0 0,10 0,10 10,6 10,5 0,4 10,0 10,0 0))',
		'MULTIPOLYGON(((0 0,5 0,4 10,0 10,0 0)),((5 0,10 0,10 10,6 10,5 0)))'),
	('exverted hole', 'POLYGON((0 0,10 0,10 10,0 10,0 0),(5 5,2 4,2 6,5 5,8 6,8 4,5 5))',
		'POLYGON((0 0,10 0,10 10,0 10,0 0),(5 5,2 4,2 6,5 5),(5 5,8 6,8 4,5 5))')
) AS inputs (name, touching, valid);

-- Each is related as its valid spelling is, and is still reported.
SELECT name, de9im_relate(touching, other) AS matrix,
	de9im_relate(touching, other) = de9im_relate(valid, other) AS as_valid,
	de9im_equals(touching, touching) AS equals_itself,
	de9im_equals(touching, valid) AS equals_valid,
	(SELECT string_agg(reason, ', ') FROM de9im_validate(touching)) AS reported
FROM spellings, CAST('POLYGON((0 0,5 5,10 5,10 0,0 0))' AS de9im_shape) AS other;

-- Shapes that are beyond repair equal themselves too.
SELECT wkt, de9im_equals(wkt::de9im_shape, wkt::de9im_shape) FROM (VALUES
	('POLYGON((0 0,2 2,2 0,0 2,0 0))'),
	('POLYGON((0 0,4 0,6 0,4 0,4 4,0 0))'),
	('POLYGON((0 0,1 1,2 2,0 0))'),
	('POLYGON((0 0,4 0,4 4,0 0),(0 0,4 0,4 4,0 0))'),
	('MULTIPOLYGON(((0 0,4 0,4 4,0 0)),((0 0,4 4,0 4,0 0)))')
) AS inputs (wkt);
