-- Previews a repair of the demo's layer.

\pset format aligned
\pset tuples_only off
\pset footer off

SELECT relation, coalesce(units, '') AS units, (dimension > 0) IS TRUE AS can_repair,
	shape_column FROM command.layers \gset
\if :can_repair
	-- Only the user knows how good the data is.  This takes about a hundredth of
	-- the middle row's size, where a degree is 100 km.
	SELECT 10 ^ floor(log(percentile_disc(0.5) WITHIN GROUP (ORDER BY size) / 100 *
		CASE :'units' WHEN '' THEN 1 ELSE 1e5 END)) AS max_move
	FROM (SELECT ST_Length(ST_BoundingDiagonal(:"shape_column"::geometry)) FROM :relation
		WHERE command.dimension(:"shape_column") > 0) AS sizes (size)
	WHERE size > 0 AND size < 'Infinity' \gset

	CREATE TEMP TABLE preview AS
	SELECT id, moved, message FROM de9im_repair(:'relation', :max_move, units => nullif(:'units', ''));
	SELECT count(*) AS changed FROM preview \gset

	\echo
	\echo '"de9im repair FILE OUTPUT --max-move' :max_move'" would change' :changed 'rows.  Those that move most:'
	\echo
	SELECT id, round(moved::numeric, 6) AS moved, message FROM preview ORDER BY preview.moved DESC, id LIMIT 10;
\endif
