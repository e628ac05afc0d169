#!/usr/bin/env bash
# Usage: test/fuzz.sh [SECONDS [TARGET...]]
#
# Runs each fuzzer of test/fuzz, or those named, for ten minutes or SECONDS.
# What they learn is kept in build/fuzz/corpus, and a failing input beside it.

# shellcheck source=scripts/lib/common.sh
source "$(dirname "$0")/../scripts/lib/common.sh"
# shellcheck source=test/programs.sh
source "$ROOT/test/programs.sh"
cd "$ROOT" || exit

seconds=${1:-600}
[[ $seconds =~ ^[1-9][0-9]*$ ]] || die "usage: $0 [SECONDS [TARGET...]]"
targets=("${@:2}")
if ((${#targets[@]} == 0)); then
	mapfile -t targets < <(basename --suffix=.c test/fuzz/*.c)
fi

# The strings in the regression tests.
literals() {
	grep --no-filename --only-matching "'[^']*'" sql/*.sql | tr -d "'" | sort -u
}

random_pairs() {
	tool generate cases 200 | tail -n +2 | cut -f 2,3 | awk 'length < 1500'
}

shapes() {
	literals | grep --ignore-case -E '\(|EMPTY'
	random_pairs | tr '\t' '\n'
	tool generate shapes 200 | cut -f 2
}

# Each holds three of the lines in the regression tests.
networks() {
	grep --no-filename --only-matching -E '(LINE|CIRCULAR)STRING\([-0-9., ]*\)' sql/*.sql |
		paste --delimiters=, - - - | sed -E 's/,+$//; s/.*/GEOMETRYCOLLECTION(&)/'
}

# sow TARGET DIRECTORY
sow() {
	case $1 in
	matrix | relation) literals | grep -v '(' | tool seed text "$2" ;;
	wkt) shapes | tool seed text "$2" ;;
	wkb | stored) shapes | tool seed "$1" "$2" ;;
	make_valid) shapes | tool seed wkb "$2" ;;
	network) networks | tool seed wkb "$2" ;;
	coverage | graph | relate | snap | sphere)
		random_pairs | sed 's/\t/,/; s/.*/GEOMETRYCOLLECTION(&)/' | tool seed wkb "$2"
		;;
	*) die "there is no fuzzer named $1" ;;
	esac
}

build_programs fast
build_programs fuzz
for target in "${targets[@]}"; do
	corpus=build/fuzz/corpus/$target
	mkdir -p "$corpus" "$SCRATCH/$target"
	sow "$target" "$SCRATCH/$target"
	"build/fuzz/fuzz/$target" -max_total_time="$seconds" -max_len=2048 -timeout=120 \
		-artifact_prefix="$corpus-" "$corpus" "$SCRATCH/$target" &>"$corpus.log" ||
		die "$target failed:"$'\n'"$(tail -n 60 "$corpus.log")"
	echo "$target: $(tail -n 1 "$corpus.log")"
done
