-- The measurements as Markdown.

-- A time is that of a connection's first query, unless it is called warm.
CREATE VIEW outcomes AS
SELECT c.position, c.suite, c.name, c.target, ours.result,
	ours.first_milliseconds AS de9im, ours.milliseconds AS warm,
	other.*, plain.result AS plain_result,
	plain.first_milliseconds AS plain, plain.timed_out AS plain_timed_out,
	least(plain.first_milliseconds, other.expert) / ours.first_milliseconds AS ratio,
	least(plain.milliseconds, warm_expert) / ours.milliseconds AS warm_ratio,
	plain.timed_out AND other.expert IS NULL AS ratio_is_bound,
	ours.megabytes AS de9im_megabytes, plain.megabytes AS postgis_megabytes
FROM comparisons c
	JOIN trials ours ON (ours.suite, ours.name, ours.form) = (c.suite, c.name, 'de9im')
	JOIN trials plain ON (plain.suite, plain.name, plain.form) = (c.suite, c.name, 'plain'),
	LATERAL (
		SELECT min(first_milliseconds) FILTER (WHERE form = 'index') AS by_index,
			min(first_milliseconds) FILTER (WHERE form = 'served') AS served,
			min(first_milliseconds) FILTER (WHERE form = 'baseline') AS baseline,
			min(first_milliseconds) FILTER (WHERE form = 'floor') AS floor,
			min(milliseconds) FILTER (WHERE form = 'strtree') AS strtree,
			sum(first_milliseconds) FILTER (WHERE form IN ('preparation', 'expert')) AS expert,
			sum(milliseconds) FILTER (WHERE form IN ('preparation', 'expert')) AS warm_expert,
			4 * min(trim(result, '()')::float8) FILTER (WHERE form = 'input') / 2 ^ 20 + 32 AS megabytes_allowed
		FROM trials t WHERE (t.suite, t.name) = (c.suite, c.name)) other;

CREATE VIEW changes AS
SELECT b.id, suite, name, b.milliseconds AS before, a.milliseconds AS after,
	b.megabytes AS megabytes_before, a.megabytes AS megabytes_after
FROM trials b JOIN trials a USING (suite, name)
WHERE b.form = 'before' AND a.form = 'after';

CREATE FUNCTION figure(value float8) RETURNS text
	LANGUAGE sql
	RETURN to_char(value, CASE WHEN abs(value) < 1.995 THEN 'FM0.00'
		WHEN abs(value) < 19.95 THEN 'FM90.0' ELSE 'FM999,999,990' END);

CREATE FUNCTION progress_line(trial_id integer) RETURNS text
	LANGUAGE sql
	RETURN (SELECT format('%-11s %-26s %-12s %9s ms first %9s ms %5s MB  %s', suite, name, form,
			figure(first_milliseconds), figure(milliseconds), round(megabytes),
			CASE WHEN timed_out THEN 'timed out' ELSE left(result, 40) END)
		FROM trials WHERE id = trial_id);

CREATE FUNCTION times(ratio float8) RETURNS text
	LANGUAGE sql
	RETURN figure(ratio) || '×';

CREATE FUNCTION verdict(goal text, is_met boolean) RETURNS text
	LANGUAGE sql
	RETURN goal || CASE WHEN is_met THEN '' ELSE ' **missed**' END;

CREATE FUNCTION table_row(VARIADIC cells text[]) RETURNS text
	LANGUAGE sql
	RETURN '| ' || array_to_string(cells, ' | ', '') || E' |\n';

-- NULL if there are no rows.
CREATE FUNCTION section(title text, headings text[], rows text) RETURNS text
	LANGUAGE sql
	RETURN E'### ' || title || E'\n\n' || table_row(VARIADIC headings) ||
		'|---|' || repeat('---:|', cardinality(headings) - 1) || E'\n' || rows || E'\n';

CREATE FUNCTION comparison_section(title text, VARIADIC suites text[]) RETURNS text
	LANGUAGE sql
BEGIN ATOMIC
	SELECT section(title,
		'{workload,result,de9im ms,PostGIS plain ms,PostGIS expert ms,ratio,target,warm ms,warm ratio,de9im MB,PostGIS plain MB}',
		string_agg(table_row(name, replace(translate(result, '()"', ''), ',', '; '), figure(de9im),
			CASE WHEN plain_timed_out THEN '> ' ELSE '' END || figure(plain), figure(expert),
			CASE WHEN ratio_is_bound THEN '> ' ELSE '' END || '**' || times(ratio) || '**',
			verdict(target || '×', ratio >= target OR is_headline_join(suite) AND de9im <= 1.5 * floor),
			figure(warm), times(warm_ratio), figure(de9im_megabytes) || coalesce(' of ' ||
				verdict(figure(megabytes_allowed), de9im_megabytes < megabytes_allowed), ''),
			figure(postgis_megabytes)), '' ORDER BY position))
	FROM outcomes WHERE suite = ANY (suites);
END;

-- de9im's time may be so many times that of its baseline.
CREATE FUNCTION baseline_section(title text, of_suite text, baseline_name text, most numeric)
	RETURNS text
	LANGUAGE sql
BEGIN ATOMIC
	SELECT section(title,
		ARRAY['workload', 'de9im ms', baseline_name || ', ms', 'over that', 'limit', 'PostGIS ms',
			'ratio', 'target'],
		string_agg(table_row(name, figure(de9im), figure(baseline), times(de9im / baseline),
			verdict(most || '×', de9im / baseline <= most),
			CASE WHEN ratio_is_bound THEN '> ' ELSE '' END || figure(ratio * de9im),
			'**' || times(ratio) || '**', verdict(target || '×', ratio >= target)),
			'' ORDER BY position))
	FROM outcomes WHERE suite = of_suite;
END;

CREATE FUNCTION summary_section() RETURNS text
	LANGUAGE sql
BEGIN ATOMIC
	SELECT section('Summary', '{geometric mean of,first query,target,warm}',
		string_agg(table_row(measure, '**' || times(ratio) || '**',
			verdict(target || '×', ratio >= target), times(warm_ratio)), '' ORDER BY place))
	FROM (
		SELECT place, measure, m.target, exp(avg(ln(o.ratio * o.de9im / milliseconds))) AS ratio,
			exp(avg(ln(o.warm_ratio)) FILTER (WHERE place <> 2)) AS warm_ratio
		FROM comparisons c LEFT JOIN outcomes o USING (name), LATERAL (VALUES
			(1, 'the thirteen joins', is_main_join(c.suite), o.de9im, 10),
			(2, 'the same, in PostGIS''s words with `de9im.serve_postgis`',
				is_main_join(c.suite), served, NULL),
			(3, 'the joins of middle-sized polygons', c.suite = 'middle', o.de9im, 4),
			(4, 'the joins by distance', c.suite = 'distance' AND c.name ~ '_near_', o.de9im, 5),
			(5, 'the joins on `geography`', c.suite = 'sphere', o.de9im, 5)
			) m (place, measure, is_counted, milliseconds, target)
		WHERE is_counted
		GROUP BY place, measure, m.target
		HAVING count(o.ratio) = count(*)) s;
END;

CREATE FUNCTION join_forms_section() RETURNS text
	LANGUAGE sql
BEGIN ATOMIC
	SELECT section('The same joins in other ways',
		ARRAY['workload', 'de9im ms', 'floor ms', 'over that', '`serve_postgis` ms', 'limit',
			'`enable_join = off` ms', 'STRtree ms', 'ratio', 'target'],
		string_agg(table_row(name, figure(de9im), figure(floor), times(de9im / floor), figure(served),
			CASE WHEN served IS NOT NULL THEN verdict('+10%', served <= 1.1 * de9im) END,
			figure(by_index), figure(strtree), '**' || times(strtree / de9im) || '**',
			CASE WHEN strtree IS NOT NULL THEN verdict('1×', de9im < strtree) END),
			'' ORDER BY position))
	FROM outcomes WHERE is_headline_join(suite);
END;

-- Each join should gain nine tenths of the speed-up of plain SQL.
CREATE FUNCTION parallel_section() RETURNS text
	LANGUAGE sql
BEGIN ATOMIC
	SELECT section('Two processes', '{workload,"one, ms","two, ms",speed-up,of plain SQL''s,target}',
		string_agg(table_row(name, figure(t.before), figure(t.after), times(t.before / t.after),
			round(100 * share) || '%', verdict(round(100 * target) || '%', share >= target)), '' ORDER BY position))
	FROM changes t JOIN contrasts USING (suite, name),
		LATERAL (SELECT t.before / t.after /
			(SELECT before / after FROM changes WHERE name = 'plain_sql')) s (share)
	WHERE suite = 'parallel';
END;

CREATE FUNCTION growth_section(title text, of_suite text) RETURNS text
	LANGUAGE sql
BEGIN ATOMIC
	SELECT section(title,
		'{workload,size,ms,ms at 10×,contacts,growth,limit,MB,MB at 10×}',
		string_agg(table_row(name, figure(size), figure(before), figure(after),
			contact_growth || '×', times(after / before),
			verdict(contact_growth * 3 / 2 || '×', after / before <= contact_growth * 3 / 2),
			figure(megabytes_before), figure(megabytes_after)), '' ORDER BY position))
	FROM changes JOIN growths USING (suite, name) WHERE suite = of_suite;
END;

CREATE FUNCTION contrast_section(title text, of_suite text, first text, second text) RETURNS text
	LANGUAGE sql
BEGIN ATOMIC
	SELECT section(title, ARRAY['workload', first || ', ms', second || ', ms', 'speed-up', 'target'],
		string_agg(table_row(name, figure(t.before), figure(t.after), times(t.before / t.after),
			verdict(target || '×', t.before / t.after >= target)), '' ORDER BY position))
	FROM changes t JOIN contrasts USING (suite, name) WHERE suite = of_suite;
END;

CREATE FUNCTION cancel_section() RETURNS text
	LANGUAGE sql
BEGIN ATOMIC
	SELECT section('Thirty cancels in one connection',
		'{workload,longest delay ms,limit,MB gained}',
		string_agg(table_row(name, figure(milliseconds), verdict('100', milliseconds <= 100),
			figure(megabytes)), '' ORDER BY id))
	FROM trials WHERE suite = 'cancel';
END;

CREATE FUNCTION evaluate(query text, OUT result text)
	LANGUAGE plpgsql
	AS 'BEGIN EXECUTE query INTO result; END';

CREATE FUNCTION report(processor text, cores integer, compiler text, commit text) RETURNS text
	LANGUAGE sql
	RETURN concat(
		format(E'\nMeasured on %s with %s cores: de9im %s built by %s, PostgreSQL %s, PostGIS %s, GEOS %s.\n\n',
			processor, cores, commit, compiler, split_part(current_setting('server_version'), ' ', 1),
			postgis_lib_version(), split_part(postgis_geos_version(), '-', 1)),
		(SELECT string_agg(evaluate(query), '' ORDER BY place) FROM sections));

INSERT INTO sections VALUES
	(0, 'SELECT summary_section()'),
	(10, $$SELECT comparison_section('Joins', 'matrices', 'predicates', 'points')$$),
	(11, $$SELECT comparison_section('Joins of middle-sized polygons', 'middle')$$),
	(20, 'SELECT join_forms_section()'),
	(30, $$SELECT comparison_section('Hard shapes', 'hard')$$),
	(40, $$SELECT comparison_section('Five million stored matrices', 'text')$$),
	(50, $$SELECT comparison_section('Topology checks', 'qa')$$),
	(60, $$SELECT growth_section('Ten times the vertices or rows', 'growth')$$),
	(70, 'SELECT parallel_section()'),
	(80, $$SELECT contrast_section('Queries that want few rows', 'few', 'join node off', 'on')$$),
	(90, $$SELECT contrast_section('Planning a query that does not use de9im', 'planning',
		'library not loaded', 'loaded')$$),
	(100, 'SELECT cancel_section()');
