-- Rules under a snap.  Each call shows how many faults there are without it,
-- and lists those that there are with it.  test/qa/cases has every rule again,
-- on layers whose vertices were moved at random.

\pset null '-'
CREATE TABLE a (id integer PRIMARY KEY, geom de9im_shape);
CREATE TABLE b (id integer PRIMARY KEY, geom de9im_shape);

CREATE FUNCTION rect(x0 float8, y0 float8, x1 float8, y1 float8) RETURNS text LANGUAGE sql
RETURN format('POLYGON((%1$s %2$s,%3$s %2$s,%3$s %4$s,%1$s %4$s,%1$s %2$s))', x0, y0, x1, y1);

-- Rows of a are numbered from 1, and rows of b from 11.
CREATE FUNCTION faults(rule text, layer text[], other text[] = NULL,
	snap float8 = 0.001, tolerance float8 = 0)
RETURNS TABLE (exactly bigint, id text, other_id text, matrix text, reach numeric, place text)
LANGUAGE sql AS $$
	DELETE FROM a;
	DELETE FROM b;
	INSERT INTO a SELECT n, wkt::de9im_shape FROM unnest(layer) WITH ORDINALITY u (wkt, n);
	INSERT INTO b SELECT 10 + n, wkt::de9im_shape FROM unnest(other) WITH ORDINALITY u (wkt, n);
	SELECT e.count, id, other_id, matrix, round(reach::numeric, 1),
		regexp_replace(location::text, '(\.\d{4})\d+', '\1', 'g')
	FROM (SELECT CASE WHEN other IS NOT NULL THEN 'b'::regclass END) o (partners)
		CROSS JOIN LATERAL (SELECT count(*) FROM de9im_check(rule, 'a', partners)) e
		LEFT JOIN de9im_check(rule, 'a', partners, tolerance, snap => snap) ON true
$$;

-- A valve beside a pipe is on it, though their boxes do not meet.
SELECT * FROM faults('must_be_covered_by', '{"POINT(3 0.0009)","POINT(5 0.0011)","POINT(9.0005 0)"}',
	'{"LINESTRING(0 0,9 0)"}');
SELECT * FROM faults('endpoint_must_be_covered_by', '{"LINESTRING(0 0,9 0)"}',
	'{"POINT(-0.0005 0.0005)","POINT(9.002 0)"}');

-- Near twins are duplicates, and a point beside a boundary is not inside it.
SELECT * FROM faults('must_not_have_duplicates', ARRAY[rect(0,0,4,4), rect(0.0002,0,4,4.0002), rect(0,0,4,4.1)]);
SELECT * FROM faults('must_be_disjoint', '{"POINT(0 0)","POINT(0 0.001)","POINT(1 1)"}');
SELECT * FROM faults('must_be_properly_inside', '{"POINT(1 0.0005)","POINT(1 1)"}', ARRAY[rect(0,0,4,4)]);

-- A sliver is no overlap; the tolerance then hides what is small.
SELECT * FROM faults('must_not_overlap',
	ARRAY[rect(0,0,4.0005,4), rect(4,0,8.01,4), rect(8,0,13,4), rect(12,0,16,4)], tolerance => 0.05);
-- Of a sliver with a spike on it, the spike is left.
SELECT * FROM faults('must_not_overlap',
	ARRAY['POLYGON((0 0,4.0005 0,4.0005 1,6 2,4.0005 3,4.0005 4,0 4,0 0))', rect(4,-1,12,5)]);

-- A crack does not join a court to the outside, and a sliver is no gap.
SELECT * FROM faults('must_not_have_gaps',
	ARRAY[rect(0,0,3,1), rect(0,2,3,3), rect(0,1,1,2), rect(2,1.000000001,3,2)], snap => 1e-6);
SELECT * FROM faults('must_not_have_gaps',
	ARRAY[rect(0,0,9,1), rect(0,2,9,3), rect(0,1,4,2), rect(4.0005,1,9,2)]);
-- So too where the rows on its two sides have no vertex near each other.
SELECT * FROM faults('must_not_have_gaps',
	ARRAY[rect(-5,0,9,1), rect(-5,2,9,3), rect(0,1.0004,1,1.9996), rect(2,1.0004,3,1.9996)]);

-- Cracks between covering rows are closed; a real gap between them is not.
SELECT * FROM faults('must_be_covered_by_feature_class_of', ARRAY[rect(1,1,7,3), rect(7,1,11,3)],
	ARRAY[rect(0,0,4,4), rect(4.0005,-1,8,5), rect(9,0,12,4)]);
SELECT * FROM faults('must_be_covered_by_feature_class_of', '{"LINESTRING(0 0,9 0)"}',
	'{"LINESTRING(0 0.0002,4 0.0002)","LINESTRING(4.0005 -0.0002,9 -0.0002)"}');
-- Also where the row lies in the crack.
SELECT * FROM faults('must_be_covered_by_feature_class_of', ARRAY[rect(4.0002,1,4.0003,3)],
	ARRAY[rect(0,0,4,4), rect(4.0005,0,8,4)]);
SELECT * FROM faults('union within', '{"POINT(4.0002 1)","POINT(0.0002 1)"}',
	ARRAY[rect(0,0,4,4), rect(4.0005,0,8,4)]);

-- An end beside a line does not dangle, be it another line or its own.
SELECT * FROM faults('must_not_have_dangles',
	'{"LINESTRING(0 0,9 0,9 9,0 9,0 0.0005)","LINESTRING(0.0005 1,9.0005 1)","LINESTRING(0 2,8.99 2)",
	  "LINESTRING(0 5,4 5,4 7,2 7,2 5.0005)"}');
-- The vertices next to an end are not another line, however dense they are.
SELECT * FROM faults('must_not_have_dangles',
	'{"LINESTRING(0 0,0.0004 0,0.0011 0,0.0009 0.0001,0.0015 0,9 0)"}');
SELECT * FROM faults('must_not_have_pseudo_nodes',
	'{"LINESTRING(0 0,2 0)","LINESTRING(2.0005 0,4 0)","LINESTRING(4 0,6 0)","LINESTRING(4 0.0005,4 2)",
	  "MULTILINESTRING((0 9,1 9),(1.0005 9,2 8))","LINESTRING(0 5,1 5,1 6,0 5.0005)"}');
-- An overshoot within the snap is a junction, and not a crossing.
SELECT * FROM faults('must_not_intersect',
	'{"LINESTRING(0 0,9 0)","LINESTRING(1 1,1 -0.0005)","LINESTRING(2 1,2 -1)"}');
SELECT * FROM faults('must_be_connected',
	'{"LINESTRING(0 0,4 0)","LINESTRING(4.0005 0,8 0)","LINESTRING(2 0.0005,2 3)","LINESTRING(8.002 0,9 0)"}');

-- Single rows
SELECT * FROM faults('must_not_self_intersect',
	'{"LINESTRING(0 0,4 0,4 4,0.0002 -0.0002)","LINESTRING(0 0,4 0,4 2,2 0.0005)"}');
SELECT * FROM faults('must_not_self_overlap', '{"LINESTRING(0 0,9 0,9 1,6 0.0005,3 0.0005)"}');
SELECT * FROM faults('must_be_larger_than_cluster_tolerance', ARRAY[rect(0,0,9,0.0005), rect(0,1,9,1.002)]);
-- A blunt needle is a spike, and a jitter is none.
SELECT * FROM faults('must_not_have_spikes',
	'{"POLYGON((0 0,4 0,4 2,9 2,9 2.0005,4 2.0005,4 4,0 4,0 0))","LINESTRING(0 0,4 0,3.9995 0,9 0)"}');

-- A vertex beside an edge needs a match, and one beside a vertex has it.
SELECT * FROM faults('must_have_matching_vertices',
	ARRAY[rect(0,0,4,4), 'POLYGON((4.0005 0,8 0,8 4,4 4.0005,4.0005 2,4.0005 0))']);

-- The vertices of an arc are its ends.  So a tangent matches, and so does the
-- same arc by another middle point.  A vertex at the end of a chord does not,
-- unless the arc is straight.
SELECT name, f.* FROM (VALUES
	('tangent', 'POLYGON((-5 0,0 0,5 0,5 -5,-5 -5,-5 0))'),
	('same arc', 'CIRCULARSTRING(0 2,0.6 0.2,0 0)'),
	('at a chord''s end', 'LINESTRING(1 1,3 1)'),
	('at a straight arc''s middle', 'LINESTRING(-2 2,-2 3)')) v (name, other),
	faults('must_have_matching_vertices', ARRAY[other,
		'CURVEPOLYGON(COMPOUNDCURVE(CIRCULARSTRING(0 0,1 1,0 2,-2 2,-5 2),(-5 2,-5 0,0 0)))']) f;

-- Arcs: a disc fills the hole that its neighbour has in other arcs, to within
-- the stray of their chords; and a valve is on the arc, not on its chord.
SELECT exactly > 0 AS faulty_exactly, id FROM unnest('{must_not_overlap,must_not_have_gaps}'::text[]) rule,
	faults(rule, '{"CURVEPOLYGON(CIRCULARSTRING(5 0,-5 0,5 0))",
		"CURVEPOLYGON((-9 -9,9 -9,9 9,-9 9,-9 -9),CIRCULARSTRING(3 4,-4 3,-3 -4,4 -3,3 4))"}');
SELECT * FROM faults('must_be_covered_by', '{"POINT(3 4)","POINT(0 0)"}', '{"CIRCULARSTRING(5 0,0 5,-5 0)"}');

-- Without a snap, vertices interpolated on a shared edge make slivers.  Their
-- crossings are rounded, and yet each location is valid.
DELETE FROM a;
INSERT INTO a
SELECT 2 * k + side, format('POLYGON((%s,%s %s,%s 0))', string_agg(
	format('%s %s', 30 * k + 10 * i / n, 3 * i / n), ',' ORDER BY i), 30 * k + 10 * side, 9 - 18 * side, 30 * k)::de9im_shape
FROM generate_series(1, 40) k, generate_series(0, 1) side,
	LATERAL (SELECT (7 + k + 4 * side)::float8 AS n) s, generate_series(0, n::int) i
GROUP BY k, side;
SELECT rule, count(*) > 30 AS many, count(*) FILTER (WHERE EXISTS (SELECT FROM de9im_validate(location))) AS invalid,
	(SELECT count(*) FROM de9im_check(rule, 'a', snap => 1e-9)) AS under_a_snap
FROM unnest('{must_not_overlap,must_not_have_gaps}'::text[]) rule, de9im_check(rule, 'a')
GROUP BY rule ORDER BY rule;

DROP FUNCTION faults, rect;
DROP TABLE a, b;
