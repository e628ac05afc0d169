-- Layers in which nearly all boxes meet, so that a check sweeps for its pairs.
-- The faults must be those that the rules' definitions give in plain SQL.

SET client_min_messages = warning;

CREATE FUNCTION diamond(radius float8, x float8 = 0) RETURNS text LANGUAGE sql
RETURN format('(%1$s 0,%3$s %4$s,%2$s 0,%3$s -%4$s,%1$s 0)', x + radius, x - radius, x, radius);

-- Of ten bands, one overlaps the next, one is shifted across its neighbours,
-- and two stop short: by less than the snap, and by more.  Inside some is a speck.
CREATE TABLE bands AS
SELECT i AS id, format('POLYGON(%s,%s)',
	diamond(i + CASE i % 10 WHEN 1 THEN 1.25 WHEN 3 THEN 0.9995 WHEN 5 THEN 0.998 ELSE 1 END, x),
	diamond(i, x))::de9im_shape AS geom
FROM generate_series(1, 200) i, LATERAL (SELECT CASE i % 10 WHEN 8 THEN 0.25 ELSE 0 END AS x) s
UNION ALL
SELECT 1000 + i, format('POLYGON(%s)', diamond(0.125, i + 0.5))::de9im_shape
FROM generate_series(10, 200, 30) i;

CREATE TABLE contours AS
SELECT 2000 + i AS id,
	('LINESTRING' || diamond(i + (ARRAY[0.5, 0, 0.0005, 0.002])[1 + i % 4]))::de9im_shape AS geom
FROM generate_series(1, 220) i;

CREATE TABLE pairs AS
SELECT snap, a.layer, a.id, b.id AS other_id, de9im_relate(a.geom, b.geom, snap => snap) AS matrix
FROM (SELECT 'bands' AS layer, * FROM bands UNION ALL SELECT 'contours', * FROM contours) a
	JOIN bands b ON a.id <> b.id AND de9im_dwithin(a.geom, b.geom, 0.01),
	unnest('{0,0.001}'::float8[]) snap;

-- A check reports its sweep.  Under a snap that costs more, and does not always pay.
SET client_min_messages = debug1;
SET jit = off;

SELECT rule, layer, snap, count(*) AS faults, count(*) FILTER (WHERE balance <> 0) AS differing
FROM (VALUES
	('must_not_overlap', 'T********', 'bands', NULL),
	('forbid touches', 'touches', 'bands', NULL),
	('forbid intersects', 'intersects', 'contours', 'bands')) r (rule, relation, layer, other),
	unnest('{0,0.001}'::float8[]) snap,
	LATERAL (
		SELECT sum(sign) AS balance FROM (
			SELECT id::text, other_id::text, matrix, 1 AS sign FROM pairs p
			WHERE (p.layer, p.snap) = (r.layer, snap.snap) AND de9im_matches(matrix, relation)
				AND (other IS NOT NULL OR id < other_id)
			UNION ALL
			SELECT id, other_id, matrix, -1
			FROM de9im_check(rule, layer::regclass, other::regclass, snap => snap)) s
		GROUP BY id, other_id, matrix) s
GROUP BY 1, 2, 3 ORDER BY 1, 2, 3;

-- Contours beyond the last band, or in a crack, have no partner.
SELECT snap, (SELECT count(*) FROM de9im_check('some intersects', 'contours', 'bands', snap => snap)) AS faults,
	(SELECT 220 - count(DISTINCT id) FROM pairs p WHERE layer = 'contours' AND p.snap = snap.snap
		AND de9im_matches(matrix, 'intersects')) AS expected
FROM unnest('{0,0.001}'::float8[]) snap;

-- Each band that stops short makes an island, and a gap between itself and the next.
SELECT snap, (SELECT count(*) FROM de9im_check('must_be_connected', 'bands', snap => snap)) AS islands,
	count(*) AS gaps, count(*) FILTER (WHERE other_id::int = id::int + 1) AS named_by_neighbours
FROM unnest('{0,0.001}'::float8[]) snap, de9im_check('must_not_have_gaps', 'bands', snap => snap)
WHERE id::int % 10 IN (3, 5)
GROUP BY snap ORDER BY snap;

-- A pair filter applies to what the sweep finds.
SELECT count(*) AS faults, bool_and(id::int % 10 = 1) AS all_pass
FROM de9im_check('must_not_overlap', 'bands', pair_filter => 'least(a.id, b.id) % 10 = 1');

-- 400 lines end at one node, which is no fault.  One more passes through the node
-- and along two of them, and another runs along a third.  So also on the globe.
SET client_min_messages = warning;
CREATE TABLE fan AS
SELECT i AS id, format('LINESTRING(0 0,%s %s)', cosd(0.9 * i), sind(0.9 * i))::de9im_shape AS geom
FROM generate_series(1, 400) i
UNION ALL VALUES (401, 'LINESTRING(0 -0.5,0 0.5)'::de9im_shape), (402, 'LINESTRING(0 0,0.5 0)');
CREATE VIEW round_fan AS SELECT id, de9im_geography(geom) AS geom FROM fan;
SET client_min_messages = debug1;
SELECT layer, snap, array_agg(id || '-' || other_id) AS faults
FROM unnest('{fan,round_fan}'::regclass[]) layer, unnest('{0,1e-9}'::float8[]) snap,
	de9im_check('must_not_intersect', layer, snap => snap)
GROUP BY 1, 2 ORDER BY 1, 2;

-- Only line 401 lacks a vertex at the node, and 402 ends on line 400.
SELECT snap, count(*) FILTER (WHERE '401' IN (id, other_id)) AS with_401,
	array_agg(id || '-' || other_id) FILTER (WHERE '401' NOT IN (id, other_id)) AS others
FROM unnest('{0,1e-9}'::float8[]) snap, de9im_check('must_have_matching_vertices', 'fan', snap => snap)
GROUP BY 1 ORDER BY 1;

SET client_min_messages = warning;

-- Slanting lines, ever further apart: each island's nearest row is the one before it.
CREATE TABLE slants AS
SELECT i AS id, format('LINESTRING(%s 0,%s 1e7)', i * i, i * i + 1e7)::de9im_shape AS geom
FROM generate_series(1, 400) i;
SELECT count(*) AS islands,
	count(*) FILTER (WHERE message LIKE format('%%the nearest is slants %s,%%', id::int - 1)) AS named
FROM de9im_check('must_be_connected', 'slants');
DROP TABLE slants;

-- Three stacks of identical rows, of which two meet.
CREATE TABLE stacks AS
SELECT i AS id, (ARRAY['LINESTRING(0 0,9 9)', 'LINESTRING(0 1,0 9,1 9)',
	'MULTILINESTRING((0 5,0 5.5),(8 0,9 0),(8 9,8.5 9))'])[1 + i % 3]::de9im_shape AS geom
FROM generate_series(1, 300) i;
SELECT message FROM de9im_check('must_be_connected', 'stacks');
DROP VIEW round_fan;
DROP TABLE fan, stacks;

-- Tracks that go back and forth are snapped as if they went once.  Each is a
-- little off the other, so that both the vertices and the edges must move.
CREATE FUNCTION shuttle(stops text, times integer) RETURNS de9im_shape LANGUAGE sql
RETURN format('LINESTRING(%s0 0)', repeat(stops || ',', times))::de9im_shape;
SELECT times, de9im_relate(shuttle('0 0,2 0,2 2,1 1.001', times), shuttle('0 0,2 2.001,2 0,1 0.001', times),
	snap => 0.01)
FROM unnest('{1,500}'::integer[]) times;
DROP FUNCTION shuttle;

-- A track of 60 chords of a parabola, each of which crosses those that its ends lie between.
CREATE TABLE stops AS SELECT i, i * 23 % 61 AS x FROM generate_series(0, 60) i;
CREATE TABLE track AS
SELECT 1 AS id, format('LINESTRING(%s)', string_agg(x || ' ' || x * x, ',' ORDER BY i))::de9im_shape AS geom
FROM stops;
WITH chords AS (
	SELECT least(a.x, b.x) AS p, greatest(a.x, b.x) AS q FROM stops a JOIN stops b ON b.i = a.i + 1)
SELECT (SELECT count(*) FROM de9im_check('must_not_self_intersect', 'track')) AS faults,
	count(DISTINCT (round(x, 9), round((a.p + a.q) * x - a.p * a.q, 9))) AS expected
FROM chords a JOIN chords b ON a.p < b.p AND b.p < a.q AND a.q < b.q,
	LATERAL (SELECT (a.p * a.q - b.p * b.q)::numeric(30, 20) / (a.p + a.q - b.p - b.q) AS x) s;

DROP TABLE bands, contours, pairs, stops, track;
DROP FUNCTION diamond;
