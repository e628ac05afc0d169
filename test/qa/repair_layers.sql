-- Layers to repair that are made, not loaded.  The benchmark uses them too.

-- A clean coverage of so many Voronoi cells, of a hectare each on average.
CREATE PROCEDURE make_cells(name text, count integer) LANGUAGE plpgsql AS $$
BEGIN
	PERFORM setseed(0.42);
	EXECUTE format($query$
		CREATE TABLE %I AS
		WITH seeds AS (
			SELECT ST_Collect(ST_Point(150000 + random() * $2, 450000 + random() * $2)) AS g
			FROM generate_series(1, $1)),
		clipped AS (
			SELECT ST_Intersection((ST_Dump(ST_VoronoiPolygons(g))).geom,
				ST_MakeEnvelope(150000, 450000, 150000 + $2, 450000 + $2)) AS g
			FROM seeds),
		edges AS (
			SELECT ST_Segmentize(ST_UnaryUnion(ST_Collect(ST_Boundary(g)), 0.001), 30) AS g
			FROM clipped)
		SELECT (row_number() OVER ())::int AS id, face.geom
		FROM edges, ST_Dump(ST_Polygonize(ARRAY[g])) face
	$query$, name) USING count, round(100 * sqrt(count));
END $$;

-- A copy in which each vertex of so many cells is moved by up to 3.5 cm each way.
CREATE PROCEDURE shake_cells(name text, cells regclass, count integer) LANGUAGE plpgsql AS $$
BEGIN
	EXECUTE format('CREATE TABLE %I AS TABLE %s', name, cells);
	EXECUTE format($query$
		WITH moved AS (
			SELECT id, ST_MakeLine(
				ST_Translate(p.geom, (random() - 0.5) * 0.07, (random() - 0.5) * 0.07)
				ORDER BY p.path) AS line
			FROM (SELECT * FROM %s ORDER BY md5(id::text) LIMIT $1) c, ST_DumpPoints(c.geom) p
			WHERE p.path[2] < ST_NPoints(c.geom)
			GROUP BY id)
		UPDATE %I shaken SET geom = ST_MakePolygon(ST_AddPoint(line, ST_StartPoint(line)))
		FROM moved WHERE moved.id = shaken.id
	$query$, cells, name) USING count;
END $$;

-- A gap of 5 cm by 500 m.  Without rows 200 and 201 it is open at both ends.
CREATE VIEW crack_rows AS
SELECT i AS id, ST_MakeEnvelope(i * 10, -10, i * 10 + 10, 0) AS geom
FROM generate_series(0, 49) i
UNION ALL
SELECT 100 + i,
	ST_MakeEnvelope(CASE i WHEN 0 THEN 0 ELSE i * 10 + 3 END, 0.05, least(500, i * 10 + 13), 10)
FROM generate_series(0, 49) i
UNION ALL
VALUES (200, ST_MakeEnvelope(-10, -10, 0, 10)), (201, ST_MakeEnvelope(500, -10, 510, 10));
