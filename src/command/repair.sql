-- Repairing a layer, and writing it

CREATE TABLE changes (fid bigint PRIMARY KEY, geom geometry);

-- Fills "changes", and says what is in it.
CREATE FUNCTION command.repair(number integer, max_move float8, OUT summary text) LANGUAGE plpgsql AS $$
DECLARE
	layer command.layers := (SELECT layers FROM command.layers WHERE layers.number = repair.number);
	types text[];
	moved float8;
BEGIN
	TRUNCATE changes;
	IF layer.dimension > 0 THEN
		-- The repair keeps to the type of the column.
		EXECUTE format($sql$SELECT array_agg(DISTINCT rtrim(GeometryType(geom), 'M') || ('{"",M,Z,ZM}'::text[])[ST_Zmflag(geom) + 1])
			FROM (SELECT %I::geometry FROM %s) AS shapes (geom) WHERE geom IS NOT NULL$sql$,
			layer.shape_column, layer.relation) INTO types;
		IF cardinality(types) = 1 AND rtrim(types[1], 'ZM') = rtrim(layer.declared_type, 'M') THEN
			EXECUTE format('ALTER TABLE %s ALTER %I TYPE geometry(%s, %s) USING %2$I::geometry',
				layer.relation, layer.shape_column, types[1], layer.srid);
		END IF;

		WITH repaired AS MATERIALIZED (
			SELECT * FROM de9im_repair(layer.relation, max_move, id_column => 'de9im_fid', units => layer.units)),
		kept AS (INSERT INTO changes SELECT id::bigint, new_geom::geometry FROM repaired)
		SELECT max(repaired.moved) INTO moved FROM repaired;
	END IF;
	summary := format('%s: %s of %s rows changed%s', layer.name, (SELECT count(*) FROM changes), layer.row_count,
		', by at most ' || trim_scale(round(moved::numeric, 9)));
END
$$;

-- What ogr2ogr needs so that it writes the whole layer to a file of this name.
CREATE FUNCTION command.output_options(number integer, file text, OUT options text[]) LANGUAGE plpgsql AS $$
DECLARE
	layer command.layers := (SELECT layers FROM command.layers WHERE layers.number = output_options.number);
	format text := substring(lower(file) FROM '[^.]*$');
	types text[];
BEGIN
	options := ARRAY['-nln', layer.name] || CASE format
		WHEN 'gpkg' THEN ARRAY['-preserve_fid', '-lco', 'GEOMETRY_NAME=' || layer.shape_column, '-lco', 'FID=' || coalesce(
			layer.fid_column, CASE WHEN command.find_column(layer.relation, 'fid') IS NULL THEN 'fid' END, 'feature_id')]
		WHEN 'shp' THEN '{-lco,ENCODING=UTF-8}'
		WHEN 'csv' THEN ARRAY['-lco', 'GEOMETRY=AS_WKT', '-lco', 'GEOMETRY_NAME=' || layer.shape_column]
		-- Its index would sort the rows, and drop those with no geometry.
		WHEN 'fgb' THEN '{-lco,SPATIAL_INDEX=NO}'
		-- GeoJSON takes its precision in decimal places, or else rounds.
		WHEN 'geojson' THEN '{-preserve_fid,-lco,COORDINATE_PRECISION=25}'
		WHEN 'json' THEN '{-preserve_fid,-lco,COORDINATE_PRECISION=25}'
	END;
	IF coalesce(layer.srid, 0) = 0 THEN
		options := options || '{-a_srs,NONE}';
	END IF;

	-- A shapefile's layer of polygons holds multipolygons too, but no other's does.
	EXECUTE format($sql$SELECT array_agg(DISTINCT GeometryType(geom)) FROM (
		SELECT %I::geometry FROM %s UNION ALL SELECT geom FROM changes) AS shapes (geom) WHERE geom IS NOT NULL$sql$,
		layer.shape_column, layer.relation) INTO types;
	IF layer.declared_type IS NULL AND format IN ('gpkg', 'fgb') AND cardinality(types) > 1 THEN
		options := options || '{-nlt,PROMOTE_TO_MULTI}';
	END IF;
END
$$;
