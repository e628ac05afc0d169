-- Makes the loaded layers ready, and adds two of evenly spread points.

-- PostGIS raises an error on some invalid polygons, and has no defined answer
-- for the others.
DELETE FROM counties WHERE NOT ST_IsValid(geom);
DELETE FROM states WHERE NOT ST_IsValid(geom);
DELETE FROM countries WHERE NOT ST_IsValid(geom);

CREATE TABLE pts_world AS SELECT * FROM scatter(1000000, -180, -90, 360, 180)
WHERE (SELECT is_needed('pts_world'));
CREATE TABLE pts_us AS SELECT * FROM scatter(1000000, -125, 25, 58, 24)
WHERE (SELECT is_needed('pts_us'));

SELECT format('CREATE INDEX ON %I USING gist (geom)', layer)
FROM unnest('{counties,states,countries,rivers,roads,cities,pts_world,pts_us}'::text[]) layer
\gexec

VACUUM ANALYZE;
