-- de9im_repair on coverages.  test/unit/coverage.c tries the contracts at random.
CREATE TABLE plots (id integer PRIMARY KEY, rank integer, geom de9im_shape);
CREATE FUNCTION tile(x0 float8, y0 float8, x1 float8, y1 float8) RETURNS de9im_shape
	RETURN format('POLYGON((%1$s %2$s,%3$s %2$s,%3$s %4$s,%1$s %4$s,%1$s %2$s))', x0, y0, x1, y1)::de9im_shape;
CREATE PROCEDURE lay(VARIADIC shapes de9im_shape[]) LANGUAGE sql AS $$
	DELETE FROM plots;
	INSERT INTO plots SELECT id, id, geom FROM unnest(shapes) WITH ORDINALITY AS given (geom, id);
$$;
CREATE FUNCTION area(shape de9im_shape) RETURNS numeric
	RETURN round(de9im_shared_area(shape, shape)::numeric, 6);
\pset format unaligned

-- The larger row yields, unless priority or a lock says otherwise.
CALL lay(tile(0, 0, 20.5, 10), tile(20, 0, 30, 10));
SELECT * FROM de9im_repair('plots', 1);
SELECT id, new_geom, moved FROM de9im_repair('plots', 1, priority => '-rank');
SELECT id, new_geom FROM de9im_repair('plots', 1, priority => $$CASE id WHEN 1 THEN 'a' END$$);
SELECT id, new_geom FROM de9im_repair('plots', 1, priority => '(id > 0, -id)');
SELECT id, new_geom FROM de9im_repair('plots', 1, priority => 'rank', locked => 'plots.id = 1');
SELECT id FROM de9im_repair('plots', 1, locked => 'true');
SELECT id FROM de9im_repair('plots', 0.4);
SELECT id FROM de9im_repair('plots', 1, filter => 'id = 1');
SELECT id FROM de9im_repair('plots', 1, '{must_not_have_narrow_gaps}');

-- Only apply changes the table, and then nothing more is proposed.
SELECT count(*) FROM de9im_check('must_not_overlap', 'plots');
SELECT id FROM de9im_repair('plots', 1, apply => true);
SELECT * FROM plots ORDER BY id;
SELECT id FROM de9im_repair('plots', 1);

-- A row that is off moves to the vertices that the others agree on, though it is the smallest.
CALL lay(tile(0, 0, 10, 10), tile(10, 0, 20, 10), tile(0, 10, 10, 20),
	'POLYGON((10.125 9.875,20 10,15 15,10 20,10.125 9.875))');
SELECT id, new_geom, message FROM de9im_repair('plots', 0.5);

-- Terrain gets a hole for a building, and duplicates are left.
CALL lay(tile(0, 0, 100, 100), tile(40, 40, 50, 50), tile(200, 0, 210, 10), tile(200.01, 0, 210, 10));
SELECT id, new_geom, moved FROM de9im_repair('plots', 'infinity', '{must_not_overlap}');
SELECT id FROM de9im_repair('plots', 'infinity', '{must_not_overlap}', priority => '-rank', filter => 'id < 3');

-- A building that stands over a corner of the terrain is not off.
CALL lay(tile(0, 0, 50, 50), tile(50, 0, 99, 50), tile(0, 50, 50, 99), tile(50, 50, 99, 99), tile(49, 49, 59, 59));
SELECT id, area(old_geom) - area(new_geom) AS loss FROM de9im_repair('plots', 'infinity', '{must_not_overlap}');

-- An outranked row may lose over half, and be cut in two.
CALL lay(tile(0, 0, 10, 2), tile(1, -1, 9, 3));
SELECT id, new_geom FROM de9im_repair('plots', 9, '{must_not_overlap}', priority => 'rank');

-- A vertex on a neighbour's edge is added to it, if that rule is chosen.
CALL lay('POLYGON((0 0,0 1,1 1,1 0,0 0))', 'POLYGON((0 1,0 2,2 2,2 1,0 1))');
SELECT id, new_geom, moved, message FROM de9im_repair('plots', 0.01);
SELECT id FROM de9im_repair('plots', 0.01, '{must_not_overlap, "Must Not Have Narrow Gaps"}');
SELECT id FROM de9im_repair('plots', 0.01, locked => 'id = 2');

-- A crack is shared among the rows along it, though it is open at both ends.
DELETE FROM plots;
INSERT INTO plots SELECT i, 0, tile(10 * i, -10, 10 * i + 10, 0) FROM generate_series(0, 3) i;
INSERT INTO plots SELECT 10 + i, 1, tile(10 * i, 0.125, 10 * i + 10, 10) FROM generate_series(0, 3) i;
SELECT id, area(new_geom) - area(old_geom) AS gain, moved FROM de9im_repair('plots', 0.25);
SELECT id, area(new_geom) - area(old_geom) AS gain FROM de9im_repair('plots', 0.25, priority => '-rank');
SELECT id FROM de9im_repair('plots', 0.1);

-- What lies between locked rows stays, and no row grows into a filtered one.
SELECT id, area(new_geom) - area(old_geom) AS gain FROM de9im_repair('plots', 0.25, locked => 'id % 10 = 3');
INSERT INTO plots VALUES (20, 0, tile(12, 0, 18, 0.125));
SELECT id, area(new_geom) - area(old_geom) AS gain FROM de9im_repair('plots', 0.25, filter => 'id < 20');

-- A wide gap stays, but not the crack that leads from it.
CALL lay('POLYGON((0 0,30 0,30 10,10 10,10 8,5 8,5 10,0 10,0 0))',
	'POLYGON((0 10,5 10,5 12,10 12,10 10.125,30 10,30 20,0 20,0 10))');
SELECT id, new_geom FROM de9im_repair('plots', 0.5);

-- SRID, Z, M, direction and the arcs that are not cut are kept.
CALL lay('SRID=28992;CURVEPOLYGON ZM(COMPOUNDCURVE ZM((0 10 1 1,16 10 5 9,16 0 5 2,0 0 1 2),CIRCULARSTRING ZM(0 0 1 2,-5 5 7 7,0 10 1 1)))',
	'SRID=28992;POLYGON((12 0,20 0,20 10,12 10,12 0))');
SELECT id, new_geom FROM de9im_repair('plots', 5);

-- A hole for a round building is an arc, unless that would change the type for no chosen rule.
CALL lay(tile(0, 0, 9, 9), 'CURVEPOLYGON(COMPOUNDCURVE(CIRCULARSTRING(2 4,4 6,6 4),(6 4,2 4)))');
SELECT id, new_geom FROM de9im_repair('plots', 5);
SELECT id, left(new_geom::text, 30) FROM de9im_repair('plots', 5, '{must_not_overlap}');

-- An arc that a neighbour has a vertex on becomes its chords.
CALL lay('POLYGON((4 6,5 9,3 9,4 6))', 'CURVEPOLYGON(COMPOUNDCURVE(CIRCULARSTRING(2 4,4 6,6 4),(6 4,2 4)))');
SELECT count(*) FROM de9im_check('must_have_matching_vertices', 'plots');
SELECT id, new_geom::text ~ 'CIRCULAR' AS has_arc, message FROM de9im_repair('plots', 0.1, apply => true);
SELECT count(*) FROM de9im_check('must_have_matching_vertices', 'plots');

-- An invalid row is made valid, if that leaves it an area.
CALL lay('POLYGON((0 0,2 2,2 0,0 2,0 0))', 'POLYGON((5 5,6 6,5 5,5 5))', NULL, 'POLYGON EMPTY');
SELECT id, new_geom, moved, message FROM de9im_repair('plots', 0.1);
SELECT id FROM de9im_repair('plots', 0.1, '{must_not_overlap}');

-- A bow tie that loses a lobe is a polygon still.
CALL lay('POLYGON((0 0,5 5,5 3,0 8,0 0))', tile(4, 0, 9, 9));
SELECT new_geom FROM de9im_repair('plots', 2, priority => 'rank') WHERE id = '1';

-- In metres: at 60 degrees north, 0.00001 degrees of longitude are 0.558 m.
CALL lay('SRID=4326;POLYGON((0 60,0.002 60,0.002 60.001,0 60.001,0 60))',
	'SRID=4326;POLYGON((0.00201 60,0.003 60,0.003 60.001,0.00201 60.001,0.00201 60))');
SELECT id, round(moved::numeric, 3) AS moved, message FROM de9im_repair('plots', 0.6, units => 'metres');
SELECT id FROM de9im_repair('plots', 0.5, units => 'metres');
SELECT id FROM de9im_repair('plots', 0.001, '{must_not_overlap}');
SELECT id FROM de9im_repair('plots', 0.00002, apply => true);

-- Groups are repaired apart, so each must see all the rows that bear on it.
CREATE TABLE shaken AS
SELECT 30 * x + y AS id, CASE WHEN x % 4 = 2 AND y % 5 = 2
	THEN tile(x - 0.03, y + 0.02, x + 0.98, y + 1.01) ELSE tile(x, y, x + 1, y + 1) END AS geom
FROM generate_series(0, 27) x, generate_series(0, 29) y;
SET maintenance_work_mem = '1MB';
SELECT count(*), count(*) FILTER (WHERE new_geom::text
	= tile(id::int / 30, id::int % 30, id::int / 30 + 1, id::int % 30 + 1)::text) AS restored
FROM de9im_repair('shaken', 0.1);
RESET maintenance_work_mem;

-- A row thinner than max_move is no gap, though it is outside the group.
CALL lay(tile(0, 0, 50, 10), tile(0, 10, 50, 10.0625), tile(0, 10.0625, 50, 20), tile(20, -10, 30, 0.0625));
SELECT id, message FROM de9im_repair('plots', 0.1);

-- The cuts across the mouth of the upper crack hide the lower one, until it is closed.
CALL lay('POLYGON((0 -5,6.834 -1.6,6.8 -0.03,4.1 0.038,0 0,0 -5))', tile(0, 0, 6.827, 0.167),
	'POLYGON((0 0.167,4.15 0.2,6.851 0.174,6.81 4.4,0 4.4,0 0.167))');
SELECT id, other_id FROM de9im_check('must_not_have_narrow_gaps', 'plots', tolerance => 0.4);
SELECT id FROM de9im_repair('plots', 0.4, apply => true);
SELECT id, other_id FROM de9im_check('must_not_have_narrow_gaps', 'plots', tolerance => 0.4);

DROP TABLE plots, shaken;
DROP ROUTINE lay, area(de9im_shape), tile;
