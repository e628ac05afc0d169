-- A seeded sweep of query forms over made-up layers.  Each must give PostGIS's
-- rows, and should take at most 1.2 times its time plus 1 ms.

SELECT setseed(:seed) \gset

CREATE FUNCTION one_of(VARIADIC choices text[]) RETURNS text
	LANGUAGE sql
	RETURN choices[1 + floor(random() * cardinality(choices))];

-- Lines and areas are as large as it takes to cover a 100 by 100 square about
-- once, and spots are tiny.  A skewed layer crowds into one corner.
CREATE FUNCTION sweep_layer(kind text, size integer, is_skewed boolean)
	RETURNS TABLE (id integer, k integer, owner integer, geom geometry)
	LANGUAGE sql
	AS $$
	SELECT i, i % 10, i % 1000, CASE kind
		WHEN 'points' THEN ST_Point(x, y)
		WHEN 'lines' THEN ST_MakeLine(ARRAY[ST_Point(x - r, y - r * u), ST_Point(x, y + r * v), ST_Point(x + r * v, y - r)])
		WHEN 'areas' THEN ST_Buffer(ST_Point(x, y), r, 3)
		WHEN 'spots' THEN ST_Buffer(ST_Point(x, y), 0.05 + u / 10, 2) END
	FROM (SELECT i, 100 * random() ^ power AS x, 100 * random() ^ power AS y,
			(20 + 60 * random()) / sqrt(size) AS r, random() AS u, random() AS v
		  FROM generate_series(1, size) i, CAST(1 + is_skewed::integer AS float8) power OFFSET 0) s
	$$;

CREATE TABLE sweep_layers AS
SELECT format('%s_%s%s', kind, size, CASE WHEN is_indexed THEN '_indexed' END) AS name, kind, size,
	is_indexed, random() < 0.4 AS is_skewed
FROM unnest('{points,lines,areas,spots}'::text[]) kind, unnest('{10,300,4000,50000}'::integer[]) size,
	unnest('{true,false}'::boolean[]) is_indexed
UNION ALL
VALUES ('points_300000_indexed', 'points', 300000, true, false);

CREATE FUNCTION sweep_predicate(kind_a text, kind_b text) RETURNS text
	LANGUAGE sql
	RETURN one_of('ST_Intersects(a.geom, b.geom)', 'ST_DWithin(a.geom, b.geom, 0.2)', CASE
		WHEN kind_a IN ('areas', 'spots') THEN one_of('ST_Contains(a.geom, b.geom)', 'ST_CoveredBy(b.geom, a.geom)')
		WHEN kind_b IN ('areas', 'spots') THEN one_of('ST_Within(a.geom, b.geom)', 'ST_Covers(b.geom, a.geom)')
		ELSE one_of('ST_Crosses(a.geom, b.geom)', 'ST_Equals(a.geom, b.geom)') END);

-- Some filters are estimated well, some far too high, and some far too low.
CREATE FUNCTION sweep_input(layer text) RETURNS text
	LANGUAGE sql
	RETURN format(one_of('%s', '%s', '%s', '%s', '%s',
		'(SELECT * FROM %s WHERE id = 7)', '(SELECT * FROM %s WHERE id <= 40)',
		'(SELECT * FROM %s WHERE k = 3)', '(SELECT * FROM %s WHERE id + 0 < 9)',
		'(SELECT * FROM %s WHERE id %% 4 = 1)',
		'(SELECT * FROM unnest(ARRAY(SELECT t FROM %s t WHERE id <= 100)))'), layer);

CREATE FUNCTION sweep_query(a sweep_layers, b sweep_layers) RETURNS text
	LANGUAGE sql
	RETURN format(one_of(
		'SELECT count(*), sum(a.id::bigint * b.id) FROM %s a JOIN %s b ON %s',
		'SELECT count(*), sum(a.id::bigint * b.id) FROM %s a JOIN %s b ON %s',
		'SELECT count(*), sum(a.id::bigint * coalesce(b.id, -1)) FROM %s a LEFT JOIN %s b ON %s',
		'SELECT count(*), sum(a.id) FROM %s a WHERE EXISTS (SELECT FROM %s b WHERE %s)',
		'SELECT count(*), sum(a.id) FROM %s a WHERE NOT EXISTS (SELECT FROM %s b WHERE %s)',
		'SELECT count(*) FROM (SELECT a.id, b.id FROM %s a JOIN %s b ON %s LIMIT ' || one_of('1', '10', '1000') || ') s',
		'SELECT count(*), sum(id) FROM (SELECT a.id FROM %s a JOIN %s b ON %s ORDER BY a.id LIMIT 20) s',
		'SELECT count(*), max(n) FROM (SELECT count(*) AS n FROM %s a JOIN %s b ON %s GROUP BY a.id) s',
		'SELECT count(*), sum(id) FROM (SELECT DISTINCT ON (a.id) b.id FROM %s a JOIN %s b ON %s ORDER BY a.id, b.id) s',
		'SELECT count(*), sum(id) FROM (SELECT a.id FROM %s a JOIN %s b ON %s UNION SELECT 0) s',
		'SELECT count(*), sum(st_npoints(st_convexhull(a.geom))) FROM %s a JOIN %s b ON %s'),
		sweep_input(a.name), sweep_input(b.name), sweep_predicate(a.kind, b.kind) ||
		one_of('', '', '', '', ' AND a.k = b.k', ' AND a.owner = b.owner', ' AND a.id = b.id', ' AND a.id < b.id',
			' AND current_setting(''jit'') = ''off'''));

-- Left out are the pairs of layers on which PostGIS would take many seconds.
-- Large layers are the likelier.
INSERT INTO comparisons (suite, name, is_quick, setup, de9im, plain)
SELECT 'sweep', 'sweep_' || row_number() OVER (), true, setup, ported(plain), plain
FROM (
	SELECT sweep_query(a, b) AS plain FROM (
		SELECT a, b FROM sweep_layers a, sweep_layers b
		WHERE a.size::bigint * b.size <= CASE WHEN b.is_indexed THEN 3e9 ELSE 2e6 END
		ORDER BY random() / ln(a.size * 1.0 * b.size) ^ 2 LIMIT 240) pairs) forms,
	(SELECT format('SELECT setseed(%s);', :seed) || string_agg(format(
		'CREATE TABLE %1$s AS SELECT * FROM sweep_layer(%2$L, %3$s, %4$L); ALTER TABLE %1$s ADD PRIMARY KEY (id);' ||
		CASE WHEN is_indexed THEN 'CREATE INDEX ON %1$s USING gist (geom);' ELSE '' END,
		name, kind, size, is_skewed), '' ORDER BY name) FROM sweep_layers) s (setup);

-- Forms that tempt the planner to a nested loop, on clustered layers.  Only the
-- predicates are ported, as the other calls are in lower case.
INSERT INTO comparisons (suite, name, is_quick, setup, de9im, plain)
SELECT 'sweep', name, true, format($$
	SELECT setseed(%s);
	CREATE TABLE pings AS
	SELECT i AS id, ST_Point(i %% 5 * 30 + random(), i %% 5 * 10 + random(), 4326) AS geom,
		ST_Point(i %% 5 * 30 + random(), i %% 5 * 10 + random(), 4326) AS other
	FROM generate_series(1, 100000) i;
	CREATE TABLE zones AS
	SELECT i AS id, ST_Buffer(ST_Point(i %% 5 * 30 + random(), i %% 5 * 10 + random(), 4326), 0.012, 4) AS geom
	FROM generate_series(1, 10000) i;
	ALTER TABLE pings ADD PRIMARY KEY (id);
	ALTER TABLE zones ADD PRIMARY KEY (id);
	CREATE INDEX ON pings USING gist (geom);
	CREATE INDEX ON zones USING gist (geom)$$, :seed), ported(plain), plain
FROM (VALUES
	('sweep_distinct_on', 'count(*), sum(id) FROM (SELECT DISTINCT ON (p.id) z.id FROM %s ORDER BY p.id, z.id) s'),
	('sweep_order_by', 'count(*), sum(id) FROM (SELECT z.id FROM %s ORDER BY p.id) s'),
	('sweep_union', 'count(*) FROM (SELECT p.id FROM %s UNION SELECT 0) s'),
	('sweep_costly', 'round(sum(st_x(st_transform(p.geom, 3857))) / 1e6) FROM %s'),
	('sweep_or', 'count(*) FROM %s OR ST_Within(p.other, z.geom)'),
	('sweep_few_pings', 'count(*) FROM %s WHERE p.id + 0 < 9')
	) w (name, form),
	format('SELECT ' || form, 'pings p JOIN zones z ON ST_Within(p.geom, z.geom)') plain;

CREATE FUNCTION sweep_section() RETURNS text
	LANGUAGE sql
BEGIN ATOMIC
	SELECT section('A sweep of query forms',
		'{forms,ratio in the geometric mean,least ratio,over 1.2 times PostGIS plus 1 ms}',
		table_row(count(*)::text, '**' || times(exp(avg(ln(ratio)))) || '**', times(min(ratio)),
			coalesce(string_agg(format('%s (%s ms against %s)', name, figure(de9im), figure(plain)), ', '
				ORDER BY position) FILTER (WHERE de9im > 1.2 * plain + 1) || ' **missed**', 'none')))
	FROM outcomes WHERE suite = 'sweep' HAVING count(*) > 0;
END;

INSERT INTO sections VALUES (25, 'SELECT sweep_section()');
