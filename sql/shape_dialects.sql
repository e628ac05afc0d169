-- Input as GDAL, QGIS and PostGIS write it
CREATE FUNCTION pg_temp.read(input anyelement) RETURNS text
LANGUAGE plpgsql AS $$
BEGIN
	RETURN input::de9im_shape::text;
EXCEPTION WHEN OTHERS THEN
	RETURN SQLSTATE || ' ' || SQLERRM;
END $$;
\pset format unaligned
\pset tuples_only on

-- The names of a GeoJSON crs.  A compound one gives its horizontal system.
SELECT name, pg_temp.read(jsonb_build_object(
	'type', 'Point', 'coordinates', '[1, 2]'::jsonb,
	'crs', jsonb_build_object('properties', jsonb_build_object('name', name))))
FROM (VALUES
	('urn:ogc:def:crs:EPSG::2056'),
	('urn:ogc:def:crs:EPSG:6.6:2056'),
	('urn:ogc:def:crs,crs:EPSG::2056,crs:EPSG::5728'),
	(' epsg:2056+5728 '),
	('http://www.opengis.net/def/crs/EPSG/0/2056'),
	('http://www.opengis.net/gml/srs/epsg.xml#2056'),
	('http://www.opengis.net/def/crs-compound?1=http://www.opengis.net/def/crs/EPSG/0/2056&2=http://www.opengis.net/def/crs/EPSG/0/5728'),
	('ESRI:102003'),
	('urn:ogc:def:crs:ESRI::102003'),
	('http://www.opengis.net/def/crs/OGC/0/CRS84h'),
	('urn:ogc:def:crs,crs:OGC:1.3:CRS84,crs:EPSG::5773'),
	('urn:ogc:def:crs,crs:IGNF::LAMBE,crs:EPSG::5720'),
	('IAU:49900'), ('EPSG:1000000'), ('EPSG:-5'), ('EPSG:'), ('2056'), ('')
) AS names (name);

-- Numbers after the fourth are ignored.
SELECT pg_temp.read('{"type":"LineString","coordinates":[[1,2,3,4,5],[6,7,8,9,10,11]]}'::text);

-- A FeatureCollection is a collection of its geometries, which share an SRID.
\set lv95 '"crs":{"type":"name","properties":{"name":"EPSG:2056"}}'
\set point '"type":"Point","coordinates":[1,2]'
SELECT pg_temp.read(format('{"type":"FeatureCollection",' || members || '}', :'lv95', :'point'))
FROM (VALUES
	('"features":[]'),
	('%1$s,"features":[]'),
	('%1$s,"features":[{"geometry":{%2$s}},{"geometry":null},
		{"type":"Feature","geometry":{"type":"LineString","coordinates":[[0,0,5],[1,1,6]]}}]'),
	('"features":[{"geometry":{%1$s,%2$s}},{%1$s,"geometry":{%2$s}}]'),
	('"features":[{"geometry":{%1$s,%2$s}},{"geometry":{%2$s}}]'),
	('"features":[{%2$s}]'),
	('"features":null')
) AS documents (members);

-- JSON that jsonb cannot hold is bad input like any other.
CREATE TEMP TABLE documents (id, geom) AS VALUES
	(1, '{"type":"Point","coordinates":[1e999999,2]}'),
	(2, '{"type":"Point","coordinates":[1e-999999,2]}'),
	(3, '{"type":"Point","coordinates":[1,2],"name":"\u0000"}'),
	(4, '{"type":"Point","coordinates":[1,2],"name":"\ud800"}'),
	(5, '{"type":"Point","coordinates":[1,2],"name":"\u0041"}');
SELECT id, pg_temp.read(geom) FROM documents;
SELECT id FROM de9im_check('must_be_valid', 'documents', id_column => 'id', geom_column => 'geom')
ORDER BY id;
DO $$
BEGIN
	IF to_regproc('pg_input_is_valid') IS NOT NULL THEN
		ASSERT (SELECT bool_and(pg_input_is_valid(geom, 'de9im_shape') = (id = 5)) FROM documents);
	END IF;
END $$;

-- A column of json or jsonb is a layer when it is named.  The first two
-- triangles share the one from (1 0) to (2 0) and (1 1); the third is no shape.
CREATE TEMP TABLE features AS
SELECT id, document::json AS plain, document::jsonb AS binary_form FROM (VALUES
	(1, '{"type":"Polygon","coordinates":[[[0,0],[2,0],[0,2],[0,0]]]}'),
	(2, '{"type":"Feature","geometry":{"type":"Polygon","coordinates":[[[1,0],[3,0],[1,2],[1,0]]]}}'),
	(3, '{"type":"Polygon"}')
) AS inputs (id, document);
SELECT name, id, other_id, de9im_equals(location, 'SRID=4326;POLYGON((1 0,2 0,1 1,1 0))'), message
FROM unnest('{plain,binary_form}'::text[]) AS name,
	de9im_check('must_not_overlap', 'features', id_column => 'id', geom_column => name)
ORDER BY name, id;

-- An SRID before hexadecimal WKB replaces its own, unless it is unknown.
SELECT pg_temp.read(input) FROM (VALUES
	('SRID=4326;0101000000000000000000F03F0000000000000040'),
	(E'srid = 4326; \\x0101000000000000000000f03f0000000000000040\r\n'),
	('SRID=2056;0101000020E6100000000000000000F03F0000000000000040'),
	('SRID=0;0101000020E6100000000000000000F03F0000000000000040'),
	('SRID=4326;01010000'),
	('SRID=4326;')
) AS inputs (input);

-- GeoPackage blobs, as bytes and as hexadecimal.  GDAL wrote the first five;
-- the sixth has a big-endian header, and the rest are damaged.
SELECT pg_temp.read(decode(input, 'hex')), left(pg_temp.read(input), 30) FROM (VALUES
	('47500001080800000101000000000000000000F03F0000000000000040'),
	('47500005080800000000000000000000000000000000F03F0000000000000000000000000000F03F'
		'0000000000001440000000000000184001EA03000002000000000000000000000000000000000000'
		'000000000000001440000000000000F03F000000000000F03F0000000000001840'),
	('4750001108080000010300000000000000'),
	('4750000308080000000000000000000000000000000000400000000000000000000000000000F03F'
		'01080000000300000000000000000000000000000000000000000000000000F03F000000000000F03F'
		'00000000000000400000000000000000'),
	('475000019F8601000101000000000000000000F03F0000000000000040'),
	('47500000000008080101000000000000000000F03F0000000000000040'),
	('47500101080800000101000000000000000000F03F0000000000000040'),
	('47500021080800000101000000000000000000F03F0000000000000040'),
	('4750000B080800000101000000000000000000F03F0000000000000040'),
	('47500003080800000101000000000000000000F03F0000000000000040'),
	('475000010808')
) AS inputs (input);

-- NURBSCURVE is unsupported, which is not the same as malformed.
SELECT pg_temp.read(input) FROM (VALUES
	('NURBSCURVE(2, (0 0, 5 10, 10 0))'),
	('MULTICURVE((0 0, 1 1), NURBSCURVE EMPTY)'),
	('011500000002000000'),
	('01FD03000002000000')
) AS inputs (input);

-- A LINEARRING is a closed line, which may cross itself.
SELECT ring::de9im_shape, (SELECT count(*) FROM de9im_validate(ring)) AS faults
FROM CAST('LINEARRING(0 0,1 1,1 0,0 1,0 0)' AS text) AS ring;
