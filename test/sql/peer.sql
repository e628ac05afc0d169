-- What test/peer.sh compares, and how.

SET client_min_messages = warning;
CREATE EXTENSION de9im_postgis CASCADE;

CREATE TABLE incoming (id text, name text, geom geometry);
CREATE TABLE valid_rows (layer text, id text, geom geometry);
CREATE INDEX ON valid_rows USING gist (geom);

CREATE FUNCTION add_layer(layer text, OUT rows bigint, OUT invalid bigint, OUT disputed bigint)
LANGUAGE sql SET client_min_messages = error AS $$
	WITH taken AS (
		DELETE FROM incoming
		RETURNING id, geom, ST_IsValid(geom) AS theirs,
			NOT EXISTS (SELECT FROM de9im_validate(geom)) AS ours
	), kept AS (
		INSERT INTO valid_rows SELECT layer, id, geom FROM taken WHERE ours AND theirs
	)
	SELECT count(*), count(*) FILTER (WHERE NOT ours), count(*) FILTER (WHERE ours <> theirs)
	FROM taken
$$;

-- The predicates that hold, as either extension finds them one by one.
SELECT format(
	'CREATE FUNCTION %spredicates_of(a geometry, b geometry) RETURNS text[]
	RETURN array_remove(ARRAY[%s], NULL)',
	prefix,
	string_agg(format('CASE WHEN %s%s(a, b) THEN %2$L END', prefix, name), ', ' ORDER BY name))
FROM unnest('{de9im_, st_}'::text[]) AS prefix,
	unnest('{equals, disjoint, intersects, touches, crosses, within, contains,
		overlaps, covers, coveredby, containsproperly}'::text[]) AS name
GROUP BY prefix \gexec

CREATE TABLE disputes (id text, a de9im_shape, b de9im_shape, matrix text, predicates text[]);
CREATE TABLE verdicts (id text, matrix text);

-- Fills disputes, and counts the pairs whose boxes meet.
CREATE FUNCTION compare(layer_a text, layer_b text) RETURNS bigint
LANGUAGE sql AS $$
	TRUNCATE disputes, verdicts;
	ANALYZE valid_rows;
	WITH pairs AS (
		SELECT a.id || ' ' || b.id AS id, a.geom AS a, b.geom AS b,
			de9im_relate(a.geom, b.geom) AS matrix,
			de9im_predicates_of(a.geom, b.geom) AS predicates,
			ST_Relate(a.geom, b.geom) AS their_matrix,
			st_predicates_of(a.geom, b.geom) AS their_predicates
		FROM valid_rows AS a JOIN valid_rows AS b ON a.geom && b.geom
		WHERE a.layer = layer_a AND b.layer = layer_b
	), disputed AS (
		INSERT INTO disputes
		SELECT id, a, b, matrix, predicates FROM pairs
		WHERE (matrix, predicates) <> (their_matrix, their_predicates)
	)
	SELECT count(*) FROM pairs
$$;

CREATE VIEW settled AS
SELECT id, CASE WHEN verdicts.matrix = disputes.matrix
	THEN predicates = ARRAY(SELECT unnest(de9im_predicates(verdicts.matrix)) ORDER BY 1)
	ELSE false END AS is_ours
FROM disputes LEFT JOIN verdicts USING (id);

CREATE VIEW outcome AS
SELECT format('PostGIS differs on %s, and the oracle sides with de9im on %s%s',
	count(*), count(*) FILTER (WHERE is_ours),
	'; not on ' || string_agg(id, ', ') FILTER (WHERE NOT is_ours))
FROM settled;
