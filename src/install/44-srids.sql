-- An index search that notices when its shape has the wrong SRID

CREATE FUNCTION de9im_index_search_box(shape de9im_shape, distance float8, part text,
		index regclass, index_column integer)
	RETURNS de9im_shape
	AS 'MODULE_PATHNAME'
	LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION de9im_index_search_box(de9im_shape, float8, text, regclass, integer) IS
	'planner support: a search box, which is endless if the rows of the index have another SRID';

-- The planner does not evaluate a volatile function, even for an estimate.
CREATE FUNCTION de9im_small_search_box(shape de9im_shape, distance float8, part text,
		index regclass, index_column integer)
	RETURNS de9im_shape
	AS 'MODULE_PATHNAME', 'de9im_index_search_box'
	LANGUAGE C VOLATILE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION de9im_small_search_box(de9im_shape, float8, text, regclass, integer) IS
	'planner support: de9im_index_search_box, for a search that needs no further estimate';

