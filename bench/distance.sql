-- Joins by distance, and joins and hard shapes under a snap.

INSERT INTO comparisons (suite, name, de9im, plain, expert)
SELECT 'distance', name, ported(plain), plain,
	'SELECT count(*) FROM ' || pinned(large, small, condition)
FROM (VALUES
	('cities_near_roads', 'roads', 'cities', 'ST_DWithin(a.geom, b.geom, 0.05)'),
	('roads_near_rivers', 'rivers', 'roads', 'ST_DWithin(a.geom, b.geom, 0.05)'),
	('counties_near_counties', 'counties', 'counties', 'a.id < b.id AND ST_DWithin(a.geom, b.geom, 0.25)')
	) w (name, large, small, condition),
	format('SELECT count(*) FROM %s a JOIN %s b ON %s', large, small, condition) plain;

-- The distance of many pairs of small shapes, with no join.
INSERT INTO comparisons (suite, name, target, setup, de9im, plain)
SELECT 'distance', name, 1,
	format('CREATE TABLE small AS SELECT %s AS a, %s AS b
		FROM generate_series(1, 200000) i,
			ST_Point(hashint4(i) / 1e8, hashint4(-i) / 1e8) p,
			ST_Point(hashint4(3 * i) / 1e8, hashint4(-7 * i) / 1e8) q', a, b),
	format(total, 'de9im_distance'), format(total, 'ST_Distance')
FROM (VALUES
	('distance_points', 'p', 'q'),
	('distance_point_line', 'p', 'ST_MakeLine(q, ST_Translate(q, 1, 2))'),
	('distance_lines', 'ST_MakeLine(p, ST_Translate(p, 2, -1))', 'ST_MakeLine(q, ST_Translate(q, 1, 2))'),
	('distance_polygons', 'ST_Expand(p, 1)', 'ST_Buffer(q, 1, 2)')
	) w (name, a, b),
	CAST('SELECT round(avg(%s(a, b))::numeric, 6) FROM small' AS text) total;

-- PostGIS has no predicate with a tolerance.  Its users snap each shape to the
-- other, which only approximates a snap, so the results need not agree.
CREATE FUNCTION snapped_both_ways(test text, a text, b text) RETURNS text
	LANGUAGE sql
	RETURN format('(SELECT %s FROM (SELECT ST_Snap(%2$s, %3$s, 1e-9) AS p OFFSET 0) s,
		LATERAL (SELECT ST_Snap(%3$s, p, 1e-9) AS q OFFSET 0) t)', test, a, b);

INSERT INTO comparisons (suite, name, target, must_agree, de9im, baseline, plain)
SELECT 'snap', name, 5, false,
	pairs || format('de9im_relate(a.geom, b.geom, %L, snap => 1e-9)', relation),
	pairs || format('de9im_relate(a.geom, b.geom, %L)', relation),
	pairs || 'a.geom && ST_Expand(b.geom, 1e-9) AND b.geom && ST_Expand(a.geom, 1e-9) AND ' ||
		snapped_both_ways(format('ST_%s(p, q)', relation), 'a.geom', 'b.geom')
FROM (VALUES
	('snap_touches_county_county', 'counties a JOIN counties b ON a.id < b.id AND', 'touches'),
	('snap_covers_state_county', 'states a JOIN counties b ON', 'covers'),
	('snap_crosses_road_river', 'roads a JOIN rivers b ON', 'crosses'),
	('snap_crosses_river_country', 'rivers a JOIN countries b ON', 'crosses'),
	('snap_contains_county_city', 'counties a JOIN cities b ON', 'contains')
	) w (name, tables, relation),
	format('SELECT count(*) FROM %s ', tables) pairs;

INSERT INTO contrasts (suite, name, setup, query, before, after)
SELECT 'snap_hard', name, format('CREATE TABLE h AS' || generator, size),
	$$SELECT de9im_relate(a, b, snap => current_setting('bench.snap')::float8) FROM h$$,
	uncached() || '; SET bench.snap = 0', uncached() || '; SET bench.snap = 1e-9'
FROM hard_shapes;

-- Under a snap, every vertex of these is on the other line.
INSERT INTO growths (name, size, prelude, setup, query)
SELECT 'growth_collinear_snapped', growth_size, uncached(), 'CREATE TABLE h AS' || generator,
	'SELECT de9im_relate(a, b, snap => 1e-9) FROM h'
FROM hard_shapes WHERE name = 'collinear';

-- Two tracks that stay on a lattice of 3 by 3 points.
INSERT INTO growths (name, size, prelude, setup, query) VALUES
('growth_lattice_tracks', 1000, uncached(), $$
	CREATE TABLE h AS
	SELECT ST_MakeLine(at ORDER BY i) FILTER (WHERE i < 0) AS a,
		ST_MakeLine(at ORDER BY i) FILTER (WHERE i > 0) AS b
	FROM generate_series(-%1$s, %1$s) i,
		ST_Point(abs(mod(hashint4(i), 3)), abs(mod(hashint4(i) / 3, 3))) at
$$, 'SELECT de9im_relate(a, b) FROM h');

INSERT INTO sections VALUES
	(27, $$SELECT comparison_section('Joins by distance', 'distance')$$),
	(28, $$SELECT baseline_section('Joins with a snap of 1e-9, beside `ST_Snap` both ways', 'snap', 'exact', 2)$$),
	(31, $$SELECT contrast_section('Hard shapes with a snap of 1e-9', 'snap_hard', 'exact', 'snapped')$$);
