-- After a repair of random layers, in groups, the checks themselves find nothing.
SET client_min_messages = warning;
SET jit = off;
CREATE TABLE plots (id integer PRIMARY KEY, geom de9im_shape);

-- A warped grid, in which one cell in so many has its corners moved.
CREATE PROCEDURE lay(side integer, odds integer, shift float8, unit float8) LANGUAGE sql AS $$
	DELETE FROM plots;
	WITH corners AS MATERIALIZED (
		SELECT i, k, 10 * i + 3 * random() AS x, 10 * k + 3 * random() AS y
		FROM generate_series(0, side) i, generate_series(0, side) k),
	cells AS MATERIALIZED (
		SELECT i, k, (random() * odds < 1)::int * shift AS noise
		FROM generate_series(0, side - 1) i, generate_series(0, side - 1) k),
	points AS MATERIALIZED (
		SELECT cells.i * side + cells.k AS id, step,
			format('%s %s', (x + noise * (random() - 0.5)) * unit, 50 + (y + noise * (random() - 0.5)) * unit) AS point
		FROM (SELECT * FROM cells, corners AS c (ci, ck, x, y), (VALUES (0, 0, 0), (1, 1, 0), (2, 1, 1), (3, 0, 1)) s (step, di, dk)
			WHERE (ci, ck) = (i + di, k + dk) ORDER BY i, k, step) cells)
	INSERT INTO plots
	SELECT id, format('POLYGON((%s,%s))', string_agg(point, ',' ORDER BY step), min(point) FILTER (WHERE step = 0))::de9im_shape
	FROM points GROUP BY id;
$$;

CREATE FUNCTION faults(max_move float8, units text) RETURNS bigint LANGUAGE sql AS $$
	SELECT count(*)
	FROM unnest('{must_not_overlap,must_not_have_narrow_gaps,must_have_matching_vertices}'::text[]) rule,
		de9im_check(rule, 'plots', units => units, tolerance => CASE WHEN rule ~ 'narrow' THEN max_move ELSE 0 END)
$$;

CREATE FUNCTION try(odds integer, shift float8, max_move float8, units text,
	OUT had_faults boolean, OUT order_matters boolean, OUT faults_left bigint, OUT changed_again bigint)
	LANGUAGE plpgsql AS $$
DECLARE
	preview text[];
BEGIN
	CALL lay(12, odds, shift, CASE WHEN units IS NULL THEN 1 ELSE 1e-5 END);
	had_faults = faults(max_move, units) > 0;
	preview = ARRAY(SELECT r::text FROM de9im_repair('plots', max_move, units => units) r);
	WITH old AS (DELETE FROM plots RETURNING *) INSERT INTO plots SELECT * FROM old ORDER BY random();
	order_matters = preview <> ARRAY(SELECT r::text FROM de9im_repair('plots', max_move, units => units, apply => true) r);
	faults_left = faults(max_move, units);
	changed_again = (SELECT count(*) FROM de9im_repair('plots', max_move, units => units));
END $$;

SELECT setseed(0.25);
SELECT odds, shift, max_move, units, result.*
FROM unnest('{1,4,30}'::int[]) odds, unnest('{0.2,1e-6}'::float8[]) shift, unnest('{0.5,3}'::float8[]) max_move,
	unnest('{NULL,metres}'::text[]) units, try(odds, shift, max_move, units) result
ORDER BY 1, 2, 3, 4;

DROP TABLE plots;
DROP ROUTINE lay, faults, try;
