-- Six layers of random shapes, and every rule that suits them.  A test ends
-- with "DROP SCHEMA random_layers CASCADE".
\set ECHO none
CREATE SCHEMA random_layers;
SET search_path = random_layers, public;
SET client_min_messages = warning;

CREATE FUNCTION pick(choices integer) RETURNS integer LANGUAGE sql
RETURN floor(random() * choices);

-- Where the layers are.  With no row, they are in a plane.
CREATE TABLE origin (longitude float8, latitude float8, is_geography boolean);

-- The coordinates of what is so many metres east and north of the origin: by
-- the usual series for the length of a degree, or by the plane that touches
-- the sphere there.
CREATE FUNCTION place(x float8, y float8) RETURNS text LANGUAGE plpgsql STABLE AS $$
DECLARE
	o origin := (SELECT origin FROM origin);
	radius CONSTANT float8 := 6371008.77;
	outward float8 := radius * cosd(o.latitude) - y * sind(o.latitude);
	upward float8 := radius * sind(o.latitude) + y * cosd(o.latitude);
	longitude float8 := o.longitude + atan2d(x, outward);
BEGIN
	RETURN CASE o.is_geography
		WHEN true THEN format('%s %s', longitude - 360 * round(longitude / 360),
			atan2d(upward, sqrt(x * x + outward * outward)))
		WHEN false THEN format('%s %s',
			o.longitude + x / (111412.84 * cosd(o.latitude) - 93.5 * cosd(3 * o.latitude) + 0.118 * cosd(5 * o.latitude)),
			o.latitude + y / (111132.92 - 559.82 * cosd(2 * o.latitude) + 1.175 * cosd(4 * o.latitude)))
		ELSE format('%s %s', x, y) END;
END $$;

-- Shapes lie on a lattice, so that much coincides, or just beside it.
CREATE FUNCTION vertex(x float8, y float8, noise float8) RETURNS text LANGUAGE sql
RETURN place(x + noise * (pick(3) - 1), y + noise * (pick(3) - 1));

CREATE FUNCTION cell(x float8, y float8, width float8, height float8, noise float8) RETURNS text
LANGUAGE sql RETURN format('((%1$s,%2$s,%3$s,%4$s,%1$s))', vertex(x, y, noise),
	vertex(x + width, y, noise), vertex(x + width, y + height, noise), vertex(x, y + height, noise));

CREATE FUNCTION random_shape(layer text, x integer, y integer, arcs boolean) RETURNS de9im_shape
LANGUAGE plpgsql AS $$
DECLARE
	noise float8 := (ARRAY[0, 0, 0, 0, 0.002, 0.07])[1 + pick(6)];
	kind integer := pick(20);
	here text := vertex(x, y, noise);
BEGIN
	RETURN coalesce((SELECT 'GEOGRAPHY;' FROM origin WHERE is_geography), '') || CASE
		WHEN pick(60) = 0 THEN format('POLYGON((%1$s,%2$s,%3$s,%4$s,%1$s))', here,
			vertex(x + 1, y + 1, 0), vertex(x + 1, y, 0), vertex(x, y + 1, 0))
		WHEN layer ~ 'point' AND kind = 0 THEN format('MULTIPOINT(%s,%s)', here, vertex(x + 2, y, noise))
		WHEN layer ~ 'point' AND kind < 9 THEN format('POINT(%s)', vertex(x + 0.5, y + 0.5 * pick(2), noise))
		WHEN layer ~ 'point' THEN format('POINT(%s)', here)
		WHEN layer ~ 'line' AND kind = 0 THEN format('LINESTRING(%s,%s,%s,%s)', here,
			vertex(x + 2, y, 0), vertex(x + 1, y, 0), vertex(x + 1, y + 1, 0))
		WHEN layer ~ 'line' AND kind = 1 THEN format('MULTILINESTRING((%s,%2$s),(%2$s,%3$s))', here,
			vertex(x + 1, y, 0), vertex(x + 4, y + 3, noise))
		WHEN layer ~ 'line' AND kind = 2 AND arcs THEN format('CIRCULARSTRING(%s,%s,%s)', here,
			vertex(x + 0.5, y + 0.3, 0), vertex(x + 1, y, 0))
		WHEN layer ~ 'line' AND kind = 3 THEN format('LINESTRING(%s,%s)', here, vertex(x + 0.05, y + 0.05, 0))
		WHEN layer ~ 'line' AND kind < 12 THEN format('LINESTRING(%s,%s)', here, vertex(x + 1 + pick(2), y, noise))
		WHEN layer ~ 'line' THEN format('LINESTRING(%s,%s)', here, vertex(x, y + 1 + pick(2), noise))
		WHEN kind = 0 THEN 'MULTIPOLYGON(' || cell(x, y, 1, 1, 0) || ',' || cell(x + 3, y, 1, 1, noise) || ')'
		WHEN kind = 1 THEN format('POLYGON((%1$s,%2$s,%3$s,%1$s))', here,
			vertex(x + 3, y + 1, noise), vertex(x + 3, y + 1.06, 0))
		WHEN kind = 2 THEN 'POLYGON' || cell(x, y, 1 + pick(3), 1 + pick(3), noise)
		ELSE 'POLYGON' || cell(x, y, 1, 1, noise)
	END;
END $$;

-- Of the second layers, one is partitioned and one has no index.
CREATE SEQUENCE ids;
CREATE TABLE areas (id integer PRIMARY KEY DEFAULT nextval('ids'), level integer DEFAULT pick(4) / 3,
	retired boolean DEFAULT pick(12) = 0, geom de9im_shape);
CREATE TABLE more_points (LIKE areas INCLUDING ALL);
CREATE INDEX ON areas USING gist (geom);
CREATE TABLE lines (LIKE areas INCLUDING ALL);
CREATE TABLE more_lines (LIKE areas INCLUDING ALL);
CREATE TABLE points (LIKE areas INCLUDING ALL);
CREATE TABLE more_areas (LIKE areas INCLUDING ALL) PARTITION BY HASH (id);
CREATE TABLE more_areas_0 PARTITION OF more_areas FOR VALUES WITH (MODULUS 2, REMAINDER 0);
CREATE TABLE more_areas_1 PARTITION OF more_areas FOR VALUES WITH (MODULUS 2, REMAINDER 1);
CREATE TABLE layers AS SELECT unnest('{areas,more_areas,lines,more_lines,points,more_points}'::text[]) AS layer;

CREATE PROCEDURE fill_layers(seed float8, arcs boolean) LANGUAGE plpgsql AS $$
DECLARE
	layer text;
BEGIN
	PERFORM setseed(seed), setval('ids', 1);
	FOR layer IN TABLE layers LOOP
		EXECUTE format('TRUNCATE %I', layer);
		EXECUTE format('INSERT INTO %I (geom) SELECT random_shape($1, i %% 9 - 4, i / 9 - 4, $2)
			FROM generate_series(0, 80) i WHERE pick(6) > 0', layer) USING layer, arcs;
	END LOOP;
END $$;

CREATE TABLE rules (rule text, layer regclass, other regclass, takes_pairs boolean DEFAULT true);
INSERT INTO rules VALUES
	('must_not_overlap', 'areas', NULL), ('must_not_overlap', 'lines', NULL),
	('must_not_overlap_with', 'areas', 'more_areas'), ('must_not_overlap_with', 'lines', 'more_lines'),
	('must_not_intersect', 'lines', NULL), ('must_not_intersect_with', 'lines', 'more_lines'),
	('must_not_intersect_or_touch_interior', 'more_lines', NULL),
	('must_not_intersect_or_touch_interior_with', 'lines', 'more_lines'),
	('must_be_disjoint', 'points', NULL), ('must_not_have_duplicates', 'more_areas', NULL),
	('must_have_matching_vertices', 'areas', NULL),
	('must_be_covered_by', 'areas', 'more_areas'), ('must_be_covered_by', 'points', 'lines'),
	('contains_point', 'areas', 'points'), ('contains_one_point', 'areas', 'more_points'),
	('must_be_inside', 'lines', 'areas'), ('must_be_properly_inside', 'points', 'areas'),
	('must_be_covered_by_boundary_of', 'points', 'areas'), ('must_be_covered_by_boundary_of', 'lines', 'areas'),
	('must_be_covered_by_endpoint_of', 'points', 'lines'), ('must_coincide_with', 'points', 'more_points'),
	('must_be_covered_by_feature_class_of', 'areas', 'more_areas'),
	('must_be_covered_by_feature_class_of', 'lines', 'more_lines'),
	('must_cover_each_other', 'areas', 'more_areas'), ('boundary_must_be_covered_by', 'areas', 'lines'),
	('boundary_must_be_covered_by_boundary_of', 'more_areas', 'areas'),
	('endpoint_must_be_covered_by', 'lines', 'points'),
	('must_not_have_dangles', 'lines', NULL), ('must_not_have_pseudo_nodes', 'more_lines', NULL),
	('must_be_connected', 'lines', NULL),
	('forbid within', 'more_areas', NULL), ('some rook', 'areas', NULL),
	('one touches', 'more_lines', NULL), ('union touches', 'more_lines', NULL),
	('some disjoint', 'more_points', NULL);
INSERT INTO rules SELECT rule, layer::regclass, NULL, false FROM (VALUES
	('must_not_have_gaps', 'areas'), ('must_not_have_gaps', 'more_areas'),
	('must_not_self_overlap', 'lines'), ('must_not_self_intersect', 'more_lines'),
	('must_be_single_part', 'points'), ('must_be_larger_than_cluster_tolerance', 'more_lines'),
	('must_not_have_spikes', 'more_areas'), ('must_be_valid', 'lines')) v (rule, layer);

\set ECHO all
