#!/usr/bin/env bash
# A connection's options cannot override de9im.serve_postgis for an ordinary role.

# shellcheck source=scripts/lib/cluster.sh
source "$(dirname "$0")/../../scripts/lib/cluster.sh"

cluster_start main
sql --command 'CREATE ROLE editor LOGIN' \
	--command 'ALTER DATABASE postgres SET session_preload_libraries = de9im' \
	--command 'ALTER DATABASE postgres SET de9im.serve_postgis = on'
show=(--command 'SHOW de9im.serve_postgis')

expect_equal "the database's value" on "$(sql --username editor "${show[@]}")"
export PGOPTIONS='-c de9im.serve_postgis=off'
expect_equal "a superuser's option" off "$(sql "${show[@]}")"
refused "an editor's option" 'permission denied to set parameter' --username editor "${show[@]}"
