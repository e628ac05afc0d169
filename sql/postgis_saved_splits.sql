-- Subdivisions made with ST_Split commit under a millimetre's snap, though
-- their new vertices are rounded off the neighbours' edges.
\pset tuples_only on
\pset format unaligned
\set VERBOSITY terse
SET client_min_messages = warning;
CREATE EXTENSION de9im_postgis CASCADE;

CREATE FUNCTION corner(i integer, j integer) RETURNS geometry IMMUTABLE
	RETURN ST_SetSRID(ST_MakePoint(2600000 + 20 * i + hashint4(i * 4099 + j) / 5e8::float8,
		1200000 + 20 * j + hashint4(j * 8209 - i) / 5e8::float8), 2056);
CREATE TABLE plots (id serial PRIMARY KEY, geom geometry);
INSERT INTO plots (geom)
SELECT ST_MakePolygon(ST_MakeLine(ARRAY[corner(i, j), corner(i + 1, j), corner(i + 1, j + 1), corner(i, j + 1), corner(i, j)]))
FROM generate_series(0, 11) AS i, generate_series(0, 11) AS j;
CREATE INDEX ON plots USING gist (geom);

-- Cuts random plots, earlier pieces too, near their middles.  A refusal ends the call.
CREATE PROCEDURE subdivide(times integer) LANGUAGE plpgsql AS $$
DECLARE
	plot plots;
	middle geometry;
	angle float8;
BEGIN
	FOR cut IN 1..times LOOP
		plot := (SELECT plots FROM plots ORDER BY hashint4(id * 1000 + cut) LIMIT 1);
		middle := ST_Centroid(plot.geom);
		angle := hashint4(cut);
		INSERT INTO plots (geom)
		SELECT geom FROM ST_Dump(ST_Split(plot.geom, ST_MakeLine(
			ST_Translate(middle, 50 * cos(angle), 50 * sin(angle)),
			ST_Translate(middle, -50 * cos(angle), -50 * sin(angle)))));
		DELETE FROM plots WHERE id = plot.id;
		COMMIT;
	END LOOP;
END $$;

SELECT de9im_add_rule('apart', 'must_not_overlap', 'plots', snap => 0.001);
SELECT de9im_add_rule('whole', 'must_not_have_gaps', 'plots', snap => 0.001);
SELECT de9im_enforce('apart'), de9im_enforce('whole');
SELECT * FROM de9im_run();
CALL subdivide(200);
SELECT count(*) - 144 FROM plots;
SELECT * FROM de9im_run();

-- An exact rule would have refused many.
SELECT count(*) > 50 FROM de9im_check('must_not_overlap', 'plots');

-- Five centimetres are too much, either way.
SELECT min(id) AS central FROM plots WHERE ST_Intersects(geom, ST_Point(2600130, 1200130, 2056)) \gset
UPDATE plots SET geom = ST_Buffer(geom, 0.05, 'join=mitre') WHERE id = :central;
UPDATE plots SET geom = ST_Buffer(geom, -0.05, 'join=mitre') WHERE id = :central;

-- A triangle is split beside its twin.
TRUNCATE plots;
INSERT INTO plots VALUES (1, 'POLYGON((0 0,10 3,0 10,0 0))'), (2, 'POLYGON((0 0,10 0,10 3,0 0))');
WITH whole AS (DELETE FROM plots WHERE id = 1 RETURNING geom)
INSERT INTO plots (geom) SELECT piece.geom FROM whole, ST_Dump(ST_Split(geom, 'LINESTRING(1 -1,1 11)')) AS piece;
SELECT count(*) FROM plots;

-- An exception holds when a row is only spelt otherwise.
BEGIN;
INSERT INTO plots VALUES (3, 'POLYGON((9 1,12 1,12 2,9 2,9 1))');
SELECT * FROM de9im_run('apart');
SELECT de9im_accept(fault_id, 'a balcony') FROM de9im_faults;
COMMIT;
UPDATE plots SET geom = ST_Multi(ST_Reverse(geom));
SELECT * FROM de9im_run('apart');

-- With PostGIS's index too, an edit on the outer edge reads only the rows near it.
SELECT de9im_unwatch('apart'), de9im_unwatch('whole');
TRUNCATE plots;
INSERT INTO plots SELECT n, ST_MakeEnvelope(n % 60, n / 60, n % 60 + 1, n / 60 + 1) FROM generate_series(0, 3599) AS n;
SELECT de9im_enforce('whole');
SELECT faults FROM de9im_run('whole');
SET client_min_messages = debug1;
UPDATE plots SET geom = ST_MakeEnvelope(20, -1, 21, 1) WHERE id = 20;
SET client_min_messages = warning;

SELECT count(de9im_drop_rule(name)) FROM de9im_rules;
DROP PROCEDURE subdivide;
DROP TABLE plots;
DROP FUNCTION corner;
DROP EXTENSION de9im_postgis, postgis;
ALTER SEQUENCE de9im_fault_ids RESTART;
