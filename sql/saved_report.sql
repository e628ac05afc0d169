-- de9im_report
CREATE FUNCTION pg_temp.found(pattern text) RETURNS SETOF text AS $$
	SELECT array_to_string(regexp_matches(de9im_report(), pattern, 'g'), ' | ')
$$ LANGUAGE sql;
CREATE FUNCTION pg_temp.box(x1 float8, y1 float8, x2 float8, y2 float8) RETURNS de9im_shape
	RETURN format('POLYGON((%1$s %2$s,%3$s %2$s,%3$s %4$s,%1$s %4$s,%1$s %2$s))', x1, y1, x2, y2);
\set verdict 'SELECT pg_temp.found($$<p[^>]*>((?:There|No|\\d+ fault)[^<]*)$$) AS verdict;'

:verdict

-- Pair n overlaps by n/32, and twenty rows have no geometry.
CREATE TABLE plots (id text PRIMARY KEY, geom de9im_shape);
INSERT INTO plots
	SELECT side || n, pg_temp.box(n * 10 + shift, 0, n * 10 + shift + 4, 4)
	FROM generate_series(1, 20) AS n, LATERAL (VALUES ('a', 0), ('b', 4 - n / 32.0)) AS pair (side, shift);
INSERT INTO plots SELECT 'void' || n FROM generate_series(10, 29) AS n;
SELECT de9im_add_rule('plots', 'must_not_overlap', 'plots');
:verdict
SELECT pg_temp.found('<td>(not run.*?)\n');
SELECT name, faults FROM de9im_run();
SELECT de9im_accept(fault_id, 'a shared wall') FROM de9im_faults WHERE id = 'a20';
SELECT de9im_add_rule('later', 'must_be_valid', 'plots');
:verdict
SELECT de9im_drop_rule('later');

-- The cards go to the farthest-reaching faults.  Each has a picture of its rows
-- and a close-up.
SELECT substring(card FROM '<p>\D*(\d+)') AS n,
	(SELECT count(*) FROM regexp_matches(card, '<svg', 'g')) AS pictures
FROM pg_temp.found('<article.*?</article>') AS card;
SELECT pg_temp.found('<summary>([^<]*)') AS listings;
SELECT count(*) AS maps FROM pg_temp.found('<svg class="map"');

-- Each of the 19 located faults has a zoom, and its coordinates link to that.
-- The overlap of pair n lies between x = 10n + 4 - n/32 and 10n + 4.
SELECT count(*) AS zooms FROM pg_temp.found('<figure class="zoom"');
SELECT count(*) AS listed, bool_and(x BETWEEN n * 10 + 4 - n / 32.0 AND n * 10 + 4 AND y IN (0, 4)) AS on_fault
FROM regexp_matches(de9im_report(), 'name">a(\d+)<td[^\n]*?"#zoom-\d+">([^,]*), ([^<]*)', 'g') AS cell,
	LATERAL (SELECT cell[1]::integer, cell[2]::numeric, cell[3]::numeric) AS fault (n, x, y);

-- In the first card, a19 spans 190 to 194 and b19 193.40625 to 197.40625, at
-- 752 / 7.40625 units of the picture to one of the layer, from 88.
SELECT regexp_matches(substring(de9im_report() FROM '<article.*'),
	'<g class="(a|b|fault)">\n<path [^>]* d="([^"]*)"', 'g') AS path LIMIT 3;

-- Every link leads to a place in the page, and nothing is fetched.
SELECT count(*) > 1 AS has_links, bool_and(strpos(page, ' id="' || substr(link, 2) || '"') > 0) AS all_inside
FROM de9im_report() AS page, pg_temp.found('href="([^"]*)"') AS link;
SELECT pg_temp.found('src=|url\(|@import|://');

-- Two overlaps are fixed, and one is made.  It is slight, but comes first.
DELETE FROM plots WHERE id IN ('b18', 'b19');
INSERT INTO plots VALUES ('c1', pg_temp.box(9, 0, 10.001, 4));
SELECT pg_temp.found('Since the run before[^<]*|<mark>');
SELECT name, faults FROM de9im_run();
SELECT pg_temp.found('Since the run before[^<]*');
SELECT pg_temp.found('<h3>Fault \d+ <mark>new</mark>[^\n]*\n<p>([^<]*)') AS new;
SELECT found AS first_card FROM pg_temp.found('</h3>\n<p>([^<]*)') LIMIT 1;
SELECT regexp_matches(substring(de9im_report() FROM 'Fixed since.*?</table>'), 'name">(plots[^\n]*)', 'g') AS fixed;

-- A choice of rules, in the order given, and a title.
CREATE TABLE wells (id integer PRIMARY KEY, geom de9im_shape);
INSERT INTO wells VALUES (1, NULL), (2, 'SRID=4326;POINT(8 47)');
SELECT de9im_add_rule('wells', 'must_be_disjoint', 'wells', snap => 0.5, filter => 'id > 1', units => 'm');
SELECT name, faults FROM de9im_run('wells');
SELECT rules, ARRAY(
	SELECT (regexp_matches(de9im_report(rules), '<tr><td class="name">(?:<a[^>]*>)?(\w+)', 'g'))[1]) AS shown
FROM (VALUES (NULL::text[]), ('{wells}'), ('{wells,plots,wells}'), ('{}')) AS choices (rules);
SELECT regexp_matches(de9im_report('{wells}', 'Wells <&> springs'), '<(?:title|h1)>([^<]*)', 'g') AS title;
SELECT de9im_report('{plots,wels}');
SELECT de9im_report('{plots,NULL}');

-- The summary states each rule's filters and system, with or without faults.
SELECT pg_temp.found('<small>(public[^\n]*?)</small><td class="number">([^<]*?)<');
SELECT de9im_drop_rule('wells');
DROP TABLE wells;

-- A layer that cannot be read is left out, and says why.
CREATE MATERIALIZED VIEW copies AS SELECT * FROM plots WHERE id IN ('a1', 'b1');
SELECT de9im_add_rule('copies', 'must_not_overlap', 'copies', id_column => 'id');
SELECT name, faults FROM de9im_run('copies');
REFRESH MATERIALIZED VIEW copies WITH NO DATA;
SELECT pg_temp.found('<h2>([^<]*)|<p>(The layers[^<]*)');
SELECT (regexp_matches(de9im_report('{copies}'), '<svg class="(\w+)"', 'g'))[1] AS pictures;
SELECT de9im_drop_rule('copies');
DROP MATERIALIZED VIEW copies;

-- Without its layer, the report still shows the faults.
DROP TABLE plots;
SELECT pg_temp.found('<p>(The layers[^<]*)');
SELECT count(*) AS pictures FROM pg_temp.found('<svg');
SELECT de9im_drop_rule('plots');

-- Road n stops short of road 0 by 20 - n, and its other end is 100 away.  Roads 18
-- and 19 end side by side.  Two rules meet road 99, and one of them lists it.
CREATE TABLE roads (id integer PRIMARY KEY, geom de9im_shape);
INSERT INTO roads VALUES (0, 'LINESTRING(-200 0,20200 0)'), (99, NULL), (19, 'LINESTRING(18050 1,18500 100)');
INSERT INTO roads SELECT n, format('LINESTRING(%s %s,%1$s 100)', n * 1000, 20 - n)::de9im_shape FROM generate_series(1, 18) AS n;
SELECT de9im_add_rule('ends', 'must_not_have_dangles', 'roads'), de9im_add_rule('valid', 'must_be_valid', 'roads');
SELECT name, faults FROM de9im_run();
:verdict
SELECT pg_temp.found('<td class="number">(\d+)<td class="number failed">(\d+)') AS "rows | faults";
SELECT pg_temp.found('<h2>([^<]*)|accepted\. (\d+ bad[^<]*)|<td class="name">(roads 99[^<\n]*)');
SELECT string_agg(found, ', ') AS cards FROM pg_temp.found('</h3>\n<p>roads (\d+) [^<\n]*, ([\d.]+) away');
SELECT string_agg(found, ', ') AS listed
FROM (SELECT * FROM pg_temp.found('"name">roads (\d+) [^<\n]*, ([\d.]+) away') LIMIT 4) AS first;
SELECT de9im_drop_rule(name) FROM de9im_rules;
DROP TABLE roads;

-- Names, ids and reasons stay text.
\set markup '<x>&lt;"''{id}%s'
CREATE TABLE :"markup" (id text, geom de9im_shape);
INSERT INTO :"markup" SELECT :'markup' || E'\n' || n, 'POINT(1e308 -1e308)' FROM generate_series(1, 6) AS n;
SELECT de9im_add_rule(:'markup', 'must_be_disjoint', quote_ident(:'markup')::regclass);
SELECT faults FROM de9im_run();
SELECT de9im_accept(min(fault_id), :'markup') FROM de9im_faults;
SELECT DISTINCT pg_temp.found('&#60;x[^ <]*%s(?:&#9226;)?') COLLATE "C" AS escaped ORDER BY 1;
SELECT pg_temp.found('<x|&lt;|\minf\M|\mnan\M');

-- With every fault accepted, there is a map but no card.
SELECT count(de9im_accept(fault_id, 'known')) FROM de9im_faults;
:verdict
SELECT pg_temp.found('<svg class="\w+"|<article');

SELECT de9im_drop_rule(:'markup');
DROP TABLE :"markup";
ALTER SEQUENCE de9im_fault_ids RESTART;
