-- Index scans and plain calls: the work that the join node does not do.

-- Runs one statement for each of 2,000 places, as a web service would.
CREATE FUNCTION look_up(statement text, places regclass) RETURNS bigint
	LANGUAGE plpgsql
	AS $$
DECLARE
	place geometry;
	answer integer;
	total bigint := 0;
BEGIN
	FOR place IN
		EXECUTE format('SELECT geom FROM %s ORDER BY hashint4(id), id LIMIT 2000', places)
	LOOP
		EXECUTE statement INTO answer USING place;
		total := total + coalesce(answer, 0);
	END LOOP;
	RETURN total;
END
$$;

-- Long segments, whose boxes mostly meet, and small squares.
SELECT $$
	SELECT setseed(0.5);
	CREATE TABLE trips AS
	SELECT id, ST_MakeLine(ST_Point(random() * 100, random() * 100),
		ST_Point(random() * 100, random() * 100)) AS geom
	FROM generate_series(1, 10000) id;
	INSERT INTO trips SELECT -id, ST_Reverse(geom) FROM trips WHERE id % 100 = 0;
	CREATE INDEX ON trips USING gist (geom);
	CREATE TABLE grid AS
	SELECT ST_MakeEnvelope(x, y, x + 2, y + 2) AS geom
	FROM generate_series(0, 98, 2) x, generate_series(0, 98, 2) y$$ AS trips \gset

INSERT INTO comparisons (suite, name, target, setup, prelude, de9im, plain)
SELECT 'scans', name, target, setup, prelude, ported(plain), plain
FROM (VALUES
	('equal_trips_by_index', 1, :'trips', 'SET de9im.enable_join = off',
		'SELECT count(*) FROM trips a JOIN trips b ON a.id > b.id AND ST_Equals(a.geom, b.geom)'),
	('trips_in_each_cell', 1, :'trips', NULL,
		'SELECT sum((SELECT count(*) FROM trips t WHERE ST_Contains(g.geom, t.geom))) FROM grid g'),
	('touches_or_overlaps', 1, :'trips', NULL,
		'SELECT count(*) FROM grid a JOIN grid b ON ST_Touches(a.geom, b.geom) OR ST_Overlaps(a.geom, b.geom)'),
	('boxes_that_miss', 1, :'trips', NULL,
		'SELECT count(*) FILTER (WHERE ST_Intersects(a.geom, b.geom)) FROM grid a, grid b'),
	('county_by_subquery', 1, NULL, NULL,
		'SELECT sum((SELECT min(id) FROM counties a WHERE ST_Contains(a.geom, b.geom))) FROM cities b'),
	('county_by_lateral', 1, NULL, NULL,
		'SELECT count(a.id) FROM cities b,
		 LATERAL (SELECT id FROM counties a WHERE ST_Contains(a.geom, b.geom) LIMIT 1) a'),
	('roads_near_each_city', 1, NULL, NULL,
		'SELECT sum((SELECT count(*) FROM roads a WHERE ST_DWithin(a.geom, b.geom, 0.05))) FROM cities b'),
	('road_lookups', 1, NULL, NULL,
		$$SELECT look_up('SELECT min(id) FROM roads WHERE ST_DWithin(geom, $1, 0.05)', 'cities')$$),
	('country_lookups', 5, NULL, NULL,
		$$SELECT look_up('SELECT min(id) FROM countries WHERE ST_Contains(geom, $1)', 'cities')$$)
	) w (name, target, setup, prelude, plain);

-- Shapes that differ in one vertex, against shapes that differ in all.
INSERT INTO contrasts (suite, name, target, setup, query, before, after)
VALUES ('near_twins', 'near_twins', 0.5, $$
	CREATE TABLE rings AS
	SELECT twins, ST_MakePolygon(CASE WHEN twins
		THEN ST_SetPoint(ring, 200, ST_Point(-i / 1e4, -0.5))
		ELSE ST_Translate(ring, i / 1e4, 0) END) AS geom
	FROM ST_ExteriorRing(ST_Buffer(ST_Point(0, 0), 1, 64)) ring,
		generate_series(1, 3000) i, unnest('{t,f}'::boolean[]) twins$$,
	$$SELECT count(*) FROM rings
	  WHERE twins = current_setting('bench.twins')::boolean AND de9im_contains(geom, 'POINT(0.5 0)')$$,
	'SET bench.twins = off', 'SET bench.twins = on');

INSERT INTO sections VALUES
	(22, $$SELECT comparison_section('Index scans and plain calls', 'scans')$$),
	(23, $$SELECT contrast_section('The cache, on shapes that are nearly the same', 'near_twins',
		'unlike', 'alike')$$);
