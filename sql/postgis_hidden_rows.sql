-- No estimate, count or message shows a role the rows that it may not read.
SET client_min_messages = warning;
CREATE SCHEMA hidden_rows;
SELECT set_config('search_path', 'hidden_rows, ' || current_setting('search_path'), false) \gset
CREATE EXTENSION postgis;
CREATE EXTENSION de9im_postgis;
CREATE ROLE regress_de9im_outsider;
GRANT USAGE ON SCHEMA hidden_rows TO regress_de9im_outsider;
SET jit = off;

CREATE TABLE hidden (id integer, geom geometry, shape de9im_shape, geog geography);
CREATE INDEX ON hidden USING gist (geom);
CREATE INDEX ON hidden USING gist (shape);
CREATE INDEX ON hidden USING gist (geog);
CREATE TABLE windows AS
SELECT geom, geom::de9im_shape AS shape, geom::geography AS geog
FROM generate_series(1, 10), ST_MakeEnvelope(0, 0, 3, 3, 4326) geom;
CREATE PROCEDURE hide_rows_at(place float8) LANGUAGE plpgsql AS $$
BEGIN
	TRUNCATE hidden;
	INSERT INTO hidden SELECT i, geom, geom, geom
	FROM generate_series(0, 1599) i, ST_Point(place + i % 40 / 100.0, place + i / 40 / 100.0, 4326) geom;
	ANALYZE hidden, windows;
END $$;
ALTER TABLE hidden ENABLE ROW LEVEL SECURITY;
CREATE POLICY nothing ON hidden USING (id + 0 <> id);
CREATE VIEW barrier WITH (security_barrier) AS SELECT * FROM hidden WHERE id + 0 <> id;
GRANT SELECT ON hidden, barrier, windows TO regress_de9im_outsider;

-- What the role can learn of a query: its estimates, and the rows that it went through.
CREATE FUNCTION observe(query text) RETURNS jsonb
	LANGUAGE plpgsql AS $$
DECLARE
	plan jsonb;
BEGIN
	EXECUTE 'EXPLAIN (ANALYZE, TIMING OFF, FORMAT JSON) ' || query INTO plan;
	RETURN jsonb_path_query_array(plan, 'strict $.** ? (@.type() == "object").keyvalue()
		? (@.key like_regex "Rows|Total Cost|Loops|Probes|Candidates|Searches").value');
END $$;

CREATE TABLE queries AS
SELECT format(form, source, name, type) AS query
FROM unnest('{hidden,barrier}'::text[]) source,
	(VALUES ('geom', 'geometry'), ('shape', 'de9im_shape'), ('geog', 'geography')) columns (name, type),
	unnest(ARRAY[
		'SELECT FROM %s WHERE %s &#& ST_MakeEnvelope(0, 0, 3, 3, 4326)::%s',
		'SELECT FROM %s WHERE de9im_dwithin(%s, ST_MakeEnvelope(0, 0, 3, 3, 4326)::%s, 1)',
		'SELECT FROM %s h JOIN windows w ON de9im_intersects(h.%2$s, w.%2$s)',
		'SELECT FROM %s h JOIN windows w ON de9im_dwithin(h.%2$s, w.%2$s, 1)',
		'SELECT (SELECT count(*) FROM %s h WHERE de9im_within(h.%2$s, w.%2$s)) FROM windows w']) form;
CREATE FUNCTION observe_as(who name, query text) RETURNS jsonb LANGUAGE plpgsql SET role = none AS $$
BEGIN
	PERFORM set_config('role', who, true);
	RETURN observe(query);
END $$;

-- The rows lie inside the windows, and then far outside.
CALL hide_rows_at(1);
CREATE TABLE before AS
SELECT query, observe(query) AS by_owner, observe_as('regress_de9im_outsider', query) AS by_outsider FROM queries;
CALL hide_rows_at(50);
SELECT count(*) AS queries, count(*) FILTER (WHERE observe(query) <> by_owner) >= 15 AS owner_can_tell,
	string_agg(query, '; ') FILTER (WHERE observe_as('regress_de9im_outsider', query) <> by_outsider) AS leaks
FROM before;

-- A policy or a view may relate rows that it then hides.
CREATE TABLE odd (id, geom) AS VALUES (1, 'LINESTRING(41 42,NaN 44)'::de9im_shape),
	(2, 'SRID=2056;POINT(41 42)'), (3, 'POLYGON((41 42,43 42,43 44,41 42),EMPTY)');
CREATE VIEW odd_view WITH (security_barrier) AS
SELECT id, de9im_intersects(geom, 'POINT(0 0)') AS far, de9im_intersects(geom, 'POINT(41 42)') AS near,
	ST_Area(geom) AS area
FROM odd;
CREATE TABLE open AS TABLE odd;
ALTER TABLE odd ENABLE ROW LEVEL SECURITY;
CREATE POLICY nearby ON odd USING (de9im_intersects(geom, 'POINT(41 42)'));
GRANT SELECT ON odd, odd_view, open TO regress_de9im_outsider;
SET SESSION AUTHORIZATION regress_de9im_outsider;
SELECT id FROM odd;
SELECT far FROM odd_view WHERE id = 1;
SELECT near FROM odd_view WHERE id = 2;
SELECT area FROM odd_view WHERE id = 3;

-- Where nothing is hidden, the error shows the shape.
SELECT id FROM open WHERE de9im_intersects(geom, 'POINT(41 42)');
RESET SESSION AUTHORIZATION;

DROP OWNED BY regress_de9im_outsider;
DROP ROLE regress_de9im_outsider;
DROP EXTENSION de9im_postgis, postgis CASCADE;
DROP SCHEMA hidden_rows CASCADE;
