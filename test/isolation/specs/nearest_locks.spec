# The nearest scan under FOR UPDATE: a row that has changed while it was awaited
# is tested and measured again, as under the plain plan.

setup
{
	CREATE TABLE taxis AS
	SELECT i AS id, true AS is_free, format('POINT(%s 0)', i)::de9im_shape AS geom
	FROM generate_series(1, 1000) i;
	CREATE INDEX ON taxis USING gist (geom);
	ANALYZE taxis;
}

teardown
{
	DROP TABLE taxis;
}

session dispatcher
setup { BEGIN; }
step take { UPDATE taxis SET is_free = false WHERE id = 1; }
step move { UPDATE taxis SET geom = 'POINT(0.5 0)' WHERE id = 2; }
step commit { COMMIT; }

session rider
setup { SET de9im.enable_join = on; }
step plain { SET de9im.enable_join = off; }
step explain
{
	EXPLAIN (COSTS OFF)
	SELECT id FROM taxis WHERE is_free ORDER BY de9im_distance(geom, 'POINT(0 0)') LIMIT 2 FOR UPDATE;
}
step hail
{
	SELECT id, de9im_distance(geom, 'POINT(0 0)') AS distance
	FROM taxis WHERE is_free ORDER BY distance LIMIT 2 FOR UPDATE;
}
step skip
{
	SELECT id FROM taxis WHERE is_free ORDER BY de9im_distance(geom, 'POINT(0 0)') LIMIT 2 FOR UPDATE SKIP LOCKED;
}

permutation explain take move skip hail commit
permutation plain take move skip hail commit
