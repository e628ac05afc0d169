-- ORDER BY de9im_distance ... LIMIT
SET client_min_messages = warning;
CREATE SCHEMA nearest;
SELECT set_config('search_path', 'nearest, ' || current_setting('search_path'), false) \gset
LOAD 'de9im';
\set ECHO none
\i test/sql/nearest_forms.sql
\set ECHO all

-- On the globe, across the antimeridian and near the pole
CALL make_layers('de9im_geography(wkt)', 39, 150, 52);
UPDATE roads SET geom = NULL WHERE id % 39 = 37;
DELETE FROM towns WHERE id % 3 <> 1 AND id <> 39 OR id = 37;
CALL ask('de9im_distance(t.geom, r.geom)');
TABLE trials;
CREATE INDEX ON roads USING gist (geom);
TABLE trials;

-- In the plane
CALL make_layers('wkt::de9im_shape', 40, -30, -15);
CALL ask('de9im_distance(r.geom, t.geom)');
TABLE trials;
CREATE INDEX ON roads USING gist (geom);
CREATE INDEX ON roads (district);
TABLE trials;

-- These keep to the index: a serializable transaction, and a table that is far
-- too large for memory.
BEGIN ISOLATION LEVEL SERIALIZABLE;
SELECT * FROM try_forms('4MB');
ROLLBACK;
BEGIN;
INSERT INTO roads SELECT i, 0, 0, format('POINT(%s 1000)', i) FROM generate_series(2001, 6000) i;
SET LOCAL work_mem = '64kB';
SET LOCAL hash_mem_multiplier = 1;
SELECT node -> 'Searches of Index' AS searches
FROM nearest_nodes('SELECT FROM roads t, LATERAL (SELECT FROM roads r ORDER BY de9im_distance(t.geom, r.geom) LIMIT 1) n
	WHERE t.id > 5800') node;
ROLLBACK;

EXPLAIN (COSTS OFF) SELECT id FROM roads ORDER BY de9im_distance(geom, 'POINT(0.5 0.25)') LIMIT 3;
SELECT node -> 'Searches of Index' AS searches, (node -> 'Rows Measured')::integer < 60 AS measures_few
FROM nearest_nodes($$SELECT id FROM roads ORDER BY de9im_distance(geom, 'POINT(9.5 9.25)') LIMIT 3$$) node;

-- Other orders keep the plain plan.
SELECT rest, (SELECT count(*) FROM nearest_nodes('SELECT id FROM roads ' || format(rest, $$de9im_distance(geom, 'POINT(0 0)')$$)))
FROM unnest(ARRAY['ORDER BY %s LIMIT 1', 'ORDER BY %s', 'ORDER BY %s DESC LIMIT 1', 'ORDER BY %s NULLS FIRST LIMIT 1',
	'ORDER BY id, %s LIMIT 1']) rest;

-- A volatile condition sees a row once in a search, even one that falls back.
CREATE TABLE sightings (town integer, road integer, UNIQUE (town, road));
CREATE FUNCTION is_open(town integer, road integer) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
	INSERT INTO sightings VALUES (town, road);
	RETURN road % 3 > 0;
END $$;
\set query 'SELECT t.id, n.* FROM towns t, LATERAL (SELECT r.id FROM roads r WHERE r.district = t.id AND t.id > 0 AND is_open(t.id, r.id) ORDER BY de9im_distance(t.geom, r.geom), r.id LIMIT 3) n'
SELECT answer(:'query') = plain_answer(replace(:'query', 'is_open(t.id, r.id)', 'r.id % 3 > 0')) AS same;
TRUNCATE sightings;
SELECT (node -> 'Searches by Scan')::integer > 0 AS falls_back FROM nearest_nodes(:'query') node;

-- A join in the subquery, an expression for the key, a parameter, and an UPDATE
CREATE TABLE classes AS SELECT class, class % 2 = 0 AS is_paved FROM generate_series(0, 6) class;
ALTER TABLE classes ADD PRIMARY KEY (class);
CREATE TABLE written AS SELECT id, geom::text AS wkt FROM roads;
ANALYZE classes, written;
SELECT answer(query) = plain_answer(query) AS same, (SELECT count(*) FROM nearest_nodes(query)) AS nodes
FROM unnest(ARRAY[
	'SELECT t.id, n.* FROM towns t, LATERAL (SELECT r.id FROM roads r JOIN classes c USING (class) WHERE is_paved
		ORDER BY de9im_distance(t.geom, r.geom) FETCH FIRST ROW WITH TIES) n',
	'SELECT t.id, (SELECT w.id FROM written w ORDER BY de9im_distance(t.geom, w.wkt), w.id LIMIT 1) FROM towns t WHERE t.id < 9'
	]) query;

SET plan_cache_mode = force_generic_plan;
PREPARE nearest_to(de9im_shape, integer) AS
SELECT array_agg(id) = (SELECT (array_agg(id ORDER BY de9im_distance(geom, $1), id))[:$2] FROM roads) AS same
FROM (SELECT id FROM roads ORDER BY de9im_distance(geom, $1), id LIMIT $2) n;
EXECUTE nearest_to('POINT(3 3)', 7);
EXECUTE nearest_to('POINT(1e300 -1e300)', 2);
EXECUTE nearest_to(NULL, 2);
RESET plan_cache_mode;

BEGIN;
UPDATE towns t SET district = (SELECT r.id FROM roads r ORDER BY de9im_distance(t.geom, r.geom), r.id DESC LIMIT 1);
SELECT answer('SELECT id, district FROM towns') = answer AS same FROM expected WHERE name = 'scalar';
ROLLBACK;

-- In workers.  The leader takes no part, so they find every row.
BEGIN;
SET LOCAL parallel_setup_cost = 0;
SET LOCAL parallel_tuple_cost = 0;
SET LOCAL min_parallel_table_scan_size = 0;
SET LOCAL parallel_leader_participation = off;
SET LOCAL max_parallel_workers_per_gather = 2;
ALTER TABLE towns SET (parallel_workers = 2);
SELECT name, answer(query) = answer AS same, jsonb_path_exists(plan_of(query),
	'strict $.** ? (@."Node Type" == "Gather").** ? (@."Custom Plan Provider" == "de9im Nearest")') AS in_workers
FROM expected WHERE name IN ('one', 'scalar', 'ties', 'correlated');
ROLLBACK;

-- Different SRIDs are an error, however far away the row, unless a condition
-- leaves it out.
DROP INDEX roads_geom_idx;
BEGIN;
INSERT INTO roads VALUES (0, 0, 0, 'SRID=4326;POINT(1e6 1e6)');
SELECT answer(replace(query, 'FROM roads r', 'FROM roads r WHERE r.id > 0')) = answer AS fixed,
	answer(replace(query, 'FROM roads r', 'FROM roads r WHERE r.id > t.id - t.id')) = answer AS correlated
FROM expected WHERE name = 'ties';
\set VERBOSITY terse
SELECT id FROM roads ORDER BY de9im_distance(geom, 'POINT(0 0)') LIMIT 1;
ROLLBACK;
SELECT count((SELECT r.id FROM roads r ORDER BY de9im_distance(t.geom, r.geom) LIMIT 1))
FROM (SELECT geom FROM towns UNION ALL SELECT 'SRID=4326;POINT(0 0)') t;
CREATE INDEX ON roads USING gist (geom);
SELECT id FROM roads ORDER BY de9im_distance(geom, 'SRID=4326;POINT(0 0)') LIMIT 1;
SELECT id FROM roads ORDER BY de9im_distance(geom, de9im_geography('POINT(0 0)')) LIMIT 1;
\set VERBOSITY default

-- What a policy hides is neither measured nor shown to a condition, and does
-- not change what the searches count.
CREATE ROLE regress_nearest;
GRANT USAGE ON SCHEMA nearest TO regress_nearest;
GRANT SELECT ON roads, towns TO regress_nearest;
CREATE FUNCTION is_seen(class integer, town integer) RETURNS boolean LANGUAGE plpgsql STABLE COST 0.001 AS $$
BEGIN
	ASSERT class <> 3, 'saw a hidden row';
	RETURN true;
END $$;
CREATE POLICY hide ON roads USING (class <> (SELECT 3));
ALTER TABLE roads ENABLE ROW LEVEL SECURITY;
\set query 'SELECT t.id, n.* FROM towns t, LATERAL (SELECT r.id FROM roads r WHERE is_seen(r.class, 0) AND is_seen(r.class, t.id) ORDER BY de9im_distance(t.geom, r.geom), r.id LIMIT 2) n'
SET ROLE regress_nearest;
SELECT plain_answer(:'query') AS visible, node -> 'Rows Measured' AS measured FROM nearest_nodes(:'query') node \gset
RESET ROLE;
UPDATE roads SET geom = 'SRID=4326;POINT(0 0)' WHERE class = 3;
SET ROLE regress_nearest;
SELECT answer(:'query') = :'visible' AS same, node -> 'Rows Measured' = :'measured' AS same_work, node ? 'Index' AS uses_index
FROM nearest_nodes(:'query') node;
RESET ROLE;

-- Partitions, whose columns are in another order
CALL make_layers('wkt::de9im_shape', 40, -30, -15);
ALTER TABLE roads RENAME TO whole;
CREATE TABLE roads (LIKE whole) PARTITION BY RANGE (id);
CREATE TABLE early PARTITION OF roads FOR VALUES FROM (0) TO (500);
CREATE TABLE late (geom de9im_shape, district integer, class integer, id integer);
ALTER TABLE roads ATTACH PARTITION late DEFAULT;
INSERT INTO roads TABLE whole;
CREATE INDEX ON late USING gist (geom);
ANALYZE roads;
DELETE FROM expected WHERE name = 'correlated';
SELECT * FROM try_forms('4MB');

DROP SCHEMA nearest CASCADE;
DROP ROLE regress_nearest;
