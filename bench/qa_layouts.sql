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
			array_agg(ST_ExteriorRing(hole))) FROM holes$$)
	) l (name, size, rule, shapes),
	(VALUES (1, '', 'geom'), (2, '_30', 'ST_Rotate(geom, pi() / 6)'),
		(3, '_90', 'ST_FlipCoordinates(geom)')) t (step, suffix, turned)
WHERE step < 3 OR name = 'qa_gaps_in_a_row'
ORDER BY name, step;

INSERT INTO sections VALUES
	(61, $$SELECT growth_section('Checks on awkward layouts, at ten times the rows', 'qa_layouts')$$);
