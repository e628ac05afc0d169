#!/usr/bin/env bash
# A geodetic shape keeps its flag through a dump, and text and binary COPY.

# shellcheck source=scripts/lib/cluster.sh
source "$(dirname "$0")/../../scripts/lib/cluster.sh"

cluster_start main
sql <<'SQL'
CREATE EXTENSION de9im;
CREATE TABLE places (shape de9im_shape);
INSERT INTO places VALUES ('POINT(1 2)'), ('GEOGRAPHY;POINT(1 2)'), ('GEOGRAPHY;POLYGON EMPTY'),
	('GEOGRAPHY;SRID=4269;LINESTRING M (179 0 5,-179 0.1 6,-178 91 7)'),
	(de9im_geography('0101000000010000000000f87f000000000000f03f'));
SQL

contents() {
	sql --dbname="$1" --command='SELECT shape::bytea FROM places ORDER BY 1'
}
expected=$(contents postgres)
expect_equal "geodetic shapes" 4 "$(grep --count '^\\x47' <<<"$expected")"

createdb copy
pg_dump postgres | quietly sql --dbname=copy
expect_equal "shapes from a dump" "$expected" "$(contents copy)"

for format in text csv binary; do
	sql --command="COPY places TO STDOUT (FORMAT $format)" |
		sql --dbname=copy --command='TRUNCATE places' \
			--command="COPY places FROM STDIN (FORMAT $format)"
	expect_equal "shapes from a $format COPY" "$expected" "$(contents copy)"
done
