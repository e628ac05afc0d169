#!/usr/bin/env bash
# A database comes back whole from pg_upgrade, from PostgreSQL 15 to 18.

# shellcheck source=test/fixtures/specimen.sh
source "$(dirname "$0")/../fixtures/specimen.sh"

# Both ends come from one source, so that they agree on locales and libraries.
PG_CONFIG=$(installation_provide 15)
export PG_CONFIG
installation_stage

# Checksums are the default from PostgreSQL 18 on, and both ends must agree.
cluster_create old --data-checksums
cluster_start old
for kind in $(specimen_kinds); do
	specimen_create "$kind"
done

PG_CONFIG=$(installation_provide 18)
installation_stage
cluster_upgrade old new
for kind in $(specimen_kinds); do
	specimen_examine "$kind" "after pg_upgrade"
done
