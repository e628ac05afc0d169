-- Relations under a snap, and distances

\set square '''POLYGON((0 0,4 0,4 4,0 4,0 0))'''

-- Each pair gets the matrix of the pair that was meant, both ways round.
SELECT name, de9im_relate(a, b) AS exact, de9im_relate(a, b, snap => 0.01) AS snapped,
	de9im_relate(a, b, snap => 0.01) = de9im_relate(meant_a, b) AS as_meant,
	de9im_relate(b, a, snap => 0.01) = de9im_relate(b, meant_a) AS swapped,
	de9im_relate(a, b, snap => 0) = de9im_relate(a, b) AS zero_is_exact
FROM (VALUES
	('point beside a line', 'POINT(1 0.002)', 'POINT(1 0)', 'LINESTRING(0 0,4 0)'),
	('point by a line''s end', 'POINT(4.002 0.001)', 'POINT(4 0)', 'LINESTRING(0 0,4 0)'),
	('undershoot', 'LINESTRING(1 3,1 0.002)', 'LINESTRING(1 3,1 0)', 'LINESTRING(0 0,4 0)'),
	('overshoot', 'LINESTRING(1 3,1 -0.002)', 'LINESTRING(1 3,1 0)', 'LINESTRING(0 0,4 0)'),
	('crack', 'POLYGON((4.002 1,8 1,8 3,4.001 3,4.002 1))',
		'POLYGON((4 1,8 1,8 3,4 3,4 1))', :square),
	('sliver', 'POLYGON((3.998 1,8 1,8 3,4.001 3,3.998 1))',
		'POLYGON((4 1,8 1,8 3,4 3,4 1))', :square),
	('near twin', 'POLYGON((0.001 0,2 -0.002,4 0.002,4.001 4,0 3.999,0.001 0))', :square, :square),
	('crack between members',
		'GEOMETRYCOLLECTION(POLYGON((0 0,2 0,2 4,0 4,0 0)),POLYGON((2.002 0,4 0,4 4,2.001 4,2.002 0)))',
		:square, :square),
	('stub at a shared end', 'LINESTRING(0 0,4 0,4.001 0)', 'LINESTRING(0 0,4 0)', 'LINESTRING(0 0,4 0)'),
	('stub at a shared start', 'LINESTRING(-0.001 0.001,0 0,4 0)', 'LINESTRING(0 0,4 0)', 'LINESTRING(0 0,4 0)'),
	('beyond the snap', 'POINT(1 -0.011)', 'POINT(1 -1)', :square),
	('empty', 'POINT EMPTY', 'POINT EMPTY', :square)
) pairs (name, a, meant_a, b);

-- Two ends that snap together are one place to the boundary rules.
SELECT rule, de9im_relate(a, 'POINT(1 0)', rule, 0.01),
	de9im_relate('MULTILINESTRING((0 0,1 0),(1 0,2 0))', 'POINT(1 0)', rule) AS meant
FROM generate_series(1, 4) rule,
	concat('MULTILINESTRING((0 0,0.999 0),(1.001 0,2 0))') a;

-- A spike that collapses stays as a line.  A shape that would collapse whole
-- keeps its dimension.
SELECT * FROM de9im_snap(
	'POLYGON((0 0,4 0,4 2,8 2.001,4 2.002,4 4,0 4,0 0))', 'LINESTRING(4 2,9 2)', 0.01);
SELECT * FROM de9im_snap('POLYGON((1 0.001,2 0.001,2 0.002,1 0.001))', 'LINESTRING(0 0,4 0)', 0.01);

-- What does not move is as it came.
SELECT * FROM de9im_snap('SRID=2056;POINT Z (1 0.002 7)', 'SRID=2056;LINESTRING(0 0,4 0)', 0.01);

SELECT * FROM de9im_locate('LINESTRING(1 3,1 0.002)', 'LINESTRING(0 0,4 0)', snap => 0.01)
WHERE cell IN ('II', 'BI');

SELECT de9im_draw(a, b, 0.01) <> de9im_draw(a, b) AS shows_the_snap,
	de9im_draw(a, b, 0) = de9im_draw(a, b) AS zero_is_exact
FROM concat('POINT(1 0.002)') a, concat('LINESTRING(0 0,4 0)') b;

-- The distance is the least for which de9im_dwithin holds.
SELECT name, d, de9im_dwithin(a, b, d) AS within,
	de9im_relate(a, b, 'intersects', d) AS intersects,
	CASE WHEN d > 0 THEN de9im_dwithin(a, b, least(d * (1 - 2 ^ -53), d - 5e-324)) END AS within_less
FROM (VALUES
	('3, 4, 5', 'POINT(7 8)', :square),
	('root of 2, rounded up', 'POINT(5 5)', :square),
	('inside', 'POINT(1 1)', :square),
	('in a hole', 'POINT(4 4)', 'POLYGON((0 0,9 0,9 9,0 9,0 0),(2 1,8 1,8 8,2 8,2 1))'),
	('crossing', 'LINESTRING(0 0,2 2)', 'LINESTRING(0 2,2 0)'),
	('parallel', 'LINESTRING(0 0,9 0)', 'LINESTRING(3 0.5,4 0.5)'),
	('tiny', 'POINT(0 0)', 'POINT(5e-324 0)'),
	('huge', 'POINT(-8e307 0)', 'POINT(8e307 0)')
) pairs (name, a, b), de9im_distance(a, b) d;

SELECT de9im_distance('POINT EMPTY', :square) IS NULL AS no_distance,
	de9im_dwithin('POINT EMPTY', :square, 'Infinity') AS empty_within,
	de9im_dwithin('POINT(1e308 0)', 'POINT(-1e308 0)', 'Infinity') AS far_within;

-- A bare integer is a boundary rule, and any other number a snap.
\set pair '''POINT(0 0.5)'', ''LINESTRING(0 0,4 0)'''
SELECT de9im_relate(:pair, 1) AS integer, de9im_relate(:pair, 1::smallint) AS smallint,
	de9im_relate(:pair, 1.0) AS numeric, de9im_relate(:pair, 1::real) AS real,
	de9im_relate(:pair, snap => 1) AS named, de9im_relate(:pair, 3, 1) AS rule_and_snap,
	de9im_relate(:pair, 'touches', 1) AS relation_and_snap;

-- Drivers leave the types of parameters open.
PREPARE relation AS SELECT de9im_relate($1, $2, $3);
PREPARE named_rule AS SELECT de9im_relate($1, $2, boundary_rule => $3);
PREPARE named_snap AS SELECT de9im_relate($1, $2, snap => $3);
PREPARE relation_and_snap AS SELECT de9im_relate($1, $2, $3, $4);
PREPARE on_matrix AS SELECT de9im_touches($1, $2, $3);
SELECT name, parameter_types FROM pg_prepared_statements ORDER BY name;

\set VERBOSITY sqlstate
SELECT de9im_relate(:pair, snap => -1);
\set VERBOSITY default
SELECT de9im_relate(:pair, snap => 'NaN');
SELECT de9im_relate(:pair, 1, 'Infinity'::float8);
SELECT de9im_relate('POINT(0 0)', 'POINT(9 9)', 'touches', -1);
SELECT de9im_relate('POINT EMPTY', 'POINT(9 9)', 'intersects', 'Infinity');
SELECT de9im_snap(:pair, -1);
SELECT de9im_locate(:pair, -1);
SELECT de9im_draw(:pair, 'NaN');
SELECT de9im_dwithin(:pair, -1);
SELECT de9im_dwithin(:pair, 'NaN');
SELECT de9im_distance('SRID=1;POINT(0 0)', 'SRID=2;POINT(0 0)');

-- The distance of small shapes is the least for which de9im_dwithin holds: at
-- any scale, and on a lattice, where pairs tie and distances are doubles.
WITH places AS (
	SELECT i, unit, array_agg(format('%s %s', hashint4(9 * i + k) % cells * unit, hashint4(-9 * i - k) % cells * unit)
		ORDER BY k) AS at
	FROM (VALUES (5, 1), (7, 0.1), (1000000, 1e-5), (5, 1e-160), (5, 1e160)) v (cells, whole),
		CAST(whole AS float8) unit, generate_series(1, 40) i, generate_series(1, 3) k
	GROUP BY i, unit),
shapes AS MATERIALIZED (
	SELECT unit, format((ARRAY['POINT(%s)', 'LINESTRING(%s,%s)', 'LINESTRING(%s,%s,%s)', 'POLYGON((%s,%s,%s,%1$s))'])
		[1 + i % 4], VARIADIC at)::de9im_shape AS shape
	FROM places)
SELECT count(*) AS pairs, count(*) FILTER (WHERE NOT de9im_dwithin(a.shape, b.shape, d)
	OR (d > 0 AND de9im_dwithin(a.shape, b.shape, d * (1 - 2::float8 ^ -53)))) AS wrong
FROM shapes a JOIN shapes b USING (unit), de9im_distance(a.shape, b.shape) d;

-- Long lines that touch exactly need no snapping.  But one vertex that strays,
-- or an end that comes back, is still snapped.
SELECT name, de9im_relate(a, b) AS exact, de9im_relate(a, b, snap => 0.001) AS snapped
FROM (VALUES ('on it', 0, '%s'), ('strays', 0.0005, '%s'),
		('comes back', 0, '%s,10000 5,100.5 0.0005')) v (name, stray, ending),
	LATERAL (SELECT format('LINESTRING(%s)', format(ending, string_agg(2 * i || ' 0', ',' ORDER BY i))) AS a,
			format('LINESTRING(%s)', string_agg(2 * i + 1 || ' ' || CASE i WHEN 4000 THEN stray ELSE 0 END, ',' ORDER BY i)
				FILTER (WHERE i < 5000)) AS b
		FROM generate_series(0, 5000) i) lines;
