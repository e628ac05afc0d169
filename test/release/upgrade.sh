#!/usr/bin/env bash
# A database comes back whole from pg_upgrade, from PostgreSQL 15 to 18.

# shellcheck source=test/fixtures/specimen.sh
source "$(dirname "$0")/../fixtures/specimen.sh"

# Both ends come from one source, so that they agree on locales and libraries.
PG_CONFIG=$(installation_provide 15)
export PG_CONFIG
installation_stage
cluster_create old --data-checksums
cluster_start old
for kind in $(specimen_kinds); do
	specimen_create "$kind"
done
cluster_stop old

PG_CONFIG=$(installation_provide 18)
installation_stage
cluster_create new --data-checksums

old=$(cluster_host old)
new=$(cluster_host new)
quietly as_server_user env --chdir="$new" pg_upgrade --no-sync --socketdir="$new" \
	--old-bindir="$old/bin" --old-datadir="$old/data" \
	--new-bindir="$new/bin" --new-datadir="$new/data"

cluster_start new
for kind in $(specimen_kinds); do
	specimen_examine "$kind" "after pg_upgrade"
done
