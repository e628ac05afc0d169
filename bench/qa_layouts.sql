-- Checks on layouts that defeat boxes or rays, upright and turned.  Their
-- faults grow no faster than their rows.

INSERT INTO growths (suite, name, size, setup, query)
SELECT 'qa_layouts', name || suffix, size,
	format('CREATE TABLE layout AS SELECT row_number() OVER () AS id, %s AS geom
		FROM (VALUES (%%s)) s (n), LATERAL (%s) r (geom)', turned, shapes),
	faults_of(format('%L, %L', rule, 'layout'))
FROM (VALUES
	('qa_gaps_in_a_row', 2000, 'must_not_have_gaps',
		'SELECT ST_MakeEnvelope(2 * i, 0, 2 * i + 1, 1) FROM generate_series(1, n) i'),
	('qa_gaps_stacked', 5000, 'must_not_have_gaps',
		'SELECT ST_MakeEnvelope(0, 0, 1, 1) FROM generate_series(1, n) i'),
	('qa_gaps_spaced_bands', 200, 'must_not_have_gaps', $$
		SELECT ST_MakePolygon(ST_ExteriorRing(ST_Buffer(ST_Point(0, 0), i + 0.5, 2)),
			ARRAY[ST_ExteriorRing(ST_Buffer(ST_Point(0, 0), i, 2))])
		FROM generate_series(1, n) i$$),
	('qa_overlap_round_bands', 200, 'must_not_overlap', $$
		SELECT ST_MakePolygon(ST_ExteriorRing(ST_Buffer(ST_Point(0, 0), i + 1)),
			ARRAY[ST_ExteriorRing(ST_Buffer(ST_Point(0, 0), i))])
		FROM generate_series(1, n) i$$),
	('qa_overlap_square_bands', 200, 'must_not_overlap', $$
		SELECT ST_MakePolygon(ST_ExteriorRing(ST_Expand(ST_Point(0, 0), i + 1)),
			ARRAY[ST_ExteriorRing(ST_Expand(ST_Point(0, 0), i))])
		FROM generate_series(1, n) i$$),
	-- Each island sticks out of its hole by a tenth.
	('qa_overlap_islands', 1000, 'must_not_overlap', $$
		WITH holes AS (
			SELECT ST_Expand(ST_Point(4 * mod(i, side), 4 * (i / side)), 1) AS hole
			FROM generate_series(0, n - 1) i, CAST(sqrt(n) AS integer) side)
		SELECT ST_Translate(hole, 0.1, 0) FROM holes
		UNION ALL
		SELECT ST_MakePolygon(ST_ExteriorRing(ST_Expand(ST_Extent(hole)::geometry, 2)),
			array_agg(ST_ExteriorRing(hole))) FROM holes$$),
	('qa_intersect_fan', 500, 'must_not_intersect', $$
		SELECT ST_MakeLine(ST_Point(0, 0), ST_Point(cosd(i * 360.0 / n), sind(i * 360.0 / n)))
		FROM generate_series(1, n) i$$),
	('qa_matching_fan', 500, 'must_have_matching_vertices', $$
		SELECT ST_MakeLine(ST_Point(0, 0), ST_Point(cosd(i * 360.0 / n), sind(i * 360.0 / n)))
		FROM generate_series(1, n) i$$),
	('qa_connected_slanting', 500, 'must_be_connected',
		'SELECT ST_MakeLine(ST_Point(i, 0), ST_Point(i + n, n)) FROM generate_series(1, n) i'),
	('qa_connected_identical', 2000, 'must_be_connected',
		'SELECT ST_MakeEnvelope(0, 0, 1, 1) FROM generate_series(1, n) i'),
	-- It drifts, or its crossings would outgrow its vertices.
	('qa_track_wandering', 7200, 'must_not_self_intersect', $$
		SELECT ST_MakeLine(ST_Point(x, y) ORDER BY i)
		FROM (SELECT i, sum(0.1 + hashint4(i) / 2e9) OVER w, sum(hashint4(-7 * i) / 2e9) OVER w
			FROM generate_series(1, n) i WINDOW w AS (ORDER BY i)) s (i, x, y)$$)
	) l (name, size, rule, shapes),
	(VALUES (1, '', 'geom'), (2, '_30', 'ST_Rotate(geom, pi() / 6)'),
		(3, '_90', 'ST_FlipCoordinates(geom)')) t (step, suffix, turned)
WHERE step < 3 OR name = 'qa_gaps_in_a_row'
ORDER BY name, step;

-- Stops in no order: a hundred times the crossings, which must not fill memory.
INSERT INTO growths (suite, name, size, contact_growth, setup, query) VALUES
('qa_layouts', 'qa_track_random', 240, 100, $$
	CREATE TABLE layout AS
	SELECT 1 AS id, ST_MakeLine(ST_Point(hashint4(i), hashint4(i + 99999)) ORDER BY i) AS geom
	FROM generate_series(1, %s) i
$$, faults_of($$'must_not_self_intersect', 'layout'$$));

-- Long slanting lines, side by side, on the globe.
INSERT INTO growths (suite, name, size, setup, query) VALUES
('qa_layouts', 'qa_intersect_geography', 500, $$
	CREATE TABLE layout AS
	SELECT i AS id, ST_MakeLine(ST_Point(x, 40), ST_Point(x + 3, 43))::geography AS geom
	FROM generate_series(1, %1$s) i, CAST(i / %1$s.0 AS float8) x
$$, faults_of($$'must_not_intersect', 'layout'$$));

INSERT INTO sections VALUES
	(61, $$SELECT growth_section('Checks on awkward layouts, at ten times the rows', 'qa_layouts')$$);
