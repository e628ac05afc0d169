-- A saved rule reads without the planner, and finds what de9im_check finds through it.
CREATE SCHEMA direct;
SET search_path = direct, public;
\pset format unaligned
\pset tuples_only
\set VERBOSITY terse

-- The children have their columns in other places, and other indexes.
CREATE TABLE posts (gone integer, sheet text, id integer, geom de9im_shape);
ALTER TABLE posts DROP gone;
CREATE TABLE turned (geom de9im_shape, extra text, id integer, sheet text);
ALTER TABLE turned INHERIT posts;
CREATE TABLE deeper () INHERITS (turned);
CREATE INDEX ON posts USING gist (geom);
CREATE INDEX ON turned USING gist (geom) WHERE id < 0;
CREATE INDEX ON turned USING gist (int4range(id, id + 1), geom);
CREATE INDEX ON turned USING gist (geom);
CREATE INDEX ON deeper USING gist (geom);
CREATE FUNCTION post(i integer) RETURNS de9im_shape RETURN format('POINT(%s 0)', i)::de9im_shape;
INSERT INTO posts SELECT 'a', i, post(i) FROM generate_series(1, 2000) AS i;
INSERT INTO turned SELECT post(i), 'x', i, 'b' FROM generate_series(1996, 4000) AS i;
INSERT INTO deeper SELECT post(i), 'y', i, 'c' FROM generate_series(3998, 6000) AS i;
ALTER TABLE posts ADD kind text DEFAULT 'old';
ANALYZE posts, turned, deeper;

CREATE FUNCTION compare(filter text, OUT faults bigint, OUT is_recheck boolean, OUT differing bigint) LANGUAGE plpgsql AS $$
BEGIN
	SELECT run.faults INTO faults FROM de9im_run('posts') AS run;
	SELECT rechecked_count IS NOT NULL INTO is_recheck FROM de9im_runs;
	SELECT count(*) INTO differing
	FROM de9im_faults AS saved
	FULL JOIN de9im_check('must_be_disjoint', 'posts', id_column => 'sheet, id', filter => filter) AS planned USING (message)
	WHERE saved.id IS NULL OR planned.id IS NULL;
END $$;

\set filter '$$kind = ''old'' AND (COALESCE(posts)).id <> 1997 AND tableoid > 0$$'
SELECT de9im_add_rule('posts', 'must_be_disjoint', 'posts', id_column => 'sheet, id');
SELECT * FROM compare(NULL);
SELECT de9im_replace_rule('posts', 'must_be_disjoint', 'posts', id_column => 'sheet, id', filter => :filter), de9im_watch('posts');
SELECT * FROM compare(:filter);
INSERT INTO deeper VALUES (post(7), 'z', 1, 'c', 'old'), (post(8), 'z', 2, 'c', 'new'), (post(1997), 'z', 3, 'c', 'old');
INSERT INTO posts VALUES ('a', 0, 'MULTIPOINT(3000 0, 3001 0)', 'old');
SELECT * FROM compare(:filter);
SELECT de9im_drop_rule('posts');

-- A generated column, which is virtual from version 18.
SELECT CASE WHEN current_setting('server_version_num')::integer >= 180000 THEN 'VIRTUAL' ELSE 'STORED' END AS kept \gset
CREATE TABLE pegs (n integer, id integer GENERATED ALWAYS AS (n * 10) :kept, wkt text);
INSERT INTO pegs (n, wkt) VALUES (1, 'POINT(0 0)'), (2, 'POINT(0 0)'), (3, 'POINT(0 0)');
SELECT de9im_add_rule('pegs', 'must_be_disjoint', 'pegs', pair_filter => $$a.id < 30 AND b::text NOT LIKE '(3,30,%'$$);
SELECT faults FROM de9im_run('pegs');
SELECT message FROM de9im_faults;

-- A materialized view with no data is not an empty layer.
CREATE MATERIALIZED VIEW unfilled AS SELECT * FROM pegs WITH NO DATA;
SELECT de9im_add_rule('unfilled', 'must_be_valid', 'unfilled');

SELECT count(de9im_drop_rule(name)) FROM de9im_rules;
SET client_min_messages = warning;
DROP SCHEMA direct CASCADE;
ALTER SEQUENCE de9im_fault_ids RESTART;
