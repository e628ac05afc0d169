-- Runs searches of the table "indexed" for the rows of "probes", by every plan
-- that can serve them.  The including file makes both, and sets a :snap, a
-- :distance, a :far_point and an :empty_point that suit them.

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

-- The definition looks at no box, and adding 0 hides a distance from the planner.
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
		unnest(ARRAY[:'snap', 'a.radius']) snap
	UNION ALL
	SELECT format('de9im_dwithin(b.geom, a.geom, %s)', distance),
		format('de9im_distance(a.geom, b.geom) + 0 <= %s', distance)
	FROM unnest(ARRAY['0', :'distance', '1e300', $$'Infinity'$$, 'a.radius',
		format('(SELECT %s / 2.0)', :distance)]) distance
	UNION ALL
	SELECT format(form, 'de9im_distance(a.geom, b.geom)'), format(form, 'de9im_distance(a.geom, b.geom) + 0')
	FROM unnest(ARRAY['%s < ' || :'distance', '%s <= a.radius', 'a.radius::real > %s']) form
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

CREATE VIEW bad_distances AS
SELECT radius, outcomes_with('probes', :'far_point', radius,
		'de9im_dwithin(a.geom, b.geom, a.radius)') AS dwithin,
	outcomes_with('probes', :'empty_point', radius,
		$$de9im_relate(a.geom, b.geom, 'equals', a.radius)$$) AS snap
FROM unnest('{-1,NaN,NULL}'::float8[]) radius;
