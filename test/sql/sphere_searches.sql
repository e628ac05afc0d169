-- Layers on the sphere for every_plan.sql.  The including test sets
-- :column_type, and then indexes the table "indexed" in each way that it knows.

SELECT setseed(0.15) \gset

-- Points, edges and triangles on a coarse lattice around each awkward place, so
-- that many coincide, and as many again that miss it by up to 500 m.
CREATE FUNCTION place(x float8, y float8) RETURNS text
	LANGUAGE sql
	RETURN format('%s %s', x - 360 * round(x / 360), greatest(least(y, 90), -90));
CREATE TABLE indexed (id integer, radius float8, geom :column_type);
CREATE FUNCTION on_sphere(wkt text) RETURNS text
	LANGUAGE sql
	RETURN CASE :'column_type' WHEN 'geography' THEN '' ELSE 'GEOGRAPHY;' END || wkt;
INSERT INTO indexed
SELECT id, id % 3 * 20000,
	on_sphere(format((ARRAY['POINT(%s)', 'LINESTRING(%s,%s)', 'LINESTRING(%s,%3$s)',
		'POLYGON((%s,%s,%s,%1$s))'])[1 + id / 10 % 4],
		place(x, y), place(x + step, y - up), place(x, y - up)))::text:::column_type
FROM generate_series(1, 200) id
	JOIN (VALUES (0, 0, 90, 60, 1), (1, 0, -90, 60, -1), (2, 178, 2, 1, 1), (3, 178, 67, 1, 1),
		(4, -2, 2, 1, 1)) corner (number, west, top, step, up) ON number = id % 5,
	LATERAL (SELECT west + step * floor(random() * 5) + id % 2 * random() / 200 AS x,
		top - up * (floor(random() * 3) + id % 2 * random() / 400) AS y) s;

-- Rings around a pole, both or an axis; edges that bulge or pass a pole; heights.
INSERT INTO indexed
SELECT -id, 1000, on_sphere(wkt):::column_type
FROM unnest(ARRAY[NULL, 'POINT EMPTY', 'POINT(-180 1)', 'POINT(-179.99999999999991 66)',
	'POLYGON((0 80,120 80,-120 80,0 80))', 'POLYGON((0 -89,-120 -89,120 -89,0 -89))',
	'POLYGON((-180 -85,-60 -85,60 -85,180 -85,180 -90,-180 -90,-180 -85))',
	'POLYGON((0 -50,60 30,120 30,180 30,-120 30,-60 30,0 -50))',
	'POLYGON((10 0,90 80,180 80,-90 80,-10 0,-90 -80,180 -80,90 -80,10 0))',
	'POLYGON((170 -9,-170 -9,-170 9,170 9,170 -9))', 'POLYGON((-9 -9,9 -9,9 9,-9 9,-9 -9))',
	'LINESTRING(-80 80,80 80)', 'LINESTRING(60 85,-120 85)', 'LINESTRING(150 63,-150 63)',
	'MULTIPOINT(0 90,0 -90,180 0)', 'POINT Z(179 1 5000)', 'LINESTRING M(178 0 7,179 1 8,-179 1 9)'])
	WITH ORDINALITY w (wkt, id);
CREATE TABLE probes AS SELECT * FROM indexed WHERE id <= 40 AND (id < 0 OR id % 4 IN (0, 3));
ANALYZE indexed, probes;

\set snap 1000
\set distance 150000
SELECT on_sphere('POINT(100 -40)') AS far_point, on_sphere('POINT EMPTY') AS empty_point \gset
\ir every_plan.sql
