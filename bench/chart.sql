-- The comparisons as an SVG bar chart, on a logarithmic scale.

CREATE FUNCTION chart_x(ratio float8) RETURNS integer
	LANGUAGE sql
	RETURN 200 + 140 * log(least(greatest(ratio, 1), 3000));

CREATE FUNCTION chart() RETURNS text
	LANGUAGE sql
BEGIN ATOMIC
	WITH bars AS (
		SELECT *, 40 + 20 * row_number() OVER (ORDER BY position) +
			8 * dense_rank() OVER (ORDER BY suite_position) AS y
		FROM (SELECT *, min(position) OVER (PARTITION BY suite) AS suite_position
			  FROM outcomes WHERE target IS NOT NULL) o
	), frame AS (
		SELECT max(y) + 24 AS bottom FROM bars
	)
	SELECT concat_ws(E'\n',
		format('<svg xmlns="http://www.w3.org/2000/svg" width="760" height="%s" '
			'font-family="sans-serif" font-size="12" fill="#222">', bottom + 8),
		'<rect width="100%" height="100%" fill="#fff"/>',
		'<text x="16" y="26" font-size="15" font-weight="bold">'
			'PostGIS''s best time divided by de9im''s</text>',
		(SELECT string_agg(format('<path d="M%1$s 60V%2$s" stroke="#ddd"/>'
			'<text x="%1$s" y="52" text-anchor="middle" fill="#666">%3$s×</text>',
			chart_x(tick), bottom, tick), E'\n')
		 FROM unnest('{1,3,10,30,100,300,1000}'::integer[]) tick),
		(SELECT string_agg(format('<text x="192" y="%1$s" text-anchor="end">%2$s</text>'
			'<rect x="200" y="%3$s" width="%4$s" height="14" fill="#2f6fad"/>'
			'<text x="%5$s" y="%1$s">%6$s</text>',
			y + 11, name, y, chart_x(ratio) - 200, chart_x(ratio) + 5,
			CASE WHEN ratio_is_bound THEN '&gt; ' ELSE '' END || times(ratio)), E'\n' ORDER BY y)
		 FROM bars),
		'</svg>')
	FROM frame;
END;
