# shellcheck shell=bash disable=SC2154

# Reading and writing files

gdal() {
	interruptible ogr2ogr "$@" >&2
}

# to_table TABLE OGR2OGR_ARGUMENT...
to_table() {
	PGCLIENTENCODING=$encoding gdal -f PostgreSQL PG: "${@:2}" -nln "$1" -overwrite -preserve_fid \
		-lco FID=de9im_fid -lco LAUNDER=NO -lco PRECISION=NO -lco SPATIAL_INDEX=NONE
}

# to_copy NUMBER OGR2OGR_ARGUMENT...: writes a layer's working copy.
to_copy() {
	gdal -f GPKG "$work/$1.gpkg" "${@:2}" -nln layer -overwrite \
		-lco FID=de9im_fid -lco GEOMETRY_NAME=de9im_geom -lco SPATIAL_INDEX=NO
}

# GDAL takes the separator from the first line, so it must start at the table,
# below any title and Excel's line "sep=,".
table_offset() {
	LC_ALL=C awk '/[,;\t]/ && !/sep=.\r?$/ { found = offset; exit }
		{ offset += length + 1 } END { print found + 0 }' < <(zcat --force <"$1")
}

# open_dataset FILE: sets dataset to GDAL's name for it, and describes it in
# $work/info.
open_dataset() {
	local name=${1,,}

	[[ -r $1 ]] || die "cannot read $1"
	[[ -s $1 ]] || die "$1 is empty"
	dataset=$(realpath --no-symlinks -- "$1")
	case $name in
		*.gz) dataset=/vsigzip/$dataset ;;
		*.zip)
			# GDAL does not look for the folder that holds an archive's files.
			dataset=/vsizip/$dataset/$(unzip -Z1 "$dataset" |
				sed -En '/^__MACOSX/d; s|[^/]*$||p' | sort | head --lines=1)
			;;
	esac
	[[ ${name%.gz} != *.@(csv|tsv|txt) ]] || dataset=CSV:/vsisubfile/$(table_offset "$1"),$dataset

	interruptible ogrinfo -ro -so -al -nocount -noextent "$dataset" >"$work/info" ||
		die "GDAL cannot read $1: $(sed -n '/->/q; p' "$work/info")"
	driver=$(sed -n "s/^ *using driver .\(.*\)' successful.*/\1/p" "$work/info")
}

# Sets layers to the names of those that have shapes, or to the one that was asked for.
choose_layers() {
	local name

	# A GeoPackage may also hold plain tables, such as QGIS's styles.
	mapfile -t layers < <(awk -v driver="$driver" '
		sub(/^Layer name: /, "") { name = $0; is_listed = 0 }
		/^Geometry( \(.*\))?: / && (driver == "CSV" || !/: None$/) && !is_listed++ { print name }
		' "$work/info")
	((${#layers[@]} > 0)) || die "the file has no layer with geometries"
	[[ -n $1 ]] || return 0

	for name in "${layers[@]}"; do
		[[ $name != "$1" ]] || { layers=("$name") && return; }
	done
	for name in "${layers[@]}"; do
		[[ ${name,,} != "${1,,}" ]] || { layers=("$name") && return; }
	done
	die "the file has no layer \"$1\", but has:$(printf '\n  %s' "${layers[@]}")"
}

# layer_fact LAYER LABEL: prints the line of the layer's description that begins so.
layer_fact() {
	LAYER=$1 LABEL=$2 awk '
		sub(/^Layer name: /, "") { is_wanted = $0 == ENVIRON["LAYER"] }
		is_wanted && index($0, ENVIRON["LABEL"]) == 1 { print substr($0, length(ENVIRON["LABEL"]) + 1) }
		' "$work/info"
}

# GDAL would read bad WKT as no geometry, so it only splits the text into fields.
load_text_layer() {
	to_table staged "$dataset" -oo HEADERS=NO -oo MAX_LINE_SIZE=-1 -nlt NONE
	sql --set=number="$1" --set=name="$2" <<<"CALL command.add_text_layer(:number, :'name')"
}

# GDAL gives all rows of a PostGIS table the same Z and M, so the shapes go as
# the bytes of a GeoPackage.  An empty table brings their CRS and type.
load_gis_layer() {
	local source=("$dataset" "$2")

	[[ $2 != -* ]] || source=("$dataset" -dialect OGRSQL -sql "SELECT * FROM \"${2//\"/\\\"}\"")
	to_copy "$1" "${source[@]}" -preserve_fid
	to_table declared "${source[@]}" -limit 0 -select ''
	to_table staged "$work/$1.gpkg" -nlt NONE -sql 'SELECT *, hex(de9im_geom) AS de9im_blob FROM layer'
	sql --set=number="$1" --set=name="$2" --set=driver="$driver" \
		--set=fid_column="$(layer_fact "$2" 'FID Column = ')" \
		--set=geom_column="$(layer_fact "$2" 'Geometry Column = ')" \
		<<<"CALL command.add_gis_layer(:number, :'name', :'driver', :'fid_column', :'geom_column')"
}

# load_file FILE LAYER: makes a table in the schema "file" of that layer, or of each.
load_file() {
	local number

	open_dataset "$1"
	choose_layers "$2"
	sql <<<'CALL command.forget_layers()'
	for number in "${!layers[@]}"; do
		say "Reading ${layers[number]}"
		if [[ $driver == CSV ]]; then
			load_text_layer "$number" "${layers[number]}"
		else
			load_gis_layer "$number" "${layers[number]}"
		fi
	done
	[[ $(sql <<<'SELECT sum(row_count) FROM command.layers') != 0 ]] || die "$1 has no rows"
}

# write_layer NUMBER FILE: adds a working copy to the file, with the rows of the
# table "changes" in place of its own.
write_layer() {
	local options

	if [[ $driver == CSV ]]; then
		to_copy "$1" PG: -sql "$(sql <<<"SELECT command.text_query($1)")"
	fi
	gdal -update "$work/$1.gpkg" PG: changes -preserve_fid -lco SPATIAL_INDEX=NO \
		-lco FID=fid -lco GEOMETRY_NAME=geom
	interruptible ogrinfo -q "$work/$1.gpkg" -sql 'UPDATE layer
		SET de9im_geom = (SELECT geom FROM changes WHERE changes.fid = layer.de9im_fid)
		WHERE de9im_fid IN (SELECT fid FROM changes)' >&2

	sql --record-separator-zero --set=number="$1" --set=file="$2" >"$work/options" \
		<<<"SELECT unnest(command.output_options(:number, :'file'))"
	mapfile -d '' options <"$work/options"
	[[ ! -e $2 ]] || options+=(-update)

	# By default, text keeps 15 digits, and is rounded further where they repeat.
	# Below 1 they count from the point, so 17 are too few.
	OGR_WKT_PRECISION=25 OGR_WKT_ROUND=NO gdal "$2" "$work/$1.gpkg" layer "${options[@]}"
}

# write_faults FILE: replaces it.
write_faults() {
	local name type crs query

	sql --field-separator=$'\t' >"$work/fault_layers" <<<'TABLE command.fault_layers'
	while IFS=$'\t' read -r name type crs query; do
		gdal -f GPKG "$work/faults.gpkg" -append PG: -sql "$query" -nln "$name" -nlt "$type" \
			-a_srs "$crs" -lco FID=fault_id </dev/null
	done <"$work/fault_layers"
	cp -- "$work/faults.gpkg" "$1"
}
