-- Runs :trial.

SELECT suite = 'cancel' AS interrupts, form = 'committed' AS commits, form NOT IN ('strtree', 'geopandas') AS is_sql, query
FROM trials WHERE id = :trial \gset
SELECT format('SET %s = %L', s.name, boot_val) FROM trials t, pg_settings s
WHERE id = :trial AND is_headline_join(suite) AND NOT :one_process
	AND s.name IN ('max_parallel_workers_per_gather', 'jit') \gexec
SELECT prelude FROM trials WHERE id = :trial \gexec

\if :interrupts
	-- The first run loads the libraries and fills the catalog caches.
	:query \g /dev/null
	SELECT allocated_megabytes() AS memory_before \gset
	CREATE TEMPORARY TABLE delays (delay float8);

	SELECT format('SET statement_timeout = %s', 5 + 3 * i),
		format('INSERT INTO delays SELECT lateness(%L)', :'query'),
		'RESET statement_timeout'
	FROM generate_series(0, 29) i \gexec

	UPDATE trials
	SET milliseconds = (SELECT max(delay) FROM delays),
		megabytes = allocated_megabytes() - :memory_before
	WHERE id = :trial;
\elif :commits
	CALL time_transactions(:trial);
\elif :is_sql
	-- Loading a library takes some milliseconds, which are no query's.
	SELECT postgis_lib_version() \g /dev/null
	SELECT $$LOAD 'de9im'$$ FROM trials WHERE id = :trial AND query ~ 'de9im' \gexec
	SET statement_timeout = :'timeout';
	CALL time_trial(:trial, :quick);
\endif
