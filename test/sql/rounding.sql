-- Pairs whose relation is known from how PostGIS made one from the other.
-- Prints how many have it exactly and under a snap, and fails unless all do
-- under the snap.

DELETE FROM counties WHERE NOT ST_IsValid(geom);
CREATE INDEX ON counties USING gist (geom);
ANALYZE;

CREATE TABLE pairs (kind text, id integer, a geometry, b geometry, relation text);

CREATE VIEW road_lines AS
SELECT id, part.geom, (id % 89 + 1) / 100.0 AS fraction
FROM roads, ST_Dump(geom) part
WHERE ST_Length(part.geom) > 0;

INSERT INTO pairs
SELECT 'points on roads', id, ST_LineInterpolatePoint(geom, fraction), geom, 'intersects'
FROM road_lines;

INSERT INTO pairs
SELECT 'pieces of roads', id, ST_LineSubstring(geom, fraction / 3, fraction), geom, 'coveredby'
FROM road_lines;

INSERT INTO pairs
SELECT 'clipped ' || layer, c.id, ST_Intersection(l.geom, c.geom), c.geom, 'coveredby'
FROM (
	SELECT 'roads', geom FROM roads
	UNION ALL
	SELECT 'rivers', geom FROM rivers
	UNION ALL
	SELECT 'discs', ST_Buffer(ST_PointOnSurface(geom), 0.2) FROM counties) l (layer, geom)
JOIN counties c ON ST_Intersects(c.geom, l.geom);

INSERT INTO pairs
SELECT 'counties by way of EPSG:' || srid, id, geom,
	ST_SetSRID(ST_Transform(ST_Transform(ST_SetSRID(geom, 4269), srid), 4269), 0), 'equals'
FROM counties, unnest('{3857,5070}'::integer[]) srid;

-- Some neighbours come with a sliver between them, which a snap removes too.
INSERT INTO pairs
SELECT 'densified neighbours', a.id, ST_Segmentize(a.geom, 0.013), b.geom,
	CASE WHEN ST_Overlaps(a.geom, b.geom) AND ST_Area(ST_Intersection(a.geom, b.geom)) < 1e-15
		THEN 'rook' ELSE de9im_relate(a.geom, b.geom) END
FROM counties a JOIN counties b ON a.id <> b.id AND a.geom && b.geom;

CREATE TABLE answers AS
SELECT kind, id, de9im_relate(a, b, relation) AS exact,
	de9im_relate(a, b, relation, snap => 1e-9) AS snapped
FROM pairs;

SELECT format('%s: of %s, %s exactly and %s under a snap', kind, count(*),
	count(*) FILTER (WHERE exact), count(*) FILTER (WHERE snapped))
FROM answers
GROUP BY kind
ORDER BY kind;

DO $$
DECLARE
	wrong text := (SELECT string_agg(kind || ' ' || id, ', ') FROM answers WHERE snapped IS NOT TRUE);
BEGIN
	ASSERT wrong IS NULL, 'wrong under a snap: ' || left(wrong, 1000);
	ASSERT (SELECT count(DISTINCT kind) FROM answers WHERE NOT exact) = 8,
		'some kind of pair needs no snap, and so tests nothing';
END
$$;
