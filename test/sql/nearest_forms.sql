-- Compares each nearest form with the plain plan, on seeded rows of a small
-- lattice, where ties are common.  The including file calls make_layers.

CREATE FUNCTION lattice_shape(kind integer, x integer, y integer) RETURNS text
	LANGUAGE sql AS $$
	SELECT CASE
		WHEN kind = 0 THEN NULL
		WHEN kind = 1 THEN 'LINESTRING EMPTY'
		WHEN kind < 20 THEN format('POINT(%s %s)', x, y)
		WHEN kind < 30 THEN format('LINESTRING(%s %s,%s %s,%s %s)', x, y, x + kind % 4, y + 1, x + 2, y + kind % 3 + 2)
		WHEN kind < 37 THEN format('POLYGON((%1$s %2$s,%3$s %2$s,%1$s %4$s,%1$s %2$s))', x, y, x + 2, y + kind % 3 + 1)
		WHEN kind = 37 THEN format('MULTIPOINT(%s %s,%s %s)', x, y, y, x)
		WHEN kind = 38 THEN format('LINESTRING(%s)', (
			SELECT string_agg(format('%s %s', x + i / 64.0, y + i % 2 / 8.0), ',' ORDER BY i)
			FROM generate_series(0, 80) i))
		ELSE format('CIRCULARSTRING(%s %s,%s %s,%s %s)', x, y, x + 1, y + 1, x + 2, y) END
$$;

-- The expression makes a value of "wkt".  Only with 40 kinds are there arcs.
CREATE PROCEDURE make_layers(expression text, kinds integer, west integer, south integer)
	LANGUAGE plpgsql AS $$
DECLARE
	layer text := $q$CREATE TABLE %I AS
		SELECT id, id %% 7 AS class, id %% 400 AS district, %s AS geom
		FROM (SELECT id, lattice_shape(id %% %s, %s + (random() * %s)::integer, %s + (random() * 30)::integer) AS wkt
			FROM generate_series(1, %s) id) shapes$q$;
BEGIN
	DROP TABLE IF EXISTS roads, towns;
	PERFORM setseed(0.25);
	EXECUTE format(layer, 'roads', expression, kinds, west, 60, south, 1200);
	EXECUTE format(layer, 'towns', expression, kinds, west, 80, south, 40);
	ANALYZE roads, towns;
END $$;

-- Where ties are cut, only the distances are determined.  %1$s is the distance.
CREATE TABLE forms (name, query) AS VALUES
	('one', 'SELECT t.id, n.* FROM towns t, LATERAL (SELECT %1$s AS d FROM roads r ORDER BY d LIMIT 1) n'),
	('offset', 'SELECT t.id, n.* FROM towns t, LATERAL (SELECT %1$s FROM roads r ORDER BY 1 OFFSET 2 LIMIT t.class) n'),
	('scalar', 'SELECT t.id, (SELECT r.id FROM roads r ORDER BY %1$s, r.id DESC LIMIT 1) FROM towns t'),
	('ties', 'SELECT t.id, n.* FROM towns t, LATERAL (
		SELECT r.id, %1$s AS d FROM roads r ORDER BY d FETCH FIRST 3 ROWS WITH TIES) n'),
	('fixed condition, to the end', 'SELECT t.id, n.* FROM towns t, LATERAL (
		SELECT array_agg(id) FROM (SELECT r.id FROM roads r WHERE r.district < 12 ORDER BY %1$s, r.id LIMIT 99) o) n'),
	('correlated', 'SELECT t.id, n.* FROM towns t LEFT JOIN LATERAL (
		SELECT r.id, r.ctid, md5(r::text) FROM roads r WHERE r.class = t.class AND t.id %% 5 > 0
		ORDER BY %1$s FETCH FIRST 2 ROWS WITH TIES) n ON true'),
	('few match', 'SELECT t.id, n.* FROM towns t, LATERAL (
		SELECT r.id FROM roads r WHERE r.district = t.id ORDER BY %1$s, r.id LIMIT 4) n'),
	('subquery', 'SELECT t.id, n.* FROM towns t, LATERAL (
		SELECT r.id FROM roads r WHERE r.class IN (SELECT o.class FROM towns o WHERE o.id = t.id + 1) OR r.id < 9
		ORDER BY %1$s, r.id LIMIT 2) n WHERE t.id < 12'),
	('within reach', 'SELECT t.id, n.* FROM towns t, LATERAL (
		SELECT r.id FROM roads r WHERE de9im_intersects(r.geom, t.geom) AND t.id > 1 ORDER BY %1$s, r.id LIMIT 9) n'),
	('not itself', 'SELECT t.id, n.* FROM roads t, LATERAL (
		SELECT r.id FROM roads r WHERE r.id <> t.id AND %1$s > 0 ORDER BY %1$s, r.id LIMIT 1) n WHERE t.id < 15'),
	('least', 'SELECT t.id, (SELECT min(%1$s) FROM roads r) FROM towns t WHERE t.id > 30'),
	('single', 'SELECT array_agg(id) FROM (SELECT r.id FROM roads r ORDER BY %2$s, r.id LIMIT 1190) n');

CREATE FUNCTION answer(query text) RETURNS text LANGUAGE plpgsql SET jit = off AS $$
DECLARE
	result text;
BEGIN
	EXECUTE format('SELECT string_agg(q::text, $_$ $_$ ORDER BY q::text) FROM (%s) q', query) INTO result;
	RETURN result;
END $$;

CREATE FUNCTION plain_answer(query text) RETURNS text LANGUAGE sql
	SET de9im.enable_join = off SET enable_indexscan = off
	AS 'SELECT answer(query)';

CREATE FUNCTION plan_of(query text) RETURNS jsonb LANGUAGE plpgsql SET jit = off AS $$
DECLARE
	plan jsonb;
BEGIN
	EXECUTE 'EXPLAIN (ANALYZE, TIMING OFF, FORMAT JSON) ' || query INTO plan;
	RETURN plan;
END $$;

CREATE FUNCTION nearest_nodes(query text) RETURNS SETOF jsonb LANGUAGE sql AS $$
	SELECT jsonb_path_query(plan_of(query), 'strict $.** ? (@."Custom Plan Provider" == "de9im Nearest")')
$$;

CREATE TABLE expected (name text, query text, answer text);

-- The distance is between r.geom and t.geom.
CREATE PROCEDURE ask(distance text) LANGUAGE sql AS $$
	TRUNCATE expected;
	INSERT INTO expected
	SELECT name, asked, plain_answer(asked)
	FROM forms, format(query, distance, replace(distance, 't.geom', '(SELECT geom FROM towns WHERE id = 22)')) asked;
$$;

-- The forms with other rows or no nearest scan, and the kinds of search made.
CREATE FUNCTION try_forms(memory text, OUT wrong text, OUT not_planned text, OUT searches text)
	LANGUAGE sql SET work_mem = '4MB' SET hash_mem_multiplier = 1 AS $$
	SELECT set_config('work_mem', memory, true);
	WITH node AS MATERIALIZED (SELECT name, node FROM expected, nearest_nodes(query) node)
	SELECT (SELECT string_agg(name, ', ') FROM expected WHERE answer IS NULL OR answer IS DISTINCT FROM answer(query)),
		(SELECT string_agg(name, ', ') FROM expected WHERE name NOT IN (SELECT name FROM node)),
		(SELECT string_agg(DISTINCT substr(key, 10) COLLATE "C", ', ') FROM node, jsonb_each_text(node)
			WHERE key LIKE 'Searches %' AND value <> '0');
$$;

-- In 64kB the table does not fit.
CREATE VIEW trials AS SELECT memory, trial.* FROM unnest('{4MB,64kB}'::text[]) memory, try_forms(memory) trial;
