-- Covering boxes, distances and bad rows: the same in every plan, on shapes.
CREATE SCHEMA index_searches;
SELECT set_config('search_path', 'index_searches, ' || current_setting('search_path'), false) \gset
\set column_type de9im_shape
\set ECHO none
\i test/sql/plane_searches.sql
\set ECHO all

CREATE INDEX ON indexed USING gist (geom);
SELECT * FROM try_searches('Seq Scan', 'Index Scan', 'Bitmap Index Scan', 'de9im Join', 'de9im Lookup');
TABLE bad_rows;
TABLE bad_distances;

-- The index is asked for all that the relation implies.
SET de9im.enable_join = off;
SET enable_seqscan = off;
SET enable_bitmapscan = off;
CREATE FUNCTION index_condition(test text) RETURNS text
	LANGUAGE plpgsql AS $$
DECLARE
	plan jsonb;
BEGIN
	EXECUTE 'EXPLAIN (FORMAT JSON) SELECT FROM probes a JOIN indexed b ON ' || test INTO plan;
	RETURN replace(jsonb_path_query_first(plan, '$.**."Index Cond"') #>> '{}', ' AND ', E'\nAND ');
END $$;
\pset format unaligned
SELECT test || E'\n' || coalesce(index_condition(test), 'no index') || E'\n' AS conditions
FROM unnest(ARRAY['de9im_touches(a.geom, b.geom)', 'de9im_contains(a.geom, b.geom)',
	'de9im_within(a.geom, b.geom)', 'de9im_equals(a.geom, b.geom)',
	'de9im_dwithin(a.geom, b.geom, a.radius)', 'de9im_dwithin(a.geom, b.geom, b.radius)',
	'de9im_dwithin(a.geom, b.geom, random())',
	'de9im_within(b.geom, a.geom) OR de9im_containsproperly(a.geom, b.geom)']) test;
\pset format aligned

-- The distance may be a parameter of a generic plan.
SET plan_cache_mode = force_generic_plan;
PREPARE near (float8) AS
SELECT count(*) FROM indexed WHERE de9im_dwithin(geom, 'POINT(2600000.01 1200000.01)', $1);
EXPLAIN (COSTS OFF) EXECUTE near(0);
EXECUTE near(0);
EXECUTE near(0.01);
EXECUTE near(1);
EXECUTE near(NULL);
EXECUTE near(-1);

-- A bound on the distance is searched for too, whatever its limit.
PREPARE below (float8) AS
SELECT count(*) FILTER (WHERE id > 0) AS ordinary, count(*) = (SELECT count(*) FROM indexed
	WHERE de9im_distance(geom, 'POINT(3 3)') + 0 < $1) AS is_right
FROM indexed WHERE de9im_distance(geom, 'POINT(3 3)') < $1;
EXECUTE below(-1);
EXECUTE below(0);
EXECUTE below(1);
EXECUTE below('Infinity');
EXECUTE below('NaN');
EXECUTE below(NULL);
EXPLAIN (COSTS OFF) SELECT FROM indexed WHERE 2 > de9im_distance(geom, 'POINT(3 3)');

-- An index on the distance itself still matches.
BEGIN;
DROP INDEX indexed_geom_idx;
CREATE INDEX by_distance ON indexed (de9im_distance(geom, 'POINT(3 3)'));
EXPLAIN (COSTS OFF) SELECT FROM indexed WHERE de9im_distance(geom, 'POINT(3 3)') <= 2;
ROLLBACK;

-- Whoever may not call the planner's helper gets a plainer search.
CREATE ROLE regress_de9im_searcher;
GRANT USAGE ON SCHEMA index_searches TO regress_de9im_searcher;
GRANT SELECT ON probes, indexed TO regress_de9im_searcher;
BEGIN;
REVOKE EXECUTE ON FUNCTION de9im_search_box, de9im_index_search_box FROM PUBLIC;
SET ROLE regress_de9im_searcher;
SELECT index_condition('de9im_equals(a.geom, b.geom)');
ROLLBACK;
DROP OWNED BY regress_de9im_searcher;
DROP ROLE regress_de9im_searcher;
RESET enable_seqscan;

-- Another SRID is an error wherever it lies, and the error shows the shapes.
CREATE TABLE strays (geom, twin) AS VALUES
	('SRID=4326;POINT(7 46)'::de9im_shape, 'POINT(0 0)'::de9im_shape),
	('SRID=4326;POINT(8 47)', 'POINT(0 0)');
SELECT count(*) FROM strays WHERE de9im_intersects(geom, 'POINT(0 0)');
SELECT count(*) FROM strays WHERE de9im_intersects(geom, 'POINT(8 47)');

-- Two columns of a row, or two values, are no search.
SELECT de9im_intersects(geom, twin) FROM strays;
SELECT de9im_intersects('SRID=4326;POINT(7 46)', 'POINT(0 0)');

-- A search warns of a row that it passes over, but refuses such a constant.
SELECT count(*) FROM indexed WHERE de9im_intersects(geom, 'POINT(NaN 3)');
UPDATE strays SET geom = 'LINESTRING(5 5,NaN 6,7 7)';
SELECT count(*) FROM strays WHERE de9im_intersects(geom, 'POINT(0 0)');
SELECT count(*) FROM strays WHERE de9im_intersects(geom, 'POINT(6 6)');
SELECT de9im_intersects(geom, twin) FROM strays;

SET client_min_messages = warning;
DROP SCHEMA index_searches CASCADE;
