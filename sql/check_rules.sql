-- The place and the reach of each kind of fault.  Each call lists what the
-- definitions give for its faults, in order; "as_defined" must be true.

\pset null '-'
CREATE TABLE a (id integer PRIMARY KEY, geom de9im_shape);
CREATE TABLE b (id integer PRIMARY KEY, geom de9im_shape);

CREATE FUNCTION rect(x0 float8, y0 float8, x1 float8, y1 float8) RETURNS text LANGUAGE sql
RETURN format('POLYGON((%1$s %2$s,%3$s %2$s,%3$s %4$s,%1$s %4$s,%1$s %2$s))', x0, y0, x1, y1);

-- Rows of a are numbered from 1, and rows of b from 11.
CREATE FUNCTION faults(rule text, layer text[], other text[] = NULL,
	places text[] = NULL, reaches float8[] = NULL, tolerance float8 = 0)
RETURNS TABLE (id text, other_id text, matrix text, as_defined text, message text)
LANGUAGE sql AS $$
	DELETE FROM a;
	DELETE FROM b;
	INSERT INTO a SELECT n, wkt::de9im_shape FROM unnest(layer) WITH ORDINALITY u (wkt, n);
	INSERT INTO b SELECT 10 + n, wkt::de9im_shape FROM unnest(other) WITH ORDINALITY u (wkt, n);
	SELECT id, other_id, matrix,
		CASE WHEN de9im_equals(location, place::de9im_shape) AND
			coalesce(reach BETWEEN 0.99 * truth AND 1.000001 * truth, num_nulls(reach, truth) = 2)
			THEN 'true' ELSE format('WRONG: %s, %s', location, reach) END,
		message
	FROM ROWS FROM (
		de9im_check(rule, 'a', CASE WHEN other IS NOT NULL THEN 'b'::regclass END, tolerance),
		unnest(places), unnest(reaches))
		f (id, other_id, matrix, location, reach, message, place, truth)
$$;

-- Overlaps: the deepest point of either inside the other

-- The corner (4 4) is 2 from the second square's sides.
SELECT * FROM faults('must_not_overlap', ARRAY[rect(0,0,4,4), rect(2,2,9,9), rect(9,0,12,9)],
	places => ARRAY[rect(2,2,4,4)], reaches => '{2}');
-- The deepest point, the middle of the outer square, is no vertex.
SELECT * FROM faults('must_not_overlap', ARRAY[rect(1,1,9,9), rect(0,0,10,10)],
	places => ARRAY[rect(1,1,9,9)], reaches => '{5}');
-- A spike with almost no area goes deep.
SELECT * FROM faults('must_not_overlap_with',
	'{"POLYGON((0 0,10 0,10 5,13 5,10 5.000001,10 10,0 10,0 0))"}', ARRAY[rect(10,0,20,10)],
	'{"POLYGON((10 5,13 5,10 5.000001,10 5))"}', '{3}', tolerance => 2.9);
-- The seam inside a collection is no boundary.
SELECT * FROM faults('must_not_overlap',
	ARRAY[rect(4,4,6,6), format('GEOMETRYCOLLECTION(%s,%s)', rect(0,0,5,10), rect(5,0,10,10))],
	places => ARRAY[rect(4,4,6,6)], reaches => '{5}');
-- A collection's line is 4 deep in the square, which is 1 deep in its area.
SELECT * FROM faults('must_not_overlap',
	ARRAY[rect(0,0,20,20), format('GEOMETRYCOLLECTION(%s,LINESTRING(1 4,19 4))', rect(19,0,30,5))],
	places => ARRAY[format('GEOMETRYCOLLECTION(%s,LINESTRING(1 4,19 4))', rect(19,0,20,5))], reaches => '{4}');
-- Crossing only such a line is at no depth, however far off the area is.
SELECT * FROM faults('forbid intersects', '{"LINESTRING(9 -1,9 1)"}',
	ARRAY[format('GEOMETRYCOLLECTION(%s,LINESTRING(1 0,20 0))', rect(0,0,1,1))],
	'{"POINT(9 0)"}', tolerance => 99);

-- A tolerance hides what is smaller, but no NULL reach; 0 hides nothing.
SELECT t AS tolerance,
	(SELECT count(*) FROM faults('must_not_overlap', ARRAY[rect(0,0,4,4), rect(3,0,8,4)], tolerance => t)) AS overlap,
	(SELECT count(*) FROM faults('must_not_overlap', ARRAY[rect(-1,0,5e-324,4), rect(0,0,1,4)], tolerance => t)) AS least,
	(SELECT count(*) FROM faults('must_not_have_duplicates', ARRAY[rect(0,0,1,1), rect(1,1,0,0)], tolerance => t)) AS duplicate
FROM unnest('{0,0.98,1.001,100}'::float8[]) t;

-- Lines and points

-- Of lines that overlap and cross, only the overlap offends.
SELECT * FROM faults('must_not_overlap', '{"LINESTRING(0 0,9 0)","LINESTRING(1 0,3 0,5 2,5 -2)"}',
	places => '{"LINESTRING(1 0,3 0)"}');
SELECT * FROM faults('must_not_intersect', '{"LINESTRING(0 0,9 0)","LINESTRING(1 0,3 0,5 2,5 -2)"}',
	places => '{"GEOMETRYCOLLECTION(LINESTRING(1 0,3 0),POINT(5 0))"}');
SELECT * FROM faults('must_not_intersect_or_touch_interior_with',
	'{"LINESTRING(0 0,4 0)"}', '{"LINESTRING(0 0,0 2,3 2,3 0)"}', '{"POINT(3 0)"}');
SELECT * FROM faults('must_be_disjoint', '{"MULTIPOINT(0 0,1 1)","POINT(2 2)","POINT Z(1 1 5)"}',
	places => '{"POINT(1 1)"}');
-- Each dimension of a mixed layer gets its own rule.
SELECT * FROM faults('must_not_overlap',
	ARRAY[rect(0,0,4,4), 'LINESTRING(0 1,9 1)', rect(3,0,8,4), 'LINESTRING(8 1,12 1)', 'POINT(1 1)'],
	places => ARRAY[rect(3,0,4,4), 'LINESTRING(8 1,9 1)', 'POINT(1 1)'], reaches => '{1}');

-- Some partner: measured against the one that the row sticks out of least

SELECT * FROM faults('must_be_covered_by',
	ARRAY[rect(8,2,13,4), rect(1,1,2,2), rect(30,0,31,1)], ARRAY[rect(0,0,10,10), rect(10,0,20,10)],
	ARRAY[rect(8,2,10,4), rect(30,0,31,1)], '{2,NULL}');
-- The boxes suggest the wrong one, whose hole is 3 deep.
SELECT * FROM faults('must_be_covered_by', ARRAY[rect(0,0,10,10)],
	ARRAY['POLYGON((0 0,10 0,10 10,0 10,0 0),(2 2,8 2,8 8,2 8,2 2))', rect(1,0,10,10)],
	ARRAY[rect(0,0,1,10)], '{1}');
-- Of 10,000 cells, the middle one leaves the least of a turned square.
SELECT * FROM faults('must_be_covered_by', '{"POLYGON((50 9,92 30,71 72,29 51,50 9))"}',
	ARRAY(SELECT rect(i, j, i + 1, j + 1) FROM generate_series(0, 99) i, generate_series(0, 99) j ORDER BY i, j),
	'{"POLYGON((50 9,92 30,71 72,29 51,50 9),(60 40,61 40,61 41,60 41,60 40))"}', ARRAY[sqrt(31 ^ 2 + 10 ^ 2)]);
-- The farthest point is in the middle of a segment.
SELECT * FROM faults('must_be_inside', '{"LINESTRING(1 5,9 5)"}',
	'{"POLYGON((0 0,10 0,10 10,0 10,0 0),(3 1,7 1,7 9,3 9,3 1))"}', '{"LINESTRING(3 5,7 5)"}', '{2}');
SELECT * FROM faults('must_be_properly_inside', '{"POINT(0 2)","MULTIPOINT(1 1,7 8)"}', ARRAY[rect(0,0,4,4)],
	'{"POINT(0 2)","POINT(7 8)"}', '{NULL,5}', tolerance => 1);
SELECT * FROM faults('must_be_covered_by_boundary_of', '{"POINT(1 1)","POINT(4 1)"}', ARRAY[rect(0,0,4,4)],
	'{"POINT(1 1)"}');
SELECT * FROM faults('must_be_covered_by_endpoint_of', '{"POINT(1 0)","POINT(0 0)"}',
	'{"LINESTRING(0 0,4 0,4 4,0 0)"}', '{"POINT(1 0)"}');
-- Faults of the second layer are in other_id.
SELECT * FROM faults('contains_one_point', ARRAY[rect(0,0,4,4), rect(4,0,8,4)],
	'{"POINT(1 1)","POINT(2 2)","POINT(8 1)"}', ARRAY[rect(0,0,4,4), rect(4,0,8,4), 'POINT(8 1)']);

-- The union of partners: measured against the whole of the other layer

SELECT * FROM faults('must_be_covered_by_feature_class_of',
	ARRAY[rect(1,1,9,3), rect(20,0,21,1)], ARRAY[rect(0,0,4,4), rect(6,0,10,4)],
	ARRAY[rect(4,1,6,3), rect(20,0,21,1)], '{1,NULL}');
-- The second line is met nowhere, yet is the nearest.
SELECT * FROM faults('must_be_covered_by_feature_class_of', '{"LINESTRING(0 0,10 0)"}',
	'{"LINESTRING(0 0,4 0)","LINESTRING(4 0.25,10 0.25)"}', '{"LINESTRING(4 0,10 0)"}', '{0.25}');
SELECT * FROM faults('must_cover_each_other', ARRAY[rect(0,0,4,4)], ARRAY[rect(1,0,7,4)],
	ARRAY[rect(0,0,1,4), rect(4,0,7,4)], '{1,3}');
SELECT * FROM faults('boundary_must_be_covered_by', ARRAY[rect(0,0,4,4)],
	'{"LINESTRING(0 0,4 0,4 4,0 4)"}', '{"LINESTRING(0 0,0 4)"}', '{2}');
SELECT * FROM faults('boundary_must_be_covered_by_boundary_of', ARRAY[rect(0,0,3,4)], ARRAY[rect(0,0,4,4)],
	'{"LINESTRING(3 0,3 4)"}', '{1}');
SELECT * FROM faults('must_be_covered_by_boundary_of', '{"LINESTRING(5 0,5 10)"}',
	ARRAY[format('GEOMETRYCOLLECTION(%s,%s)', rect(0,0,5,10), rect(5,0,10,10))],
	'{"LINESTRING(5 0,5 10)"}', '{5}');
SELECT * FROM faults('endpoint_must_be_covered_by', '{"LINESTRING(0 0,40 0)","LINESTRING(9 9,8 8)"}',
	'{"POINT(0 0)","POINT(43 4)"}', '{"POINT(40 0)","MULTIPOINT(8 8,9 9)"}', '{5,NULL}');

-- Gaps: the widest circle

-- A 3-4-5 triangle's circle has a diameter of 2.
SELECT * FROM faults('must_not_have_gaps', '{"POLYGON((-1 -1,9 -1,9 9,-1 9,-1 -1),(0 0,4 0,0 3,0 0))"}',
	places => '{"POLYGON((0 0,4 0,0 3,0 0))"}', reaches => '{2}');
-- Rows that overlap, with no vertex in common.
SELECT * FROM faults('must_not_have_gaps',
	ARRAY[rect(-1,0,10,2), rect(-1,5,10,7), rect(0,-1,2,8), rect(7,-1,9,8)],
	places => ARRAY[rect(2,2,7,5)], reaches => '{3}');
-- Around an island, the circle sits in a corner: r = 2 (2 - sqrt 2).
SELECT * FROM faults('must_not_have_gaps',
	ARRAY['POLYGON((0 0,10 0,10 10,0 10,0 0),(1 1,9 1,9 9,1 9,1 1))', rect(3,3,7,7), rect(3,3,7,7)],
	places => '{"POLYGON((1 1,9 1,9 9,1 9,1 1),(3 3,7 3,7 7,3 7,3 3))"}', reaches => ARRAY[4 * (2 - sqrt(2))]);
-- A long shore has its own islands, and not those of a lake beside it.
SELECT f.* FROM (
	SELECT format('(%s,0 200,0 0)', string_agg(format('%s %s', i, i), ',' ORDER BY i))
	FROM generate_series(0, 200) i) shore (ring),
	faults('must_not_have_gaps',
		ARRAY[format('POLYGON((-9 -9,209 -9,209 209,-9 209,-9 -9),%s,(99 0,199 0,199 98,99 98,99 0))', ring),
			'POLYGON((10 11,11 20,10 20,10 11))', 'POLYGON((190 1,198 1,198 9,190 1))'],
		places => ARRAY[format('POLYGON(%s,(10 11,11 20,10 20,10 11))', ring),
			'POLYGON((99 0,199 0,199 98,99 98,99 0),(190 1,198 1,198 9,190 1))'],
		reaches => ARRAY[400 - sqrt(80000), 98]) f;
SELECT * FROM faults('must_not_have_gaps',
	'{"POLYGON((0 0,9 0,9 9,0 9,0 0),(1 1,8 1,8 1.25,1 1.25,1 1),(1 3,2 3,2 4,1 4,1 3))"}',
	places => ARRAY[rect(1,3,2,4)], reaches => '{1}', tolerance => 0.5);

-- Edges that overlap without being equal, as in brickwork.
SELECT * FROM faults('must_not_have_gaps',
	ARRAY[rect(0,0,4,1), rect(4,0,8,1), rect(0,1,2,2), rect(2,1,5,2), rect(6,1,8,2), rect(0,2,8,3), rect(1,2,7,3)],
	places => ARRAY[rect(5,1,6,2)], reaches => '{1}');

-- Slivers a billion times as long as they are wide or apart

SELECT * FROM faults('must_not_overlap',
	'{"POLYGON((0 0,1e9 1e9,1e9 1000000009,0 9,0 0),(1 4,999999999 1000000002,999999999 1000000004,1 6,1 4))",
	  "POLYGON((2 4,999999998 1000000000,999999998 1000000006,2 10,2 4))"}',
	places => '{"MULTIPOLYGON(((2 4,999999998 1000000000,999999998 1000000001,2 5,2 4)),
		((2 7,999999998 1000000003,999999998 1000000006,2 10,2 7)))"}', reaches => ARRAY[3 / sqrt(2)]);
-- The farthest points run along the uncovered part, but not down its middle.
SELECT * FROM faults('must_be_covered_by_feature_class_of',
	'{"POLYGON((0 -1,1e9 999999999,1e9 1000000007,0 7,0 -1))"}',
	'{"MULTIPOLYGON(((-99 -99,1000000099 1000000099,1000000099 -99,-99 -99)),
		((-99 -89,1000000099 1000000109,-99 1000000109,-99 -89)))"}',
	'{"POLYGON((0 0,1e9 1e9,1e9 1000000007,0 7,0 0))"}', ARRAY[5 / sqrt(2)]);

-- Ends of lines

-- An undershoot, an overshoot, and a T-junction that is sound.
SELECT * FROM faults('must_not_have_dangles',
	'{"LINESTRING(0 0,9 0,9 9,0 9,0 0)","LINESTRING(0 1,8.999999999999998 1)","LINESTRING(0 2,10 2)","LINESTRING(0 3,9 3)"}',
	places => '{"POINT(8.999999999999998 1)","POINT(10 2)"}', tolerance => 5);
SELECT * FROM faults('must_not_have_dangles', '{"MULTILINESTRING((0 0,4 0),(2 0,2 2),(4 0,5 5))"}',
	places => '{"POINT(0 0)","POINT(2 2)","POINT(5 5)"}');
-- Not where a third line passes, nor where a line closes.
SELECT * FROM faults('must_not_have_pseudo_nodes',
	'{"LINESTRING(2 0,4 0)","LINESTRING(0 0,2 0)","LINESTRING(4 0,6 0)","LINESTRING(4 -1,4 1)",
	  "LINESTRING(0 5,1 5,1 6,0 5)","MULTILINESTRING((0 9,1 9),(1 9,2 8))"}',
	places => '{"POINT(2 0)","POINT(1 9)"}');

-- Single rows

-- A stretch over several segments is one place, and hides the points on it.
SELECT * FROM faults('must_not_self_intersect',
	'{"LINESTRING(0 0,4 0,4 4,4 0,1 0,2 1,2 -1)","LINESTRING(0 0,4 4,4 0,0 4,2 5,2 -1)",
	  "LINESTRING(0 0,4 0,4 2,2 0)","MULTILINESTRING((0 0,1 0),(1 0,2 1),(1 0,1 5))"}',
	places => '{"LINESTRING(1 0,4 0,4 4)","POINT(2 2)","POINT(2 0)"}');
SELECT * FROM faults('must_not_self_overlap',
	'{"MULTILINESTRING((0 0,9 0),(1 0,2 0),(5 0,7 0),(6 0,8 0),(3 -1,3 1))","LINESTRING(0 0,1 0,1 1,0 0,1 0,1 1,0 0)"}',
	places => '{"LINESTRING(1 0,2 0)","LINESTRING(5 0,8 0)","LINESTRING(0 0,1 0,1 1,0 0)"}');
SELECT * FROM faults('must_not_self_overlap',
	ARRAY[(SELECT format('LINESTRING(%s)', string_agg(format('%1$s %1$s', i % 2), ',' ORDER BY i))
		FROM generate_series(0, 200) i)],
	places => '{"LINESTRING(0 0,1 1)"}');
SELECT * FROM faults('must_be_single_part',
	'{"MULTILINESTRING((0 0,1 1),EMPTY)","MULTILINESTRING M((0 0 1,1 1 2),(1 1 3,2 0 4))"}',
	places => '{"LINESTRING(0 0,1 1,2 0)"}');
SELECT * FROM faults('must_be_larger_than_cluster_tolerance',
	ARRAY['LINESTRING(0 0,3 4)', 'LINESTRING(0 0,3 3)', rect(0,0,900,4.5), rect(0,0,5.5,5.5), rect(0,0,99,99)],
	places => ARRAY['LINESTRING(0 0,3 3)', rect(0,0,900,4.5)], tolerance => 5);

-- A spike is as long as its shorter side, however many vertices that has.
SELECT * FROM faults('must_not_have_spikes',
	'{"POLYGON((0 0,4 0,4 2,10 2,15.9 2,16 2,3 2.1,3 4,0 4,0 0))","LINESTRING(0 0,9 0,8.9 0,8.9 5)",
	  "LINESTRING(0 1e300,1e308 0,0 0)","POLYGON((0 0,100 0,100 9,0 0))"}',
	places => '{"POINT(16 2)","POINT(1e308 0)"}', reaches => '{12,1e308}', tolerance => 0.2);

-- Neighbours and networks

SELECT * FROM faults('must_have_matching_vertices', ARRAY[rect(4,1,8,3), rect(0,0,4,4), rect(0,4,4,5)],
	places => '{"MULTIPOINT(4 1,4 3)"}');
-- The largest group stays, though it has neither the first key nor the most length.
SELECT * FROM faults('must_be_connected',
	'{"LINESTRING(0 9,90 9)","LINESTRING(0 0,1 0)","LINESTRING(2 0,3 0)","LINESTRING(1 0,2 0)",
	  "LINESTRING(7 3,8 3)","LINESTRING(8 3,8 4)"}',
	places => '{"LINESTRING(0 9,90 9)","LINESTRING(7 3,8 3,8 4)"}');

-- A location leaves out the parts that the tolerance forgives

SELECT f.* FROM (VALUES ('POLYGON((0 1,1 -0.01,2 1,3 -0.02,4 1,5 0,6 -3,7 0,8 1,9 -0.01,10 1,5 5,0 1))')) v (saw),
	(VALUES ('must_be_covered_by', rect(-1,0,11,9)), ('must_be_covered_by_feature_class_of', rect(-1,0,11,9)),
		('must_not_overlap_with', rect(-9,-20,20,0))) r (rule, other),
	faults(rule, ARRAY[saw], ARRAY[other], '{"POLYGON((5 0,6 -3,7 0,5 0))"}', '{3}', tolerance => 0.1) f;
SELECT * FROM faults('endpoint_must_be_covered_by', '{"MULTILINESTRING((0 0,9 0),(9 0,9 9))"}',
	'{"POINT(0 0.01)","POINT(9 0)","POINT(9 7)"}', '{"POINT(9 9)"}', '{2}', tolerance => 0.1);

-- The nearest candidate

-- The box of the first line is the nearer; of two at one distance, the lesser key wins.
SELECT * FROM faults('must_be_covered_by', '{"POINT(1 8)","POINT(30 0)"}',
	'{"LINESTRING(0 0,9 9)","LINESTRING(-1 8.002,2 8.002)","LINESTRING(33 4,40 4)","LINESTRING(25 0,24 0)"}',
	'{"POINT(1 8)","POINT(30 0)"}');
SELECT * FROM faults('must_be_covered_by_endpoint_of', '{"POINT(4 0.5)"}',
	'{"LINESTRING(0 0,9 0)","LINESTRING(4 2.5,4 9)"}', '{"POINT(4 0.5)"}');

-- The general forms

-- A pair is given in the order in which it has the relation.
SELECT * FROM faults('forbid within', ARRAY[rect(0,0,8,8), rect(1,1,2,2)],
	places => ARRAY[rect(1,1,2,2)], reaches => '{2}');
SELECT * FROM faults('forbid crosses', '{"LINESTRING(-1 1,9 1)"}', ARRAY[rect(0,0,8,8)],
	'{"LINESTRING(0 1,8 1)"}', '{1}');
SELECT * FROM faults('forbid rook', ARRAY[rect(0,0,1,1), rect(1,0,2,1), rect(2,1,3,2)],
	places => '{"LINESTRING(1 0,1 1)"}', tolerance => 9);
SELECT * FROM faults('forbid disjoint', '{"POINT(0 0)","POINT(0 0)","POINT(9 9)"}',
	places => '{"POINT(0 0)","POINT(0 0)"}');
-- A row is not its own partner.
SELECT * FROM faults('some intersects', ARRAY[rect(0,0,1,1), rect(1,0,2,1), rect(5,5,6,6)],
	places => ARRAY[rect(5,5,6,6)]);
SELECT * FROM faults('one within', '{"POINT(1 1)","POINT(3 3)"}', ARRAY[rect(0,0,4,4), rect(2,2,4,4)],
	'{"POINT(3 3)"}');
-- Lying on one boundary is not being within, but lying on a seam is.
SELECT * FROM faults('union within', '{"LINESTRING(4 1,4 3)","LINESTRING(0 1,0 3)","POINT(9 9)"}',
	ARRAY[rect(0,0,4,4), rect(4,0,8,4)], '{"LINESTRING(0 1,0 3)","POINT(9 9)"}');
-- Equal to one partner is not equal to them all.
SELECT * FROM faults('union equals', ARRAY[rect(0,0,4,4)], ARRAY[rect(0,0,4,4), rect(4,0,8,4)],
	ARRAY[rect(0,0,4,4)]);

DROP FUNCTION faults, rect;
DROP TABLE a, b;
