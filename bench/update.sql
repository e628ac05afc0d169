-- An UPDATE that tags each city with its country.  Its baseline is the join as
-- a SELECT, and then the same rows written with no join.  Each run takes its
-- writes back, so that all start from the same rows.  PostGIS gets its expert
-- form, since in the plain one it prepares a country for nearly every city.

CREATE FUNCTION rows_written(command text) RETURNS bigint
	LANGUAGE plpgsql
	AS $$
DECLARE
	written bigint;
BEGIN
	EXECUTE command;
	GET DIAGNOSTICS written = ROW_COUNT;
	RAISE SQLSTATE 'UNDO0';
EXCEPTION WHEN SQLSTATE 'UNDO0' THEN
	RETURN written;
END
$$;

INSERT INTO comparisons (suite, name, setup, de9im, baseline, plain)
SELECT 'update', 'tag_cities', $$
	CREATE TABLE tagged AS
	SELECT id, name, geom, NULL::integer AS country,
		EXISTS (SELECT FROM countries a WHERE de9im_contains(a.geom, b.geom)) AS is_on_land
	FROM cities b$$, $$
	SELECT rows_written(
		'UPDATE tagged b SET country = a.id FROM countries a WHERE de9im_contains(a.geom, b.geom)')$$, $$
	SELECT count(*), rows_written('UPDATE tagged SET country = 0 WHERE is_on_land')
	FROM countries a JOIN tagged b ON de9im_contains(a.geom, b.geom)$$,
	format('SELECT rows_written(%L)', 'UPDATE tagged t SET country = s.country FROM (SELECT a.id AS country, b.id FROM ' ||
		pinned('countries', 'cities', 'ST_Contains(a.geom, b.geom)') || ') s WHERE s.id = t.id');

INSERT INTO sections VALUES
	(24, $$SELECT baseline_section('A join in an UPDATE', 'update', 'join and bare writes', 1.5)$$);
