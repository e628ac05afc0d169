-- A search in the wrong SRID is an error through any index, and not an empty result.
SET client_min_messages = warning;
CREATE SCHEMA srids;
SELECT set_config('search_path', 'srids, ' || current_setting('search_path'), false) \gset
CREATE EXTENSION postgis;
CREATE EXTENSION de9im_postgis;
SET jit = off;
SET de9im.enable_join = off;
SET enable_seqscan = off;

-- The count of rows or the SQLSTATE, if the plan searches an index.
CREATE FUNCTION outcome(query text) RETURNS text
	LANGUAGE plpgsql AS $$
DECLARE
	result text;
BEGIN
	EXECUTE 'EXPLAIN (FORMAT JSON) SELECT count(*) FROM ' || query INTO result;
	ASSERT result ~ 'Index Cond', query;
	EXECUTE 'SELECT count(*) FROM ' || query INTO result;
	RETURN result;
EXCEPTION WHEN data_exception THEN
	RETURN SQLSTATE;
END $$;

CREATE TABLE probes (srid integer, geom geometry);
CREATE FUNCTION try(column_type text, index text, key text DEFAULT 'geom', rest text DEFAULT '')
	RETURNS TABLE (test text, same text, other text, joined text, empty text)
	LANGUAGE plpgsql AS $$
DECLARE
	cast_to text := CASE WHEN column_type ~ 'geography' THEN 'geography' ELSE 'geometry' END;
	square text := 'ST_MakeEnvelope(%s, 0, %s + 2, 2, %s)::' || cast_to;
BEGIN
	EXECUTE format('CREATE TABLE layer (id integer, geom %s)', column_type);
	INSERT INTO layer VALUES (0, NULL);
	-- PostGIS 3.6's BRIN loses a range that starts with an empty shape.
	INSERT INTO layer SELECT 0, 'SRID=4326;POINT EMPTY'::geometry WHERE index !~ 'brin';
	INSERT INTO layer SELECT i, ST_Point(i * 5 + 1, 1, 4326) FROM generate_series(0, 9) i;
	EXECUTE 'CREATE INDEX ON layer USING ' || index;
	TRUNCATE probes;
	INSERT INTO probes VALUES (4258, ST_MakeEnvelope(100, 0, 102, 2, 4258));
	RETURN QUERY SELECT t,
		outcome('layer WHERE ' || format(t, key, format(square, 0, 0, 4326)) || rest),
		outcome('layer WHERE ' || format(t, key, format(square, 100, 100, 4258)) || rest),
		outcome(format('(SELECT geom::%s AS p FROM probes OFFSET 0) p WHERE NOT EXISTS (SELECT FROM layer WHERE %s)',
			cast_to, format(t, key, 'p') || rest)),
		outcome('layer WHERE ' || format(t, key, $e$'SRID=4258;POINT EMPTY'::$e$ || cast_to) || rest)
	FROM unnest(ARRAY['de9im_intersects(%s, %s)', 'de9im_within(%s, %s)',
		'de9im_dwithin(%s, %s, 1)', '%s &&# %s']) t;
	DROP TABLE layer;
END $$;

SELECT column_type, index, count(*) AS tests, same, other, joined, empty
FROM (VALUES ('geometry', 'gist (geom)', 'geom', ''),
	('geometry(Point, 4326)', 'gist (geom)', 'geom', ''),
	('geometry', 'spgist (geom)', 'geom', ''),
	('geometry', 'brin (geom)', 'geom', ''),
	('geometry', 'gist (geom de9im_geometry_ops)', 'geom', ''),
	('geometry', 'gist (ST_Multi(geom))', 'ST_Multi(geom)', ''),
	('geometry', 'gist (geom) WHERE id < 5', 'geom', ' AND id < 5'),
	('geography', 'gist (geom)', 'geom', ''),
	('geography(Point)', 'gist (geom)', 'geom', ''),
	('de9im_shape', 'gist (geom)', 'geom', '')) indexes (column_type, index, key, rest),
	try(column_type, index, key, rest)
GROUP BY 1, 2, 4, 5, 6, 7 ORDER BY column_type COLLATE "C", index COLLATE "C";

-- A kept plan sees the rows as they are now.
CREATE TABLE moved (geom geometry);
CREATE INDEX ON moved USING gist (geom);
PREPARE near AS SELECT count(*) FROM moved WHERE de9im_dwithin(geom, 'SRID=4326;POINT(8 47)', 1);
\set VERBOSITY terse
EXECUTE near;
INSERT INTO moved VALUES (ST_Point(8, 47, 4326));
EXECUTE near;
UPDATE moved SET geom = ST_Point(2600000, 1200000, 2056);
EXECUTE near;
DELETE FROM moved;
VACUUM moved;
EXECUTE near;

-- Rows of several SRIDs can be searched for those of one.
INSERT INTO moved VALUES (ST_Point(8, 47, 2056)), (ST_Point(8, 47, 4326));
SELECT count(*) FROM moved WHERE ST_SRID(geom) = 4326 AND de9im_intersects(geom, ST_Point(8, 47, 4326));

-- Only the planner's own call looks at a row.
SELECT de9im_index_search_box('POINT(1 2)', 0, 'near', 'moved_geom_idx', 1);

-- A call in a sequential scan.
RESET enable_seqscan;
CREATE TABLE swiss AS SELECT ST_Point(2600000 + i, 1200000, 2056) AS geom FROM generate_series(1, 100) i;
DELETE FROM swiss WHERE NOT de9im_intersects(geom, ST_MakeEnvelope(5, 45, 11, 48, 4326));

DROP EXTENSION de9im_postgis, postgis CASCADE;
DROP SCHEMA srids CASCADE;
