-- Where neighbours have nearly the same edges, their vertices are welded.
CREATE TABLE plots (id integer PRIMARY KEY, geom de9im_shape);
CREATE PROCEDURE lay(VARIADIC shapes de9im_shape[]) LANGUAGE sql AS $$
	DELETE FROM plots;
	INSERT INTO plots SELECT id, geom FROM unnest(shapes) WITH ORDINALITY AS given (geom, id);
$$;
\pset format unaligned

-- No two of the four agree on the middle, so all move to that of the smallest.
-- Each keeps its type, direction, first vertex, repeats, Z and M.
CALL lay('POLYGON ZM((10.25 10.25 1 5,0 10 2 6,0 0 3 7,10 0 4 8,10.25 10.25 1 5))',
	'POLYGON Z((10 0 1,9.75 10.25 2,9.75 10.25 3,30 10 4,30 0 5,10 0 1))',
	'MULTIPOLYGON(((50 50,60 50,60 60,50 50)),((0 10,10.25 9.75,10 20,0 30,0 10),(1 12,2 12,2 13,1 12)))',
	'POLYGON((10 10,30 10,12 12,10 20,10 10))');
SELECT id, new_geom, round(moved::numeric, 2) AS moved, message FROM de9im_repair('plots', 1);

-- A filled hole: the larger row yields.
CALL lay('POLYGON((0 0,40 0,40 40,0 40,0 0),(10 10,10 20,20 20,20 10,10 10))',
	'POLYGON((9.5 10,20 10.5,20.5 20,10 19.5,9.5 10))');
SELECT id, new_geom, round(moved::numeric, 2) AS moved FROM de9im_repair('plots', 1);
SELECT id, new_geom FROM de9im_repair('plots', 1, priority => '-id');
SELECT id, new_geom FROM de9im_repair('plots', 1, locked => 'id = 1');

-- A row in the crack between the twins keeps its ground, filtered or not.
CALL lay('POLYGON((0 0,40 0,40 40,0 40,0 0),(10 10,10 20,20 20,20 10,10 10))',
	'POLYGON((10.5 10.5,19.5 10.5,19.5 19.5,10.5 19.5,10.5 10.5))',
	'POLYGON((14 10,16 10,16 10.5,14 10.5,14 10))');
SELECT r.id, de9im_overlaps(new_geom, geom) OR de9im_covers(new_geom, geom) AS grows_into_it
FROM unnest('{true,id < 3}'::text[]) filter, de9im_repair('plots', 1, filter => filter) r, plots
WHERE plots.id = 3;

-- Vertices that only slide along a common edge are added, not moved.
CALL lay('POLYGON((0 0,20 0,20 10,10 10,0 10,0 0))', 'POLYGON((0 10,10.25 10,20 10,20 15,0 15,0 10))');
SELECT id, new_geom, moved FROM de9im_repair('plots', 1);

-- Two rows are in a group for faults far from the thin row between them, which is not.
CALL lay('POLYGON((0 -90,40 -90,40 0,20 0,0 0,0 -90))',
	'POLYGON((0 0.25,20 0.25,40 0.25,40 80,0 80,0 0.25))',
	'POLYGON((0 0,20 0,40 0,40 0.25,20 0.25,0 0.25,0 0))',
	'POLYGON((10 -95,30 -95,30 -89.5,10 -89.5,10 -95))',
	'POLYGON((10 79.5,30 79.5,30 85,10 85,10 79.5))',
	'MULTIPOLYGON(((-20 -99,-10 -99,-20 -89,-20 -99)),((60 80,60 90,50 90,60 80)))');
SELECT r.id, de9im_shared_area(new_geom, geom) AS taken
FROM de9im_repair('plots', 1) r, plots WHERE plots.id = 3;

DROP TABLE plots;
DROP PROCEDURE lay;
