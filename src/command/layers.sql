-- Turns the table "staged", which GDAL fills, into a layer

CREATE SCHEMA file;
CREATE SCHEMA command;

CREATE TABLE command.layers (
	number integer PRIMARY KEY,
	name text,
	relation regclass,
	fid_column text,		-- the file's names, if it has any
	geom_column text,
	shape_column text,		-- the table's name for the latter
	declared_type text,		-- NULL if the file takes any type
	srid integer,
	units text,
	dimension integer,		-- the commonest
	row_count bigint
);

CREATE PROCEDURE command.forget_layers() LANGUAGE sql SET client_min_messages = warning AS $$
	DROP SCHEMA file CASCADE;
	CREATE SCHEMA file;
	TRUNCATE command.layers;
$$;

CREATE FUNCTION command.find_column(relation regclass, name text) RETURNS text
RETURN (SELECT attname FROM pg_attribute
	WHERE attrelid = relation AND attnum > 0 AND lower(attname) = lower(name)
	ORDER BY attnum LIMIT 1);

-- Lists the columns that hold the file's attributes, for a SELECT.
CREATE FUNCTION command.attributes(relation regclass) RETURNS text
RETURN (SELECT coalesce(string_agg(format(', %I', attname), '' ORDER BY attnum), '') FROM pg_attribute
	WHERE attrelid = relation AND attnum > 0 AND NOT attisdropped AND attname NOT LIKE 'de9im\_%');

-- NULL for a shape that is empty, or that PostGIS cannot hold.
CREATE FUNCTION command.dimension(shape de9im_shape) RETURNS integer LANGUAGE plpgsql AS $$
BEGIN
	RETURN CASE WHEN NOT ST_IsEmpty(shape::geometry) THEN ST_Dimension(shape::geometry) END;
EXCEPTION WHEN data_exception OR feature_not_supported OR program_limit_exceeded THEN
	RETURN NULL;
END
$$;

-- Faults name their rows by the primary key: the id column, or else the feature
-- id.  Where an id is missing or repeated, they give both.
CREATE PROCEDURE command.add_key(layer command.layers, id text) LANGUAGE plpgsql AS $$
DECLARE
	is_key boolean;
BEGIN
	EXECUTE format($sql$SELECT count(DISTINCT %1$I::text) FILTER (WHERE %1$I::text = btrim(%1$I::text))
		= count(*) FROM %2$s$sql$, id, layer.relation) INTO is_key;
	IF NOT is_key THEN
		EXECUTE format($sql$
			ALTER TABLE %2$s ADD de9im_id text;
			UPDATE %2$s SET de9im_id = CASE WHEN de9im_count = 1 AND de9im_text <> '' THEN de9im_text
				ELSE ltrim(format('%%s (row %%s)', de9im_text, de9im_fid)) END
			FROM (SELECT de9im_fid, btrim(%1$I::text), count(*) OVER (PARTITION BY btrim(%1$I::text))
				FROM %2$s) AS ids (de9im_number, de9im_text, de9im_count)
			WHERE de9im_fid = de9im_number$sql$, id, layer.relation);
		id := 'de9im_id';
	END IF;
	EXECUTE format('ALTER TABLE %s ADD PRIMARY KEY (%I)', layer.relation, id);
END
$$;

-- The query gives de9im_fid, the attributes, and the shapes in layer.shape_column.
CREATE PROCEDURE command.add_layer(layer command.layers, query text, id text) LANGUAGE plpgsql AS $$
BEGIN
	EXECUTE format('CREATE TABLE file.%I AS %s', layer.name, query);
	GET DIAGNOSTICS layer.row_count = ROW_COUNT;
	layer.relation := format('file.%I', layer.name);
	id := coalesce(command.find_column(layer.relation, 'id'), id);
	CALL command.add_key(layer, id);
	RAISE INFO '% has % rows, which go by %', layer.name, layer.row_count,
		CASE id WHEN 'de9im_fid' THEN 'their numbers' ELSE format('the column "%s"', id) END;

	EXECUTE format($sql$
		SELECT mode() WITHIN GROUP (ORDER BY dimension),
			mode() WITHIN GROUP (ORDER BY ST_SRID(shape::geometry))
		FROM (SELECT %1$I FROM %2$s WHERE %1$I IS NOT NULL ORDER BY hashint8(de9im_fid) LIMIT 1000) AS sample (shape),
			command.dimension(shape) AS dimension
		WHERE dimension IS NOT NULL$sql$, layer.shape_column, layer.relation)
	INTO layer.dimension, layer.srid;
	SELECT 'metres' INTO layer.units FROM spatial_ref_sys WHERE srid = layer.srid AND srtext LIKE 'GEOG%';

	EXECUTE format('ANALYZE %s', layer.relation);
	INSERT INTO command.layers SELECT (layer).*;
END
$$;

-- A GeoPackage's geometry is WKB after a header, whose flags give its length.
CREATE FUNCTION command.read_blob(blob bytea, srid integer) RETURNS de9im_shape
RETURN ST_SetSRID(substr(blob, ('{9,41,57,57,73}'::integer[])[(get_byte(blob, 3) >> 1 & 7) + 1])
	::de9im_shape::geometry, srid);

CREATE PROCEDURE command.add_gis_layer(number integer, name text, driver text, fid_column text, geom_column text)
LANGUAGE plpgsql AS $$
DECLARE
	layer command.layers := (number, name, NULL, nullif(fid_column, ''), nullif(geom_column, ''),
		NULL, NULL, NULL, NULL, NULL, NULL);
BEGIN
	-- A GeoPackage has two stand-ins for a CRS that is not known.
	SELECT CASE WHEN srtext ILIKE '%["Undefined %' THEN 0 ELSE srid END,
		CASE WHEN driver NOT IN ('ESRI Shapefile', 'GeoJSON') THEN type END
	INTO layer.srid, layer.declared_type
	FROM geometry_columns LEFT JOIN spatial_ref_sys USING (srid)
	WHERE (f_table_schema, f_table_name) = ('public', 'declared');

	layer.shape_column := coalesce(layer.geom_column, 'geom');
	IF command.find_column('staged', layer.shape_column) IS NOT NULL THEN
		layer.shape_column := 'de9im_geom';
	END IF;
	CALL command.add_layer(layer, format($sql$
		SELECT de9im_fid %s, command.read_blob(decode(nullif(de9im_blob, ''), 'hex'), %s) AS %I FROM staged$sql$,
		command.attributes('staged'), layer.srid, layer.shape_column), 'de9im_fid');
END
$$;
