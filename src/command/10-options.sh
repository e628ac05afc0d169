#!/usr/bin/env bash
# de9im: checks or repairs a file, on a throwaway cluster.  GDAL reads and writes
# the files, and the extension does the work.  make joins this from src/command/.

# shellcheck disable=SC2034 # the later parts read the options

set -euo pipefail
shopt -s inherit_errexit nullglob

usage() {
	cat <<'TEXT'
Usage:
  de9im check FILE [OPTION...]
  de9im repair FILE OUTPUT --max-move D [--layer NAME]

check finds the faults of a GeoPackage, shapefile, GeoJSON, FlatGeobuf, CSV or
any other file that GDAL reads.  repair writes a repaired copy, and checks that.

  --layer NAME         take only this layer of the file
  --rules RULES.json   run these rules, in place of those that suit each layer
  --snap D             let what is within this distance coincide
  --report FILE.html   write a report with maps
  --faults FILE.gpkg   write the faults as layers
  --json               print each rule's counts as JSON
  --max-move D         how far from its old outline a row may change
  --help, --version

Distances are in the layer's unit, or in metres on longitude and latitude.
The exit status is 0 for no open fault, 1 for some, and 2 if the work could not
be done.
TEXT
}

say() {
	printf '%s\n' "$*" >&2
}

die() {
	say "de9im: $*"
	exit 2
}

misuse() {
	die "$*"$'\n''Try "de9im --help".'
}

declare -A option
operands=()

parse_options() {
	local parsed

	parsed=$(getopt --name de9im --options hV --longoptions \
		layer:,rules:,snap:,report:,faults:,json,max-move:,help,version -- "$@") ||
		misuse "the options could not be read"
	eval "set -- $parsed"
	while [[ $1 != -- ]]; do
		case $1 in
			-h | --help) usage && exit ;;
			-V | --version) echo "de9im @VERSION@" && exit ;;
			--json) option[json]=true && shift ;;
			*) option[${1#--}]=$2 && shift 2 ;;
		esac
	done
	operands=("${@:2}")
}

# expect_arguments SYNOPSIS OPTION...: the operands are as many as the synopsis
# has words, and no other option was given.
expect_arguments() {
	local name

	((${#operands[@]} == $(wc --words <<<"$1"))) || misuse "expected \"de9im $1\""
	for name in "${!option[@]}"; do
		[[ " ${*:2} " == *" $name "* ]] || misuse "${1%% *} has no option --$name"
	done
	for name in snap max-move; do
		[[ ${option[$name]-0} =~ ^\ *([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?\ *$ ]] ||
			misuse "--$name takes a distance such as 0.05, not \"${option[$name]}\""
	done
}
