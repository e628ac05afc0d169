# shellcheck shell=bash
# For scripts that run the C programs of test/.  Source it after scripts/lib.

# build_programs FLAVOUR: fills build/FLAVOUR, as test/Makefile describes.
build_programs() {
	mkdir -p "$ROOT/build"
	MAKEFLAGS='' flock "$ROOT/build/$1.lock" make --silent \
		--directory="$ROOT" --file=test/Makefile --jobs="$(nproc)" FLAVOUR="$1" >&2
}

# tool NAME [ARGUMENT...]: runs a program of test/tools, optimised.
tool() {
	"$ROOT/build/fast/tools/$1" "${@:2}"
}
