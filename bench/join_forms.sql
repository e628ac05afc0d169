-- Joins for which the plan matters more than the predicate.

SELECT $$
	SELECT setseed(0.14);
	CREATE TABLE fences AS
	SELECT i AS owner, ST_Buffer(ST_Point(i % 7, i % 11), 50, 2) AS geom FROM generate_series(1, 4000) i;
	CREATE TABLE pings AS
	SELECT i % 4000 + 1 AS owner, ST_Point(i % 13, i % 17) AS geom FROM generate_series(1, 20000) i;
	CREATE TABLE big AS SELECT ST_Point(random() * 100, random() * 100) AS geom FROM generate_series(1, 900000);
	CREATE TABLE trips AS
	SELECT i AS id, ST_MakeLine(ST_Point(random() * 100, random() * 100), ST_Point(random() * 100, random() * 100)) AS geom
	FROM generate_series(1, 10000) i;
	CREATE TABLE indexed_pings AS TABLE pings;
	CREATE INDEX ON indexed_pings USING gist (geom);
	CREATE INDEX ON big USING gist (geom);
	CREATE INDEX ON trips USING gist (geom)$$ AS setup \gset

INSERT INTO comparisons (suite, name, target, setup, de9im, plain)
SELECT 'forms', name, 1, :'setup', regexp_replace(plain, 'ST_(Contains|Equals|Intersects)', 'de9im_\1'), plain
FROM (VALUES
	('equality_beside', $$
		SELECT count(*) FROM fences f JOIN pings p ON f.owner = p.owner AND ST_Contains(f.geom, p.geom)$$),
	('exists_in_crowd', $$
		SELECT count(*) FROM fences f WHERE EXISTS (SELECT FROM indexed_pings p WHERE ST_Contains(f.geom, p.geom))$$),
	('few_hexagons', $$
		SELECT count(*) FROM ST_HexagonGrid(0.1, ST_MakeEnvelope(50, 50, 50.5, 50.5)) h
			JOIN big b ON ST_Intersects(h.geom, b.geom)$$),
	('few_pieces', $$
		SELECT count(*) FROM ST_Subdivide(ST_Buffer(ST_Point(50, 50), 0.5), 8) s (geom)
			JOIN big b ON ST_Intersects(s.geom, b.geom)$$),
	('delete_equal', $$
		SELECT rows_written('DELETE FROM trips a USING trips b WHERE a.id > b.id AND ST_Equals(a.geom, b.geom)')$$),
	('constant_condition', $$
		SELECT count(*) FROM counties a JOIN cities b
			ON ST_Contains(a.geom, b.geom) AND current_setting('jit') = 'off'$$)
	) w (name, plain);

INSERT INTO sections VALUES (26, $$SELECT comparison_section('Joins that need the right plan', 'forms')$$);
