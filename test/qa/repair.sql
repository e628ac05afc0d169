-- What test/qa/repair expects.  Each line that it prints is one thing that holds.

\ir repair_layers.sql

CREATE FUNCTION expect(what text, actual bigint, holds boolean) RETURNS text
	LANGUAGE plpgsql AS $$
BEGIN
	IF holds IS NOT TRUE THEN
		RAISE '%: % is wrong', what, actual;
	END IF;
	RETURN format('  %s: %s', what, actual);
END $$;

CREATE FUNCTION expect(what text, actual bigint, wanted integer DEFAULT 0) RETURNS text
	RETURN expect(what, actual, actual = wanted);

-- Leaves the repaired layer in "after", and what the repair returned in "changes".
CREATE FUNCTION repair(layer regclass, max_move float8, rules text[] DEFAULT NULL,
	overlaps_left integer DEFAULT 0, invalid_left integer DEFAULT 0) RETURNS SETOF text
	LANGUAGE plpgsql AS $$
BEGIN
	DROP TABLE IF EXISTS before, after, changes;
	EXECUTE format('CREATE TABLE before AS SELECT id, geom FROM %s', layer);
	CREATE TABLE after AS TABLE before;
	CREATE TABLE changes AS
	SELECT id::int, old_geom::geometry, new_geom::geometry, moved
	FROM de9im_repair('after', max_move, rules, apply => true);
	CREATE INDEX ON after USING gist (geom);

	RETURN QUERY SELECT format('%s: %s of %s rows changed', layer, count(*), (SELECT count(*) FROM before))
	FROM changes;
	RETURN QUERY SELECT expect('overlaps', count(*), overlaps_left)
	FROM de9im_check('must_not_overlap', 'after') WHERE other_id IS NOT NULL;
	RETURN QUERY SELECT expect('invalid rows', count(*), invalid_left)
	FROM after WHERE NOT ST_IsValid(geom);
	RETURN QUERY SELECT expect('rows that lost half', count(*))
	FROM changes WHERE 2 * ST_Area(new_geom) < ST_Area(ST_MakeValid(ST_CurveToLine(old_geom)));
	RETURN QUERY SELECT expect('rows that a second repair changes', count(*))
	FROM de9im_repair('after', max_move, rules);
	IF rules IS NOT NULL THEN
		RETURN;
	END IF;

	RETURN QUERY SELECT expect('narrow gaps', count(*), invalid_left)
	FROM de9im_check('must_not_have_narrow_gaps', 'after', tolerance => max_move);
	RETURN QUERY SELECT expect('unmatched vertices', count(*), invalid_left)
	FROM de9im_check('must_have_matching_vertices', 'after');
	RETURN QUERY SELECT expect('rows with ST_CoverageInvalidEdges', count(edges))
	FROM (SELECT ST_CoverageInvalidEdges(geom) OVER () AS edges FROM after WHERE ST_IsValid(geom)) s;
	RETURN QUERY SELECT expect('rows that moved further than they say', count(*))
	FROM changes
	WHERE moved > max_move OR EXISTS (
		SELECT FROM ST_DumpPoints(new_geom) vertex
		WHERE NOT ST_DWithin(vertex.geom, ST_Boundary(old_geom), 1.011 * moved + 1e-9));
END $$;

SELECT expect('narrow gaps in denver', count(*) FILTER (WHERE message ~ 'gap'), 23)
FROM de9im_check('must_not_have_narrow_gaps', 'denver', tolerance => 1);
SELECT repair('denver', 1);
SELECT expect('wide gaps', count(*), 9) FROM de9im_check('must_not_have_gaps', 'after');

SELECT repair('colorado', 250);
SELECT repair('counties', 0.005, invalid_left => 1);

-- Two pairs of rows are near duplicates.
SELECT repair('ground', 'infinity', '{must_not_overlap}', overlaps_left => 2);
CREATE TABLE built AS
SELECT building.id, building.geom
FROM de9im_check('must_not_overlap', 'before') fault
	JOIN ground building ON building.id IN (fault.id::int, fault.other_id::int) AND building.name = 'pand'
	JOIN ground terrain ON terrain.id IN (fault.id::int, fault.other_id::int)
WHERE terrain.name = 'onbegroeidterreindeel';
SELECT expect('overlaps of a building and terrain', count(*), 34) FROM built;
SELECT expect('of those, buildings that lost ground to anything but a building', count(*))
FROM built JOIN after USING (id)
WHERE (SELECT sum(de9im_shared_area(built.geom, other.geom))
	FROM after other JOIN ground USING (id) WHERE name <> 'pand' AND other.geom && built.geom) > 1e-6;

CREATE FUNCTION arcs_of(geom geometry) RETURNS SETOF geometry LANGUAGE sql AS $$
	SELECT ST_GeomFromText(format('CIRCULARSTRING(%s,%s,%s)', points[i], points[i + 1], points[i + 2]))
	FROM regexp_matches(ST_AsText(geom, 17), 'CIRCULARSTRING\(([^)]*)\)', 'g') piece,
		string_to_array(piece[1], ',') points, generate_series(1, cardinality(points) - 2, 2) i
$$;
SELECT expect('arcs that are gone, though no overlap met them', count(*))
FROM changes, arcs_of(old_geom) arc
WHERE arc::bytea NOT IN (SELECT kept::bytea FROM arcs_of(new_geom) kept) AND NOT EXISTS (
	SELECT FROM de9im_check('must_not_overlap', 'before') fault WHERE de9im_dwithin(arc, location, 1e-6));

-- With its gaps and vertices too.  Deeper overlaps are left.
CREATE TABLE mended AS TABLE ground;
SELECT format('ground, all rules: %s rows changed', count(*)) FROM de9im_repair('mended', 0.5, apply => true);
SELECT expect(rule, count(message))
FROM unnest('{must_not_overlap,must_not_have_narrow_gaps,must_have_matching_vertices}'::text[]) rule
	LEFT JOIN de9im_check(rule, 'mended', tolerance => CASE WHEN rule ~ 'narrow' THEN 0.5 ELSE 0 END)
		ON rule <> 'must_not_overlap' OR reach < 0.5
GROUP BY rule;
SELECT expect('rows that a second repair changes', count(*)) FROM de9im_repair('mended', 0.5);

CREATE TABLE crack AS TABLE crack_rows;
SELECT repair('crack', 0.1);
DELETE FROM crack WHERE id >= 200;
SELECT repair('crack', 0.1);
SELECT expect('square metres gained', round(sum(ST_Area(new_geom) - ST_Area(old_geom)))::int, 25) FROM changes;

CALL make_cells('cells', 10000);
CALL shake_cells('shaken', 'cells', 200);
SELECT repair('shaken', 0.2);
CREATE TABLE fates AS
SELECT id, cells.geom, shaken.geom::bytea <> cells.geom::bytea AS was_moved,
	after.geom::bytea = cells.geom::bytea AS is_true
FROM cells JOIN shaken USING (id) JOIN after USING (id);
SELECT expect('moved cells that have their true vertices, of 200', count(*), count(*) >= 170)
FROM fates WHERE was_moved AND is_true;
SELECT expect('other cells that changed, away from the rest', count(*))
FROM fates cell
WHERE NOT was_moved AND NOT is_true AND NOT EXISTS (
	SELECT FROM fates other WHERE other.was_moved AND NOT other.is_true AND ST_DWithin(other.geom, cell.geom, 0.2));

CALL shake_cells('all_shaken', 'cells', 10000);
SELECT repair('all_shaken', 0.2);
