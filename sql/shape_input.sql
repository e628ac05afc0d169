-- Every way to write a shape, and the way it prints

-- WKT, as various tools print it
SELECT input, input::de9im_shape AS shape FROM (VALUES
	('POINT(1 2)'),
	('  point ( 1   2 ) '),
	('POINT (+1.5E3 -.25e-2)'),
	('SRID=4326;POINT(1 2)'),
	('srid = 4326 ; Point(1 2)'),
	('SRID=-1;POINT(1 2)'),
	('POINT(1 2 3)'),
	('POINT Z (1 2 3)'),
	('POINTZ(1 2 3)'),
	('POINTM(1 2 3)'),
	('POINT M (1 2 3)'),
	('POINT ZM (1 2 3 4)'),
	('POINT (1 2 NULL 4)'),
	('LINEARRING (0 0, 1 0, 0 1, 0 0)'),
	('MULTIPOINT(1 2, 3 4)'),
	('MULTIPOINT ((1 2), EMPTY, (3 4))'),
	('MULTILINESTRING((0 0,1 1),EMPTY)'),
	('POLYGON ((0 0, 9 0, 0 9, 0 0), (1 1, 2 1, 1 2, 1 1))'),
	('MULTIPOLYGON (EMPTY, ((0 0, 1 0, 0 1, 0 0)))'),
	('GEOMCOLLECTION(POINT EMPTY,GEOMCOLLECTION(POINT(1 2)))'),
	('GEOMETRYCOLLECTION M (POINT M (1 2 3))'),
	('polygon empty'),
	('POINT Z EMPTY'),
	('MULTIPOINT ZM (EMPTY)')
) AS inputs (input);
SELECT E'\xEF\xBB\xBFLINESTRING(0 0,\r\n\t1 1)\r\n'::de9im_shape
	AS byte_order_mark_and_crlf;

-- What PostGIS can store is kept, though it is invalid or cannot be related
SELECT input::de9im_shape AS shape FROM (VALUES
	('POLYGON((0 0,1 0,0 1))'),
	('LINESTRING(1 2)'),
	('POINT(NaN NaN)'),
	('LINESTRING(-Infinity 0,inf 0)'),
	('CIRCULARSTRING(0 0,1 1,2 0)'),
	('CURVEPOLYGON(COMPOUNDCURVE(CIRCULARSTRING(0 0,1 1,2 0),(2 0,0 0)))'),
	('TIN(((0 0 0,1 0 0,0 1 0,0 0 0)))'),
	('TRIANGLE((0 0,1 0,0 1,0 0))')
) AS inputs (input);

-- WKB: both byte orders, ISO and extended, and each tool's hexadecimal
SELECT input::de9im_shape AS shape FROM (VALUES
	('0101000000000000000000F03F0000000000000040'),
	('00000000013ff00000000000004000000000000000'),
	('\x0101000000000000000000f03f0000000000000040'),
	(E' 0x0101000000000000000000F03F0000000000000040\r'),
	('0101000020E6100000000000000000F03F0000000000000040'),
	('01E9030000000000000000F03F00000000000000400000000000000840'),
	('0101000080000000000000F03F00000000000000400000000000000840'),
	('01D1070000000000000000F03F00000000000000400000000000000840'),
	('0101000000000000000000F87F000000000000F87F'),
	('01040000000100000000000000013FF00000000000004000000000000000')
) AS inputs (input);

-- GeoJSON
SELECT input::de9im_shape AS shape FROM (VALUES
	('{"type": "Point", "coordinates": [1, 2.5e0]}'),
	('{"coordinates": [[0,0,5],[1,1,6]], "type": "linestring"}'),
	('{"type":"Polygon","coordinates":[[[0,0],[1,0],[0,1],[0,0]]]}'),
	('{"type":"MultiPoint","coordinates":[[1,2],[]]}'),
	('{"type":"MultiLineString","coordinates":[[[0,0],[1,1]]]}'),
	('{"type":"MultiPolygon","coordinates":[[[[0,0],[1,0],[0,1],[0,0]]]]}'),
	('{"type":"GeometryCollection","geometries":[{"type":"Point","coordinates":[]}]}'),
	('{"type":"Feature","properties":{"type":"x"},"geometry":{"type":"Point","coordinates":[1,2]}}'),
	('{"type":"Feature","geometry":null}'),
	('{"type":"Feature","geometry":{"type":null}}'),
	('{"type":"Point","crs":{"type":"name","properties":{"name":"EPSG:3857"}},"coordinates":[1,2]}'),
	('{"type":"Point","crs":{"properties":{"name":"urn:ogc:def:crs:OGC:1.3:CRS84"}},"coordinates":[1,2]}')
) AS inputs (input);

-- A part may lack the Z or M of the whole, as shapely writes it
SELECT input::de9im_shape AS shape FROM (VALUES
	('GEOMETRYCOLLECTION Z (LINESTRING (0 0, 1 1), POINT Z (1 2 3))'),
	('GEOMETRYCOLLECTION ZM (POINT M (1 2 7), POINT Z (1 2 3))'),
	('GEOMETRYCOLLECTION Z (GEOMETRYCOLLECTION (POINT (1 1)), POINT Z (1 2 3))'),
	('GEOMETRYCOLLECTIONM(POINT(1 2 7),MULTIPOINT(1 2,3 4))'),
	('01070000C002000000' || '0101000040000000000000F03F00000000000000400000000000001C40'
		|| '0101000080000000000000F03F00000000000000400000000000000840'),
	('010500008001000000' || '000000000200000002' || '00000000000000003FF0000000000000'
		|| '40000000000000004008000000000000'),
	('{"type":"LineString","coordinates":[[0,0],[1,1,5],[2,2]]}'),
	('{"type":"Polygon","coordinates":[[[0,0],[1,0],[0,0]],[[0,0,5],[1,1,5,7]]]}')
) AS inputs (input);

-- Columns of other types pass straight in
SELECT de9im_equals(t, v) AS text_varchar, de9im_equals(b, t) AS bytea_text,
	de9im_equals(j, j::jsonb) AS json_jsonb
FROM (VALUES ('POINT(1 2)'::text, 'POINT(1 2)'::varchar(20),
	'\x0101000000000000000000f03f0000000000000040'::bytea,
	'{"type":"Point","coordinates":[1,2]}'::json)) AS columns (t, v, b, j);

-- Text and binary output read back bit for bit
SELECT input::de9im_shape AS shape,
	input::de9im_shape::text::de9im_shape #=# input AS through_text,
	input::de9im_shape::bytea::de9im_shape #=# input AS through_binary
FROM (VALUES
	('POINT(0.1 0.30000000000000004)'),
	('POINT(-0 4.9406564584124654e-324)'),
	('POINT(1.7976931348623157e308 -2.2250738585072014e-308)'),
	('POINT(NaN NaN)'),
	('0101000000010000000000F87F0000000000000040'),
	('SRID=999999;MULTIPOINT Z EMPTY'),
	('POLYGON(EMPTY)')
) AS inputs (input);

-- Identity is of the stored value, not of the point set
SELECT count(*) AS kinds FROM (
	SELECT DISTINCT input::de9im_shape FROM (VALUES
		('POINT(1 2)'), ('point (1.0 2.0)'), ('MULTIPOINT(1 2)'),
		('SRID=1;POINT(1 2)'), ('POINT(1 2 3)'), ('POINTM(1 2 3)')
	) AS inputs (input)) AS shapes;
SELECT de9im_shape_hash(shape)::bit(32) = de9im_shape_hash(shape, 0)::bit(32)
	AS seed_zero_agrees
FROM CAST('SRID=4326;POINT(1 2)' AS de9im_shape) AS shape;

-- Malformed input names the place
CREATE FUNCTION pg_temp.refusal(input anyelement) RETURNS text
LANGUAGE plpgsql AS $$
BEGIN
	RETURN 'accepted: ' || length(input::de9im_shape::text);
EXCEPTION WHEN OTHERS THEN
	RETURN SQLSTATE || ' ' || SQLERRM;
END $$;
\pset format unaligned
\pset tuples_only on
SELECT pg_temp.refusal(input) FROM (VALUES
	(''),
	('PIONT(1 2)'),
	('POINT(1)'),
	('POINT(1,2)'),
	('POINT(1 2'),
	('POINT(1 2) é'),
	('POINT(1.2.3 4)'),
	('POINT(1e999 0)'),
	('POINT Z (1 2)'),
	('LINESTRING(0 0,1 1 1)'),
	('GEOMETRYCOLLECTION(LINESTRING(0 0 1 1),POINT(1 2))'),
	('GEOMETRYCOLLECTION Z (LINESTRING(0 0,1 1 1))'),
	('GEOMETRYCOLLECTION Z (POINT(1 2 3 4))'),
	('GEOMETRYCOLLECTION Z (POINT M (1 2 3))'),
	('GEOMETRYCOLLECTION(POINT(1 2),POINT Z (1 2 3))'),
	('LINESTRING(0 0,)'),
	('LINEARRING(0 0,1 0,0 1)'),
	('POLYGON(0 0,1 0,0 1,0 0)'),
	('MULTIPOINT(LINESTRING(0 0,1 1))'),
	('SRID=1000000;POINT(1 2)'),
	('SRID=4326 POINT(1 2)'),
	('010'),
	('0101000000000000000000F03F00000000000000zz'),
	('0101000000000000000000F03F'),
	('0102000000FFFFFFFF'),
	('0163000000'),
	('010700000001000000010200008000000000'),
	('{"type":"Point","coordinates":[1,2}'),
	('{"type":"Point"'),
	('{"type":"Circle"}'),
	('{"type":"Point"}'),
	('{"type":"Point","coordinates":["1",2]}'),
	('{"type":"Point","coordinates":[1e999,2]}'),
	('{"type":"Polygon","coordinates":[[0,0],[1,1]]}'),
	('{"type":"LineString","coordinates":[[0,0],[1,1,1],[2]]}'),
	('{"type":"Feature","Geometry":{"type":"Point","coordinates":[1,2]}}'),
	('{"type":"Feature","geometry":{}}'),
	('{"type":"Point","coordinates":[1,2],"crs":{"type":"link"}}')
) AS inputs (input);
SELECT pg_temp.refusal(input) FROM (VALUES
	(''::bytea), ('\x02'), ('\x010300000000000010'),
	('\x0101000000000000000000f03f000000000000004000')
) AS inputs (input);
SELECT pg_temp.refusal(input) FROM (VALUES ('1'::jsonb), ('[]')) AS inputs (input);

-- Nesting: 256 levels, and no more but in WKB
SELECT levels, left(pg_temp.refusal(
		repeat(opening, levels - 1) || point || repeat(closing, levels - 1)), 70)
FROM (VALUES
	('GEOMETRYCOLLECTION(', 'POINT EMPTY', ')'),
	('010700000001000000', '010200000000000000', ''),
	('{"type":"GeometryCollection","geometries":[',
		'{"type":"Point","coordinates":[]}', ']}')
) AS formats (opening, point, closing), generate_series(256, 257) AS levels
ORDER BY opening COLLATE "C", levels;
