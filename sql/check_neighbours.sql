-- de9im_neighbours

-- 1 2 3
-- 4 5 6
-- 7 8 9
CREATE TABLE cells (id integer PRIMARY KEY, geom de9im_shape);
INSERT INTO cells
SELECT i + 1, format('POLYGON((%1$s %2$s,%3$s %2$s,%3$s %4$s,%1$s %4$s,%1$s %2$s))',
	i % 3, i / 3, i % 3 + 1, i / 3 + 1)::de9im_shape
FROM generate_series(8, 0, -1) i;

CREATE FUNCTION lists(relation text) RETURNS text LANGUAGE sql
RETURN (SELECT string_agg(id || ':' || list, ' ' ORDER BY id)
	FROM (SELECT id, string_agg(other_id, '' ORDER BY other_id) AS list
		FROM de9im_neighbours('cells', relation) GROUP BY id) s);

SELECT relation, lists(relation) FROM unnest('{queen," Rook",bishop,disjoint,NULL}'::text[]) relation;
SELECT * FROM de9im_neighbours('cells') LIMIT 4;

-- A row with no shape has no neighbours; nor is an overlap contiguity.
INSERT INTO cells VALUES (10, NULL), (11, 'POLYGON EMPTY'), (12, 'POLYGON((0.2 0.2,0.8 0.2,0.8 0.8,0.2 0.2))');
SELECT count(*) FROM de9im_neighbours('cells');

-- Each direction is there if the relation holds that way.
SELECT * FROM de9im_neighbours('cells', 'within');
SELECT * FROM de9im_neighbours('cells', 'within + contains');

INSERT INTO cells VALUES (13, 'POLYGON((10 0,14 4,14 0,10 4,10 0))');
SELECT count(*) FROM de9im_neighbours('cells');
UPDATE cells SET geom = 'CIRCULARSTRING(1 0,1e308 1,1e307 0)' WHERE id = 13;
SELECT count(*) FROM de9im_neighbours('cells');
UPDATE cells SET geom = 'SRID=4326;POINT(0 0)' WHERE id = 13;
SELECT count(*) FROM de9im_neighbours('cells');
SELECT * FROM de9im_neighbours('cells', 'quean');
SELECT * FROM de9im_neighbours(NULL);
SELECT * FROM de9im_neighbours('cells', geom_column => 'shape');

DROP FUNCTION lists;
DROP TABLE cells;
