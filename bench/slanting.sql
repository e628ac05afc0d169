-- Shapes of long segments whose boxes all overlap, or that a ray crosses by
-- the thousand.  The two shapes interleave, and their contacts grow no faster
-- than their vertices.  The cache is off, so that each run builds its indexes.

INSERT INTO growths (suite, name, size, setup, query, prelude)
SELECT 'slanting', name || suffix, CASE name WHEN 'diagonals' THEN 10000 ELSE 3000 END,
	format('CREATE TABLE h AS
		SELECT ST_Collect(g ORDER BY i) FILTER (WHERE mod(i, 2) = 0) AS a,
			ST_Collect(g ORDER BY i) FILTER (WHERE mod(i, 2) = 1) AS b
		FROM (VALUES (2 * %%s)) s (n), generate_series(0, n - 1) i, ST_Rotate(%s, radians(%s)) g',
		member, degrees),
	'SELECT de9im_relate(a, b) FROM h',
	uncached()
FROM (VALUES
	('diagonals', '{0,30,100}'::integer[],
		'ST_MakeLine(ST_Point(i / 2.0, 0), ST_Point(i / 2.0 + 1e5, 1e5))'),
	('staggered_diagonals', '{0}', $$ST_Translate(
		ST_MakeLine(ST_Point(i / 2.0, 0), ST_Point(i / 2.0 + 1e5, 1e5)),
		mod(i * 7919::bigint, 100003), mod(i * 7919::bigint, 100003))$$),
	('strips', '{0,45}', 'ST_MakeEnvelope(i, 0, i + 0.5, 1e5)'),
	('touching_strips', '{0}', 'ST_Affine(ST_MakeEnvelope(i, 0, i + 1, 1e5), 1, 1, 0, 1, 0, 0)'),
	('spokes', '{0}', 'ST_Rotate(ST_MakeLine(ST_Point(1, 0), ST_Point(1000, 0)), 2 * pi() * i / n)'),
	('nested_bands', '{0,30}', $$ST_MakePolygon(ST_ExteriorRing(ST_Expand(ST_Point(0, 0), i + 1.5)),
		ARRAY[ST_ExteriorRing(ST_Expand(ST_Point(0, 0), i + 1))])$$)
	) l (name, angles, member),
	unnest(angles) degrees,
	coalesce('_' || nullif(degrees, 0), '') suffix;

INSERT INTO growths (suite, name, size, setup, query, prelude)
SELECT suite, 'validate_' || name, size, setup, 'SELECT count(*) FROM h, de9im_validate(a)', prelude
FROM growths WHERE name IN ('strips_45', 'nested_bands_30');

INSERT INTO sections VALUES
	(60.5, $$SELECT growth_section('Interleaved shapes, at ten times the members', 'slanting')$$);
