-- Both get the valid rows, as PostGIS has no answer for the others.

CREATE TABLE valid_counties AS SELECT * FROM counties WHERE ST_IsValid(geom);
CREATE TABLE valid_states AS SELECT * FROM states WHERE ST_IsValid(geom);
CREATE TABLE parts AS
SELECT row_number() OVER () AS part, id, ST_RemoveRepeatedPoints(d.geom) AS geom
FROM rivers r, ST_Dump(r.geom) d;
CREATE INDEX ON valid_counties USING gist (geom);
CREATE INDEX ON parts USING gist (geom);
ANALYZE;

-- A fault is named by its rows, or by its place if they do not tell it apart.
CREATE TABLE theirs (test text, fault text, place geometry);
CREATE TABLE ours (LIKE theirs);

CREATE FUNCTION faults(rule text, layer regclass, other regclass = NULL)
RETURNS TABLE (id text, other_id text, place geometry) LANGUAGE sql AS $$
	SELECT id, other_id, location::geometry FROM de9im_check(rule, layer, other)
$$;

INSERT INTO ours SELECT 'valid', id FROM de9im_check('must_be_valid', 'counties');
INSERT INTO theirs SELECT 'valid', id FROM counties WHERE NOT ST_IsValid(geom);

INSERT INTO ours SELECT 'overlap', id || ' ' || other_id, place FROM faults('must_not_overlap', 'valid_counties');
INSERT INTO theirs
SELECT 'overlap', a.id || ' ' || b.id, ST_CollectionExtract(ST_Intersection(a.geom, b.geom), 3)
FROM valid_counties a JOIN valid_counties b ON a.id < b.id AND a.geom && b.geom
WHERE ST_Relate(a.geom, b.geom, 'T********');

INSERT INTO ours SELECT 'gaps', ST_AsText(ST_Envelope(place), 6), place FROM faults('must_not_have_gaps', 'valid_counties');
INSERT INTO theirs
SELECT 'gaps', ST_AsText(ST_Envelope(face.geom), 6), face.geom
FROM (SELECT ST_Union(geom) AS land FROM valid_counties) u,
	ST_Dump(ST_Difference(ST_Expand(land, 1), land)) face
WHERE ST_XMin(face.geom) >= ST_XMin(land);

INSERT INTO ours SELECT 'covered by one', id FROM faults('must_be_covered_by', 'valid_counties', 'valid_states');
INSERT INTO theirs
SELECT 'covered by one', id FROM valid_counties c
WHERE NOT EXISTS (SELECT FROM valid_states s WHERE ST_Covers(s.geom, c.geom));

INSERT INTO ours SELECT 'covered', id, place FROM faults('must_be_covered_by_feature_class_of', 'valid_counties', 'valid_states');
INSERT INTO theirs
SELECT 'covered', id, part
FROM valid_counties c, coalesce(ST_Difference(c.geom,
	(SELECT ST_Union(s.geom) FROM valid_states s WHERE ST_Intersects(s.geom, c.geom))), c.geom) part
WHERE c.id::text IN (SELECT fault FROM theirs WHERE test = 'covered by one') AND NOT ST_IsEmpty(part);

INSERT INTO ours SELECT 'dangles', id || ' ' || place::text, place FROM faults('must_not_have_dangles', 'rivers');
INSERT INTO theirs
SELECT 'dangles', id || ' ' || tip::text, tip
FROM parts p, LATERAL (VALUES (ST_StartPoint(geom), 0), (ST_EndPoint(geom), ST_NPoints(geom) - 1)) e (tip, n)
WHERE NOT EXISTS (SELECT FROM parts q WHERE q.part <> p.part AND ST_Intersects(q.geom, tip))
	AND CASE WHEN ST_NPoints(geom) > 2 THEN NOT ST_Intersects(ST_RemovePoint(geom, n), tip) ELSE true END;

INSERT INTO ours SELECT 'rook', id || ' ' || other_id FROM de9im_neighbours('valid_counties', 'rook');
INSERT INTO theirs
SELECT 'rook', a.id || ' ' || b.id
FROM valid_counties a JOIN valid_counties b ON a.id <> b.id AND a.geom && b.geom
WHERE ST_Relate(a.geom, b.geom, 'F***1****');

-- Places may differ by the rounding of crossings.
CREATE TABLE verdicts AS
SELECT test, fault, CASE
	WHEN o.test IS NULL THEN 'only PostGIS finds it'
	WHEN t.test IS NULL THEN 'only de9im finds it'
	WHEN ST_HausdorffDistance(o.place, t.place) > 1e-9 THEN 'the places differ'
	END AS difference
FROM ours o FULL JOIN theirs t USING (test, fault);

SELECT format('%s: %s of %s agree', test, count(*) - count(difference), count(*))
FROM verdicts GROUP BY test ORDER BY test;
SELECT format('%s, %s: %s', test, fault, difference) FROM verdicts WHERE difference IS NOT NULL;

DO $$
BEGIN
	IF (SELECT bool_and(difference IS NULL) FROM verdicts) IS NOT TRUE THEN
		RAISE 'de9im and PostGIS disagree, or neither finds anything';
	END IF;
END
$$;
