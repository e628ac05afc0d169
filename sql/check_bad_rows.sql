-- A bad row is a fault.  The check goes on with it made valid, or without it.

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
	(2, 'POLYGON((1 1,3 3,2 2,1 1))');
CREATE TABLE sites (id integer PRIMARY KEY, geom de9im_shape);
INSERT INTO sites VALUES (1, 'POINT(2 2)'), (2, 'POINT(20 20)');
SELECT id, message FROM de9im_check('must_not_have_gaps', 'cells');
SELECT id, other_id, message FROM de9im_check('union coveredby', 'sites', 'cells');

-- An invalid row takes part: this one fills the hole, but for its spike.
UPDATE cells SET geom = 'POLYGON((1 1,3 1,3 3,2 3,2 4,2 3,1 3,1 1))' WHERE id = 2;
SELECT id, message FROM de9im_check('must_not_have_gaps', 'cells');
SELECT id, message FROM de9im_check('must_not_overlap', 'cells');
SELECT id, other_id, message FROM de9im_check('union coveredby', 'sites', 'cells');
SELECT * FROM de9im_neighbours('cells', 'rook');

-- It is one fault, even where the rule is not for areas.
INSERT INTO cells VALUES (3, 'LINESTRING(0 0,1 0,0 1,0 0)');
SELECT id, message FROM de9im_check('must_not_self_overlap', 'cells');
DELETE FROM cells WHERE id = 3;

-- The reach of loops.  The small lobe of the bow tie is a triangle with sides of
-- 6, 8 and 10, whose circle is 4 across.  Row 2 winds twice around a square of 2.
-- Row 3 has a hole outside too, and row 4 an arc that cuts its ring by 0.6 mm.
CREATE TABLE loops (id integer PRIMARY KEY, geom de9im_shape);
INSERT INTO loops VALUES
	(1, 'POLYGON((-6 0,60 0,0 80,0 -8,-6 0))'),
	(2, 'POLYGON((100 0,140 0,140 12,110 12,110 10,112 10,112 40,100 40,100 0))'),
	(3, 'POLYGON((194 0,260 0,200 80,200 -8,194 0),(250 70,251 70,250 71,250 70))'),
	(4, 'CURVEPOLYGON(COMPOUNDCURVE((2651027.722 1230590.441,2651030.355 1230596.029,2651013.010 1230605.029,2651007.934 1230594.772),
		CIRCULARSTRING(2651007.934 1230594.772,2651010.064 1230596.997,2651013.101 1230597.511,2651015.502 1230597.074,2651017.829 1230596.337),
		(2651017.829 1230596.337,2651027.722 1230590.441)))');
SELECT id, round(reach::numeric, CASE id WHEN '4' THEN 4 ELSE 1 END) AS reach, message FROM de9im_check('must_not_overlap', 'loops');
SELECT rule, array_agg(id) FROM unnest('{must_not_overlap,must_be_valid,must_be_larger_than_cluster_tolerance}'::text[]) rule,
	de9im_check(rule, 'loops', tolerance => 3) GROUP BY rule ORDER BY rule;

-- On the sphere, row 1 at a thousandth of a degree to the unit: 4 times 111 m.
SELECT de9im_geography('POLYGON((-0.006 0,0.06 0,0 0.08,0 -0.008,-0.006 0))'::de9im_shape) AS geom INTO TEMP globe_loops;
SELECT round(reach / 10) * 10 BETWEEN 440 AND 450 AS is_right FROM de9im_check('must_not_overlap', 'globe_loops');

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
DROP TABLE imported, wells, cells, sites, loops;
