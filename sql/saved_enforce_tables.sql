-- An enforced rule holds through a change of a table's type, and takes no temporary child.
\pset format unaligned
\pset tuples_only
\set VERBOSITY terse
CREATE TYPE post AS (id integer, level numeric, geom de9im_shape);
CREATE TABLE posts OF post (PRIMARY KEY (id));
INSERT INTO posts VALUES (1, 1.11, 'POINT(0 0)'), (2, 1.22, 'POINT(0 0)');
SELECT de9im_add_rule('posts', 'must_be_disjoint', 'posts', pair_filter => 'a.level = b.level'), de9im_enforce('posts');

-- The levels still differ in the first decimal, but not without it.
ALTER TYPE post ALTER ATTRIBUTE level TYPE numeric(5, 1) CASCADE;
ALTER TYPE post ALTER ATTRIBUTE level TYPE numeric(5, 0) CASCADE;
SELECT level FROM posts ORDER BY id;
ALTER TYPE no_such_type ALTER ATTRIBUTE level TYPE integer CASCADE;

-- Other sessions would not see its rows, and no trigger would see them go.
CREATE TEMPORARY TABLE more_posts () INHERITS (posts);

SELECT de9im_drop_rule('posts');
DROP TABLE posts;
DROP TYPE post;
