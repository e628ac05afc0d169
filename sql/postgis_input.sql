-- What passes between de9im and PostGIS, with PostGIS as the peer
SET client_min_messages = warning;
CREATE EXTENSION de9im_postgis CASCADE;
CREATE FUNCTION pg_temp.attempt(query text, input text DEFAULT NULL) RETURNS text
LANGUAGE plpgsql AS $$
DECLARE
	result text;
BEGIN
	EXECUTE query INTO result USING input;
	RETURN result;
EXCEPTION WHEN OTHERS THEN
	RETURN SQLSTATE || ' ' || SQLERRM;
END $$;

-- Every curve and surface type, full and empty, with each choice of Z and M.
-- Each spelling of PostGIS's gives its bytes, and ours is its extended WKT.
CREATE TEMP TABLE curves AS
SELECT ST_SetSRID(CASE ordinates
	WHEN 'xy' THEN geom
	ELSE regexp_replace(regexp_replace(ST_AsText(geom),
			'(\d+ \d+)', '\1' || repeat(' 7', length(ordinates)), 'g'),
		'([A-Z]{3,})(?=\(| EMPTY)', '\1 ' || ordinates || ' ', 'g')::geometry
	END, srid) AS geom
FROM unnest(ARRAY[
	'CIRCULARSTRING(0 0,1 1,2 0,3 1,4 0)',
	'COMPOUNDCURVE(CIRCULARSTRING(0 0,1 1,2 0),(2 0,4 0))',
	'CURVEPOLYGON(CIRCULARSTRING(0 0,8 8,0 0),(3 3,4 3,3 4,3 3))',
	'CURVEPOLYGON(COMPOUNDCURVE(CIRCULARSTRING(0 0,1 1,2 0),(2 0,0 0)))',
	'MULTICURVE((0 0,1 1),CIRCULARSTRING(0 0,1 1,2 0),COMPOUNDCURVE((0 0,1 0),(1 0,2 0)))',
	'MULTISURFACE(((0 0,1 0,0 1,0 0)),CURVEPOLYGON(CIRCULARSTRING(5 5,8 8,5 5)))',
	'POLYHEDRALSURFACE(((0 0,1 0,0 1,0 0)),((1 0,1 1,0 1,1 0)))',
	'TRIANGLE((0 0,1 0,0 1,0 0))',
	'TIN(((0 0,1 0,0 1,0 0)),((1 0,1 1,0 1,1 0)))',
	'GEOMETRYCOLLECTION(TIN(((0 0,1 0,0 1,0 0))),CIRCULARSTRING(0 0,1 1,2 0),POINT(1 2))',
	'CIRCULARSTRING EMPTY', 'COMPOUNDCURVE EMPTY', 'CURVEPOLYGON EMPTY', 'MULTICURVE EMPTY',
	'MULTISURFACE EMPTY', 'POLYHEDRALSURFACE EMPTY', 'TRIANGLE EMPTY', 'TIN EMPTY'
]::geometry[]) AS geom, unnest('{xy,Z,M,ZM}'::text[]) AS ordinates, unnest('{0,2056}'::integer[]) AS srid;

SELECT ST_Zmflag(geom) AS zm, count(*) AS shapes,
	count(*) FILTER (WHERE ST_AsText(geom) #=# ST_SetSRID(geom, 0)) AS iso_wkt,
	count(*) FILTER (WHERE ST_AsBinary(geom) #=# ST_SetSRID(geom, 0)) AS iso_wkb,
	count(*) FILTER (WHERE ST_AsEWKB(geom, 'XDR') #=# geom) AS ewkb,
	count(*) FILTER (WHERE geom::de9im_shape::bytea = ST_AsEWKB(geom)) AS our_ewkb,
	count(*) FILTER (WHERE geom::de9im_shape::text::geometry #=# geom) AS our_wkt
FROM curves GROUP BY 1 ORDER BY 1;
SELECT count(*) AS shapes,
	count(*) FILTER (WHERE ST_AsEWKT(geom) #=# geom) AS ewkt,
	count(*) FILTER (WHERE geom::de9im_shape::text = ST_AsEWKT(geom)) AS same_text
FROM curves WHERE NOT ST_IsEmpty(geom);

\pset format unaligned
\pset tuples_only on

-- What PostGIS cannot handle is read, printed and reported, but not cast.
CREATE TEMP TABLE unportable (shape de9im_shape);
INSERT INTO unportable VALUES
	('COMPOUNDCURVE(COMPOUNDCURVE((0 0,1 1)))'),
	('CURVEPOLYGON(COMPOUNDCURVE(COMPOUNDCURVE((0 0,1 0,0 1,0 0))))'),
	('COMPOUNDCURVE((0 0,1 1),EMPTY)'),
	('CURVEPOLYGON(EMPTY)'),
	('MULTISURFACE(CURVEPOLYGON((0 0,1 0,0 1,0 0),CIRCULARSTRING EMPTY))'),
	('POLYGON((0 0,1 0,0 1,0 0),EMPTY)'),
	('0101000008000000000000F87F000000000000F87F');
SELECT shape, pg_temp.attempt('SELECT ST_AsText($1::de9im_shape::geometry)', shape::text)
FROM unportable;
SELECT shape, (SELECT min(reason) FROM de9im_validate(shape)) FROM unportable;

-- Shapes that are only invalid are cast, so that PostGIS can repair them.
SELECT ST_NPoints(input::de9im_shape) FROM (VALUES
	('POLYGON((0 0,1 0,0 1))'), ('LINESTRING(0 0)'), ('LINESTRING(0 0,NaN NaN)'),
	('POLYGON(EMPTY)'), ('MULTICURVE(COMPOUNDCURVE EMPTY)')
) AS inputs (input);

-- Boxes, also flat ones, answer as they do in PostGIS.
SELECT n, count(*) FILTER (WHERE de9im_intersects(geom, box)),
	bool_and(de9im_relate(geom, box) = ST_Relate(geom, box))
FROM unnest('{"BOX(0 0,2 1)","BOX(0 0,0 1)","BOX(1 1,1 1)"}'::box2d[]) WITH ORDINALITY AS boxes (box, n),
	generate_series(-1, 3) AS x, generate_series(-1, 3) AS y, ST_Point(x, y) AS geom
GROUP BY n ORDER BY n;

-- A box3d loses its height, and keeps its SRID.
SELECT ST_3DExtent(geom)::de9im_shape, de9im_covers(ST_3DExtent(geom), geom)
FROM unnest(ARRAY['SRID=2056;LINESTRING(0 0 0,2 1 5)', 'LINESTRING(0 0 0,0 0 5)']::geometry[]) AS geom
GROUP BY geom ORDER BY ST_SRID(geom);

-- An untyped parameter cannot be both a shape and a geometry; a cast settles it.
CREATE TEMP TABLE plots (geom geometry);
SELECT pg_temp.attempt($$PREPARE untyped AS INSERT INTO plots
	SELECT $1 WHERE NOT EXISTS (SELECT FROM plots WHERE de9im_intersects(geom, $1))$$);
PREPARE typed AS INSERT INTO plots
	SELECT $1::geometry WHERE NOT EXISTS (SELECT FROM plots WHERE de9im_intersects(geom, $1));
EXECUTE typed('POINT(1 2)');
EXECUTE typed('LINESTRING(0 0,2 4)');
SELECT ST_AsText(geom) FROM plots;

DROP TABLE curves, plots;
DROP EXTENSION de9im_postgis, postgis;
