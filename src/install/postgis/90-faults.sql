-- The faults as GIS layers
--
-- A layer has one type of geometry, and a location may mix all three, so each
-- view shows the parts of one dimension.  The type is left undeclared: given
-- a type without an SRID, QGIS would not look at the rows to find the SRID.
--
-- The upgrade runs this file too, which keeps the views' privileges.

CREATE OR REPLACE VIEW de9im_fault_points WITH (security_invoker) AS
	SELECT fault_id, rule_name, id, other_id, matrix, reach, message, accepted,
		ST_Multi(ST_Force2D(part)) AS geom,
		nearest_id, nearest_distance, is_new, ST_SRID(part) AS srid, is_bad_row
	FROM de9im_faults, ST_CollectionExtract(location::geometry, 1) AS part
	WHERE NOT ST_IsEmpty(part);
COMMENT ON VIEW de9im_fault_points IS
	'the points in the locations of de9im_faults, as a layer with the key fault_id';

CREATE OR REPLACE VIEW de9im_fault_lines WITH (security_invoker) AS
	SELECT fault_id, rule_name, id, other_id, matrix, reach, message, accepted,
		ST_Multi(ST_Force2D(part)) AS geom,
		nearest_id, nearest_distance, is_new, ST_SRID(part) AS srid, is_bad_row
	FROM de9im_faults, ST_CollectionExtract(location::geometry, 2) AS part
	WHERE NOT ST_IsEmpty(part);
COMMENT ON VIEW de9im_fault_lines IS
	'the lines in the locations of de9im_faults, as a layer with the key fault_id';

CREATE OR REPLACE VIEW de9im_fault_areas WITH (security_invoker) AS
	SELECT fault_id, rule_name, id, other_id, matrix, reach, message, accepted,
		ST_Multi(ST_Force2D(part)) AS geom,
		nearest_id, nearest_distance, is_new, ST_SRID(part) AS srid, is_bad_row
	FROM de9im_faults, ST_CollectionExtract(location::geometry, 3) AS part
	WHERE NOT ST_IsEmpty(part);
COMMENT ON VIEW de9im_fault_areas IS
	'the areas in the locations of de9im_faults, as a layer with the key fault_id';

