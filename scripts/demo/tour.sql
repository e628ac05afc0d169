-- What the demo shows of the one layer that the command's code has loaded.

\pset format aligned
\pset tuples_only off
\pset footer off

SELECT format('CREATE TEMP VIEW layer (line, id, name, geom) AS SELECT de9im_fid, %I::text, %s::text, %I FROM %s',
	attname, coalesce(quote_ident(command.find_column(relation, 'name')), 'NULL'), shape_column, relation)
FROM command.layers JOIN pg_index ON indrelid = relation
	JOIN pg_attribute ON (attrelid, attnum) = (indrelid, indkey[0]) \gexec

CREATE TEMP TABLE faults AS
SELECT line, reason, location FROM layer, de9im_validate(geom)
UNION ALL
SELECT line, 'no geometry', NULL FROM layer WHERE geom IS NULL
UNION ALL
SELECT line, 'empty geometry', NULL FROM layer
WHERE CASE WHEN NOT EXISTS (SELECT FROM de9im_validate(geom)) THEN de9im_disjoint(geom, geom) END;

CREATE TEMP TABLE valid AS
SELECT line, concat_ws(' ', id, nullif(name, '')) AS label, geom
FROM layer WHERE line NOT IN (SELECT line FROM faults);
ANALYZE valid;

CREATE TEMP TABLE pairs AS
SELECT a.line AS a_line, b.line AS b_line, a.label AS a, b.label AS b,
	de9im_relate(a.geom, b.geom) AS matrix
FROM valid a JOIN valid b ON a.line < b.line AND de9im_intersects(a.geom, b.geom);

SELECT (SELECT count(*) FROM layer) AS rows, (SELECT count(*) FROM valid) AS valid \gset
\echo
\echo The layer has :rows rows, of which :valid are valid.

\echo
\echo Pairs of valid rows that meet, by relation:
\echo
SELECT de9im_classify(matrix) AS relation,
	(ARRAY['points', 'a line', 'an area'])[de9im_intersection_dimension(matrix) + 1] AS sharing,
	count(*) AS pairs
FROM pairs GROUP BY 1, 2 ORDER BY 3 DESC, 1, 2;

-- One pair for each of the commonest matrices in which the interiors meet.
\pset format unaligned
\pset tuples_only on
SELECT format(E'%s (a) %s %s (b).  Their matrix is %s:\n%s\n',
	a, replace(de9im_classify(matrix), 'within', 'lies within'), b, matrix,
	(SELECT string_agg(format('  %s  %s', cell, meaning), E'\n')
		FROM de9im_explain(matrix) WHERE cell <> 'EE'))
FROM (
	SELECT DISTINCT ON (matrix) *, count(*) OVER (PARTITION BY matrix) AS alike
	FROM pairs WHERE de9im_matches(matrix, 'T********')
	ORDER BY matrix, a_line, b_line
) examples
ORDER BY alike DESC, matrix LIMIT 3;
\pset format aligned
\pset tuples_only off

SELECT :valid < :rows AS has_invalid \gset
\if :has_invalid
	\echo Invalid rows, each with its first fault:
	\echo
	SELECT id, name, (array_agg(reason))[1] AS reason,
		(array_agg(left(location::text, 60)))[1] AS location, count(*) AS faults
	FROM faults JOIN layer USING (line) GROUP BY line, id, name ORDER BY line;
\endif

CALL command.add_usual_rules(0);
\echo Topology rules, under each of which an invalid row counts as a fault:
\echo
SELECT * FROM de9im_run();
