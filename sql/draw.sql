-- de9im_draw.  test/unit/sketches.c holds the paths themselves to the shapes.

-- What a cell's panel says and highlights, in quarter pixels of 560.
CREATE FUNCTION pg_temp.panels(a de9im_shape, b de9im_shape)
RETURNS TABLE (label text, highlighted text) AS $$
	SELECT substring(panel FROM '>(.. = .)</text>'),
		(SELECT string_agg(d[1], ' | ')
		 FROM regexp_matches(substring(panel FROM '(?s)class="part"(.*)'),
			' d="([^"]*)"', 'g') AS d)
	FROM regexp_split_to_table(de9im_draw(a, b), '<g class="[IBE]{2}">')
		WITH ORDINALITY AS split (panel, n)
	WHERE n > 1 ORDER BY n
$$ LANGUAGE sql;

-- Here x is drawn at 80 + 100x, and y at 480 - 100y.
SELECT * FROM pg_temp.panels('LINESTRING(0 0, 4 4)', 'LINESTRING(0 4, 2 2)');
SELECT * FROM pg_temp.panels('POLYGON((0 0, 4 0, 4 4, 0 4, 0 0))', 'POINT(1 3)');

-- A lone point is in the middle.
SELECT * FROM pg_temp.panels('POINT(1e300 -1e-300)', 'POINT EMPTY');

-- In every pairing, the labels spell the matrix, just the cells that are not F
-- are highlighted, and every number is one that fits the picture.
CREATE TEMP TABLE samples (shape de9im_shape);
INSERT INTO samples VALUES
	('POINT EMPTY'), ('GEOMETRYCOLLECTION EMPTY'), ('POINT(1 1)'),
	('MULTIPOINT(0 0, 2 1, 9 9)'), ('LINESTRING(0 1, 5 1)'), ('LINESTRING(1 1, 1 1)'),
	('LINESTRING Z (0 0 1, 2 0 1, 2 2 1, 0 0 1)'),
	('POLYGON((0 0, 4 0, 4 4, 0 4, 0 0), (1 1, 2 1, 2 2, 1 1))'),
	('GEOMETRYCOLLECTION(POLYGON((0 0, 2 0, 2 2, 0 0)), LINESTRING(1 0, 1 7), POINT(3 3))'),
	('POLYGON((-1.7e308 -1.7e308, 1.7e308 -1.7e308, 0 1.7e308, -1.7e308 -1.7e308))'),
	('POLYGON((0 0, 2e-323 0, 0 2e-323, 0 0))'),
	('LINESTRING(1e300 0, 1e300 1e-300)');
SELECT count(*) AS pairs,
	count(*) FILTER (WHERE labels <> de9im_relate(a.shape, b.shape)) AS mislabelled,
	count(*) FILTER (WHERE mislit) AS mislit,
	count(*) FILTER (WHERE de9im_draw(a.shape, b.shape) ~ ' d="[^"]*(\d{5}|[^-m \d"])') AS wild
FROM samples AS a, samples AS b, LATERAL (
	SELECT string_agg(right(label, 1), '') AS labels,
		bool_or((highlighted IS NULL) <> (label ~ '^EE|F$')) AS mislit
	FROM pg_temp.panels(a.shape, b.shape)) AS drawn;

-- The picture does not depend on the scale.
SELECT count(*) AS scales, count(DISTINCT de9im_draw(
	format('POLYGON((-%1$s -%1$s, %1$s -%1$s, %1$s %1$s, -%1$s -%1$s))', 2 ^ power),
	format('LINESTRING(-%1$s 0, %1$s 0)', 2 ^ power))) AS pictures
FROM unnest('{-1074, -600, 0, 600, 1023}'::float8[]) AS power;

-- Two pictures can share a page.
SELECT substring(de9im_draw('POINT(0 0)', 'POINT(1 1)') FROM ' id="(\w+)"') <>
	substring(de9im_draw('POINT(0 0)', 'POINT(1 2)') FROM ' id="(\w+)"') AS ids_differ;

-- Rings of 60,000 vertices: a smooth one, and one with teeth finer than pixels.
SELECT teeth, length(de9im_draw(ring, 'POLYGON((0 0, 2 0, 2 2, 0 0))')) < limit_bytes AS compact
FROM (VALUES (0, 12000), (0.3, 120000)) AS kinds (teeth, limit_bytes), LATERAL (
	SELECT 'POLYGON((' || string_agg(format('%s %s',
			radius * cos(angle), radius * sin(angle)), ',' ORDER BY i) || '))' AS ring
	FROM generate_series(0, 60000) AS i, LATERAL (
		SELECT 1 + teeth * (i % 2), i % 60000 * pi() / 30000) AS polar (radius, angle)) AS made;

-- An invalid polygon is drawn; what cannot be related is not.
SELECT de9im_draw('POLYGON((0 0, 2 2, 2 0, 0 2, 0 0))', 'POINT(1 1)') LIKE '<svg %</svg>' AS drawn;
SELECT de9im_draw('SRID=4326;POINT(0 0)', 'SRID=3857;POINT(0 0)');
SELECT de9im_draw('POINT(0 0)', 'LINESTRING(0 0, NaN 1)');
SELECT de9im_draw(NULL, 'POINT(0 0)') IS NULL AS is_null;

-- A geography far below a nanometre is drawn as a point, and is never left out.
SELECT count(*) FILTER (WHERE de9im_draw(tiny, other) LIKE '%a: empty%') AS left_out, count(*)
FROM unnest('{0, 1, 10, 45.5}'::float8[]) AS x, unnest('{0, 1, 30}'::float8[]) AS y,
	unnest('{1e-300, 1e-20, 2e-16, 2e-15, 7e-15}'::float8[]) AS size,
	de9im_geography(format('LINESTRING(%s %s,%s %s)', x, y, x + size, y + size)) AS tiny,
	unnest('{GEOGRAPHY;POINT(3 3), GEOGRAPHY;POINT EMPTY, "GEOGRAPHY;LINESTRING(0 0,1 1)"}'::de9im_shape[]) AS other;
