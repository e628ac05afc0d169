-- Checks take a snap, filters and units.

CREATE FUNCTION de9im_check(
	rule text,
	layer regclass,
	other regclass DEFAULT NULL,
	tolerance float8 DEFAULT 0,
	id_column text DEFAULT NULL,
	geom_column text DEFAULT NULL,
	other_id_column text DEFAULT NULL,
	other_geom_column text DEFAULT NULL,
	snap float8 DEFAULT 0,
	filter text DEFAULT NULL,
	other_filter text DEFAULT NULL,
	pair_filter text DEFAULT NULL,
	units text DEFAULT NULL)
	RETURNS TABLE (id text, other_id text, matrix text, location de9im_shape,
		reach float8, message text)
	AS 'MODULE_PATHNAME'
	LANGUAGE C STABLE PARALLEL UNSAFE COST 10000;
COMMENT ON FUNCTION de9im_check(text, regclass, regclass, float8, text, text, text, text,
		float8, text, text, text, text) IS
	'the faults of a layer under a topology rule, with the place and reach of each';
CALL de9im_supersede(
	'de9im_check(text, regclass, regclass, float8, text, text, text, text)'::regprocedure,
	'de9im_check(text, regclass, regclass, float8, text, text, text, text, float8, text, text, text, text)'::regprocedure);

CREATE FUNCTION de9im_neighbours(
	layer regclass,
	relation text DEFAULT 'queen',
	id_column text DEFAULT NULL,
	geom_column text DEFAULT NULL,
	snap float8 DEFAULT 0,
	filter text DEFAULT NULL)
	RETURNS TABLE (id text, other_id text, matrix text)
	AS 'MODULE_PATHNAME'
	LANGUAGE C STABLE PARALLEL UNSAFE COST 10000;
COMMENT ON FUNCTION de9im_neighbours(regclass, text, text, text, float8, text) IS
	'the ordered pairs of a layer''s rows that have a relation';
CALL de9im_supersede(
	'de9im_neighbours(regclass, text, text, text)'::regprocedure,
	'de9im_neighbours(regclass, text, text, text, float8, text)'::regprocedure);
