-- Turns the text in the table "file" into the table "layer".

\set VERBOSITY terse

-- Spreadsheets quote the fields of TSV too, which COPY was told to keep.
CREATE FUNCTION pg_temp.unquoted(field text) RETURNS text
RETURN CASE WHEN :'quote' <> '"' AND field LIKE '"%"'
	THEN replace(substr(field, 2, length(field) - 2), '""', '"')
	ELSE field END;

UPDATE file SET
	id = nullif(btrim(pg_temp.unquoted(id)), ''),
	name = btrim(pg_temp.unquoted(name)),
	geometry = nullif(btrim(pg_temp.unquoted(geometry)), '');
DELETE FROM file WHERE concat(id, name, geometry) = '';

CREATE TABLE layer (id text PRIMARY KEY, name text, geom de9im_shape, line integer);

DO $$
DECLARE
	entry record;
	first integer := (SELECT min(line) FROM file);
	shape de9im_shape;
BEGIN
	FOR entry IN SELECT * FROM file ORDER BY line LOOP
		BEGIN
			shape := entry.geometry;
		EXCEPTION WHEN OTHERS THEN
			IF entry.line = first AND entry.id !~ '\d' AND entry.geometry !~ '\d\s' THEN
				RAISE INFO 'line % is taken as a header', entry.line;
				CONTINUE;
			END IF;
			RAISE 'line %, column 3: %', entry.line, SQLERRM;
		END;

		IF entry.id IS NULL THEN
			RAISE 'line % has no id', entry.line;
		END IF;
		INSERT INTO layer VALUES (entry.id, entry.name, shape, entry.line)
			ON CONFLICT DO NOTHING;
		IF NOT FOUND THEN
			RAISE 'line % repeats the id "%"', entry.line, entry.id;
		END IF;
	END LOOP;

	IF NOT EXISTS (SELECT FROM layer) THEN
		RAISE 'the file has no rows';
	END IF;
END
$$;

ANALYZE layer;
