-- units => 'metres'
\i test/sql/random_layers.sql

-- Layers that are moved from a plane to the globe keep their faults.  Of the
-- rows that a row sticks out of equally far, any may be named.
CREATE FUNCTION all_faults(units text) RETURNS TABLE (fault text, reach float8, distance float8)
LANGUAGE sql AS $$
	SELECT concat_ws(' ', fault, row_number() OVER (PARTITION BY fault ORDER BY reach, distance)), reach, distance
	FROM rules, de9im_check(rule, layer, other, 0.03, snap => 0.01, units => units),
		concat_ws(' ', rule, layer, id, CASE WHEN message !~ 'sticks out' THEN (other_id, matrix) END) AS fault,
		float8(substring(message FROM ', (\S+) away')) AS distance
$$;
CALL fill_layers(0.25, arcs => false);
CREATE TABLE planar AS SELECT * FROM all_faults(NULL);
SELECT count(*) > 1500 AS many, count(reach) > 400 AS with_reach, count(distance) > 200 AS with_distance FROM planar;

CREATE FUNCTION differences(longitude float8, latitude float8, is_geography boolean)
RETURNS TABLE (fault text, planar text, moved text) LANGUAGE plpgsql AS $$
BEGIN
	TRUNCATE origin;
	INSERT INTO origin VALUES (longitude, latitude, is_geography);
	CALL fill_layers(0.25, arcs => false);
	RETURN QUERY SELECT coalesce(p.fault, m.fault), p::text, m::text
	FROM planar AS p FULL JOIN all_faults('metres') AS m ON p.fault = m.fault
	WHERE p.fault IS NULL OR m.fault IS NULL
		OR abs(coalesce(m.reach, -1) - coalesce(p.reach, -1)) > 0.01 * coalesce(p.reach, 0) + CASE WHEN is_geography THEN 0.002 ELSE 1e-6 END
		OR abs(coalesce(m.distance, -1) - coalesce(p.distance, -1)) > 0.011 * coalesce(p.distance, 0) + 1e-6;
END $$;
SELECT * FROM differences(0, 0, false);
SELECT * FROM differences(-170, -60, false);
SELECT * FROM differences(25, 89.5, false);

-- As geography: on the antimeridian, and around each pole.  A chart has other
-- axes, and so may merge two vertices 2 mm apart at the other one.
SELECT * FROM differences(180, -17, true);
SELECT * FROM differences(0, 90, true);
SELECT * FROM differences(33, -89.99999, true);

-- The scale is that at the fault, however far its rows run.  The lengths of a
-- degree of longitude at 10 and 70 degrees are 109,639 and 38,187 metres.
CREATE TABLE zones (id integer PRIMARY KEY, geom de9im_shape);
CREATE FUNCTION bulge(latitude float8, degrees float8) RETURNS text LANGUAGE sql
RETURN format('1 %s,%s %s,1 %s', latitude + 0.001, 1 - degrees, latitude, latitude - 0.001);
CREATE FUNCTION zone_faults(rule text, south float8, north float8, snap float8, tolerance float8 DEFAULT 0)
RETURNS TABLE (reach numeric, latitudes text) LANGUAGE sql AS $$
	TRUNCATE zones;
	INSERT INTO zones VALUES (1, 'SRID=4326;POLYGON((0 0,1 0,1 80,0 80,0 0))'),
		(2, format('SRID=4326;POLYGON((1 0,2 0,2 80,1 80,%s,%s,1 0))',
			bulge(70, north / 38187), bulge(10, south / 109639))::de9im_shape);
	SELECT round(reach::numeric, 1), (SELECT string_agg(DISTINCT round(y[1]::numeric)::text, ' ')
		FROM regexp_matches(location::text, ' ([\d.]+)', 'g') y)
	FROM de9im_check(rule, 'zones', tolerance => tolerance, snap => snap, units => 'm') ORDER BY 2;
$$;
SELECT south, north, snap, tolerance, faults.* FROM (VALUES
	(2, 3, 0, 0), (3, 2, 0, 0), (1.98, 2.02, 0, 2), (2.02, 1.98, 0, 2),
	(1.98, 1.98, 2, 0), (1.98, 2.02, 2, 0), (2.02, 1.98, 2, 0)) v (south, north, snap, tolerance)
	LEFT JOIN zone_faults('must_not_overlap', south, north, snap, tolerance) faults ON true;
SELECT south, north, snap, faults.* FROM (VALUES
	(2, 3, 0), (1.98, 1.98, 2), (1.98, 2.1, 2), (2.1, 1.98, 2)) v (south, north, snap)
	LEFT JOIN zone_faults('must_not_have_gaps', -south, -north, snap) faults ON true;

-- The nearest row is the nearest in metres, not in degrees.
CREATE TABLE masts (id integer PRIMARY KEY, geom de9im_shape);
INSERT INTO masts VALUES (1, 'SRID=4326;POINT(0 70)'), (2, 'SRID=4326;POINT(0.002 70)'),
	(3, 'SRID=4326;POINT(0 70.001)'), (4, 'SRID=4326;POINT(0 90)'), (5, 'SRID=4326;POINT(170 90)'),
	(6, 'SRID=4326;POINT(0 91)');
SELECT units, message FROM unnest('{NULL,metres,Meters," M "}'::text[]) units,
	de9im_check('must_coincide_with', 'masts', 'masts', filter => 'id = 1', other_filter => 'id IN (2, 3)', units => units);

-- All longitudes meet at a pole, and there is nothing beyond it.
SELECT message FROM de9im_check('must_be_disjoint', 'masts', snap => 0.001, units => 'metres');

-- Degrees that were probably meant as metres
SELECT count(*) FROM de9im_check('must_be_disjoint', 'masts', tolerance => 0.01, snap => 0.00011);
SELECT count(*) FROM de9im_check('must_be_disjoint', 'masts', tolerance => 0.0001, snap => 0.0001);
SELECT count(*) FROM de9im_neighbours('masts', 'equals', snap => 0.01);

SELECT * FROM de9im_check('must_be_disjoint', 'masts', units => 'feet');
UPDATE masts SET geom = 'SRID=2056;POINT(2600000 1200000)';
SELECT * FROM de9im_check('must_be_disjoint', 'masts', units => 'metres');
SELECT count(*) FROM de9im_check('must_be_disjoint', 'masts', tolerance => 1);

DROP SCHEMA random_layers CASCADE;
