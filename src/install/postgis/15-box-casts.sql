-- PostGIS's boxes as shapes, since casts do not chain through geometry
--
-- The bodies call functions and use no cast.  PostgreSQL records no dependency
-- on a cast, so pg_upgrade might restore a body before one that it needs.

CREATE FUNCTION de9im_shape_from_box(box box2d)
	RETURNS de9im_shape
	LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
	RETURN de9im_shape_from_bytea(ST_AsEWKB(geometry(box)));
COMMENT ON FUNCTION de9im_shape_from_box(box2d) IS
	'the box as a rectangle, a line or a point';

-- PostGIS's own cast gives a solid, whose upright faces have no area in plan.
CREATE FUNCTION de9im_shape_from_box(box box3d)
	RETURNS de9im_shape
	LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
	RETURN de9im_shape_from_bytea(ST_AsEWKB(ST_SetSRID(geometry(box2d(box)), ST_SRID(geometry(box)))));
COMMENT ON FUNCTION de9im_shape_from_box(box3d) IS
	'the box without its height, as a rectangle, a line or a point';

CREATE CAST (box2d AS de9im_shape)
	WITH FUNCTION de9im_shape_from_box(box2d) AS IMPLICIT;
COMMENT ON CAST (box2d AS de9im_shape) IS
	'passes a box, such as that of ST_Extent, to de9im';

CREATE CAST (box3d AS de9im_shape)
	WITH FUNCTION de9im_shape_from_box(box3d) AS IMPLICIT;
COMMENT ON CAST (box3d AS de9im_shape) IS
	'passes a box, such as that of ST_3DExtent, to de9im';

