-- Runs searches by every plan that can serve them.  The including test sets
-- :column_type, and then indexes the table "indexed" in each way that it knows.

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

-- The pairs that a plan finds, or its error; NULL if there is no such plan.
CREATE FUNCTION outcome(test text, plan text) RETURNS text
	LANGUAGE plpgsql SET jit = off SET client_min_messages = error
	SET enable_seqscan = on SET enable_indexscan = on SET enable_bitmapscan = on
	SET enable_nestloop = on SET de9im.enable_join = on AS $$
DECLARE
	query text := $q$SELECT coalesce(string_agg(a.id || ':' || b.id, ' ' ORDER BY a.id, b.id), '')
		FROM probes a JOIN indexed b ON $q$ || test;
	result text;
BEGIN
	IF plan = 'de9im Lookup' THEN
		query := replace(query, 'JOIN indexed b ON', ', LATERAL (SELECT id FROM indexed b WHERE') ||
			' OFFSET 0) b';
	END IF;
	PERFORM set_config('enable_seqscan', (plan !~ 'Index')::text, true),
		set_config('enable_indexscan', (plan = 'Index Scan')::text, true),
		set_config('enable_bitmapscan', (plan = 'Bitmap Index Scan')::text, true),
		set_config('enable_nestloop', (plan <> 'de9im Join')::text, true),
		set_config('de9im.enable_join', (plan ~ 'de9im')::text, true);
	EXECUTE 'EXPLAIN (FORMAT JSON) ' || query INTO result;
	IF strpos(result, format('"%s"', plan)) = 0 OR plan ~ 'Index' AND result !~ 'Index Cond' THEN
		RETURN NULL;
	END IF;
	EXECUTE query INTO result;
	RETURN result;
EXCEPTION WHEN data_exception THEN
	RETURN 'error ' || SQLSTATE;
END $$;

-- The definition looks at no box.
CREATE TABLE searches AS
SELECT test, outcome(definition, 'Seq Scan') AS expected
FROM (
	SELECT format('de9im_%s(%s)', name, pair), format('de9im_matches(de9im_relate(%s), %L)', pair, name)
	FROM unnest('{intersects,equals,within,covers,containsproperly}'::text[]) name,
		unnest(ARRAY['a.geom, b.geom', 'b.geom, a.geom']) pair
	UNION ALL
	SELECT format('de9im_relate(a.geom, b.geom, %L, %s)', name, snap),
		format('de9im_matches(de9im_relate(a.geom, b.geom, snap => %s), %L)', snap, name)
	FROM unnest('{touches,equals,within,contains}'::text[]) name,
		unnest(ARRAY['0.01', 'a.radius']) snap
	UNION ALL
	SELECT format('de9im_dwithin(b.geom, a.geom, %s)', distance),
		format('de9im_distance(a.geom, b.geom) <= %s', distance)
	FROM unnest(ARRAY['0', '1', '1e300', $$'Infinity'$$, 'a.radius', '(SELECT 0.5)']) distance
	UNION ALL
	VALUES ('de9im_touches(a.geom, b.geom) OR de9im_within(b.geom, a.geom)',
		$$de9im_matches(de9im_relate(a.geom, b.geom), 'touches+contains')$$)
	) s (test, definition);

SELECT count(*) AS searches, count(*) FILTER (WHERE expected ~ '^-?\d+:') AS with_rows FROM searches;

-- How many searches each plan serves, and those that it gets wrong.
CREATE FUNCTION try_searches(VARIADIC plans text[])
	RETURNS TABLE (plan text, served bigint, wrong text)
	LANGUAGE sql AS $$
	SELECT plan, count(pairs), string_agg(test, '; ') FILTER (WHERE pairs <> expected)
	FROM unnest(plans) plan, searches, outcome(test, plan) pairs
	GROUP BY plan ORDER BY plan
$$;

-- The distinct outcomes of all plans, in short, while one table has one more row.
CREATE FUNCTION outcomes_with(layer text, wkt text, radius float8, test text) RETURNS text
	LANGUAGE plpgsql AS $$
DECLARE
	usual text := outcome(test, 'Seq Scan');
	result text;
BEGIN
	EXECUTE format('INSERT INTO %I VALUES (1000, $1, %L)', layer, wkt) USING radius;
	SELECT string_agg(DISTINCT CASE pairs WHEN usual THEN 'no match' ELSE left(pairs, 11) END, ', ')
	INTO result
	FROM unnest('{Seq Scan,Index Scan,Bitmap Index Scan,de9im Join,de9im Lookup}'::text[]) plan,
		outcome(test, plan) pairs;
	EXECUTE format('DELETE FROM %I WHERE id = 1000', layer);
	RETURN result;
END $$;

CREATE VIEW bad_rows AS
SELECT wkt, outcomes_with('probes', wkt, 0, 'de9im_intersects(a.geom, b.geom)') AS probe_meets,
	outcomes_with('indexed', wkt, 0, 'de9im_dwithin(a.geom, b.geom, 0.1)') AS key_is_near,
	outcomes_with('indexed', wkt, 0, 'de9im_contains(a.geom, b.geom)') AS key_is_within
FROM unnest(ARRAY['SRID=4326;POINT(500 500)', 'SRID=4326;POINT(3 3)',
	'SRID=4326;LINESTRING(-9 -9,9 9)', 'LINESTRING(500 500,NaN 501)', 'LINESTRING(3 3,NaN 4)',
	'POINT(NaN 3)']) wkt;

CREATE VIEW bad_distances AS
SELECT radius, outcomes_with('probes', 'POINT(500 500)', radius,
		'de9im_dwithin(a.geom, b.geom, a.radius)') AS dwithin,
	outcomes_with('probes', 'POINT EMPTY', radius,
		$$de9im_relate(a.geom, b.geom, 'equals', a.radius)$$) AS snap
FROM unnest('{-1,NaN,NULL}'::float8[]) radius;
