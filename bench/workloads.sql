-- The comparisons with PostGIS.  In the joins and on the hard shapes, de9im's
-- query is PostGIS's plain one with de9im_ for ST_.

-- The R2 low-discrepancy sequence, in 32-bit fixed point.
CREATE FUNCTION scatter(count integer, x float8, y float8, width float8, height float8)
	RETURNS TABLE (id integer, geom geometry)
	LANGUAGE sql IMMUTABLE
	AS $$
	SELECT i, ST_MakePoint(x + width * ((i * 3242174889 % 4294967296)::float8 / 4294967296),
						   y + height * ((i * 2447445414 % 4294967296)::float8 / 4294967296))
	FROM generate_series(1, count) i
	$$;

CREATE FUNCTION ported(query text) RETURNS text
	LANGUAGE sql
	RETURN replace(query, 'ST_', 'de9im_');

-- PostGIS keeps one prepared geometry, so its expert forms pin the large shape
-- to the outer side.
CREATE FUNCTION pinned(large text, small text, condition text) RETURNS text
	LANGUAGE sql
	RETURN format('%s a, LATERAL (SELECT id, geom FROM %s b WHERE %s OFFSET 0) b',
		large, small, condition);

-- ST_Relate prepares nothing, so these leave it only the pairs that the
-- prepared predicates cannot settle.
\set area_matrix 'CASE WHEN NOT ST_Intersects(a.geom, b.geom) THEN ''FF2FF1212'' ELSE ST_Relate(a.geom, b.geom) END'
SELECT $$CASE
	WHEN NOT ST_Intersects(a.geom, b.geom) THEN
		CASE WHEN ST_IsEmpty(ST_Boundary(b.geom)) THEN 'FF2FF11F2' ELSE 'FF2FF1102' END
	WHEN ST_ContainsProperly(a.geom, b.geom) THEN
		CASE WHEN ST_IsEmpty(ST_Boundary(b.geom)) THEN '1F2FF1FF2' ELSE '102FF1FF2' END
	ELSE ST_Relate(a.geom, b.geom) END$$ AS line_matrix \gset

-- The least that a join must do: scan and decompress both tables.
CREATE FUNCTION reading(large text, small text) RETURNS text
	LANGUAGE sql
	RETURN format('SELECT (SELECT sum(ST_MemSize(geom)) FROM %s), (SELECT %s FROM %s)', large,
		CASE WHEN small ~ '^(cities|pts_)' THEN 'count(geom)' ELSE 'sum(ST_MemSize(geom))' END, small);

-- The number of pairs and of distinct matrices.
CREATE FUNCTION census(matrix text, pairs text) RETURNS text
	LANGUAGE sql STRICT
	RETURN format('SELECT count(*), count(DISTINCT m) FROM (SELECT %s AS m FROM %s OFFSET 0) s',
		matrix, pairs);

INSERT INTO comparisons (suite, name, target, de9im, plain, floor, expert)
SELECT 'matrices', name, target, ported(plain), plain, reading(large, small),
	census(shortcut, pinned(large, small, condition))
FROM (VALUES
	('relate_county_county', 4, 'counties', 'counties', 'a.id < b.id AND a.geom && b.geom', NULL),
	('relate_state_county', 5, 'states', 'counties', 'a.geom && b.geom', NULL),
	('relate_country_country', 5, 'countries', 'countries', 'a.id < b.id AND a.geom && b.geom', :'area_matrix'),
	('relate_country_river', 5, 'countries', 'rivers', 'a.geom && b.geom', :'line_matrix'),
	('relate_country_road', 5, 'countries', 'roads', 'a.geom && b.geom', :'line_matrix')
	) w (name, target, large, small, condition, shortcut),
	census('ST_Relate(a.geom, b.geom)', format('%s a JOIN %s b ON %s', large, small, condition)) plain;

-- Cutting the countries up rounds coordinates, so this is not exact in general.
CREATE FUNCTION against_pieces(small text) RETURNS text
	LANGUAGE sql
	RETURN format('(SELECT DISTINCT a.id, b.id FROM %s) s',
		pinned(small || '_pieces', small, 'ST_Intersects(a.geom, b.geom)'));

INSERT INTO comparisons (suite, name, target, de9im, plain, floor, strtree, expert, preparation)
SELECT suite, name, 4, ported(plain), plain, reading(large, small), concat_ws(' ', large, small, relation),
	'SELECT count(*) FROM ' || expert,
	CASE WHEN expert = against_pieces(small) THEN format(
		'CREATE TABLE %1$s_pieces AS SELECT id, ST_Subdivide(geom, 256) AS geom FROM countries;
		 CREATE INDEX ON %1$s_pieces USING gist (geom);
		 ANALYZE %1$s_pieces', small) END
FROM (VALUES
	('predicates', 'touches_county_county', 'counties', 'counties', 'touches',
		'a.id < b.id AND ST_Touches(a.geom, b.geom)', NULL),
	('predicates', 'coveredby_county_state', 'states', 'counties', 'covers',
		'ST_CoveredBy(b.geom, a.geom)',
		pinned('states', 'counties', $$a.geom ~ b.geom AND ST_Relate(a.geom, b.geom, 'T*****FF*')$$)),
	('predicates', 'crosses_river_country', 'countries', 'rivers', 'crosses',
		'ST_Crosses(b.geom, a.geom)', NULL),
	('predicates', 'intersects_road_country', 'countries', 'roads', 'intersects',
		'ST_Intersects(b.geom, a.geom)',
		against_pieces('roads')),
	('predicates', 'contains_country_city', 'countries', 'cities', 'contains',
		'ST_Contains(a.geom, b.geom)',
		pinned('countries', 'cities', 'ST_ContainsProperly(a.geom, b.geom)')),
	('predicates', 'rook_county_county', 'counties', 'counties', 'F***1****',
		$$a.id < b.id AND ST_Relate(a.geom, b.geom, 'F***1****')$$,
		$$counties a JOIN counties b
		  ON a.id < b.id AND a.geom && b.geom AND ST_Relate(a.geom, b.geom, 'F***1****')$$),
	('points', 'points_in_countries', 'countries', 'pts_world', 'contains',
		'ST_Contains(a.geom, b.geom)',
		against_pieces('pts_world')),
	('points', 'points_in_counties', 'counties', 'pts_us', 'contains',
		'ST_Contains(a.geom, b.geom)', NULL)
	) w (suite, name, large, small, relation, condition, expert),
	format('SELECT count(*) FROM %s a JOIN %s b ON %s', large, small, condition) plain;

-- Thousands of polygons of a few kilobytes each, which mostly are not TOASTed.
INSERT INTO comparisons (suite, name, target, setup, de9im, plain, floor, strtree)
SELECT 'middle', name, 4, $$
	CREATE TABLE dense AS SELECT id, ST_Segmentize(geom, 0.008) AS geom FROM counties;
	CREATE TABLE catchments AS SELECT id, ST_Buffer(geom, 0.1 + id % 7 / 20.0, 40) AS geom FROM cities WHERE id % 20 = 0;
	CREATE INDEX ON dense USING gist (geom);
	CREATE INDEX ON catchments USING gist (geom)$$,
	ported(plain), plain, reading(large, small), concat_ws(' ', large, small, relation)
FROM (VALUES
	('intersects_dense_road', 'dense', 'roads', 'intersects', 'ST_Intersects(a.geom, b.geom)'),
	('contains_dense_city', 'dense', 'cities', 'contains', 'ST_Contains(a.geom, b.geom)'),
	('touches_dense_dense', 'dense', 'dense', 'touches', 'a.id < b.id AND ST_Touches(a.geom, b.geom)'),
	('points_in_dense', 'dense', 'pts_us', 'contains', 'ST_Contains(a.geom, b.geom)'),
	('intersects_catchment_road', 'catchments', 'roads', 'intersects', 'ST_Intersects(a.geom, b.geom)'),
	('contains_catchment_city', 'catchments', 'cities', 'contains', 'ST_Contains(a.geom, b.geom)')
	) w (name, large, small, relation, condition),
	format('SELECT count(*) FROM %s a JOIN %s b ON %s', large, small, condition) plain;

INSERT INTO comparisons (suite, name, target, setup, de9im, plain, expert)
SELECT 'text', name, target, $$
	CREATE TABLE matrices AS
	SELECT m FROM (
		SELECT row_number() OVER (ORDER BY a.id, b.id) - 1 AS k, ST_Relate(a.geom, b.geom) AS m
		FROM counties a JOIN counties b ON a.id < b.id AND a.geom && b.geom) s
	JOIN generate_series(0, 4999999) i ON k = i % (
		SELECT count(*) FROM counties a JOIN counties b ON a.id < b.id AND a.geom && b.geom)
	ORDER BY i$$,
	counting || de9im, counting || plain, counting || expert
FROM (VALUES
	('relatematch', 2.5, $$de9im_matches(m, 'F***1****')$$,
		$$ST_RelateMatch(m, 'F***1****')$$, NULL),
	-- Between areas, touches is this one pattern.
	('relatematch_evaluate', 2.5, $$de9im_evaluate(m, 'touches', 2, 2)$$,
		$$ST_RelateMatch(m, 'F***T****')$$, NULL),
	('relatematch_like', NULL, $$de9im_matches(m, 'F***1****')$$,
		$$ST_RelateMatch(m, 'F***1****')$$, $$m LIKE 'F___1____'$$)
	) w (name, target, de9im, plain, expert),
	concat('SELECT count(*) FROM matrices WHERE ') counting;

-- Each generator gives the columns a and b, and takes its size from format().
CREATE TABLE hard_shapes (name, size, growth_size, generator) AS VALUES
	('big_self', 1000000, 100000, $$
		SELECT g AS a, g AS b FROM (
			SELECT ST_MakePolygon(ST_MakeLine(ST_Point(r * cos(t), r * sin(t)) ORDER BY i)) AS g
			FROM (SELECT i, 1000 + i %% 2 AS r, i %% %1$s * pi() / (%1$s / 2) AS t
				  FROM generate_series(0, %1$s) i) v) s$$),
	('combs', 4000, 1000, $$
		SELECT g AS a, ST_FlipCoordinates(g) AS b FROM (
			SELECT ST_MakePolygon(ST_MakeLine(
				ARRAY[ST_Point(0, -3)] ||
				array_agg(ST_Point(i / 2, CASE WHEN i %% 4 IN (1, 2) THEN %1$s / 2 + 1 ELSE -2 END)
						  ORDER BY i) ||
				ARRAY[ST_Point(%1$s / 2 - 1, -3), ST_Point(0, -3)])) AS g
			FROM generate_series(0, %1$s - 1) i) s$$),
	('many_parts', 8100, 8100, $$
		SELECT g AS a, ST_Translate(g, 1, 1) AS b FROM (
			SELECT ST_Collect(ST_MakeEnvelope(4 * x, 4 * y, 4 * x + 2, 4 * y + 2) ORDER BY x, y) AS g
			FROM generate_series(0, sqrt(%1$s)::integer - 1) x,
				generate_series(0, sqrt(%1$s)::integer - 1) y) s$$),
	('retrace', 2000, 500, $$
		SELECT g AS a, g AS b FROM (
			SELECT ST_MakeLine(ST_Point(i %% 2, i %% 2) ORDER BY i) AS g
			FROM generate_series(0, %1$s - 1) i) s$$),
	('collinear', 1000000, 100000, $$
		SELECT g AS a, ST_Translate(g, 1, 1) AS b FROM (
			SELECT ST_MakeLine(ST_Point(2 * i, 2 * i) ORDER BY i) AS g
			FROM generate_series(0, %1$s - 1) i) s$$),
	('fans', 1000, 400, $$
		SELECT ST_Collect(g ORDER BY i) FILTER (WHERE i %% 2 = 0) AS a,
			ST_Collect(g ORDER BY i) FILTER (WHERE i %% 2 = 1) AS b
		FROM (SELECT i, ST_MakeLine(ST_Point(-1000, -i), ST_Point(1000, i)) AS g
			  FROM generate_series(0, %1$s - 1) i) s$$);

-- Preparing a hard shape can be most of the work, so every run must do it.
CREATE FUNCTION uncached() RETURNS text
	LANGUAGE sql
	RETURN 'SET de9im.cache_size = 0';

INSERT INTO comparisons (suite, name, target, setup, prelude, de9im, plain, input_bytes)
SELECT 'hard', name, 5, format('CREATE TABLE h AS' || generator, size), uncached(), ported(plain), plain,
	'SELECT ST_MemSize(a) + ST_MemSize(b) FROM h'
FROM hard_shapes, concat('SELECT ST_Relate(a, b) FROM h') plain;

-- Points whose rows alternate between Canada and Russia.
INSERT INTO comparisons (suite, name, target, setup, de9im, plain, input_bytes)
SELECT 'hard', 'alternating', 5, $$
	CREATE TABLE h AS
	SELECT 156 - 108 * (i % 2) AS cid,
		ST_Point(-135 + 175 * (i % 2) + (i * 7919 % 20011) * 75 / 20011.0,
				 45 + (i * 12373 % 20011) * 30 / 20011.0) AS b
	FROM generate_series(0, 19999) i$$,
	ported(plain), plain,
	'SELECT sum(ST_MemSize(geom)) FROM countries WHERE id IN (SELECT cid FROM h)'
FROM concat('SELECT count(*) FROM h WHERE ST_Contains((SELECT geom FROM countries WHERE id = cid), b)') plain;
