-- The joins on geography columns, beside PostGIS's.  PostGIS would take minutes
-- over all the cities and roads, so against countries these take a sample.
--
-- PostGIS gets only its fastest form, with the large shape pinned.

CREATE FUNCTION as_geography(layer text, one_in integer) RETURNS text
	LANGUAGE sql
	RETURN format($$
	CREATE TABLE round_%1$s AS SELECT id, geom::geography FROM %1$I WHERE id %% %2$s = 0;
	CREATE INDEX ON round_%1$s USING gist (geom);
$$, layer, one_in);

INSERT INTO comparisons (suite, name, target, setup, de9im, plain)
SELECT 'sphere', name, 5, as_geography(large, 1) || as_geography(small, one_in),
	format('SELECT count(*) FROM round_%s a JOIN round_%s b ON %s', large, small, ours),
	'SELECT count(*) FROM ' || pinned('round_' || large, 'round_' || small, theirs)
FROM (VALUES
	('sphere_country_city', 'countries', 'cities', 10,
		'de9im_intersects(a.geom, b.geom)', 'ST_Intersects(a.geom, b.geom)'),
	('sphere_country_road', 'countries', 'roads', 20,
		'de9im_intersects(a.geom, b.geom)', 'ST_Intersects(a.geom, b.geom)'),
	('sphere_river_city', 'rivers', 'cities', 1,
		'de9im_dwithin(a.geom, b.geom, 10000)', 'ST_DWithin(a.geom, b.geom, 10000)')
	) w (name, large, small, one_in, ours, theirs);

-- A town is every tenth city.
INSERT INTO comparisons (suite, name, target, setup, de9im, plain)
SELECT 'sphere', 'sphere_town_city', 10, as_geography('cities', 1) || $$
	CREATE TABLE round_towns AS SELECT * FROM round_cities WHERE id % 10 = 0;
	CREATE INDEX ON round_towns USING gist (geom);
$$, format(pairs, 'de9im_dwithin'), format(pairs, 'ST_DWithin')
FROM CAST('SELECT count(*) FROM round_towns t JOIN round_cities c ON %s(t.geom, c.geom, 10000)'
	AS text) pairs;

INSERT INTO sections VALUES (29, $$SELECT comparison_section('Joins on `geography`', 'sphere')$$);
