-- Casts from a shape that keep the sphere and the plane apart

CREATE FUNCTION de9im_planar_geometry(shape de9im_shape)
	RETURNS geometry
	AS 'MODULE_PATHNAME'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION de9im_planar_geometry(de9im_shape) IS
	'the shape as a PostGIS geometry; an error for one on the sphere';

-- A cast that is told whether it is explicit must also apply the type modifier.
-- The planner inlines this, which STRICT would prevent.
CREATE FUNCTION de9im_geometry(shape de9im_shape, modifier integer, is_explicit boolean)
	RETURNS geometry
	LANGUAGE sql IMMUTABLE PARALLEL SAFE
	RETURN CASE
		WHEN modifier < 0 AND is_explicit THEN de9im_geometry(shape)
		WHEN modifier < 0 THEN de9im_planar_geometry(shape)
		WHEN is_explicit THEN geometry(de9im_geometry(shape), modifier, true)
		ELSE geometry(de9im_planar_geometry(shape), modifier, false) END;
COMMENT ON FUNCTION de9im_geometry(de9im_shape, integer, boolean) IS
	'the cast to geometry, which takes a shape off the sphere only if it is explicit';

CREATE CAST (de9im_shape AS geometry)
	WITH FUNCTION de9im_geometry(de9im_shape, integer, boolean) AS IMPLICIT;
COMMENT ON CAST (de9im_shape AS geometry) IS
	'passes a shape to PostGIS with no copy';

CREATE FUNCTION de9im_postgis_geography(shape de9im_shape)
	RETURNS geography
	LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
	RETURN geography(de9im_geometry(shape));
COMMENT ON FUNCTION de9im_postgis_geography(de9im_shape) IS
	'the shape as a PostGIS geography';

-- Were it implicit too, PostGIS's functions on a shape would be ambiguous.
CREATE CAST (de9im_shape AS geography)
	WITH FUNCTION de9im_postgis_geography(de9im_shape) AS ASSIGNMENT;
COMMENT ON CAST (de9im_shape AS geography) IS
	'passes a shape to PostGIS as a geography';

