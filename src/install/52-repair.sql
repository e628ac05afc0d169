-- Repairs of coverages and networks

CREATE FUNCTION de9im_repair(
	layer regclass,
	max_move float8,
	rules text[] DEFAULT NULL,
	priority text DEFAULT NULL,
	locked text DEFAULT NULL,
	filter text DEFAULT NULL,
	id_column text DEFAULT NULL,
	geom_column text DEFAULT NULL,
	units text DEFAULT NULL,
	apply boolean DEFAULT false)
	RETURNS TABLE (id text, old_geom de9im_shape, new_geom de9im_shape,
		moved float8, message text)
	AS 'MODULE_PATHNAME'
	LANGUAGE C VOLATILE PARALLEL UNSAFE COST 10000;
COMMENT ON FUNCTION de9im_repair(regclass, float8, text[], text, text, text, text, text,
		text, boolean) IS
	'the changes that would mend a layer''s faults, which it makes only if asked to';
