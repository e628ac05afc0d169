-- What analysts do with a join: measure what the pairs share, or seek the
-- nearest.  These are reported as the first query of a connection.

SELECT $$
	CREATE TABLE hexagons AS
	SELECT row_number() OVER () AS id, geom FROM ST_HexagonGrid(0.4, ST_MakeEnvelope(-125, 25, -67, 49));
	CREATE TABLE catchments AS
	SELECT id, ST_Buffer(geom, 0.05) AS geom FROM cities WHERE geom && ST_MakeEnvelope(-125, 25, -67, 49);
	CREATE INDEX ON hexagons USING gist (geom);
	CREATE INDEX ON catchments USING gist (geom)$$ AS setup \gset

-- PostGIS's expert forms pin the county, and skip the intersection where it
-- covers the other shape.  A query has %1$s for the measure, %2$s for the pairs.
INSERT INTO comparisons (suite, name, target, setup, de9im, plain, expert)
SELECT 'measures', name, 5, :'setup',
	format(query, format('de9im_shared_%s(a.geom, b.geom)', measure), ported(pairs)),
	format(query, intersection, pairs),
	format(query,
		format('CASE WHEN ST_Covers(%s.geom, %s.geom) THEN ST_%s(%2$s.geom) ELSE %4$s END',
			larger, translate(larger, 'ab', 'ba'), measure, intersection),
		CASE larger WHEN 'a' THEN pinned('counties', other, condition) ELSE pairs END)
FROM (VALUES
	('apportion_to_hexagons', 'area', 'hexagons', 'b', '',
		'SELECT round(sum(%s / ST_Area(a.geom))::numeric, 6) FROM %s'),
	('road_length_by_county', 'length', 'roads', 'a', '',
		'SELECT round(sum(%s)::numeric, 6) FROM %s'),
	('largest_overlap', 'area', 'catchments', 'a', '',
		'SELECT count(*), sum(id) FROM (SELECT DISTINCT ON (b.id) a.id FROM %2$s ORDER BY b.id, %1$s DESC) s'),
	('border_length', 'length', 'counties', 'a', 'a.id < b.id AND ',
		-- PostGIS takes one overlap, which is thinner than rounding, for a border.
		'SELECT round(sum(%s)::numeric, 1) FROM %s')
	) w (name, measure, other, larger, restriction, query),
	concat(restriction, 'ST_Intersects(a.geom, b.geom)') condition,
	format('counties a JOIN %s b ON %s', other, condition) pairs,
	format('ST_%s(ST_Intersection(a.geom, b.geom))', measure) intersection;

SELECT $$
	CREATE TABLE towns AS SELECT id, geom FROM cities WHERE id % 10 = 0;
	CREATE TABLE round_towns AS SELECT id, geom::geography FROM towns;
	CREATE TABLE round_roads AS SELECT id, geom::geography FROM roads;
	SELECT setseed(0.3);
	CREATE TABLE clusters AS
	SELECT i, random() * 100000 AS x, random() * 100000 AS y FROM generate_series(0, 199) i;
	CREATE TABLE places AS
	SELECT id, ST_Point(x + 2000 * (random() - random()), y + 2000 * (random() - random())) AS geom
	FROM generate_series(1, 90000) id JOIN clusters ON i = id % 200 ORDER BY hashint4(id);
	CREATE TABLE visits AS SELECT id, geom FROM places WHERE id <= 30000;
	CREATE TABLE buildings AS
	SELECT id, ST_Rotate(ST_Expand(geom, 4 + id % 7, 5), id, geom) AS geom FROM places WHERE id > 30000;
	CREATE INDEX ON round_roads USING gist (geom);
	CREATE INDEX ON buildings USING gist (geom)$$ AS setup \gset

-- On geography <-> is the sphere's distance, and so not de9im_distance.
INSERT INTO comparisons (suite, name, target, setup, must_agree, de9im, plain, geopandas)
SELECT 'nearest', name, 4, :'setup', is_planar,
	format(query, 'de9im_distance(a.geom, b.geom)'), format(query, 'a.geom <-> b.geom'),
	CASE WHEN is_planar THEN concat_ws(' ', origins, sought, k) END
FROM (VALUES
	('nearest_road', 'towns', 'roads', 1, true),
	('five_nearest_roads', 'towns', 'roads', 5, true),
	('nearest_road_geography', 'round_towns', 'round_roads', 1, false),
	('five_nearest_buildings', 'visits', 'buildings', 5, true)
	) w (name, origins, sought, k, is_planar),
	format('SELECT count(n.id), round(sum(distance)::numeric, 3) FROM %s a,
		LATERAL (SELECT b.id, %%s AS distance FROM %s b ORDER BY distance LIMIT %s) n', origins, sought, k) query;

CREATE FUNCTION first_query_section(title text, of_suite text, mean_target numeric) RETURNS text
	LANGUAGE sql
BEGIN ATOMIC
	WITH firsts AS (
		SELECT position, name, target,
			min(first_milliseconds) FILTER (WHERE form = 'de9im') AS de9im,
			min(first_milliseconds) FILTER (WHERE form = 'served') AS served,
			min(first_milliseconds) FILTER (WHERE form IN ('plain', 'expert')) AS postgis,
			min(milliseconds) FILTER (WHERE form = 'geopandas') AS geopandas
		FROM comparisons JOIN trials USING (suite, name)
		WHERE suite = of_suite
		GROUP BY position, name, target)
	SELECT section(title,
		'{workload,de9im ms,PostGIS ms,ratio,target,`serve_postgis` ms,GeoPandas ms}',
		string_agg(table_row(name, figure(de9im), figure(postgis), '**' || times(postgis / de9im) || '**',
			verdict(target || '×', postgis / de9im >= target), figure(served),
			verdict(figure(geopandas), de9im < geopandas)), '' ORDER BY position) ||
		table_row('geometric mean', NULL, NULL, '**' || times(exp(avg(ln(postgis / de9im)))) || '**',
			verdict(mean_target || '×', exp(avg(ln(postgis / de9im))) >= mean_target), NULL, NULL))
	FROM firsts;
END;

INSERT INTO sections VALUES
	(21, $$SELECT first_query_section('Shared area and length, as a first query', 'measures', 10)$$),
	(22, $$SELECT first_query_section('Nearest neighbours, as a first query', 'nearest', 8)$$);
