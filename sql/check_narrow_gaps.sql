-- Narrow gaps and cracks.  Each answer can be read off the coordinates.
CREATE TABLE plots (id integer PRIMARY KEY, geom de9im_shape);
CREATE FUNCTION tile(x0 float8, y0 float8, x1 float8, y1 float8) RETURNS de9im_shape
	RETURN format('POLYGON((%1$s %2$s,%3$s %2$s,%3$s %4$s,%1$s %4$s,%1$s %2$s))', x0, y0, x1, y1)::de9im_shape;
CREATE PROCEDURE lay(VARIADIC shapes de9im_shape[]) LANGUAGE sql AS $$
	DELETE FROM plots;
	INSERT INTO plots SELECT id, geom FROM unnest(shapes) WITH ORDINALITY AS given (geom, id);
$$;
CREATE FUNCTION narrow(tolerance float8, snap float8 DEFAULT 0, units text DEFAULT NULL)
	RETURNS TABLE (area numeric, reach numeric, message text) LANGUAGE sql AS $$
	SELECT round(de9im_shared_area(location, location)::numeric, 2), round(reach::numeric, 2), message
	FROM de9im_check('must_not_have_narrow_gaps', 'plots', tolerance => tolerance, snap => snap, units => units)
$$;
\pset format unaligned

SELECT * FROM narrow(0);
SELECT * FROM narrow(1);

-- A closed gap is a fault if it is no wider, however short.
CALL lay('POLYGON((0 0,9 0,9 9,0 9,0 0),(1 1,1 2,2 2,2 1,1 1),(4 4,4 7,7 7,7 4,4 4))');
SELECT * FROM narrow(1);
SELECT * FROM narrow(0.9);

-- An open one must be ten times as long as it is wide.
CALL lay(tile(0, -5, 5, 0), tile(0, 0.5, 5, 5), tile(20, -5, 24.5, 0), tile(20, 0.5, 30, 5));
SELECT id, other_id, location, reach FROM de9im_check('must_not_have_narrow_gaps', 'plots', tolerance => 0.5);
SELECT * FROM narrow(0.4);
SELECT * FROM narrow(4);
SELECT * FROM narrow(4, snap => 0.6);

-- It may be between any number of rows, and bend or fork; but a slit in one row is none.
DELETE FROM plots;
INSERT INTO plots SELECT 10 * y + x, tile(x, 3.25 * y, x + 1, 3.25 * y + 3)
FROM generate_series(0, 1) y, generate_series(0, 7) x;
SELECT * FROM narrow(0.5);
CALL lay(tile(0, 0, 10, 10), tile(10.5, 0, 20, 10), tile(0, 10.5, 10, 20), tile(10.5, 10.5, 20, 20));
SELECT * FROM narrow(1);
CALL lay('POLYGON((0 0,20 0,20 5,0 5,0 5.25,20 5.25,20 9,-1 9,-1 0,0 0))', tile(20, 0, 30, 4));
SELECT * FROM narrow(1);

-- A wedge is a crack as far as it is narrow, unless it is too blunt.
CALL lay('POLYGON((0 0,0 -9,100 -9,100 0,0 0))', 'POLYGON((0 0,100 4,100 9,0 9,0 0))');
SELECT * FROM narrow(1);
CALL lay('POLYGON((0 0,0 -9,100 -9,100 0,0 0))', 'POLYGON((0 0,100 12,100 19,0 19,0 0))');
SELECT * FROM narrow(1);

-- A crack may lead from a wide gap.  A wider stretch beside it does not hide it.
CALL lay('POLYGON((0 0,30 0,30 10,10 10,10 8,5 8,5 10,0 10,0 0))',
	'POLYGON((0 10,5 10,5 12,10 12,10 10.25,20 10.25,20 10,30 10,30 20,0 20,0 10))');
SELECT * FROM narrow(1);
CALL lay(tile(0, -5, 7, 0), 'POLYGON((0 0.25,4 0.25,4 2,7 2,7 9,0 9,0 0.25))');
SELECT * FROM narrow(3);

-- In metres and on the globe: 0.00001 degrees of longitude are 0.558 m at 60 north, and 1.113 m at the equator.
CALL lay(tile(10, 60, 10.001, 60.001), tile(10.00101, 60, 10.002, 60.001),
	tile(-70, 0, -69.999, 0.001), tile(-69.99899, 0, -69.998, 0.001));
SELECT reach, message FROM narrow(0.6, units => 'metres');
UPDATE plots SET geom = de9im_geography(geom);
SELECT round(area) AS area, reach, message FROM narrow(0.6);
SELECT round(area) AS area, reach, message FROM narrow(1.2);
CALL lay(de9im_geography(tile(179.999, 0, 179.999995, 0.001)), de9im_geography(tile(-179.999995, 0, -179.999, 0.001)));
SELECT round(area) AS area, reach, message FROM narrow(1.2);

-- A watched rule follows a crack far beyond an edit, and agrees with a full check.
DELETE FROM plots;
INSERT INTO plots SELECT 100 * y + x, tile(x, y, x + 1, y + 1) FROM generate_series(0, 59) x, generate_series(0, 39) y;
CREATE INDEX ON plots USING gist (geom);
ANALYZE plots;
SELECT de9im_add_rule('narrow', 'must_not_have_narrow_gaps', 'plots', tolerance => 0.25), de9im_watch('narrow');
SELECT faults FROM de9im_run();
CREATE FUNCTION edit_at_random(OUT wrong integer, OUT were_local boolean, OUT had_cracks boolean)
	LANGUAGE plpgsql AS $$
DECLARE
	x integer;
	y integer;
BEGIN
	SELECT 0, false, false INTO wrong, were_local, had_cracks FROM setseed(0.5);
	FOR step IN 1..40 LOOP
		x = floor(random() * 12);
		y = floor(random() * 2);
		UPDATE plots SET geom = tile(x, y, x + 1, y + (ARRAY[1, 0.875, 0.875, 0.875, 0.5])[1 + floor(random() * 5)])
		WHERE id = 100 * y + x;
		PERFORM de9im_run();
		wrong = wrong + (ARRAY(SELECT location::text FROM de9im_faults ORDER BY 1)
			<> ARRAY(SELECT location::text
				FROM de9im_check('must_not_have_narrow_gaps', 'plots', tolerance => 0.25) ORDER BY 1))::int;
		were_local = were_local OR EXISTS (SELECT FROM de9im_runs WHERE rechecked_count < 1000);
		had_cracks = had_cracks OR EXISTS (SELECT FROM de9im_faults WHERE message LIKE '%crack%');
	END LOOP;
END $$;
SELECT * FROM edit_at_random();

-- An enforced one refuses a new crack, but not a wide gap.
SELECT de9im_enforce('narrow');
\set VERBOSITY terse
UPDATE plots SET geom = tile(id % 100, 20, id % 100 + 1, 20.875) WHERE id BETWEEN 2057 AND 2059;
DELETE FROM plots WHERE id = 3030;
\set VERBOSITY default

SELECT de9im_drop_rule('narrow');
DROP TABLE plots;
DROP ROUTINE lay, narrow, tile, edit_at_random;
