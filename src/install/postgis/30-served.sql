-- What de9im.serve_postgis plans in place of PostGIS's tests of distance, and of
-- its predicates on geography.  They call PostGIS for the pairs that are in doubt.

CREATE FUNCTION de9im_st_dwithin(a geometry, b geometry, distance float8)
	RETURNS boolean
	AS 'MODULE_PATHNAME'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100 SUPPORT de9im_support;
COMMENT ON FUNCTION de9im_st_dwithin(geometry, geometry, float8) IS
	'for de9im.serve_postgis: ST_DWithin(a, b, distance)';

CREATE FUNCTION de9im_st_distance_lt(a geometry, b geometry, distance float8)
	RETURNS boolean
	AS 'MODULE_PATHNAME'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100 SUPPORT de9im_support;
COMMENT ON FUNCTION de9im_st_distance_lt(geometry, geometry, float8) IS
	'for de9im.serve_postgis: ST_Distance(a, b) < distance';

CREATE FUNCTION de9im_st_distance_le(a geometry, b geometry, distance float8)
	RETURNS boolean
	AS 'MODULE_PATHNAME'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100 SUPPORT de9im_support;
COMMENT ON FUNCTION de9im_st_distance_le(geometry, geometry, float8) IS
	'for de9im.serve_postgis: ST_Distance(a, b) <= distance';

CREATE FUNCTION de9im_st_dwithin(a geography, b geography, distance float8, use_spheroid boolean)
	RETURNS boolean
	AS 'MODULE_PATHNAME'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100 SUPPORT de9im_support;
COMMENT ON FUNCTION de9im_st_dwithin(geography, geography, float8, boolean) IS
	'for de9im.serve_postgis: ST_DWithin(a, b, distance, use_spheroid)';

CREATE FUNCTION de9im_st_distance_lt(a geography, b geography, distance float8, use_spheroid boolean)
	RETURNS boolean
	AS 'MODULE_PATHNAME'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100 SUPPORT de9im_support;
COMMENT ON FUNCTION de9im_st_distance_lt(geography, geography, float8, boolean) IS
	'for de9im.serve_postgis: ST_Distance(a, b, use_spheroid) < distance';

CREATE FUNCTION de9im_st_distance_le(a geography, b geography, distance float8, use_spheroid boolean)
	RETURNS boolean
	AS 'MODULE_PATHNAME'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100 SUPPORT de9im_support;
COMMENT ON FUNCTION de9im_st_distance_le(geography, geography, float8, boolean) IS
	'for de9im.serve_postgis: ST_Distance(a, b, use_spheroid) <= distance';

CREATE FUNCTION de9im_st_intersects(a geography, b geography)
	RETURNS boolean
	AS 'MODULE_PATHNAME'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100 SUPPORT de9im_support;
COMMENT ON FUNCTION de9im_st_intersects(geography, geography) IS
	'for de9im.serve_postgis: ST_Intersects(a, b)';

CREATE FUNCTION de9im_st_covers(a geography, b geography)
	RETURNS boolean
	AS 'MODULE_PATHNAME'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100 SUPPORT de9im_support;
COMMENT ON FUNCTION de9im_st_covers(geography, geography) IS
	'for de9im.serve_postgis: ST_Covers(a, b)';

CREATE FUNCTION de9im_st_coveredby(a geography, b geography)
	RETURNS boolean
	AS 'MODULE_PATHNAME'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100 SUPPORT de9im_support;
COMMENT ON FUNCTION de9im_st_coveredby(geography, geography) IS
	'for de9im.serve_postgis: ST_CoveredBy(a, b)';

