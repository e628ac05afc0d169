-- Checks on geography that have no twin in the plane; check_metres has the rest.
-- A degree of a great circle is 111.195 km.

CREATE TABLE globe (id integer PRIMARY KEY, geom de9im_shape);
CREATE FUNCTION faults(rule text, filter text DEFAULT NULL, snap float8 DEFAULT 0)
RETURNS TABLE (message text, km numeric) LANGUAGE sql AS $$
	SELECT message, round(reach::numeric / 1000, 2 - floor(log(reach / 1000))::integer)
	FROM de9im_check(rule, 'globe', filter => filter, snap => snap)
$$;

-- Octants: 0 to 3 are northern, and 4 to 7 are below them.
INSERT INTO globe SELECT id, de9im_geography(format('POLYGON((%1$s 0,%2$s 0,0 %3$s,%1$s 0))',
	id % 4 * 90 - 180, id % 4 * 90 - 90, 90 - id / 4 * 180)::de9im_shape)
FROM generate_series(0, 7) id;
SELECT * FROM faults('must_not_overlap');
SELECT * FROM faults('must_be_connected');
SELECT relation, string_agg(other_id, ' ' ORDER BY other_id) FROM unnest('{rook,queen}'::text[]) relation,
	de9im_neighbours('globe', relation) WHERE id = '0' GROUP BY relation ORDER BY relation;

-- Only an uncovered face of over half the sphere is no gap.  An octant's circle
-- is 70.53 degrees, or 7,842 km, across; that of two is 90, and that of four 180.
SELECT * FROM faults('must_not_have_gaps');
SELECT * FROM faults('must_not_have_gaps', 'id <> 0');
SELECT * FROM faults('must_not_have_gaps', 'id = 0');
SELECT * FROM faults('must_not_have_gaps', 'id NOT IN (0, 6, 7)');
SELECT * FROM faults('must_not_have_gaps', 'id NOT IN (0, 1, 6)');
SELECT * FROM faults('must_not_have_gaps', 'id < 4');
SELECT * FROM faults('must_not_have_gaps', 'id < 3');

-- Both lakes on a globe of land are gaps: they are one and three degrees wide.
UPDATE globe SET geom = de9im_geography(
	'POLYGON((0 0,90 0,0 90,0 0),(10 1,11 1,11 4,10 4,10 1),(12 1,15 1,15 4,12 4,12 1))') WHERE id = 2;
SELECT * FROM faults('must_not_have_gaps');

-- A belt from 10 degrees south to 80 north leaves a cap around each pole.  The
-- northern one is a hexagon whose sides pass 8.682 degrees from the pole, and
-- those of the southern one 78.49 degrees.
TRUNCATE globe;
INSERT INTO globe SELECT id, de9im_geography(format('POLYGON((%1$s -10,%2$s -10,%2$s 80,%1$s 80,%1$s -10))',
	id * 60 - 180, id * 60 - 120)::de9im_shape)
FROM generate_series(0, 5) id;
SELECT message, round(km / (2 * 111.195)) AS degrees FROM faults('must_not_have_gaps') ORDER BY km;
SELECT de9im_equals(location, de9im_geography('POLYGON((0 80,60 80,120 80,180 80,-120 80,-60 80,0 80))'))
FROM de9im_check('must_not_have_gaps', 'globe') ORDER BY reach;

-- A crack a metre wide at the equator joins the caps, unless a snap closes it.
UPDATE globe SET geom = de9im_geography('POLYGON((-179.999991 -10,-120 -10,-120 80,-179.999991 80,-179.999991 -10))')
WHERE id = 0;
SELECT snap, count(message) FROM unnest('{0,0.1,1.1}'::float8[]) snap
	LEFT JOIN faults('must_not_have_gaps', snap => snap) ON true GROUP BY snap ORDER BY snap;

-- Reach is true at the fault, far from the middle of its rows: 0.01 degrees of
-- longitude on the equator.
UPDATE globe SET geom = de9im_geography('POLYGON((179.99 -10,-120 -10,-120 80,179.99 80,179.99 -10))') WHERE id = 0;
SELECT * FROM faults('must_not_overlap');

-- Lines meet across the antimeridian and at a pole, whatever their longitudes.
TRUNCATE globe;
INSERT INTO globe SELECT id, de9im_geography(wkt::de9im_shape) FROM (VALUES
	(1, 'LINESTRING(170 0,180 0)'), (2, 'LINESTRING(-180 0,-170 0,-170 90)'),
	(3, 'LINESTRING(55 90,170 0.001)'),
	(4, 'LINESTRING(0 0,100 0,50 1)'), (5, 'LINESTRING(175 -50,-175 -60,-175 -50,175 -60)')) v (id, wkt);
SELECT * FROM faults('must_not_have_dangles', 'id <= 3');
SELECT * FROM faults('must_not_have_pseudo_nodes', 'id <= 3');
SELECT * FROM faults('must_not_have_spikes');
SELECT id, de9im_dwithin(location, de9im_geography('LINESTRING(180 -50,180 -60)'), 0) AS on_antimeridian
FROM de9im_check('must_not_self_intersect', 'globe');

-- Bad rows are faults, and the others are still checked.
TRUNCATE globe;
INSERT INTO globe VALUES (1, 'GEOGRAPHY;LINESTRING(0 0,1 0)'), (2, 'GEOGRAPHY;SRID=4326;LINESTRING(0.5 0,2 0)'),
	(3, 'GEOGRAPHY;LINESTRING(0 80,5 91)'), (4, 'GEOGRAPHY;LINESTRING(0 0,10 20,-170 -20)'),
	(5, 'GEOGRAPHY;POLYGON((0 0,120 0,-120 0,0 0))'), (6, 'SRID=4326;LINESTRING(0 0,1 0)');
SELECT message, location FROM de9im_check('must_not_overlap', 'globe');
CREATE VIEW flat AS SELECT * FROM globe WHERE id = 6;
SELECT * FROM de9im_check('must_not_overlap_with', 'globe', 'flat');

-- Metres need no asking for, and draw no warning.
SELECT count(*) FROM de9im_check('must_not_overlap', 'globe', snap => 1, filter => 'id < 3');
SELECT count(*) FROM de9im_check('must_not_overlap', 'globe', snap => 1, filter => 'id < 3', units => 'm');

-- An enforced rule lets an old fault shrink, but not grow.
TRUNCATE globe;
CREATE INDEX ON globe USING gist (geom);
CREATE FUNCTION plot(west float8, east float8) RETURNS de9im_shape
RETURN de9im_geography(format('POLYGON((%1$s 0,%2$s 0,%2$s 0.001,%1$s 0.001,%1$s 0))', west, east)::de9im_shape);
INSERT INTO globe VALUES (1, plot(179.999, -179.9999)), (2, plot(179.9999, -179.999));
SELECT de9im_add_rule('plots', 'must_not_overlap', 'globe', snap => 0.01), de9im_enforce('plots');
UPDATE globe SET geom = plot(180, -179.999) WHERE id = 2;
INSERT INTO globe VALUES (3, plot(-179.99900005, -179.998));
\set VERBOSITY terse
UPDATE globe SET geom = plot(179.99999, -179.999) WHERE id = 2;
INSERT INTO globe VALUES (4, plot(-179.9980005, -179.997));
INSERT INTO globe VALUES (5, 'GEOGRAPHY;POINT(0 95)');
\set VERBOSITY default
SELECT faults FROM de9im_run('plots');
SELECT message, round(reach) FROM de9im_faults;
SELECT de9im_report() ~ 'globe 1 overlaps globe 2' AS is_reported;

SELECT de9im_drop_rule('plots');
ALTER SEQUENCE de9im_fault_ids RESTART;
DROP VIEW flat;
DROP TABLE globe;
DROP FUNCTION faults, plot;

-- Rows that share much of the equator lack only the vertices that they were
-- given there.  The bends of a chart are no vertices.
CREATE TABLE long_lines (id, geom) AS VALUES
	(1, de9im_geography('LINESTRING(0 0,120 0,-170 0)')),
	(2, de9im_geography('LINESTRING(-20 60,0 0,120 0,-170 0,-170 50)')),
	(3, de9im_geography('LINESTRING(10 0,170 0)'));
SELECT id, other_id, location FROM de9im_check('must_have_matching_vertices', 'long_lines', snap => 1);
DROP TABLE long_lines;
