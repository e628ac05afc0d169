CREATE EXTENSION sparse_bytes;

-- Holes are zeros, and never move later bytes.
SELECT sparse_bytes(2, '{1}', '{65}');
SELECT sparse_bytes(3, '{0,2}', '{65,66}');
SELECT sparse_bytes(3, '{0}', '{65}');
SELECT sparse_bytes(1, '{}', '{}');
SELECT sparse_bytes(2, '{0,1}', '{0,66}');
SELECT sparse_bytes(3, '{2,0,2}', '{255,1,255}');
SELECT sparse_bytes(2, '[5:6]={0,1}', '{1,2}');

-- Offsets outside the file are ignored.
SELECT sparse_bytes(0, '{0}', '{65}');
SELECT sparse_bytes(2, '{-1,2,4294967296,-9223372036854775808,1}', '{1,2,3,4,5}');

SELECT sparse_bytes(NULL, '{}', '{}') IS NULL AS strict;

-- Errors
SELECT sparse_bytes(-1, '{}', '{}');
SELECT sparse_bytes(1073741820, '{}', '{}');
SELECT sparse_bytes(1, '{0}', '{256}');
SELECT sparse_bytes(1, '{9}', '{-1}');
SELECT sparse_bytes(1, '{NULL}', '{1}');
SELECT sparse_bytes(1, '{0}', '{NULL}');
SELECT sparse_bytes(2, '{0,1}', '{1}');
SELECT sparse_bytes(2, '{{0},{1}}', '{1,2}');
SELECT sparse_bytes(2, '{1,0,1}', '{0,7,66}');
SELECT sparse_bytes(2, '{5,0,5}', '{1,7,2}');

-- The same as a sparse large object, whose holes span whole pages.
CREATE FUNCTION large_object_bytes(size bigint, offsets bigint[], bytes integer[])
RETURNS bytea LANGUAGE plpgsql AS $$
DECLARE
	file oid := lo_create(0);
	result bytea;
BEGIN
	PERFORM lo_put(file, place, set_byte('\x00', 0, byte))
	FROM unnest(offsets, bytes) AS written (place, byte);
	PERFORM lo_truncate64(lo_open(file, x'20000'::integer), size);
	result := lo_get(file);
	PERFORM lo_unlink(file);
	RETURN result;
END $$;

SELECT count(*) AS files,
	   count(*) FILTER (WHERE sparse_bytes(size, offsets, bytes) =
							  large_object_bytes(size, offsets, bytes)) AS same
FROM generate_series(0, 50000, 499) AS size,
	 LATERAL (SELECT array_agg(i * i * 97 + size % 89) AS offsets,
					 array_agg((i * 37 + size) % 256) AS bytes
			  FROM generate_series(0, size % 31) AS i) AS written;
