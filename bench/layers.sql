-- Makes the loaded layers ready, and adds two of evenly spread points.

-- PostGIS raises an error on some invalid polygons, and has no defined answer
-- for the others.
DELETE FROM counties WHERE NOT ST_IsValid(geom);
DELETE FROM states WHERE NOT ST_IsValid(geom);
DELETE FROM countries WHERE NOT ST_IsValid(geom);

-- The R2 low-discrepancy sequence, in 32-bit fixed point.
CREATE FUNCTION scatter(count integer, x float8, y float8, width float8, height float8)
	RETURNS TABLE (id integer, geom geometry)
	LANGUAGE sql IMMUTABLE
	AS $$
	SELECT i, ST_MakePoint(x + width * ((i * 3242174889 % 4294967296)::float8 / 4294967296),
						   y + height * ((i * 2447445414 % 4294967296)::float8 / 4294967296))
	FROM generate_series(1, count) i
	$$;

CREATE TABLE pts_world AS SELECT * FROM scatter(1000000, -180, -90, 360, 180);
CREATE TABLE pts_us AS SELECT * FROM scatter(1000000, -125, 25, 58, 24);

SELECT format('CREATE INDEX ON %I USING gist (geom)', layer)
FROM unnest('{counties,states,countries,rivers,roads,cities,pts_world,pts_us}'::text[]) layer
\gexec

VACUUM ANALYZE;
