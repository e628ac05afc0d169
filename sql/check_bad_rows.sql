-- A bad row is one fault, and the check goes on without it.

\pset null '-'
CREATE TABLE imported (id integer PRIMARY KEY, wkt text);
INSERT INTO imported VALUES
	(1, 'SRID=2056;POLYGON((0 0,4 0,4 4,0 4,0 0))'),
	(2, NULL),
	(3, 'POLYGON EMPTY'),
	(4, 'SRID=2056;POLYGON((0 0,4 4,4 0,0 4,0 0))'),
	(5, 'SRID=2056;POLYGON((0 0,4 0,4 4'),
	(6, 'SRID=2056;CIRCULARSTRING(1 0,1e308 1,1e307 0)'),
	(7, 'SRID=2056;LINESTRING(1 1,NaN 2)'),
	(8, 'SRID=4326;POLYGON((0 0,4 0,4 4,0 4,0 0))'),
	(9, 'SRID=2056;POINT Z(1 1 1)'),
	(10, 'SRID=2056;POLYGON((3 0,8 0,8 4,3 4,3 0))'),
	(11, 'SRID=2056;GEOMETRYCOLLECTION(POINT EMPTY)');
SELECT id, other_id, reach IS NULL AS no_reach, CASE WHEN id <> '1' THEN location END AS location, message
FROM de9im_check('must_not_overlap', 'imported');

-- No tolerance hides them, and a point is valid.
SELECT array_agg(id) FROM de9im_check('must_be_valid', 'imported', tolerance => 1e9);

-- Those of the second layer are in other_id.
CREATE TABLE wells (id text PRIMARY KEY, wkb bytea);
INSERT INTO wells VALUES
	('inside', '\x010100002008080000000000000000f03f000000000000f03f'),
	('short', '\x0101000020');
SELECT id, other_id FROM de9im_check('must_be_properly_inside', 'wells', 'imported');
SELECT message FROM de9im_check('must_be_valid', 'wells');

-- What may only be missing because a row was left out says so.
CREATE TABLE cells (id integer PRIMARY KEY, geom de9im_shape);
INSERT INTO cells VALUES
	(1, 'POLYGON((0 0,9 0,9 9,0 9,0 0),(1 1,3 1,3 3,1 3,1 1),(6 6,7 6,7 7,6 6))'),
	(2, 'POLYGON((1 1,3 1,3 3,2 3,2 4,2 3,1 3,1 1))');
CREATE TABLE sites (id integer PRIMARY KEY, geom de9im_shape);
INSERT INTO sites VALUES (1, 'POINT(2 2)'), (2, 'POINT(20 20)');
SELECT id, message FROM de9im_check('must_not_have_gaps', 'cells');
SELECT id, other_id, message FROM de9im_check('union coveredby', 'sites', 'cells');

-- Layers with different SRIDs are refused before they are read to the end.
CREATE VIEW endless AS
SELECT id, 'SRID=4326;POINT(0 0)'::de9im_shape AS geom
FROM (SELECT 1 / (1000 - generate_series(1, 2000)) AS id) s;
SELECT * FROM de9im_check('some within', 'endless', 'imported');
SELECT * FROM de9im_check('some within', 'sites', 'endless');

-- Layers with no sound rows
DELETE FROM sites;
SELECT count(*) FROM de9im_check('must_not_have_gaps', 'sites');
SELECT count(*) FROM de9im_check('must_be_covered_by', 'sites', 'sites');
SELECT id, message FROM de9im_check('contains_point', 'cells', 'sites');
INSERT INTO sites VALUES (1, NULL);
SELECT id, message FROM de9im_check('must_not_have_gaps', 'sites');

DROP VIEW endless;
DROP TABLE imported, wells, cells, sites;
