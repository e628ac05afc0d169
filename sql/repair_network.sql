-- Repairing lines.  Each answer can be read off the coordinates.

CREATE TABLE lines (id integer PRIMARY KEY, geom de9im_shape);
CREATE FUNCTION repaired(wkts text[], priority text = NULL, locked text = NULL, rules text[] = NULL, units text = NULL)
RETURNS TABLE (id text, new_geom de9im_shape, moved numeric, message text) LANGUAGE sql AS $$
	TRUNCATE lines;
	INSERT INTO lines SELECT place, wkt::de9im_shape FROM unnest(wkts) WITH ORDINALITY AS t (wkt, place);
	SELECT id, new_geom, round(moved::numeric, 2), message
	FROM de9im_repair('lines', 1, rules, priority, locked, units => units);
$$;

-- A stray end moves to the line, which gains the point, with Z and M.
SELECT * FROM repaired('{"LINESTRING ZM (0 0 0 0,10 0 10 20)","LINESTRING ZM (4 5 7 0,4 0.25 8 1)"}');
SELECT * FROM repaired('{"LINESTRING Z (0 0 0,10 0 10)","LINESTRING Z (4 -0.5 11,4 5 0)"}');

-- It goes to a junction that others agree on, although a line is nearer.
SELECT * FROM repaired('{"LINESTRING(0 0,10 0)","LINESTRING(10 0,20 0)","LINESTRING(10 9,9.5 0.125)"}');

-- Two ends that run past each other.
SELECT * FROM repaired('{"LINESTRING(0 0,10.5 0)","LINESTRING(10 10,10 -0.25)"}');

-- A line that bends to a rounded point keeps its other junctions, however far off.
SELECT * FROM repaired('{"LINESTRING(0 0,300 100)","LINESTRING(270 90,270 99)","LINESTRING(1 9,1 0.4)"}');

-- An end cannot swing the segment that another line ends on, so it is extended.
SELECT * FROM repaired('{"LINESTRING(0 0,20 0)","LINESTRING(0 8.5,8 0.5)","LINESTRING(4 4.5,9 9)"}');

-- The row of greater priority keeps its outline, and so does a locked one.
SELECT * FROM repaired('{"LINESTRING(0 0,9.5 0)","LINESTRING(10 0,20 0)"}', priority => 'id');
SELECT * FROM repaired('{"LINESTRING(0 0,9.5 0)","LINESTRING(10 0,20 0)"}', priority => '-id');
SELECT * FROM repaired('{"LINESTRING(0 0,10 0)","LINESTRING(4 5,4 0.25)"}', locked => 'id = 2');

-- A locked line must have a vertex near.
SELECT * FROM repaired('{"LINESTRING(0 0,4.5 0,20 0)","LINESTRING(4 5,4 0.25)","LINESTRING(9 5,9 0.25)",
	"LINESTRING(15 5,15 -0.25)","LINESTRING(4.75 -5,4.75 0.25)"}', locked => 'id = 1');

-- Nothing loses over half its length, and only the rules chosen are repaired.
SELECT * FROM repaired('{"LINESTRING(0 0,20 0)","LINESTRING(4 0,4 0.5)","LINESTRING(9 -0.25,9 0.5)"}');
SELECT * FROM repaired('{"LINESTRING(0 0,20 0)","LINESTRING(4 5,4 0.5)","LINESTRING(9 5,9 -0.5)","LINESTRING(15 5,15 0)"}',
	rules => '{must_not_have_overshoots}');
SELECT * FROM repaired('{"LINESTRING(0 0,0 0,20 0)","LINESTRING(15 5,15 0)"}');

-- Other parts, repeated vertices and the arcs that are not cut stay.
SELECT * FROM repaired('{"LINESTRING(0 0,20 0)","MULTILINESTRING(EMPTY,(1 9,2 9),(4 5,4 5,4 0.5,4 0.5))"}');
SELECT * FROM repaired('{"LINESTRING(-5 0,20 0)","CIRCULARSTRING(0 10.5,5 5.5,0 0.5)"}');
SELECT * FROM repaired('{"LINESTRING(0 0,20 0)",
	"MULTICURVE((1 9,2 9),COMPOUNDCURVE((0 15,4 15),CIRCULARSTRING(4 15,6 13,4 11),(4 11,4 -0.5)))"}');
SELECT id, regexp_replace(new_geom::text, '\(0 0,[^)]{99,},10 0\)', '(chords)') AS new_geom, moved
FROM repaired('{"CIRCULARSTRING(0 0,5 5,10 0,15 -5,20 0)","LINESTRING(5 9,5 5.5)"}') WHERE id = '1';

-- 0.00001 degrees are 0.56 m to the east at 60 degrees, and 1.11 m to the north.
SELECT * FROM repaired('{"SRID=4326;LINESTRING(10 59,10 61)","SRID=4326;LINESTRING(11 60,10.00001 60)",
	"SRID=4326;LINESTRING(10 62,10 61.00001)"}', units => 'metres');

DROP TABLE lines;
DROP FUNCTION repaired;
