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

-- Titles and column names come before any text that could be a shape.
DO $$
DECLARE
	heading integer;
BEGIN
	FOR heading IN
		DELETE FROM file
		WHERE CASE WHEN geometry IS NULL THEN name = '' AND id ~ '\s' ELSE id !~ '^\d' END
			IS NOT FALSE
			AND line < (SELECT min(line) FROM file WHERE geometry ~* '\d\s|empty|\{|^(\\x)?0[01]')
		RETURNING line
	LOOP
		RAISE INFO 'line % is taken as a heading', heading;
	END LOOP;
END
$$;

CREATE TABLE layer (id text PRIMARY KEY, name text, geom de9im_shape, line integer);

DO $$
DECLARE
	entry record;
	shape de9im_shape;
BEGIN
	FOR entry IN SELECT * FROM file ORDER BY line LOOP
		BEGIN
			shape := entry.geometry;
		EXCEPTION WHEN OTHERS THEN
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
