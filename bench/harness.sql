-- What a workload is, and how it is measured.
--
-- Every query gives one row, which must be the same for all forms of a
-- workload.  A setup is not timed, and what it creates is dropped afterwards.

-- A table of the report.  The query gives its Markdown, or NULL if none of its
-- workloads ran.  report.sql has the functions for the usual kinds.
CREATE TABLE sections (
	place numeric NOT NULL,
	query text NOT NULL
);

-- de9im against PostGIS.  The target is for PostGIS's best time over de9im's.
CREATE TABLE comparisons (
	position serial,
	suite text NOT NULL,
	name text PRIMARY KEY,
	target numeric,
	setup text,
	de9im text NOT NULL,
	plain text NOT NULL,
	expert text,
	preparation text,	-- what the expert form needs first; its time is added
	input_bytes text,	-- a query for the size that bounds peak memory
	prelude text,		-- commands for the connection that runs de9im's query
	baseline text,		-- another query of de9im's, whose time is shown beside
	floor text,			-- a query that only reads and decompresses the inputs
	strtree text,		-- the arguments with which strtree.py makes the same join
	geopandas text,		-- the same for sjoin_nearest.py
	must_agree boolean NOT NULL DEFAULT true,	-- false if PostGIS only approximates
	is_quick boolean NOT NULL DEFAULT false	-- one of many, so repeated less
);

-- de9im at a size and at ten times that.  format() puts the size in the setup.
-- Time may grow half as much again as the contacts do.
CREATE TABLE growths (
	position serial,
	name text PRIMARY KEY,
	size integer NOT NULL,
	setup text NOT NULL,
	query text NOT NULL,
	prelude text,
	contact_growth integer NOT NULL DEFAULT 10,
	suite text NOT NULL DEFAULT 'growth'
);

-- One query, after each of two commands.
CREATE TABLE contrasts (
	position serial,
	suite text NOT NULL,
	name text PRIMARY KEY,
	setup text,
	query text NOT NULL,
	before text NOT NULL,
	after text NOT NULL,
	target numeric	-- for the time before over the time after
);

-- A query that is interrupted again and again.
CREATE TABLE interruptions (
	position serial,
	name text PRIMARY KEY,
	setup text,
	query text NOT NULL
);

-- Commands, separated by semicolons, each of which is timed with its commit.
CREATE TABLE transactions (
	position serial,
	suite text NOT NULL,
	name text PRIMARY KEY,
	setup text,
	prelude text,
	commands text NOT NULL,
	repeats integer NOT NULL
);

CREATE TABLE stages (
	id serial PRIMARY KEY,
	setup text
);

CREATE TABLE trials (
	id serial PRIMARY KEY,
	stage integer REFERENCES stages,	-- NULL if an earlier run measured it
	suite text NOT NULL,
	name text NOT NULL,
	form text NOT NULL,
	prelude text,
	query text,
	milliseconds float8,
	first_milliseconds float8,	-- the best as the first query of a connection
	megabytes float8,
	result text,
	timed_out boolean NOT NULL DEFAULT false
);

-- What one run hands on to the next.
CREATE VIEW measurements AS
SELECT suite, name, form, milliseconds, first_milliseconds, megabytes, result, timed_out
FROM trials;

CREATE VIEW disagreements AS
SELECT name, string_agg(form || ' gives ' || coalesce(result, 'nothing in time'), ', ' ORDER BY id)
FROM trials
WHERE form NOT IN ('preparation', 'input', 'baseline', 'floor')
GROUP BY suite, name
HAVING count(DISTINCT result) > 1 AND (suite, name) NOT IN (
		SELECT suite, name FROM growths
		UNION ALL
		SELECT suite, name FROM comparisons WHERE NOT must_agree)
	OR bool_or(timed_out AND form IN ('de9im', 'served', 'before', 'after'));

-- The thirteen joins, which are measured in more forms than the rest.
CREATE FUNCTION is_main_join(suite text) RETURNS boolean
	LANGUAGE sql
	RETURN suite IN ('matrices', 'predicates', 'points');

-- These run under PostgreSQL's default settings; the rest, in one process.
CREATE FUNCTION is_headline_join(suite text) RETURNS boolean
	LANGUAGE sql
	RETURN is_main_join(suite) OR suite = 'middle';

CREATE VIEW catalogue AS
SELECT 1 AS part, c.position, suite, name, setup, f.*
FROM comparisons c, LATERAL (VALUES
	(1, 'de9im', c.prelude, de9im),
	(2, 'served', $$LOAD 'de9im'; SET de9im.serve_postgis = on$$,
		CASE WHEN is_main_join(suite) OR suite IN ('measures', 'nearest') THEN plain END),
	(3, 'index', 'SET de9im.enable_join = off', CASE WHEN is_main_join(suite) THEN de9im END),
	(4, 'baseline', c.prelude, baseline),
	(5, 'plain', NULL, plain),
	(6, 'preparation', NULL, preparation),
	(7, 'expert', NULL, expert),
	(8, 'strtree', NULL, strtree),
	(9, 'geopandas', NULL, geopandas),
	(10, 'floor', NULL, floor),
	(11, 'input', NULL, input_bytes)) f (step, form, prelude, query)
WHERE query IS NOT NULL
UNION ALL
SELECT 2, position, suite, name, format(setup, size * factor), factor, form, prelude, query
FROM growths, (VALUES (1, 'before'), (10, 'after')) f (factor, form)
UNION ALL
SELECT 3, position, suite, name, setup, f.*, query
FROM contrasts, LATERAL (VALUES (1, 'before', before), (2, 'after', after)) f
UNION ALL
SELECT 4, position, 'cancel', name, setup, 1, 'de9im', NULL, query
FROM interruptions
UNION ALL
SELECT 5, position, suite, name, setup, 1, 'committed', prelude, commands
FROM transactions;

-- Lists the trials of the chosen workloads and suites, or of all.  Those with
-- the same setup share a stage.
CREATE PROCEDURE schedule(chosen text[])
	LANGUAGE plpgsql
	AS $$
DECLARE
	unknown text := (SELECT min(word) FROM unnest(chosen) word
					 WHERE NOT EXISTS (SELECT FROM catalogue WHERE word IN (suite, name)));
BEGIN
	IF unknown IS NOT NULL THEN
		RAISE 'there is no workload or suite named "%"', unknown
			USING HINT = (SELECT 'Choose from: ' || string_agg(DISTINCT word, ' ')
						  FROM catalogue, unnest(ARRAY[suite, name]) word);
	END IF;

	CREATE TEMPORARY TABLE wanted AS
	SELECT row_number() OVER (ORDER BY part, position, step) AS turn, *
	FROM catalogue
	WHERE chosen = '{}' OR chosen && ARRAY[suite, name];

	DELETE FROM trials WHERE (suite, name) IN (SELECT suite, name FROM wanted);

	INSERT INTO stages (setup)
	SELECT setup FROM wanted GROUP BY setup ORDER BY min(turn);

	INSERT INTO trials (stage, suite, name, form, prelude, query)
	SELECT s.id, suite, name, form, prelude, query
	FROM wanted w JOIN stages s ON s.setup IS NOT DISTINCT FROM w.setup
	ORDER BY turn;
END
$$;

-- Whether a scheduled trial names the layer.  No other layer is loaded.
CREATE FUNCTION is_needed(layer text) RETURNS boolean
	LANGUAGE sql
	RETURN EXISTS (SELECT FROM trials t JOIN stages s ON s.id = t.stage
				   WHERE concat_ws(' ', setup, prelude, query) ~ ('\m' || layer || '\M'));

CREATE FUNCTION milliseconds_since(start timestamptz) RETURNS float8
	LANGUAGE sql
	RETURN extract(epoch FROM clock_timestamp() - start) * 1000;

-- A field of /proc/self/status.
CREATE FUNCTION process_megabytes(field text) RETURNS float8
	LANGUAGE sql
	RETURN substring(pg_read_file('/proc/self/status'), field || ':\s*(\d+)')::float8 / 1024;

-- Shared buffers and mapped libraries are not the query's.
CREATE FUNCTION peak_megabytes() RETURNS float8
	LANGUAGE sql
	RETURN process_megabytes('VmHWM') - process_megabytes('RssShmem') -
		process_megabytes('RssFile');

-- Unlike the resident size, this leaves out what malloc keeps for later use.
CREATE FUNCTION allocated_megabytes() RETURNS float8
	LANGUAGE sql
	RETURN (SELECT sum(total_bytes) / 2 ^ 20 FROM pg_backend_memory_contexts);

-- The further connections in which a trial's first run is timed again.
CREATE FUNCTION further_connections(trial_id integer, is_quick_run boolean) RETURNS integer
	LANGUAGE sql
	RETURN coalesce((SELECT CASE WHEN is_quick OR is_quick_run OR first_milliseconds > 500 THEN 1 ELSE 4 END
		FROM trials t JOIN comparisons USING (suite, name)
		WHERE t.id = trial_id AND form NOT IN ('preparation', 'input') AND first_milliseconds < 2000), 0);

-- Takes the first run, and the best of five runs or more, or of fewer if they
-- are slow.  A quick trial stops after an eighth of the time.  A trial that has
-- been timed before runs only once.
CREATE PROCEDURE time_trial(trial_id integer, is_quick_run boolean)
	LANGUAGE plpgsql
	AS $$
DECLARE
	trial trials := (SELECT t FROM trials t WHERE id = trial_id);
	is_quick boolean := is_quick_run OR
		EXISTS (SELECT FROM comparisons c WHERE c.name = trial.name AND c.is_quick);
	began timestamptz := clock_timestamp();
	start timestamptz;
	times float8[] := '{}';
	answer record;
BEGIN
	BEGIN
		LOOP
			start := clock_timestamp();
			BEGIN
				IF trial.form = 'preparation' THEN
					EXECUTE trial.query;
				ELSE
					EXECUTE trial.query INTO answer;
					trial.result := answer::text;
				END IF;
			EXCEPTION WHEN internal_error THEN
				-- PostGIS may answer a timeout with an error of its own.  The
				-- timeout is then still pending, and strikes here instead.
				RAISE;
			END;
			times := times || milliseconds_since(start);
			EXIT WHEN trial.form IN ('preparation', 'input') OR trial.milliseconds IS NOT NULL;
			EXIT WHEN milliseconds_since(began) >
				CASE WHEN cardinality(times) < 5 THEN 3000 ELSE 600 END /
				CASE WHEN is_quick THEN 8 ELSE 1 END;
		END LOOP;
	EXCEPTION WHEN query_canceled THEN
		trial.timed_out := times = '{}';
		times := times || CASE WHEN trial.timed_out THEN ARRAY[milliseconds_since(start)] END;
	END;

	UPDATE trials
	SET megabytes = greatest(megabytes, peak_megabytes()), result = trial.result, timed_out = trial.timed_out,
		milliseconds = least(milliseconds, (SELECT min(t) FROM unnest(times) t)),
		first_milliseconds = least(first_milliseconds, times[1])
	WHERE id = trial_id;
END
$$;

-- Takes the mean, as each repetition may edit another place.
CREATE PROCEDURE time_transactions(trial_id integer)
	LANGUAGE plpgsql
	AS $$
DECLARE
	work transactions := (SELECT w FROM transactions w JOIN trials t USING (name) WHERE t.id = trial_id);
	began timestamptz := clock_timestamp();
	command text;
BEGIN
	FOR repetition IN 1..work.repeats LOOP
		FOREACH command IN ARRAY string_to_array(work.commands, ';') LOOP
			EXECUTE command;
			COMMIT;
		END LOOP;
	END LOOP;
	UPDATE trials
	SET milliseconds = milliseconds_since(began) / work.repeats, megabytes = peak_megabytes()
	WHERE id = trial_id;
END
$$;

-- Repeats the query until statement_timeout strikes, and says how late it was.
CREATE FUNCTION lateness(query text) RETURNS float8
	LANGUAGE plpgsql
	AS $$
BEGIN
	LOOP
		EXECUTE query;
	END LOOP;
EXCEPTION WHEN query_canceled THEN
	RETURN milliseconds_since(
		statement_timestamp() + current_setting('statement_timeout')::interval);
END
$$;
