-- The lookup node, above the scans of correlated subqueries.
CREATE SCHEMA index_lookups;
SELECT set_config('search_path', 'index_lookups, ' || current_setting('search_path'), false) \gset

-- The cell of a point is known from its coordinates.
CREATE TABLE cells AS
SELECT 30 * y + x AS id, format('POLYGON((%1$s %2$s,%3$s %2$s,%3$s %4$s,%1$s %4$s,%1$s %2$s))',
	x, y, x + 1, y + 1)::de9im_shape AS geom
FROM generate_series(0, 29) x, generate_series(0, 29) y
UNION ALL VALUES (-1, NULL::de9im_shape), (-2, 'POINT EMPTY');
CREATE TABLE points AS
SELECT i, CASE WHEN i % 50 > 0 THEN i * 7 % 900 END AS cell,
	CASE i % 100 WHEN 0 THEN NULL WHEN 50 THEN 'POINT EMPTY'
		ELSE format('POINT(%s.5 %s.5)', i * 7 % 30, i * 7 % 900 / 30) END::de9im_shape AS geom
FROM generate_series(1, 400) i;
ALTER TABLE cells SET (autovacuum_enabled = off);
ANALYZE cells, points;

-- How many points get a wrong answer, and whether most are looked up in memory,
-- which is NULL if the plan has no such node.
CREATE FUNCTION try(subquery text, OUT wrong bigint, OUT in_memory boolean)
	LANGUAGE plpgsql SET jit = off AS $$
DECLARE
	query text := format('SELECT count(*) FILTER (WHERE (%s) IS DISTINCT FROM cell) FROM points p', subquery);
	plan jsonb;
BEGIN
	EXECUTE query INTO wrong;
	EXECUTE 'EXPLAIN (ANALYZE, FORMAT JSON) ' || query INTO plan;
	in_memory := jsonb_path_query_first(plan, '$.**."Searches in Memory"')::integer > 250;
END $$;
\set plain '''SELECT id FROM cells c WHERE de9im_contains(c.geom, p.geom)'''

-- Without an index the node soon takes over; with one, later.
SELECT * FROM try(:plain);
CREATE INDEX ON cells USING gist (geom);
EXPLAIN (COSTS OFF)
SELECT c.id FROM points p, LATERAL (SELECT id FROM cells WHERE de9im_contains(geom, p.geom) LIMIT 1) c;
SELECT subquery, t.* FROM unnest(ARRAY[:plain,
	'SELECT min(id) FROM cells c WHERE de9im_dwithin(p.geom, c.geom, p.i / 1000.0)',
	'SELECT (c).id FROM (SELECT c FROM cells c WHERE de9im_within(p.geom, geom) OFFSET 0) s',
	'SELECT id FROM (SELECT * FROM cells WHERE de9im_within(p.geom, geom) OFFSET 0) s',
	'SELECT id FROM cells WHERE de9im_within(p.geom, geom) AND tableoid > 0 AND ctid IS NOT NULL',
	'SELECT min(id) FROM cells WHERE de9im_dwithin(p.geom, geom, 1) AND id + 0 = p.cell AND p.i > 0',
	'SELECT id FROM cells WHERE de9im_within(p.geom, geom) AND random() < 2',
	'SELECT id FROM cells WHERE de9im_within(p.geom, geom) FOR SHARE']) subquery, try(subquery) t;

-- It sees what the query sees.
BEGIN;
UPDATE cells SET id = -id - 10;
SAVEPOINT changed;
DELETE FROM cells;
ROLLBACK TO changed;
SELECT * FROM try('SELECT -id - 10 FROM cells c WHERE de9im_contains(c.geom, p.geom)');
UPDATE cells c SET id = (SELECT -max(id) - 10 FROM cells old WHERE de9im_equals(old.geom, c.geom));
SELECT * FROM try(:plain);
ROLLBACK;

-- It stands back where it would lock more, or where it is turned off.
BEGIN ISOLATION LEVEL SERIALIZABLE;
SELECT * FROM try(:plain);
SET LOCAL de9im.enable_join = off;
SELECT * FROM try(:plain);
COMMIT;

-- It gives up on a table that has outgrown memory since the plan was made.
SET work_mem = '128kB';
SET hash_mem_multiplier = 1;
VACUUM FULL ANALYZE cells;
PREPARE grown AS
SELECT count(*) FILTER (WHERE (SELECT id FROM cells c WHERE de9im_contains(c.geom, p.geom)) = cell)
FROM points p;
EXECUTE grown;
INSERT INTO cells SELECT -3, 'POINT(-1 -1)' FROM generate_series(1, 1000);
EXECUTE grown;
DO $$
DECLARE
	plan jsonb;
BEGIN
	EXECUTE 'EXPLAIN (ANALYZE, FORMAT JSON) EXECUTE grown' INTO plan;
	ASSERT jsonb_path_query_first(plan, '$.**."Searches in Memory"') = '0';
END $$;
RESET work_mem;

-- A policy, or an index that may be more selective, rules it out.
CREATE INDEX ON cells (id);
DROP INDEX cells_geom_idx;
SELECT * FROM try('SELECT id FROM cells WHERE de9im_within(p.geom, geom) AND id = p.cell');
CREATE ROLE regress_de9im_looker;
GRANT USAGE ON SCHEMA index_lookups TO regress_de9im_looker;
GRANT SELECT ON cells, points TO regress_de9im_looker;
ALTER TABLE cells ENABLE ROW LEVEL SECURITY;
CREATE POLICY real_cells ON cells USING (id >= 0);
SET ROLE regress_de9im_looker;
SELECT * FROM try(:plain);
RESET ROLE;

SET client_min_messages = warning;
DROP SCHEMA index_lookups CASCADE;
DROP ROLE regress_de9im_looker;
