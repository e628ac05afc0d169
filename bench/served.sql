-- PostGIS's tests of distance and of geography under de9im.serve_postgis, beside
-- the same in de9im's words; and lookups and calls that find little.

SELECT $$LOAD 'de9im'; SET de9im.serve_postgis = on$$ AS serve, $$
	CREATE TABLE round_cities AS SELECT id, geom::geography FROM cities;
	CREATE TABLE round_towns AS SELECT * FROM round_cities WHERE id % 10 = 0;
	CREATE TABLE round_counties AS SELECT id, geom::geography FROM counties;
	CREATE INDEX ON round_cities USING gist (geom);
	CREATE INDEX ON round_counties USING gist (geom);
	CREATE TABLE ponds AS
	SELECT ST_Translate('CURVEPOLYGON(COMPOUNDCURVE(CIRCULARSTRING(0 0,1 1,2 0),(2 0,0 0)))', x * 9, y * 9) AS geom
	FROM generate_series(-20, 19) x, generate_series(-5, 7) y$$ AS setup \gset

-- PostGIS can use no index for a bound on ST_Distance, so its expert adds ST_DWithin.
INSERT INTO comparisons (suite, name, setup, prelude, de9im, baseline, plain, expert)
SELECT 'served', name, :'setup', :'serve', plain, ported(plain), plain, plain || ' AND ' || hint
FROM (VALUES
	('served_dwithin', 'roads a JOIN cities b', 'ST_DWithin(a.geom, b.geom, 0.05)', NULL),
	('served_distance_below', 'states a JOIN cities b',
		'b.id % 20 = 0 AND ST_Distance(a.geom, b.geom) < 0.05', 'ST_DWithin(a.geom, b.geom, 0.06)'),
	('served_spheroid', 'round_towns a JOIN round_cities b', 'ST_DWithin(a.geom, b.geom, 10000)', NULL),
	('served_geography', 'round_counties a JOIN round_cities b', 'ST_Intersects(a.geom, b.geom)', NULL)
	) w (name, tables, condition, hint),
	format('SELECT count(*) FROM %s ON %s', tables, condition) plain;

-- Prepares a statement, and runs it for each of 300 places.
CREATE FUNCTION look_up_prepared(statement text, places regclass) RETURNS bigint
	LANGUAGE plpgsql
	AS $$
DECLARE
	place text;
	answer integer;
	total bigint := 0;
BEGIN
	EXECUTE 'PREPARE lookup (geometry) AS ' || statement;
	FOR place IN
		EXECUTE format('SELECT geom FROM %s ORDER BY hashint4(id), id LIMIT 300', places)
	LOOP
		EXECUTE format('EXECUTE lookup (%L)', place) INTO answer;
		total := total + coalesce(answer, 0);
	END LOOP;
	DEALLOCATE lookup;
	RETURN total;
END
$$;

INSERT INTO comparisons (suite, name, target, setup, prelude, de9im, plain)
SELECT 'served_lookups', name, 1, :'setup', :'serve', plain, plain
FROM (VALUES
	('prepared_roads',
		$$SELECT look_up_prepared('SELECT min(id) FROM roads WHERE ST_DWithin(geom, $1, 0.05)', 'cities')$$),
	('prepared_geography',
		$$SELECT look_up_prepared('SELECT min(id) FROM round_cities WHERE ST_DWithin(geom, $1::geography, 5000)', 'cities')$$),
	('curves_that_miss',
		$$SELECT count(*) FILTER (WHERE ST_DWithin(a.geom, b.geom, 0.1)) FROM ponds a, cities b WHERE b.id % 200 = 0$$),
	('contains_constant',
		$$SELECT min(id) FROM counties WHERE ST_Contains(geom, 'POINT(-100 40)'::geometry)$$)
	) w (name, plain);

INSERT INTO sections VALUES
	(29.1, $$SELECT baseline_section('Served distances and `geography`', 'served', 'in de9im''s words', 1.25)$$),
	(29.2, $$SELECT comparison_section('Served lookups and calls', 'served_lookups')$$);
