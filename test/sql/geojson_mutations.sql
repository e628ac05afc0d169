-- Makes :count seeded mutations of GeoJSON documents, and reads each.

CREATE EXTENSION de9im;

CREATE FUNCTION any_of(items anyarray) RETURNS anyelement
LANGUAGE sql AS 'SELECT items[1 + floor(random() * cardinality(items))]';

CREATE FUNCTION any_document() RETURNS jsonb
RETURN any_of(ARRAY[
	'{"type": "Point", "coordinates": [1.5, -2e3, 7]}',
	'{"type": "MultiPoint", "coordinates": [[0, 0], [1, 1]]}',
	'{"type": "LineString", "coordinates": [[0, 0, 1, 2], [3, 4, 5, 6]]}',
	'{"type": "MultiLineString", "coordinates": [[[0, 0], [1, 1]], []]}',
	'{"type": "Polygon", "coordinates":
		[[[0, 0], [9, 0], [0, 9], [0, 0]], [[1, 1], [1, 2], [2, 1], [1, 1]]]}',
	'{"type": "MultiPolygon", "bbox": [0, 0, 1, 1],
		"coordinates": [[[[0, 0], [1, 0], [0, 1], [0, 0]]], []]}',
	'{"type": "GeometryCollection", "geometries": [
		{"type": "Point", "coordinates": []},
		{"type": "GeometryCollection", "geometries": [{"type": "Point", "coordinates": [3, 4]}]}]}',
	'{"type": "Feature", "properties": {"name": "Zürich"},
		"crs": {"type": "name", "properties": {"name": "urn:ogc:def:crs:EPSG::2056"}},
		"geometry": {"type": "LineString", "coordinates": [[0, 0], [1, 2]]}}'
]::jsonb[]);

-- The way to a random value within a document.
CREATE FUNCTION any_path(document jsonb) RETURNS text[]
LANGUAGE plpgsql AS $$
DECLARE
	step text := CASE jsonb_typeof(document)
		WHEN 'object' THEN any_of(ARRAY(SELECT jsonb_object_keys(document)))
		WHEN 'array' THEN floor(random() * jsonb_array_length(document))::text
	END;
BEGIN
	RETURN CASE WHEN step IS NULL THEN '{}' WHEN random() < 0.3 THEN ARRAY[step]
		ELSE step || any_path(document #> ARRAY[step]) END;
END $$;

CREATE FUNCTION any_value(donor jsonb) RETURNS jsonb
LANGUAGE sql AS $$
	SELECT CASE WHEN random() < 0.5 THEN coalesce(donor #> any_path(donor), donor)
		ELSE any_of(ARRAY['null', 'true', '[]', '[[]]', '{}', '""', '"é"', '0', '-0.0',
			'1e308', '1e309', '5e-324', '1e-400', '[1]', '[1, 2, 3, 4, 5]', '"EPSG:"',
			'"EPSG:99999999999999999999"', '"Feature"', '"FeatureCollection"', donor]::jsonb[])
	END
$$;

CREATE FUNCTION mutate_structure(document jsonb) RETURNS jsonb
RETURN CASE floor(random() * 4)
	WHEN 0 THEN document #- any_path(document)
	WHEN 1 THEN jsonb_set(document, any_path(document), any_value(document))
	ELSE jsonb_set(document, any_path(document), any_value(any_document()))
END;

CREATE FUNCTION mutate_text(document text) RETURNS text
RETURN overlay(document
	PLACING any_of(ARRAY['', '[', ']', '{', '}', ',', ':', '"', '\', '\u0000', '\ud800',
		'-', '.', 'e', 'e999999', '9', 'é', E'\n', repeat('[', 300)])
	FROM 1 + floor(random() * length(document))::integer
	FOR floor(random() * 3)::integer);

-- Any error but a refusal of the input ends the test.
CREATE FUNCTION is_accepted(document text) RETURNS boolean
LANGUAGE plpgsql AS $$
DECLARE
	shape de9im_shape;
BEGIN
	BEGIN
		shape := document::de9im_shape;
	EXCEPTION WHEN data_exception OR program_limit_exceeded THEN
		RETURN false;
	END;
	ASSERT shape::text::de9im_shape #=# shape, document;
	ASSERT document::jsonb::de9im_shape #=# shape, document;
	ASSERT de9im_relate(shape, shape) LIKE '________2', document;
	RETURN true;
END $$;

CREATE PROCEDURE read_mutations(count integer)
LANGUAGE plpgsql AS $$
DECLARE
	document jsonb;
	accepted integer := 0;
BEGIN
	PERFORM setseed(0);
	FOR i IN 1 .. count LOOP
		document := any_document();
		FOR j IN 1 .. i % 3 LOOP
			document := mutate_structure(document);
		END LOOP;
		accepted := accepted + is_accepted(
			CASE WHEN i % 3 = 0 THEN mutate_text(document::text) ELSE document::text END
		)::integer;
	END LOOP;
	RAISE INFO '% of % mutations were accepted', accepted, count;
	ASSERT accepted BETWEEN count * 0.05 AND count * 0.95, 'the mutations are one-sided';
END $$;

CALL read_mutations(:count);
