-- Served tests give PostGIS's rows in every plan, and served measures its values.
SET client_min_messages = warning;
CREATE SCHEMA serve_rows;
SELECT set_config('search_path', 'serve_rows, ' || current_setting('search_path'), false) \gset
CREATE EXTENSION postgis;
CREATE EXTENSION de9im_postgis;
LOAD 'de9im';
SET jit = off;
SELECT setseed(0.21) \gset

-- Points, lines and polygons on a lattice of tenths, where rounding decides
-- many ties, near the origin or far from it.
CREATE FUNCTION scatter(count integer, x0 float8, y0 float8) RETURNS SETOF geometry
	LANGUAGE sql AS $$
	SELECT ST_SetSRID(ST_GeomFromText(format((ARRAY['POINT(%s %s)', 'POINT(%s %s)', 'LINESTRING(%s %s,%s %s)',
		'MULTIPOINT(%s %s,%s %s)', 'POLYGON((%s %s,%s %s,%1$s %4$s,%1$s %2$s))',
		'POLYGON((%1$s %2$s,%3$s %2$s,%3$s %4$s,%1$s %4$s,%1$s %2$s))'])[1 + i % 6],
		x0 + x / 10, y0 + y / 10, x0 + (x + w) / 10, y0 + (y + h) / 10)), 4326)
	FROM (SELECT i, floor(random() * 12) AS x, floor(random() * 12) AS y,
			1 + floor(random() * 4) AS w, 1 + floor(random() * 4) AS h
		FROM generate_series(1, count) i) s
$$;
CREATE TABLE flat AS
SELECT row_number() OVER () AS id, geom, 0::float8 AS radius
FROM (SELECT scatter(60, 0, 0) UNION ALL SELECT scatter(30, 2600000, 1200000)
	UNION ALL SELECT ST_SetSRID(wkt::geometry, 4326) FROM unnest(ARRAY[NULL, 'POINT EMPTY',
		'CIRCULARSTRING(0 0,0.5 0.5,1 0)', 'CURVEPOLYGON(CIRCULARSTRING(0.2 0.5,0.8 0.5,0.2 0.5))',
		'POLYGON((-1 -1,2 -1,2 2,-1 2,-1 -1),(0.2 0.2,1 0.2,1 1,0.2 1,0.2 0.2))',
		'POLYGON((0 0,1 1,1 0,0 1,0 0))', 'MULTIPOLYGON(((0 0,1 0,1 1,0 0)),((0 0,0 1,1 0,0 0)))',
		'GEOMETRYCOLLECTION(POINT(0.3 0.3),LINESTRING(1 0,1 1))', 'POINT(1e-170 0)', 'POINT(1e200 0)']) wkt) s (geom);
CREATE TABLE round AS
SELECT row_number() OVER () AS id, geom::geography, 0::float8 AS radius
FROM (SELECT scatter(30, 0, -0.5) UNION ALL SELECT scatter(24, 178, 70)
	UNION ALL VALUES (NULL), ('SRID=4326;POINT EMPTY'::geometry)) s (geom);

-- Each row's radius is PostGIS's own distance to another row, which is then a tie.
UPDATE flat a SET radius = (SELECT ST_Distance(a.geom, b.geom) FROM flat b WHERE b.id = a.id + 7);
UPDATE round a SET radius = (SELECT ST_Distance(a.geom, b.geom) FROM round b WHERE b.id = a.id + 6);
CREATE INDEX ON flat USING gist (geom);
CREATE INDEX ON round USING gist (geom);
ANALYZE flat, round;

-- The pairs that a plan finds; NULL if there is no such plan.
CREATE FUNCTION pairs(layer text, test text, plan text) RETURNS text
	LANGUAGE plpgsql SET de9im.serve_postgis = on SET de9im.enable_join = on
	SET enable_seqscan = on SET enable_indexscan = on SET enable_bitmapscan = off SET enable_nestloop = on AS $$
DECLARE
	query text := format($q$SELECT md5(string_agg(concat(a.id, ':', b.id), ' ' ORDER BY a.id, b.id)) FROM %I a %s$q$, layer,
		format(CASE plan WHEN 'de9im Lookup' THEN ', LATERAL (SELECT id FROM %I b WHERE %s OFFSET 0) b'
			ELSE 'JOIN %I b ON %s' END, layer, test));
	result text;
BEGIN
	PERFORM set_config('de9im.serve_postgis', (plan <> 'PostGIS')::text, true),
		set_config('de9im.enable_join', (plan ~ 'de9im')::text, true),
		set_config('enable_seqscan', (plan <> 'Index Cond')::text, true),
		set_config('enable_indexscan', (plan = 'Index Cond')::text, true),
		set_config('enable_nestloop', (plan <> 'de9im Join')::text, true);
	EXECUTE 'EXPLAIN (FORMAT JSON) ' || query INTO result;
	IF plan <> 'PostGIS' AND (strpos(result, plan) = 0 OR result !~ 'de9im_st_') THEN
		RETURN NULL;
	END IF;
	EXECUTE query INTO result;
	RETURN coalesce(result, 'none');
END $$;

SELECT layer, test, expected <> 'none' AS has_rows,
	count(found) AS plans, string_agg(plan, ', ') FILTER (WHERE found <> expected) AS wrong
FROM (VALUES
		('flat', 'ST_DWithin(a.geom, b.geom, 0)'),
		('flat', 'ST_DWithin(a.geom, b.geom, 0.5)'),
		('flat', 'ST_DWithin(b.geom, a.geom, a.radius)'),
		('flat', 'ST_Distance(a.geom, b.geom) < 0.3'),
		('flat', 'ST_Distance(a.geom, b.geom) < 0'),
		('flat', 'ST_Distance(a.geom, b.geom) <= 0'),
		('flat', 'ST_Distance(a.geom, b.geom) <= a.radius'),
		('flat', 'a.radius > ST_Distance(a.geom, b.geom)'),
		('flat', 'a.radius::real >= ST_Distance(a.geom, b.geom)'),
		('flat', $$ST_Distance(a.geom, b.geom) < 'NaN'$$),
		('flat', '(ST_Distance(a.geom, b.geom) < 0.5) IS NULL'),
		('flat', 'NOT ST_DWithin(a.geom, b.geom, 0.5)'),
		('round', 'ST_DWithin(a.geom, b.geom, 33300)'),
		('round', 'ST_DWithin(a.geom, b.geom, 33300, false)'),
		('round', 'ST_DWithin(a.geom, b.geom, a.radius + 1e-6)'),
		('round', 'ST_Distance(a.geom, b.geom) < a.radius - 1e-6'),
		('round', 'ST_Distance(a.geom, b.geom, use_spheroid => false) <= 22239.02'),
		('round', 'ST_DWithin(a.geom, b.geom, a.radius + 0.002)'),
		('round', 'ST_Distance(a.geom, b.geom) <= a.radius - 0.002'),
		('round', 'ST_DWithin(a.geom, b.geom, 33300, nullif(a.id % 3, 0) = 1)'),
		('round', 'ST_Intersects(a.geom, b.geom)'),
		('round', 'ST_Covers(a.geom, b.geom)'),
		('round', 'ST_CoveredBy(a.geom, b.geom)')) tests (layer, test),
	pairs(layer, test, 'PostGIS') expected,
	unnest('{Seq Scan,Index Cond,de9im Join,de9im Lookup}'::text[]) plan, pairs(layer, test, plan) found
GROUP BY 1, 2, 3 ORDER BY 1, test COLLATE "C";

-- Exact answers would have been other rows.
SELECT count(*) > 20 AS ties_matter FROM flat a, flat b
WHERE ST_DWithin(a.geom, b.geom, a.radius) <> de9im_dwithin(a.geom, b.geom, a.radius);

SET de9im.serve_postgis = on;
SELECT ST_DWithin(a, b, ST_Distance(a, b)) AS own_distance, ST_DWithin(a, ST_Point(0.6, 0.8), 1) AS rounded
FROM (SELECT ST_Point(0, 0), ST_Point(2, 3) OFFSET 0) pair (a, b);

-- Another spheroid is PostGIS's affair.  A degree of this moon is 30 km.
INSERT INTO spatial_ref_sys (srid, proj4text) VALUES (990001, '+proj=longlat +a=1737400 +b=1737400 +no_defs');
SELECT ST_DWithin(a, b, 31000) AS on_the_moon
FROM (SELECT 'SRID=990001;POINT(0 0)'::geography, 'SRID=990001;POINT(1 0)'::geography OFFSET 0) pair (a, b);

-- Measures.  GEOS's overlay rounds, so lengths are compared on whole numbers.
CREATE TABLE whole AS
SELECT id, ST_SnapToGrid(ST_Scale(geom, 10, 10), 1) AS geom FROM flat WHERE id <= 60;
CREATE VIEW measures AS
SELECT a.id AS a, b.id AS b, ST_Area(ST_Intersection(a.geom, b.geom)) AS area,
	ST_Length(ST_Intersection(a.geom, b.geom)) AS length
FROM whole a JOIN whole b ON ST_Intersects(a.geom, b.geom);
CREATE TABLE served AS TABLE measures;
SET enable_nestloop = off;
EXPLAIN (VERBOSE, COSTS OFF) SELECT area, length FROM measures;
RESET enable_nestloop;
SET de9im.serve_postgis = off;
SELECT count(*) FILTER (WHERE m.area > 0) > 30 AND count(*) FILTER (WHERE m.length > 0) > 10 AS are_many,
	bool_and((abs(m.area - s.area) + abs(m.length - s.length) < 1e-12) IS TRUE) AS agree
FROM measures m FULL JOIN served s USING (a, b);
SET de9im.serve_postgis = on;

-- A grid size, and a call that the query groups by, stay with PostGIS.
SELECT ST_Area(ST_Intersection(geom, geom, 1)) FROM ST_MakeEnvelope(0, 0, 1.4, 1.4) geom;
SELECT ST_Area(ST_Intersection(geom, geom)) FROM whole WHERE id = 1 GROUP BY ST_Intersection(geom, geom);
SELECT count(*) FROM whole GROUP BY ST_Distance(geom, geom) HAVING ST_Distance(geom, geom) < count(*);

DROP EXTENSION de9im_postgis, postgis CASCADE;
DROP SCHEMA serve_rows CASCADE;
