-- Checks with a small snap, beside the same checks without it, and beside
-- PostGIS with ST_Snap both ways.  That only approximates a snap, so its
-- counts may differ.

CREATE FUNCTION overlaps_after_st_snap(layer text, snap float8) RETURNS text
	LANGUAGE sql
	RETURN format($$
	SELECT count(ST_Intersection(ST_MakeValid(x), ST_MakeValid(y)))
	FROM %1$I a JOIN %1$I b ON a.id < b.id AND ST_Expand(a.geom, %2$s) && b.geom,
		ST_Snap(a.geom, b.geom, %2$s) x, ST_Snap(b.geom, x, %2$s) y
	WHERE ST_Relate(x, y, 'T********')
$$, layer, snap);

INSERT INTO comparisons (suite, name, target, must_agree, setup, de9im, baseline, plain)
SELECT 'qa_snap', name, 5, false, setup, faults_of(format('%s, snap => %s', arguments, snap)),
	faults_of(arguments), plain
FROM (VALUES
('qa_snap_counties_overlap', NULL, $$'must_not_overlap', 'counties'$$, 1e-9,
	overlaps_after_st_snap('counties', 1e-9)),

-- No two of these parcels have a vertex in common.
('qa_snap_parcels_overlap', $$
	CREATE TABLE parcels AS
	SELECT id, ST_Translate(geom, hashint4(id + 1) / 1e17, hashint4(-id) / 1e17) AS geom
	FROM make_parcels(10000);
	CREATE INDEX ON parcels USING gist (geom)
$$, $$'must_not_overlap', 'parcels'$$, 1e-6, overlaps_after_st_snap('parcels', 1e-6)),

('qa_snap_counties_gaps', NULL, $$'must_not_have_gaps', 'counties'$$, 1e-9, $$
	SELECT count(ring.geom)
	FROM ST_Dump((
		SELECT ST_Union(ST_MakeValid(ST_Snap(a.geom, (SELECT ST_Collect(b.geom) FROM counties b
			WHERE ST_Expand(a.geom, 1e-9) && b.geom), 1e-9)))
		FROM counties a)) part, ST_DumpRings(part.geom) ring
	WHERE ring.path[1] > 0
$$),

('qa_snap_counties_covered', NULL, $$'must_be_covered_by_feature_class_of', 'counties', 'states'$$, 1e-9, $$
	SELECT count(*) FROM counties c
	WHERE NOT EXISTS (
		SELECT FROM states s, ST_Snap(c.geom, s.geom, 1e-9) x
		WHERE ST_Expand(s.geom, 1e-9) ~ c.geom AND ST_Covers(ST_Snap(s.geom, x, 1e-9), x))
$$),

('qa_snap_rivers_dangles', NULL, $$'must_not_have_dangles', 'rivers'$$, 1e-9, $$
	WITH parts AS MATERIALIZED (SELECT id, d.path, d.geom FROM rivers r, ST_Dump(r.geom) d)
	SELECT count(tip)
	FROM parts p, LATERAL (VALUES (ST_StartPoint(p.geom), 0), (ST_EndPoint(p.geom), ST_NPoints(p.geom) - 1)) e (tip, n)
	WHERE NOT EXISTS (SELECT FROM rivers r WHERE r.id <> p.id AND r.geom && ST_Expand(tip, 1e-9)
			AND ST_Intersects(ST_Snap(r.geom, tip, 1e-9), tip))
		AND NOT EXISTS (SELECT FROM parts q WHERE q.id = p.id AND q.path <> p.path
			AND q.geom && ST_Expand(tip, 1e-9) AND ST_Intersects(ST_Snap(q.geom, tip, 1e-9), tip))
		AND CASE WHEN ST_NPoints(p.geom) > 2
			THEN NOT ST_Intersects(ST_Snap(ST_RemovePoint(p.geom, n), tip, 1e-9), tip) ELSE true END
$$),

('qa_snap_points_on_roads', $$
	CREATE TABLE signs AS
	SELECT id, ST_LineInterpolatePoint(ST_GeometryN(geom, 1), 0.37) AS geom FROM roads
$$, $$'must_be_covered_by', 'signs', 'roads'$$, 1e-9, $$
	SELECT count(*) FROM signs s
	WHERE NOT EXISTS (
		SELECT FROM roads r, ST_Snap(s.geom, r.geom, 1e-9) x
		WHERE r.geom && ST_Expand(s.geom, 1e-9) AND ST_Covers(ST_Snap(r.geom, x, 1e-9), x))
$$)) w (name, setup, arguments, snap, plain);

CREATE FUNCTION snapped_check_section() RETURNS text
	LANGUAGE sql
BEGIN ATOMIC
	SELECT section('Topology checks with a snap',
		'{workload,de9im ms,exact ms,over exact,at most,PostGIS with ST_Snap ms,ratio,target}',
		string_agg(table_row(name, figure(de9im), figure(baseline), times(de9im / baseline),
			verdict('2×', de9im <= 2 * baseline), figure(plain), '**' || times(ratio) || '**',
			verdict(target || '×', ratio >= target)), '' ORDER BY position))
	FROM outcomes WHERE suite = 'qa_snap';
END;

INSERT INTO sections VALUES (51, 'SELECT snapped_check_section()');
