-- Layers in the plane for every_plan.sql.  The including test sets :column_type,
-- and then indexes the table "indexed" in each way that it knows.

SELECT setseed(0.12) \gset

-- Points, segments and squares on a coarse lattice, so that many coincide, and
-- as many again that miss the lattice by less than 0.01; then extremes and arcs.
CREATE TABLE indexed AS
SELECT id, (id % 4) / 2.0::float8 AS radius,
	format((ARRAY['POINT(%s %s)', 'LINESTRING(%s %s,%s %s)', 'LINESTRING(%s %s,%s %2$s)',
		'POLYGON((%1$s %2$s,%3$s %2$s,%3$s %4$s,%1$s %4$s,%1$s %2$s))'])[1 + id / 2 % 4],
		x, y, x + side, y + side)::de9im_shape:::column_type AS geom
FROM (SELECT id, floor(random() * 6) + id % 2 * random() / 200 AS x,
		floor(random() * 6) - id % 2 * random() / 200 AS y, 1 + floor(random() * 3) AS side
	FROM generate_series(1, 400) id) s
UNION ALL
SELECT -id, 1, wkt::de9im_shape:::column_type
FROM unnest(ARRAY[NULL, 'POINT EMPTY', 'POINT(0 0)', 'POINT(1e300 1e300)', 'POINT Z(3 3 9)',
	'LINESTRING(-1e308 2,1e308 2)', 'POINT(1e-300 0)', 'POINT(2600000.01 1200000.01)',
	'POINT(2600000.015 1200000.01)', 'POINT(2600001.01 1200000.01)',
	'CIRCULARSTRING(-99 20,-70 20.5,99 20)', 'POINT(0 20.9)', 'LINESTRING(0 20.9,0 22)',
	'MULTISURFACE(CURVEPOLYGON(COMPOUNDCURVE(CIRCULARSTRING(-50 20,-40 20.4,50 20),(50 20,-50 20))))']) WITH ORDINALITY w (wkt, id);
UPDATE indexed SET radius = NULL WHERE id % 45 = 0;
CREATE TABLE probes AS SELECT * FROM indexed WHERE id <= 40 OR id = 45;
ANALYZE indexed, probes;

\set snap 0.01
\set distance 1
\set far_point 'POINT(500 500)'
\set empty_point 'POINT EMPTY'
\ir every_plan.sql

CREATE VIEW bad_rows AS
SELECT wkt, outcomes_with('probes', wkt, 0, 'de9im_intersects(a.geom, b.geom)') AS probe_meets,
	outcomes_with('indexed', wkt, 0, 'de9im_dwithin(a.geom, b.geom, 0.1)') AS key_is_near,
	outcomes_with('indexed', wkt, 0, 'de9im_contains(a.geom, b.geom)') AS key_is_within
FROM unnest(ARRAY['SRID=4326;POINT(500 500)', 'SRID=4326;POINT(3 3)',
	'SRID=4326;LINESTRING(-9 -9,9 9)', 'LINESTRING(500 500,NaN 501)', 'LINESTRING(NaN 4,3 3)',
	'POINT(NaN 3)']) wkt;
