-- Finds the header and the shapes among the fields of a text file

-- The geometry column is that of the first field that reads as a shape.
CREATE FUNCTION command.find_shape(OUT first_line bigint, OUT geometry integer) LANGUAGE plpgsql AS $$
DECLARE
	field text;
BEGIN
	FOR first_line, geometry, field IN
		SELECT line, position, value
		FROM (SELECT * FROM lines ORDER BY line LIMIT 10000) AS top,
			unnest(fields) WITH ORDINALITY AS cell (value, position)
		WHERE btrim(value) <> ''
		ORDER BY line, position
	LOOP
		BEGIN
			PERFORM field::de9im_shape;
			RETURN;
		EXCEPTION WHEN data_exception OR feature_not_supported THEN
		END;
	END LOOP;
	RAISE 'no column holds geometries, in WKT or hex WKB'
		USING HINT = 'If the file has lines above its header, remove them.';
END
$$;

CREATE FUNCTION command.read_field(field text, line bigint, "position" integer)
RETURNS de9im_shape LANGUAGE plpgsql AS $$
BEGIN
	IF field IS NULL THEN
		RAISE data_exception USING MESSAGE = 'the row ends before its geometry, or holds a NUL';
	END IF;
	RETURN nullif(nullif(btrim(field), ''), '\N')::de9im_shape;
EXCEPTION WHEN data_exception OR feature_not_supported OR program_limit_exceeded THEN
	RAISE 'row %, column %: %', line, "position", SQLERRM;
END
$$;

CREATE PROCEDURE command.add_text_layer(number integer, name text) LANGUAGE plpgsql AS $$
DECLARE
	layer command.layers := (number, name, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
	shapes record;
	header record;
	columns text;
	id_position integer;
	id_column text;
	note bigint;
BEGIN
	EXECUTE format('CREATE TEMP TABLE lines ON COMMIT DROP AS
		SELECT de9im_fid AS line, ARRAY[%s]::text[] AS fields FROM staged',
		ltrim(command.attributes('staged'), ','));
	DELETE FROM lines WHERE btrim(array_to_string(fields, '')) = '';
	shapes := command.find_shape();

	-- Above the first shape, a header has a name where a damaged shape has
	-- coordinates.  The row of the most names wins over a title or a row of units.
	SELECT * INTO header FROM lines
	WHERE line < shapes.first_line AND btrim(fields[shapes.geometry]) !~ '^$|^[\d{]|\d\s+[-\d]'
		AND (fields[1] ~ '^\d+$') IS NOT TRUE
	ORDER BY cardinality(array_remove(array_remove(fields, ''), NULL)) DESC, line DESC LIMIT 1;
	DELETE FROM lines WHERE line <= header.line;

	WITH heading AS (
		SELECT position, coalesce(nullif(btrim(header.fields[position]), ''),
			CASE WHEN header.line IS NULL AND (cardinality(fields), shapes.geometry) = (3, 3)
				THEN ('{id,name,geom}'::text[])[position] END,
			'field_' || position) AS heading
		FROM (SELECT fields FROM lines LIMIT 1) AS any_line, generate_subscripts(fields, 1) AS position),
	distinct_heading AS (
		SELECT position, heading || coalesce('_' || nullif(
			row_number() OVER (PARTITION BY lower(heading) ORDER BY position), 1), '') AS heading
		FROM heading)
	SELECT string_agg(format(CASE position WHEN shapes.geometry
				THEN 'command.read_field(fields[%1$s], line, %1$s) AS %2$I'
				ELSE 'fields[%s] AS %I' END, position, heading), ', ' ORDER BY position),
		min(heading) FILTER (WHERE position = shapes.geometry),
		(array_agg(position ORDER BY lower(heading) <> 'id', position) FILTER (WHERE position <> shapes.geometry))[1],
		(array_agg(heading ORDER BY lower(heading) <> 'id', position) FILTER (WHERE position <> shapes.geometry))[1]
	INTO columns, layer.shape_column, id_position, id_column
	FROM distinct_heading;

	FOR note IN
		DELETE FROM lines
		WHERE btrim(concat(fields[shapes.geometry], fields[id_position])) = ''
			OR (shapes.geometry > 1 AND fields[2] IS NULL)
		RETURNING line
	LOOP
		RAISE INFO 'row % is a note, with no geometry, and is left out', note;
	END LOOP;

	layer.geom_column := layer.shape_column;
	CALL command.add_layer(layer, format('SELECT line AS de9im_fid, %s FROM lines', columns),
		coalesce(id_column, 'de9im_fid'));
END
$$;

-- The query from which GDAL copies such a layer.
CREATE FUNCTION command.text_query(number integer) RETURNS text
RETURN (SELECT format('SELECT de9im_fid %s FROM %s', (
		SELECT string_agg(format(CASE attname WHEN shape_column THEN ', %I::geometry' ELSE ', %I' END, attname),
			'' ORDER BY attnum)
		FROM pg_attribute WHERE attrelid = relation AND attnum > 0 AND attname NOT LIKE 'de9im\_%'), relation)
	FROM command.layers WHERE layers.number = text_query.number);
