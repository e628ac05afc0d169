-- The contracts of de9im_repair on random networks, with PostGIS as the judge.

\set ECHO none
SET client_min_messages = error;
SET jit = off;
CREATE EXTENSION IF NOT EXISTS de9im_postgis CASCADE;

CREATE TABLE network (id integer PRIMARY KEY, rank integer, is_locked boolean, geom geometry);
CREATE TABLE original (LIKE network);
CREATE TABLE verdicts (kind text, seed integer, changed bigint, broken text);

-- A grid of streets with junctions that are off the lattice.  Each end is moved
-- along its street, or aside, with the given chance.
CREATE FUNCTION streets(chance float8) RETURNS SETOF geometry LANGUAGE sql AS $$
	WITH node AS MATERIALIZED (
		SELECT x, y, ST_MakePoint(x * 20 + random() * 5, y * 20 + random() * 5, random()) AS at
		FROM generate_series(0, 3) x, generate_series(0, 3) y)
	SELECT ST_MakeLine(ARRAY[
		ST_Translate(a.at, dx * along[1] + aside[1], dy * along[1] - aside[1]),
		ST_Translate(ST_LineInterpolatePoint(ST_MakeLine(a.at, b.at), 0.5), random(), random()),
		ST_Translate(b.at, dx * along[2] + aside[2], dy * along[2] - aside[2])])
	FROM node a JOIN node b ON (b.x - a.x, b.y - a.y) IN ((1, 0), (0, 1)),
		LATERAL (SELECT b.x - a.x, b.y - a.y) AS direction (dx, dy),
		LATERAL (SELECT array_agg((random() - 0.5) * 0.6 * is_off), array_agg((random() - 0.5) * 0.2 * is_off)
			FROM (SELECT (random() < chance)::integer FROM generate_series(a.x, a.x + 1)) AS t (is_off)) AS shift (along, aside)
	ORDER BY a.x, a.y, b.x
$$;

-- Short lines on a fine lattice, which touch, cross and overlap in every way.
CREATE FUNCTION tangle(step float8) RETURNS SETOF geometry LANGUAGE sql AS $$
	SELECT ST_Collect(line) FROM (
		SELECT part / 3 * 3 + least(part % 3, 1) AS number, ST_MakeLine(
			ST_MakePoint(floor(random() * 24) * step, floor(random() * 24) * step, floor(random() * 9))) AS line
		FROM generate_series(0, 11) part, generate_series(0, 1 + part % 2) GROUP BY part) AS parts
	WHERE ST_NPoints(line) = ST_NPoints(ST_RemoveRepeatedPoints(ST_Force2D(ST_Points(line))))
	GROUP BY number ORDER BY number
$$;

CREATE FUNCTION dangles(layer regclass) RETURNS TABLE (id integer, at geometry, is_near boolean)
LANGUAGE plpgsql AS $$
BEGIN
	RETURN QUERY EXECUTE format($query$
		WITH part AS (SELECT id, path, ST_Force2D(d.geom) AS geom FROM %s AS t, ST_Dump(t.geom) AS d)
		SELECT id, at, EXISTS (SELECT FROM part b WHERE (b.id, b.path) <> (a.id, a.path) AND ST_DWithin(at, b.geom, 0.999))
		FROM part a, LATERAL (VALUES (ST_StartPoint(geom), 0), (ST_EndPoint(geom), ST_NPoints(geom) - 1)) AS ends (at, place)
		WHERE NOT EXISTS (SELECT FROM part b WHERE (b.id, b.path) <> (a.id, a.path) AND ST_Relate(at, b.geom) !~ '^FF')
			AND CASE WHEN ST_NPoints(geom) > 2 THEN ST_Relate(at, ST_RemovePoint(geom, place)) ~ '^FF' ELSE true END
		$query$, layer);
END
$$;

CREATE FUNCTION overlap_length(layer regclass, OUT length float8) LANGUAGE plpgsql AS $$
BEGIN
	EXECUTE format('SELECT coalesce(sum(ST_Length(location::geometry)), 0) FROM de9im_check(''must_not_overlap'', %L)', layer)
	INTO length;
END
$$;

CREATE PROCEDURE try(kind text, seed integer, shapes geometry[], priority text, locked text, is_mendable boolean)
LANGUAGE plpgsql AS $$
DECLARE
	reversed text;
	result text;
	changed bigint;
	bounded boolean;
BEGIN
	DELETE FROM network;
	DELETE FROM original;
	INSERT INTO original SELECT place, floor(random() * 3), random() < 0.2, geom
	FROM unnest(shapes) WITH ORDINALITY AS t (geom, place);
	INSERT INTO network SELECT * FROM original ORDER BY id DESC;
	SELECT string_agg(id || new_geom::text, '') INTO reversed
	FROM de9im_repair('original', 1, priority => priority, locked => locked);
	SELECT string_agg(id || new_geom::text, ''), count(*),
		bool_and(moved <= 1 AND ST_HausdorffDistance(old_geom::geometry, new_geom::geometry, 0.1) <= moved * 1.02 + 1e-9)
	INTO result, changed, bounded
	FROM de9im_repair('network', 1, priority => priority, locked => locked, apply => true);

	INSERT INTO verdicts SELECT kind, seed, changed, concat_ws(', ',
		CASE WHEN is_mendable AND EXISTS (SELECT FROM dangles('network') WHERE is_near) THEN 'a near miss is left' END,
		CASE WHEN locked IS NULL AND EXISTS (SELECT FROM de9im_check('must_have_matching_vertices', 'network'))
			THEN 'a vertex is unmatched' END,
		CASE WHEN EXISTS (SELECT id, at::bytea FROM dangles('network') EXCEPT SELECT id, at::bytea FROM dangles('original'))
			THEN 'a new dangle' END,
		CASE WHEN overlap_length('network') > overlap_length('original') + 1e-9 THEN 'a new overlap' END,
		CASE WHEN NOT bounded THEN 'not bounded' END,
		CASE WHEN bool_or(ST_Length(new.geom) < ST_Length(old.geom) / 2 - 1e-9 OR NOT ST_IsValid(new.geom)
			OR (GeometryType(new.geom), ST_NDims(new.geom), ST_NumGeometries(new.geom))
				<> (GeometryType(old.geom), 3, ST_NumGeometries(old.geom))) THEN 'something is lost' END,
		CASE WHEN bool_or(locked IS NOT NULL AND old.is_locked AND new.geom::bytea <> old.geom::bytea)
			THEN 'a locked row changed' END,
		CASE WHEN EXISTS (
			SELECT id, p.geom::bytea FROM original, ST_DumpPoints(geom) AS p
			WHERE NOT EXISTS (SELECT FROM dangles('original') AS d WHERE d.id = original.id AND ST_DWithin(at, p.geom, 1))
			EXCEPT SELECT id, p.geom::bytea FROM network, ST_DumpPoints(geom) AS p) THEN 'a far vertex changed' END,
		CASE WHEN result IS DISTINCT FROM reversed THEN 'the order of the rows matters' END,
		CASE WHEN EXISTS (SELECT FROM de9im_repair('network', 1, priority => priority, locked => locked))
			THEN 'a second repair changes something' END)
	FROM original AS old JOIN network AS new USING (id);
END
$$;

\getenv trials DE9IM_TRIALS
\if :{?trials} \else \set trials 10 \endif
SET test.trials = :trials;
DO $$
DECLARE
	shapes geometry[];
BEGIN
	FOR seed IN 1..current_setting('test.trials')::integer LOOP
		PERFORM setseed(seed / 1e6);
		shapes := ARRAY(SELECT streets(0.15));
		CALL try('a few ends off', seed, shapes, NULL, NULL, true);
		shapes := ARRAY(SELECT streets(1));
		CALL try('every end off', seed, shapes, NULL, NULL, true);
		CALL try('by priority', seed, shapes, 'rank', NULL, true);
		shapes := ARRAY(SELECT tangle(0.25));
		CALL try('a tangle', seed, shapes, NULL, NULL, false);
		shapes := ARRAY(SELECT tangle(0.3));
		CALL try('a tangle with locks', seed, shapes, 'rank', 'is_locked', false);
		COMMIT;
	END LOOP;
END
$$;
\set ECHO all

SELECT kind, sum(changed) > count(*) AS was_repaired FROM verdicts GROUP BY kind ORDER BY kind;
SELECT * FROM verdicts WHERE broken <> '';

DROP TABLE network, original, verdicts;
DROP ROUTINE streets, tangle, dangles, overlap_length, try;
DROP EXTENSION de9im_postgis, postgis;
