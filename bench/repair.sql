-- The repair of coverages, beside ST_CoverageClean.  Its expert form also snaps
-- vertices, by as much as they were moved apart.

\ir ../test/qa/repair_layers.sql

-- What is left when a query's rows (id, geom) replace those of the layer.
CREATE FUNCTION judge_repair(query text, max_move float8,
	OUT faults_left bigint, OUT rows_changed bigint, OUT rows_lost bigint)
	LANGUAGE plpgsql AS $$
BEGIN
	EXECUTE 'CREATE TEMPORARY TABLE repaired AS ' || query;

	-- A ring that only starts elsewhere, or runs the other way, is no change.
	SELECT count(*) FILTER (WHERE ST_Normalize(new.geom)::bytea IS DISTINCT FROM ST_Normalize(old.geom)::bytea),
		count(*) FILTER (WHERE coalesce(ST_Area(new.geom), 0) = 0)
	INTO rows_changed, rows_lost
	FROM damaged old LEFT JOIN repaired new USING (id);

	SELECT count(*) INTO faults_left
	FROM unnest('{must_not_overlap,must_not_have_narrow_gaps,must_have_matching_vertices}'::text[]) rule,
		de9im_check(rule, 'repaired', filter => 'NOT ST_IsEmpty(geom)',
			tolerance => CASE rule WHEN 'must_not_have_narrow_gaps' THEN max_move ELSE 0 END);
	DROP TABLE repaired;
END $$;

CREATE FUNCTION shaken_cells(count text, moved text) RETURNS text
	LANGUAGE sql
	RETURN format($$CALL make_cells('cells', %s); CALL shake_cells('damaged', 'cells', %s)$$, count, moved);

-- ST_CoverageClean came with PostGIS 3.6.
WITH layers (name, target, max_move, setup) AS (VALUES
	('repair_shaken', 3, 0.2, shaken_cells('10000', '200')),
	('repair_all_shaken', 1, 0.2, shaken_cells('10000', '10000')),
	('repair_crack', NULL, 0.1, 'CREATE TABLE damaged AS TABLE crack_rows'),
	('repair_open_crack', NULL, 0.1, 'CREATE TABLE damaged AS SELECT * FROM crack_rows WHERE id < 200')),
queries AS (
	SELECT *,
		format($$SELECT d.id, coalesce(new_geom::geometry, geom) AS geom
			FROM damaged d LEFT JOIN de9im_repair('damaged', %s) r ON r.id = d.id::text$$, max_move) AS ours,
		format('SELECT id, ST_CoverageClean(geom, %s) OVER () AS geom FROM damaged', max_move) AS plain,
		format('SELECT id, ST_CoverageClean(geom, %s, %1$s / 2) OVER () AS geom FROM damaged', max_move) AS expert
	FROM layers WHERE to_regproc('st_coverageclean') IS NOT NULL)
INSERT INTO comparisons (suite, name, target, setup, de9im, plain, expert, must_agree, is_quick)
SELECT suite, q.name || suffix, w.target, setup,
	format(wrapper, ours, max_move), format(wrapper, plain, max_move), format(wrapper, expert, max_move),
	false, true
FROM queries q, LATERAL (VALUES
	('repair', '', q.target, 'SELECT count(geom) FROM (%s) s'),
	('repair_result', '_result', NULL, 'SELECT * FROM judge_repair(%L, %s)')) w (suite, suffix, target, wrapper);

INSERT INTO growths (suite, name, size, setup, query) VALUES
	('repair_growth', 'repair_shaken_growth', 10000, shaken_cells('%1$s', '%1$s / 50'),
		$$SELECT count(*) FROM de9im_repair('damaged', 0.2)$$),
	('repair_growth', 'repair_all_shaken_growth', 2000, shaken_cells('%1$s', '%1$s'),
		$$SELECT count(*) FROM de9im_repair('damaged', 0.2)$$);

INSERT INTO interruptions (name, setup, query) VALUES
	('cancel_repair', shaken_cells('300', '300'), $$SELECT count(*) FROM de9im_repair('damaged', 0.2)$$);

CREATE FUNCTION repair_result_section() RETURNS text
	LANGUAGE sql
BEGIN ATOMIC
	SELECT section('What those repairs leave', '{workload,form,faults left,rows changed,rows lost}',
		string_agg(table_row(VARIADIC ARRAY[replace(name, '_result', ''), form] ||
			coalesce(string_to_array(trim(result, '()'), ','), '{timed out,"",""}')), '' ORDER BY id))
	FROM trials WHERE suite = 'repair_result';
END;

INSERT INTO sections VALUES
	(52, $$SELECT comparison_section('Repair, beside `ST_CoverageClean`', 'repair')$$),
	(52.1, 'SELECT repair_result_section()'),
	(52.2, $$SELECT growth_section('Repair, at ten times the rows', 'repair_growth')$$);
