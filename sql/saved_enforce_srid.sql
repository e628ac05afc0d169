-- A layer that was reprojected since its last run refuses a row in the old SRID,
-- however far that is from the others.

CREATE TABLE posts (id integer PRIMARY KEY, geom de9im_shape);
CREATE INDEX ON posts USING gist (geom);
INSERT INTO posts SELECT n, format('SRID=4326;POINT(%s 0)', n)::de9im_shape FROM generate_series(1, 20) AS n;
SELECT de9im_add_rule('posts', 'must_be_disjoint', 'posts'), de9im_enforce('posts');
SELECT faults FROM de9im_run();
UPDATE posts SET geom = format('SRID=3857;POINT(%s 0)', id * 1000)::de9im_shape;
INSERT INTO posts VALUES (99, 'SRID=4326;POINT(5 5)');

-- Also when the new rows come first in the table.
VACUUM posts;
INSERT INTO posts SELECT n, format('SRID=4326;POINT(%s 5)', n - 90)::de9im_shape FROM generate_series(91, 92) AS n;
INSERT INTO posts VALUES (99, 'SRID=3857;POINT(5 5)');
SELECT faults FROM de9im_run();

-- Before any run, the first rows do not stand for a layer that mixes SRIDs.
SELECT de9im_drop_rule('posts');
TRUNCATE posts;
INSERT INTO posts SELECT n, format('SRID=%s;POINT(%s 0)', CASE WHEN n <= 20 THEN 4326 ELSE 3857 END, n)::de9im_shape
FROM generate_series(1, 90) AS n;
SELECT de9im_add_rule('posts', 'must_be_disjoint', 'posts'), de9im_enforce('posts');
INSERT INTO posts VALUES (98, 'SRID=3857;POINT(5 5)');
INSERT INTO posts VALUES (99, 'SRID=4326;POINT(7 7)');

SELECT de9im_drop_rule('posts');
DROP TABLE posts;
ALTER SEQUENCE de9im_fault_ids RESTART;
