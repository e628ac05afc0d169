-- What the nearest scan asks of an index

ALTER OPERATOR FAMILY de9im_geometry_ops USING gist
	ADD FUNCTION 8 (geometry, geometry) de9im_gist_distance(internal, de9im_shape, smallint, oid, internal);

