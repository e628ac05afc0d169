-- PL/pgSQL's simple expressions keep their shapes pinned for a whole
-- transaction, so there a pin outlives a call that fails.

CREATE EXTENSION de9im;

-- The dots are all inside the ring, and enough for it to gain a grid.
CREATE TABLE shapes AS
SELECT (SELECT format('POLYGON((%s,1 0))',
			string_agg(cosd(i / 200.0) || ' ' || sind(i / 200.0), ',' ORDER BY i))
		FROM generate_series(0, 71999) AS i)::de9im_shape AS ring,
	(SELECT format('MULTIPOINT(%s)', string_agg(x / 200.0 || ' ' || y / 200.0, ','))
		FROM generate_series(1, 100) AS x, generate_series(1, 100) AS y)::de9im_shape AS dots;

CREATE TABLE outcomes (fault text, state text);

CREATE FUNCTION relate(a de9im_shape, b de9im_shape, cancels boolean DEFAULT false)
RETURNS text LANGUAGE plpgsql AS $$
BEGIN
	-- The cancel comes with the last argument, so that de9im is first to notice.
	RETURN de9im_relate(a, b, CASE WHEN cancels
		THEN pg_cancel_backend(pg_backend_pid())::integer ELSE 1 END);
END $$;

CREATE FUNCTION check_answers(ring de9im_shape, dots de9im_shape) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
	ASSERT de9im_relate(ring, dots) = '0F2FF1FF2';
	ASSERT de9im_within(dots, ring) AND de9im_touches(ring, 'POINT(1 0)');
END $$;

CREATE FUNCTION data_size() RETURNS bigint
RETURN substring(pg_read_file('/proc/self/status'), 'VmData:\s*(\d+)')::bigint * 1024;

CREATE PROCEDURE attempt(fault text, statement text) LANGUAGE plpgsql AS $$
DECLARE
	state text := '00000';
BEGIN
	BEGIN
		EXECUTE statement;
	EXCEPTION WHEN query_canceled OR OTHERS THEN
		state := SQLSTATE;
	END;
	PERFORM check_answers(ring, dots) FROM shapes;
	INSERT INTO outcomes VALUES (fault, state);
END $$;

CREATE FUNCTION memory_in_use() RETURNS numeric
RETURN (SELECT sum(used_bytes) FROM pg_backend_memory_contexts);

CREATE VIEW faults (fault, state, statement) AS VALUES
	('not finite', '22000', $$SELECT relate(ring, 'LINESTRING(0 0,NaN 0)') FROM shapes$$),
	('other SRID', '22000', $$SELECT relate(ring, 'SRID=4326;POINT(0 0)') FROM shapes$$),
	('vast arc', '22003', $$SELECT relate(ring, 'CIRCULARSTRING(0 0,1e308 1,1e307 0)') FROM shapes$$),
	('cancel in preparing', '57014', 'SELECT relate(ring, dots, true) FROM shapes'),
	('cancel in relating', '57014',
		'SELECT relate(ring, dots), relate(dots, ring, true) FROM shapes');

SELECT format('CALL attempt(%L, %L)', fault, statement) FROM faults \gexec
SET de9im.cache_size = 0;
SELECT memory_in_use() AS memory_before \gset

SELECT format('SET de9im.cache_size = %L', size),
	format('CALL attempt(%L, %L)', fault, statement)
FROM faults, unnest('{0, 1MB, 64MB}'::text[]) AS size \gexec

SET de9im.cache_size = 0;
SELECT memory_in_use() - :memory_before AS growth \gset
SET test.growth = :growth;

DO $$ BEGIN
	ASSERT NOT EXISTS (SELECT FROM faults JOIN outcomes USING (fault)
		WHERE outcomes.state <> faults.state), 'a fault gave another SQLSTATE';
	ASSERT NOT EXISTS (SELECT FROM pg_backend_memory_contexts WHERE name = 'de9im shape'),
		'a shape stayed pinned after its transaction';
	ASSERT current_setting('test.growth')::integer < 200000, 'memory grew';
END $$;
