#!/usr/bin/env bash
# The command in docs/maps.md exports the faults with their keys and systems.

# shellcheck source=scripts/lib/cluster.sh
source "$(dirname "$0")/../../scripts/lib/cluster.sh"
# shellcheck source=scripts/lib/packages.sh
source "$ROOT/scripts/lib/packages.sh"

installation_has_postgis || skip "no PostGIS"
command -v ogr2ogr >/dev/null || need_packages gdal-bin
command -v ogr2ogr >/dev/null || skip "no GDAL"

cluster_start main
sql >/dev/null <<'SQL'
SET client_min_messages = warning;
CREATE EXTENSION de9im_postgis CASCADE;
ALTER SEQUENCE de9im_fault_ids RESTART 5000000001;

CREATE TABLE swiss AS SELECT x AS id, ST_MakeEnvelope(x, 0, x + 3, 1, 2056) AS geom FROM generate_series(0, 4, 2) x;
CREATE TABLE dutch AS SELECT id, ST_SetSRID(geom, 28992) AS geom FROM swiss WHERE id < 4;
CREATE TABLE pipes AS SELECT 1 AS id, 'LINESTRING(0 0, 1 1)'::geometry AS geom;
SELECT de9im_add_rule(name, rule, name::regclass, id_column => 'id')
FROM (VALUES ('dutch', 'must_not_overlap'), ('pipes', 'must_not_have_dangles'),
	('swiss', 'must_not_overlap')) AS rules (name, rule);
SELECT de9im_run();
SQL

cd "$SCRATCH" || exit
# shellcheck disable=SC2016
sed -n '/^rm -f faults.gpkg$/,/^```$/{/^```$/!p}' "$ROOT/docs/maps.md" >export.sh
bash -e export.sh

# query SQL: prints rows of the GeoPackage.
query() {
	ogr2ogr -f CSV /vsistdout/ faults.gpkg -lco STRING_QUOTING=IF_NEEDED -sql "$1" | tail --lines=+2
}

expect_equal layers $'areas_2056,MULTIPOLYGON,2056\nareas_28992,MULTIPOLYGON,28992\npoints_0,MULTIPOINT,0' \
	"$(query "SELECT table_name, geometry_type_name,
			CASE WHEN srs_name LIKE 'Undefined%' THEN 0 ELSE organization_coordsys_id END AS code
		FROM gpkg_geometry_columns JOIN gpkg_spatial_ref_sys USING (srs_id) ORDER BY 1")"

for layer in areas_2056:swiss areas_28992:dutch points_0:pipes; do
	expect_equal "keys of ${layer%:*}" \
		"$(sql --field-separator=, --command="SELECT fault_id, id FROM de9im_faults
			WHERE rule_name = '${layer#*:}' ORDER BY 1")" \
		"$(query "SELECT CAST(_rowid_ AS text) AS key, id FROM ${layer%:*} ORDER BY 1")"
done
