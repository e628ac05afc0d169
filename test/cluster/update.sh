#!/usr/bin/env bash
# The scripts of each release still install, and ALTER EXTENSION UPDATE takes
# them to the catalog of a fresh installation.  Until then shapes work, and
# saved rules ask for the update.  test/release/library.sh has the same with
# what each release's own library stored.

# shellcheck source=test/fixtures/specimen.sh
source "$(dirname "$0")/../fixtures/specimen.sh"

(cd "$ROOT/src/install/released" && sha256sum --check --quiet --strict SHA256SUMS) ||
	die "a released script was edited"

cluster_start main
for kind in $(specimen_kinds); do
	specimen_install "$kind"
	specimen_catalog "$kind" >"$SCRATCH/fresh"
	dropdb "$kind"

	for version in $(specimen_releases); do
		specimen_install "$kind" "$version"
		expect_equal "a matrix under the SQL of $version" 0F2FF1FF2 \
			"$(specimen_sql "$kind" --command="
				CREATE TABLE plots AS SELECT 1 AS id, 'POLYGON((0 0,4 0,0 4,0 0))'::de9im_shape AS geom;
				CREATE INDEX ON plots USING gist (geom);
				SELECT de9im_relate(geom, 'POINT(1 1)') FROM plots")"
		for call in "add_rule('r', 'must_be_valid', 'plots')" 'run()' "accept(1, 'r')" 'report()'; do
			refused "de9im_$call under the SQL of $version" 'ALTER EXTENSION de9im UPDATE' \
				--dbname="$kind" --command="SELECT topo.de9im_$call"
		done

		specimen_sql "$kind" --command="
			SET session_replication_role = replica;
			INSERT INTO de9im_faults (fault_id, rule_name, id, message, accepted, fingerprint)
			SELECT i, 'r', 'secret', 'secret', false, gen_random_uuid() FROM generate_series(1, 9) AS i;
			ANALYZE de9im_faults;
			DELETE FROM de9im_faults"

		specimen_update "$kind" "$kind"
		expect_equal "statistics on faults from $version" 0 "$(specimen_sql "$kind" \
			--command="SELECT count(*) FROM pg_stats WHERE tablename = 'de9im_faults'")"
		specimen_catalog "$kind" | diff --unified=0 "$SCRATCH/fresh" - ||
			die "the catalog of $kind, updated from $version, differs from a fresh one"
		dropdb "$kind"
	done
done
