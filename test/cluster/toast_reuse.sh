#!/usr/bin/env bash
# A cached shape is not mistaken for a later one with the same TOAST pointer.

# shellcheck source=scripts/lib/cluster.sh
source "$(dirname "$0")/../../scripts/lib/cluster.sh"

cluster_start main autovacuum=off
# The second folder is for conda-forge's headers, which name one that is gone.
echo '#include <locale.h>' >"$SCRATCH/xlocale.h"
cc -shared -fPIC -D_GNU_SOURCE -I"$(installation_query --includedir-server)" -I"$SCRATCH" \
	-o "$SCRATCH/rewind.so" "$ROOT/test/cluster/toast_reuse/rewind.c"

answers=$(
	sql --set=library="$SCRATCH/rewind.so" <<'SQL'
CREATE EXTENSION de9im;
CREATE FUNCTION rewind_oids(next oid) RETURNS void LANGUAGE C AS :'library';
CREATE TABLE routes (geom de9im_shape);
ALTER TABLE routes ALTER geom SET STORAGE external;
SELECT reltoastrelid::regclass AS toast FROM pg_class WHERE relname = 'routes' \gset

CREATE PROCEDURE add_route(y integer) LANGUAGE sql AS $$
	SELECT rewind_oids(100000);
	INSERT INTO routes
	SELECT format('LINESTRING(%s)', string_agg(x || ' ' || y, ',')) FROM generate_series(1, 999) x;
$$;
PREPARE lookup AS
SELECT (SELECT min(chunk_id) FROM :toast), de9im_intersects(geom, 'POINT(5 1)') FROM routes;

CALL add_route(1);
EXECUTE lookup;
DELETE FROM routes;
VACUUM routes;
CALL add_route(2);
EXECUTE lookup;
TRUNCATE routes;
CALL add_route(1);
EXECUTE lookup;
SQL
)
expect_equal "the value's OID and the answer" $'100000|t\n100000|f\n100000|t' "$answers"
