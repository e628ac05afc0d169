# shellcheck shell=bash
# What every script shares: strict mode, ROOT, a SCRATCH directory, clean-up.

set -euo pipefail
shopt -s inherit_errexit nullglob

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
export ROOT

# Not under TMPDIR: a socket's path must be short, and the server must reach it.
SCRATCH=$(mktemp -d /tmp/de9im.XXXXXX)
chmod 711 "$SCRATCH"

exit_hooks=()

# at_exit FUNCTION: calls it however the script ends, before SCRATCH goes.
at_exit() {
	exit_hooks=("$1" "${exit_hooks[@]}")
}

run_exit_hooks() {
	local hook

	trap '' HUP INT TERM PIPE
	for hook in "${exit_hooks[@]}"; do
		"$hook" || true
	done
	rm -rf "$SCRATCH"
}

trap run_exit_hooks EXIT
trap 'exit 129' HUP
trap 'exit 130' INT
trap 'exit 141' PIPE
trap 'exit 143' TERM

say() {
	printf '%s\n' "$*" >&2
}

die() {
	say "${0##*/}: $*"
	exit 1
}

# Ends a test that cannot run here, with the status that the runner knows.
skip() {
	say "skipped: $*"
	exit 77
}

# quietly COMMAND...: shows the command's output only if it fails.
quietly() {
	local log status=0

	log=$(mktemp "$SCRATCH/log.XXXXXX")
	"$@" >"$log" 2>&1 || status=$?
	((status == 0)) || cat "$log" >&2
	return "$status"
}

# expect_equal WHAT EXPECTED ACTUAL
expect_equal() {
	[[ $2 == "$3" ]] || die "$1: expected \"$2\", got \"$3\""
}
