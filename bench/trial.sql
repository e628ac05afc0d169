-- Runs :trial, and prints a line of progress.

SELECT suite = 'cancel' AS interrupts, form = 'committed' AS commits, form NOT IN ('strtree', 'geopandas') AS is_sql, query
FROM trials WHERE id = :trial \gset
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
	-- Loading PostGIS takes some milliseconds, which are no query's.
	SELECT postgis_lib_version() \g /dev/null
	SET statement_timeout = :'timeout';
	CALL time_trial(:trial, :quick);
\endif

SELECT format('%-11s %-26s %-12s %10s ms %5s MB  %s', suite, name, form,
	round(milliseconds::numeric, 2), round(megabytes),
	CASE WHEN timed_out THEN 'timed out' ELSE left(result, 40) END)
FROM trials WHERE id = :trial;
