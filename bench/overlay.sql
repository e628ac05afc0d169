-- Shapes that are assembled from the planar graph.

INSERT INTO comparisons (suite, name, target, setup, de9im, plain) VALUES
('overlay', 'locate_one_cell', 1, $$
	CREATE TABLE circle AS SELECT ST_Buffer(ST_Point(0, 0), 100, 500) AS geom;
	CREATE TABLE cuts AS
	SELECT ST_MakeLine(ST_Point(99 * cos(i), 99 * sin(i)), ST_Point(101 * cos(i + 0.01), 101 * sin(i + 0.01))) AS geom
	FROM generate_series(1, 1000) i
$$, $$SELECT count(location) FROM cuts a, circle b, de9im_locate(a.geom, b.geom) WHERE cell = 'II'$$,
	'SELECT count(ST_Intersection(a.geom, b.geom)) FROM cuts a, circle b'),

-- Two vertices of each county's first ring change places.
('overlay', 'make_valid', 1, $$
	CREATE TABLE twisted AS
	SELECT ST_MakePolygon(ST_SetPoint(ST_SetPoint(ring, 1, ST_PointN(ring, 3)), 2, ST_PointN(ring, 2))) AS geom
	FROM counties, ST_ExteriorRing(ST_GeometryN(ST_Multi(geom), 1)) ring
$$, 'SELECT count(de9im_make_valid(geom)) FROM twisted',
	$$SELECT count(ST_MakeValid(geom, 'method=structure')) FROM twisted$$);

-- No edge cancels, so the gaps are traced in strips.
INSERT INTO growths (suite, name, size, setup, prelude, query) VALUES
('overlay_growth', 'qa_gaps_shifted_squares', 40000, $$
	CREATE TABLE layout AS
	SELECT i AS id, ST_Translate(ST_MakeEnvelope(0, 0, 1, 1),
		mod(i, side) + hashint4(i) / 4.3e13, i / side + hashint4(-i) / 4.3e13) AS geom
	FROM (VALUES (%s)) s (n), generate_series(0, n - 1) i, CAST(sqrt(n) AS integer) side
$$, $$SET maintenance_work_mem = '16MB'$$,
	$$SELECT count(location) FROM de9im_check('must_not_have_gaps', 'layout')$$);

INSERT INTO sections VALUES
	(29.5, $$SELECT comparison_section('Locating and making valid', 'overlay')$$),
	(61.5, $$SELECT growth_section('Gaps among edges that do not match, at ten times the rows', 'overlay_growth')$$);
