-- Topology checks, beside PostGIS queries that also give each fault's place.
-- de9im_check does more than they do: it validates each row, and measures
-- each fault.

CREATE FUNCTION faults_of(arguments text) RETURNS text
	LANGUAGE sql
	RETURN format('SELECT count(location) FROM de9im_check(%s)', arguments);

-- The window function came with PostGIS 3.4, and needs GEOS 3.12.
CREATE FUNCTION with_coverages(query text) RETURNS text
	LANGUAGE sql
	RETURN CASE WHEN to_regproc('st_coverageinvalidedges') IS NOT NULL THEN query END;

INSERT INTO comparisons (suite, name, target, de9im, plain, expert) VALUES
('qa', 'qa_counties_overlap', 4, faults_of($$'must_not_overlap', 'counties'$$), $$
	SELECT count(ST_Intersection(a.geom, b.geom))
	FROM counties a JOIN counties b ON a.id < b.id AND a.geom && b.geom
	WHERE ST_Relate(a.geom, b.geom, 'T********')
$$, with_coverages($$
	WITH suspects AS MATERIALIZED (
		SELECT * FROM (SELECT id, geom, ST_CoverageInvalidEdges(geom) OVER () AS edges FROM counties) s
		WHERE edges IS NOT NULL)
	SELECT count(ST_Intersection(a.geom, b.geom))
	FROM suspects a JOIN suspects b ON a.id < b.id AND a.geom && b.geom
	WHERE ST_Relate(a.geom, b.geom, 'T********')
$$)),

-- ST_CoverageUnion refuses rows that overlap, so those are united apart.
('qa', 'qa_counties_gaps', 4, faults_of($$'must_not_have_gaps', 'counties'$$), $$
	SELECT count(ring.geom)
	FROM ST_Dump((SELECT ST_Union(geom) FROM counties)) part, ST_DumpRings(part.geom) ring
	WHERE ring.path[1] > 0
$$, with_coverages($$
	WITH marked AS (SELECT geom, ST_CoverageInvalidEdges(geom) OVER () IS NULL AS clean FROM counties)
	SELECT count(ring.geom)
	FROM ST_Dump(ST_Union((SELECT ST_CoverageUnion(geom) FROM marked WHERE clean),
			(SELECT ST_Union(geom) FROM marked WHERE NOT clean))) part,
		ST_DumpRings(part.geom) ring
	WHERE ring.path[1] > 0
$$)),

('qa', 'qa_counties_covered', 4,
	faults_of($$'must_be_covered_by_feature_class_of', 'counties', 'states'$$), $$
	SELECT count(*) FROM (
		SELECT coalesce(ST_Difference(c.geom,
			(SELECT ST_Union(s.geom) FROM states s WHERE ST_Intersects(s.geom, c.geom))), c.geom) AS part
		FROM counties c
		WHERE NOT EXISTS (SELECT FROM states s WHERE ST_Covers(s.geom, c.geom)) OFFSET 0) s
	WHERE NOT ST_IsEmpty(part)
$$, $$
	SELECT count(*) FROM (
		SELECT coalesce(ST_Difference(c.geom,
			(SELECT ST_Union(s.geom) FROM states s WHERE ST_Intersects(s.geom, c.geom))), c.geom) AS part
		FROM counties c
		WHERE c.id NOT IN (SELECT b.id FROM states a, LATERAL (SELECT id FROM counties b
			WHERE a.geom ~ b.geom AND ST_Relate(a.geom, b.geom, 'T*****FF*') OFFSET 0) b) OFFSET 0) s
	WHERE NOT ST_IsEmpty(part)
$$),

('qa', 'qa_rivers_dangles', 4, faults_of($$'must_not_have_dangles', 'rivers'$$), $$
	WITH parts AS MATERIALIZED (SELECT id, d.path, d.geom FROM rivers r, ST_Dump(r.geom) d)
	SELECT count(tip)
	FROM parts p, LATERAL (VALUES (ST_StartPoint(p.geom), 0), (ST_EndPoint(p.geom), ST_NPoints(p.geom) - 1)) e (tip, n)
	WHERE NOT EXISTS (SELECT FROM rivers r WHERE r.id <> p.id AND ST_Intersects(r.geom, tip))
		AND NOT EXISTS (SELECT FROM parts q WHERE q.id = p.id AND q.path <> p.path AND ST_Intersects(q.geom, tip))
		AND CASE WHEN ST_NPoints(p.geom) > 2 THEN NOT ST_Intersects(ST_RemovePoint(p.geom, n), tip) ELSE true END
$$, $$
	-- Ends that meet ends go first.  ST_DWithin needs no conversion for GEOS.
	WITH parts AS MATERIALIZED (SELECT id, d.path, d.geom FROM rivers r, ST_Dump(r.geom) d),
	ends AS (
		SELECT p.*, e.*, count(*) OVER (PARTITION BY tip) AS company
		FROM parts p, LATERAL (VALUES (ST_StartPoint(p.geom), 0), (ST_EndPoint(p.geom), ST_NPoints(p.geom) - 1)) e (tip, n))
	SELECT count(tip) FROM ends p
	WHERE company = 1
		AND NOT EXISTS (SELECT FROM rivers r WHERE r.id <> p.id AND r.geom && tip AND _ST_DWithin(r.geom, tip, 0))
		AND NOT EXISTS (SELECT FROM parts q WHERE q.id = p.id AND q.path <> p.path AND q.geom && tip AND _ST_DWithin(q.geom, tip, 0))
		AND CASE WHEN ST_NPoints(p.geom) > 2 THEN NOT _ST_DWithin(ST_RemovePoint(p.geom, n), tip, 0) ELSE true END
$$);

-- A coverage of uneven quadrilaterals, stored in no spatial order.  One in a
-- thousand is shifted, which makes overlaps on one side and a gap on the other.
CREATE FUNCTION parcel_corner(i integer, j integer) RETURNS geometry
	LANGUAGE sql IMMUTABLE
	RETURN ST_MakePoint(20 * i + hashint4(i * 4099 + j) / 5e8::float8,
		20 * j + hashint4(j * 8209 - i) / 5e8::float8);

CREATE FUNCTION make_parcels(count integer) RETURNS TABLE (id integer, geom geometry)
	LANGUAGE sql IMMUTABLE
	AS $$
	SELECT n, CASE WHEN hashint4(n) % 1000 = 0 THEN ST_Translate(parcel, 0.5, 0.25) ELSE parcel END
	FROM (
		SELECT n, ST_MakePolygon(ST_MakeLine(ARRAY[parcel_corner(i, j), parcel_corner(i + 1, j),
			parcel_corner(i + 1, j + 1), parcel_corner(i, j + 1), parcel_corner(i, j)])) AS parcel
		FROM (SELECT n, n % sqrt(count)::integer AS i, n / sqrt(count)::integer AS j
			FROM generate_series(0, count - 1) n ORDER BY hashint4(n)) cells OFFSET 0) s
	$$;

INSERT INTO growths (name, size, setup, query)
SELECT name, 100000, 'CREATE TABLE parcels AS SELECT * FROM make_parcels(%s)',
	faults_of(format('%L, %L', rule, 'parcels'))
FROM (VALUES ('qa_parcels_overlap', 'must_not_overlap'), ('qa_parcels_gaps', 'must_not_have_gaps')) c (name, rule);
