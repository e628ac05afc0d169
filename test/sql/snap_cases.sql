-- Prints the id of each case under a snap, or on the sphere, that gets a wrong answer.
-- Reads noisy.tsv, sphere.tsv and wanted.tsv from the directory in DE9IM_CASES.

CREATE EXTENSION de9im;

CREATE TABLE noisy (id text, a de9im_shape, b de9im_shape, snap float8, matrix text);
\copy noisy FROM PROGRAM 'cat "$DE9IM_CASES/noisy.tsv"' (FORMAT csv, DELIMITER E'\t', HEADER)

CREATE FUNCTION transposed(matrix text) RETURNS text
	RETURN regexp_replace(matrix, '(.)(.)(.)(.)(.)(.)(.)(.)(.)', '\1\4\7\2\5\8\3\6\9');

SELECT id, matrix, de9im_relate(a, b, snap => snap)
FROM noisy
WHERE de9im_relate(a, b, snap => snap) <> matrix
	OR de9im_relate(b, a, snap => snap) <> transposed(matrix)
	OR NOT de9im_relate(a, b, matrix, snap)
	OR de9im_dwithin(a, b, snap) = de9im_matches(matrix, 'disjoint');

CREATE TABLE sphere (id text, a de9im_shape, b de9im_shape, matrix text);
\copy sphere FROM PROGRAM 'cat "$DE9IM_CASES/sphere.tsv"' (FORMAT csv, DELIMITER E'\t', HEADER)
UPDATE sphere SET a = de9im_geography(a), b = de9im_geography(b);

SELECT id, matrix, de9im_relate(a, b)
FROM sphere
WHERE de9im_relate(a, b) <> matrix
	OR de9im_relate(b, a) <> transposed(matrix)
	OR NOT de9im_relate(a, b, matrix)
	OR de9im_intersects(a, b) = de9im_matches(matrix, 'disjoint');

CREATE TABLE wanted (id text, kind text, a de9im_shape, b de9im_shape, predicate text,
	distance float8, wanted boolean);
\copy wanted FROM PROGRAM 'cat "$DE9IM_CASES/wanted.tsv"' (FORMAT csv, DELIMITER E'\t', HEADER)

SELECT id
FROM wanted
WHERE CASE
	WHEN kind = 'sphere'
		THEN de9im_relate(de9im_geography(a), de9im_geography(b), predicate) <> wanted
	WHEN predicate = 'dwithin' THEN de9im_dwithin(a, b, distance) <> wanted
	ELSE de9im_relate(a, b, predicate, coalesce(distance, 0)) <> wanted
END;

SELECT 'there are no cases' WHERE NOT EXISTS (SELECT FROM noisy, sphere, wanted);
