-- Turns the rows of text in the table "file" into the table "layer".

\set VERBOSITY terse

-- Spreadsheets quote the fields of TSV too, which COPY was told to keep.
UPDATE file SET fields = ARRAY(
	SELECT nullif(btrim(CASE WHEN field LIKE '"%"'
		THEN replace(substr(field, 2, length(field) - 2), '""', '"')
		ELSE field END), '')
	FROM unnest(fields) AS field);
DELETE FROM file WHERE num_nonnulls(VARIADIC fields) = 0;

-- The geometry column is that of the first field that reads as a shape.
CREATE FUNCTION pg_temp.find_shape(OUT first_line integer, OUT geometry integer)
LANGUAGE plpgsql AS $$
DECLARE
	field text;
BEGIN
	FOR first_line, geometry, field IN
		SELECT line, position, value
		FROM (SELECT * FROM file ORDER BY line LIMIT 10000) AS top,
			unnest(fields) WITH ORDINALITY AS cell (value, position)
		WHERE value IS NOT NULL
		ORDER BY line, position
	LOOP
		BEGIN
			PERFORM field::de9im_shape;
			RETURN;
		EXCEPTION WHEN data_exception OR feature_not_supported THEN
		END;
	END LOOP;
	RAISE 'found no rows with a geometry, in WKT or hex WKB; if a CSV file has lines above its header, remove them';
END
$$;
SELECT * FROM pg_temp.find_shape() \gset

-- Above that field, a header has a name where a damaged shape has coordinates.
CREATE TEMP TABLE header AS
SELECT * FROM file
WHERE line < :first_line AND fields[:geometry] !~ '^[\d{]|\d\s+[-\d]' AND (fields[1] ~ '^\d+$') IS NOT TRUE
ORDER BY line DESC LIMIT 1;

DELETE FROM file
WHERE line <= (SELECT line FROM header)
	OR (line < :first_line AND num_nonnulls(VARIADIC fields) = 1 AND fields[1] ~ '\s' AND :geometry > 1);

CREATE TEMP TABLE columns AS
SELECT position, coalesce(lower((SELECT fields[position] FROM header)), position::text) AS heading
FROM generate_series(1, (SELECT max(cardinality(fields)) FROM file)) AS position
WHERE position <> :geometry;

-- The id is the column "id", or else the first, if it tells all the rows apart.
CREATE TEMP TABLE candidates AS
SELECT * FROM columns
WHERE heading = 'id' OR position = (SELECT min(position) FROM columns WHERE heading <> 'name');

DO $$
DECLARE
	note integer;
BEGIN
	FOR note IN
		DELETE FROM file
		WHERE NOT EXISTS (
			SELECT FROM generate_subscripts(fields, 1) AS position
			WHERE fields[position] IS NOT NULL AND position NOT IN (
				SELECT position FROM columns EXCEPT SELECT position FROM candidates))
		RETURNING line
	LOOP
		RAISE INFO 'row % has neither an id nor a geometry, and is left out', note;
	END LOOP;
END
$$;

CREATE TEMP TABLE key AS
SELECT * FROM candidates
WHERE (SELECT count(DISTINCT fields[position]) = count(*) FROM file)
ORDER BY heading <> 'id', position LIMIT 1;

-- The name is the column "name", or else the other of two.
CREATE TEMP TABLE label AS
SELECT * FROM columns
WHERE heading = 'name'
	OR (position = (SELECT max(position) FROM columns) AND (SELECT count(*) FROM columns) = 2
		AND position NOT IN (SELECT position FROM key))
ORDER BY heading <> 'name', position LIMIT 1;

CREATE FUNCTION pg_temp.read_shape(field text, line integer, "position" integer)
RETURNS de9im_shape LANGUAGE plpgsql AS $$
BEGIN
	RETURN field::de9im_shape;
EXCEPTION WHEN OTHERS THEN
	RAISE 'row %, column %: %', line, "position", SQLERRM;
END
$$;

CREATE TABLE layer (id text PRIMARY KEY, name text, geom de9im_shape, line integer);
INSERT INTO layer
SELECT coalesce(fields[(SELECT position FROM key)], row_number() OVER (ORDER BY line)::text),
	fields[(SELECT position FROM label)],
	pg_temp.read_shape(fields[:geometry], line, :geometry), line
FROM file;
DROP TABLE file;
ANALYZE layer;

SELECT coalesce((SELECT 'Ids come from column ' || heading FROM key),
	'Rows are numbered from 1, since no id column has a different value in each') AS ids \gset
\warn :ids.
