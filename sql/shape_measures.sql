-- de9im_shared_area and de9im_shared_length.  Each expected value is worked out
-- from the figure, and each query lists the cases that miss it.

CREATE TEMP TABLE cases (name text, a de9im_shape, b de9im_shape, area float8, length float8);
\set square '''POLYGON((0 0,4 0,4 4,0 4,0 0))'''
INSERT INTO cases VALUES
	('itself', :square, :square, 16, 0),
	('overlap', :square, 'POLYGON((2 1,6 1,6 3,2 3,2 1))', 4, 0),
	('inside, along an edge', :square, 'POLYGON((0 1,2 1,2 3,0 3,0 1))', 4, 0),
	('border', :square, 'POLYGON((4 1,6 1,6 3,4 3,4 1))', 0, 2),
	('corner', :square, 'POLYGON((4 4,6 4,6 6,4 4))', 0, 0),
	('overlap and border', :square, 'POLYGON((3 0,6 0,6 4,4 4,4 1,3 1,3 0))', 1, 3),
	('fills a hole', :square, 'POLYGON((-1 -1,5 -1,5 5,-1 5,-1 -1),(0 0,4 0,4 4,0 4,0 0))', 0, 16),
	('through', :square, 'LINESTRING(-3 -4,6 8)', 0, 5),
	('along the outline', :square, 'LINESTRING(-1 0,4 0,4 9)', 0, 8),
	('retraced', :square, 'LINESTRING(1 1,3 1,2 1,9 1)', 0, 3),
	('two lines', 'LINESTRING(0 0,6 8)', 'MULTILINESTRING((3 4,9 12),(0 5,5 0))', 0, 5),
	('members overlap', :square,
		'GEOMETRYCOLLECTION(POLYGON((-1 0,2 0,2 2,-1 2,-1 0)),POLYGON((1 1,3 1,3 3,1 3,1 1)),LINESTRING(0 2.5,9 2.5))', 7, 2),
	('Z and M', :square, 'LINESTRING ZM (1 1 0 0,1 3 50 50)', 0, 2),
	('surface', :square, 'TIN(((0 0,2 0,0 2,0 0)),((2 0,2 2,0 2,2 0)))', 4, 0),
	('points', :square, 'MULTIPOINT(1 1,4 4)', 0, 0),
	('empty', :square, 'POLYGON EMPTY', 0, 0),
	('bow tie', :square, 'POLYGON((1 1,3 3,3 1,1 3,1 1))', 2, 0),
	('parts overlap', :square, 'MULTIPOLYGON(((0 0,2 0,2 2,0 2,0 0)),((1 1,3 1,3 3,1 3,1 1)))', 7, 0),
	('far from the origin', 'POLYGON((1e15 1e15,1000000000000004 1e15,1e15 1000000000000004,1e15 1e15))',
		'POLYGON((1e15 0,1000000000000002 0,1000000000000002 2e15,1e15 2e15,1e15 0))', 6, 0),
	('too large', 'POLYGON((0 0,1e300 0,0 1e300,0 0))', 'POLYGON((0 0,1e300 0,1e300 1e300,0 0))', 'Infinity', 0);

SELECT name, de9im_shared_area(a, b), de9im_shared_length(a, b) FROM cases
WHERE (de9im_shared_area(a, b), de9im_shared_area(b, a), de9im_shared_length(a, b), de9im_shared_length(b, a))
	IS DISTINCT FROM (area, area, length, length);

-- A quarter of a circle of radius 2, as chords
SELECT abs(de9im_shared_area(:square, 'CURVEPOLYGON(CIRCULARSTRING(-2 0,2 0,-2 0))') / pi() - 1) < 1e-4 AS area,
	abs(de9im_shared_length(:square, 'CIRCULARSTRING(-2 0,0 2,2 0)') / pi() - 1) < 1e-4 AS length;

-- A border whose sides were rounded apart has its length under a snap.
SELECT snap, de9im_shared_area(a, b, snap) > 0 AS overlaps, round(de9im_shared_length(a, b, snap)::numeric, 3) AS length
FROM (VALUES ('POLYGON((0 0,3 0,0 4,0 0))', 'POLYGON((3 0,3 4,0 4,1 2.6666,3 0))')) pair (a, b),
	(VALUES (0), (0.001)) snaps (snap);

-- WGS 84 has an area of 510,065,621,724,088 square metres.  A quarter of a
-- meridian is 10,001,965.729 m, and a degree of the equator 111,319.491 m.
TRUNCATE cases;
\set octant '''POLYGON((0 0,90 0,0 90,0 0))'''
\set globe '''GEOMETRYCOLLECTION(POLYGON((0 0,120 0,0 90,0 0)),POLYGON((120 0,-120 0,0 90,120 0)),POLYGON((-120 0,0 0,0 90,-120 0)),POLYGON((0 0,120 0,0 -90,0 0)),POLYGON((120 0,-120 0,0 -90,120 0)),POLYGON((-120 0,0 0,0 -90,-120 0)))'''
INSERT INTO cases VALUES
	('octant', :octant, :octant, 510065621724088 / 8.0, 0),
	('half of it', :octant, 'POLYGON((45 0,135 0,0 90,45 0))', 510065621724088 / 16.0, 0),
	('meridian', :octant, 'POLYGON((90 0,180 0,0 90,90 0))', 0, 10001965.729),
	('equator', :octant, 'LINESTRING(-5 0,1 0)', 0, 111319.491),
	('retraced', 'POLYGON((170 -5,-170 -5,-170 5,170 5,170 -5))', 'LINESTRING(179 0,-179 0,179.5 0)', 0, 2 * 111319.491),
	('in the globe', :octant, :globe, 510065621724088 / 8.0, 0),
	('the globe', :globe, :globe, 510065621724088, 0),
	('apart', :octant, 'POLYGON((-10 -10,-20 -10,-20 -20,-10 -10))', 0, 0);

SELECT name, found.*
FROM cases, LATERAL (SELECT de9im_shared_area(de9im_geography(a), de9im_geography(b)) AS area,
	de9im_shared_length(de9im_geography(a), de9im_geography(b)) AS length) found
WHERE NOT (abs(found.area - cases.area) <= 1e-7 * cases.area AND abs(found.length - cases.length) <= 1e-7 * cases.length);

-- In a join, the shares of a coverage add up to the whole.  The discs are large
-- enough to be compressed or stored out of line.
CREATE TEMP TABLE tiles AS
SELECT format('POLYGON((%1$s %2$s,%3$s %2$s,%3$s %4$s,%1$s %4$s,%1$s %2$s))', x, y, x + 1, y + 1)::de9im_shape AS geom
FROM generate_series(-10, 9) x, generate_series(-10, 9) y;
CREATE TEMP TABLE discs AS
SELECT sides, ('POLYGON((' || path || '))')::de9im_shape AS geom, ('LINESTRING(' || path || ')')::de9im_shape AS rim
FROM unnest('{3,7,100,1000}'::int[]) sides, LATERAL (
	SELECT string_agg(format('%s %s', 9 * cos(2 * pi() * (i % sides) / sides), 9 * sin(2 * pi() * (i % sides) / sides)), ',' ORDER BY i)
	FROM generate_series(0, sides) i) ring (path);
ANALYZE tiles, discs;

SELECT sides,
	abs(sum(de9im_shared_area(t.geom, d.geom)) - sides * 81 * sin(2 * pi() / sides) / 2) < 1e-11 AS area,
	abs(sum(de9im_shared_length(d.rim, t.geom)) - sides * 18 * sin(pi() / sides)) < 1e-11 AS length
FROM tiles t JOIN discs d ON de9im_intersects(t.geom, d.geom)
GROUP BY sides ORDER BY sides;

SELECT de9im_shared_area(:square, NULL) IS NULL AS is_strict;
SELECT de9im_shared_area(:square, :square, -1);
SELECT de9im_shared_length(:square, :square, 'NaN');
SELECT de9im_shared_area(:square, 'SRID=4326;POLYGON((9 9,10 9,9 10,9 9))');
SELECT de9im_shared_length(:square, de9im_geography(:square));
