-- The report and the fault views, in metres and on the sphere.
SET client_min_messages = warning;
CREATE EXTENSION de9im_postgis CASCADE;
CREATE FUNCTION pg_temp.found(rule text, pattern text) RETURNS SETOF text AS $$
	SELECT array_to_string(regexp_matches(de9im_report(ARRAY[rule]), pattern, 'g'), ' | ')
$$ LANGUAGE sql;

-- The paths in the first picture of the first card.
CREATE FUNCTION pg_temp.card_paths(rule text) RETURNS SETOF text[] AS $$
	SELECT regexp_matches(substring(de9im_report(ARRAY[rule]) FROM '<article.*?</svg>'),
		'<g class="(a|b|fault)">\n<path [^>]* d="([^"]*)"', 'g')
$$ LANGUAGE sql;

-- At latitude 60, a thousandth of a degree of longitude is 56 m.  Two plots, of
-- 3 by 1 thousandths, overlap by one.  The same two lie across the antimeridian.
CREATE TABLE plots (id integer PRIMARY KEY, geom geometry, geog geography);
INSERT INTO plots
SELECT id, geom, ST_Translate(geom, 170, 0)
FROM generate_series(0, 1) AS id,
	ST_MakeEnvelope(9.9975 + id * 0.002, 60, 10.0005 + id * 0.002, 60.001, 4326) AS geom;
SELECT de9im_add_rule('flat', 'must_not_overlap', 'plots', geom_column => 'geom', units => 'm'),
	de9im_add_rule('round', 'must_not_overlap', 'plots', geom_column => 'geog');
SELECT name, faults, round(greatest_reach) AS reach FROM de9im_run();

-- A card is 232 pixels wide, of which the plots' 5 thousandths fill 188.
SELECT name, pg_temp.found(name, '<br>([^<]*unit[^<]*)</small><td') AS crs,
	pg_temp.found(name, '<article.*?<figcaption>([^<]*)<') AS card
FROM de9im_rules ORDER BY name;
SELECT pg_temp.card_paths('flat') AS flat, pg_temp.card_paths('round') AS round;
SELECT name, pg_temp.found(name, '<td class="at"><a[^>]*>([^<]*)') AS at FROM de9im_rules ORDER BY name;

SELECT rule_name, srid, GeometryType(geom), round(ST_Area(geom::geography) / 100) * 100 AS square_metres
FROM de9im_fault_areas ORDER BY rule_name;

SELECT count(de9im_drop_rule(name)) FROM de9im_rules;
DROP TABLE plots;
DROP EXTENSION de9im_postgis, postgis;
ALTER SEQUENCE de9im_fault_ids RESTART;
