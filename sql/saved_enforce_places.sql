-- A commit is refused if it leaves some place with more faults than before.
\pset tuples_only on
\pset format unaligned
\set VERBOSITY terse
CREATE SCHEMA places;
SET search_path = places, public;
CREATE FUNCTION rectangle(x1 float8, y1 float8, x2 float8, y2 float8) RETURNS de9im_shape IMMUTABLE
	RETURN format('POLYGON((%1$s %2$s,%3$s %2$s,%3$s %4$s,%1$s %4$s,%1$s %2$s))', x1, y1, x2, y2);
CREATE TABLE model (id integer, geom de9im_shape);
CREATE INDEX ON model USING gist (geom);

-- Says whether the edits would commit, and undoes them.
CREATE FUNCTION try(edits text) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
	EXECUTE edits;
	SET CONSTRAINTS ALL IMMEDIATE;
	RAISE no_data_found;
EXCEPTION
	WHEN no_data_found THEN RETURN 'passes';
	WHEN check_violation THEN RETURN 'refused';
END $$;

-- An old overlap shelters no new one, nor a bad row, and the snap lets it grow no more.
CREATE TABLE plots (LIKE model INCLUDING ALL);
INSERT INTO plots VALUES (1, rectangle(0, 0, 10.1, 10)), (2, rectangle(10, 0, 20, 10));
SELECT de9im_add_rule('plots', 'must_not_overlap', 'plots', snap => 0.01), de9im_enforce('plots');
INSERT INTO plots VALUES (3, rectangle(10.02, 1, 10.08, 9));
INSERT INTO plots VALUES (4, 'POLYGON((10.05 5,40 -5,40 15,10.05 5,-20 15,-20 -5,10.05 5))');
\set VERBOSITY default
UPDATE plots SET geom = rectangle(0, 0, 10.109, 10) WHERE id = 1;
\set VERBOSITY terse

-- It may shrink, be split with its row, or be renumbered.  Room that it gives up may be taken once.
SELECT try('UPDATE plots SET geom = rectangle(0, 0, 10.05, 10) WHERE id = 1');
SELECT try('UPDATE plots SET id = id + 10');
SELECT try($$UPDATE plots SET geom = rectangle(0, 0, 10.1, 4) WHERE id = 1;
	INSERT INTO plots VALUES (3, rectangle(0, 4, 10.1, 10))$$);
SELECT try($$UPDATE plots SET geom = rectangle(0, 0, 10.1, 4) WHERE id = 1;
	INSERT INTO plots VALUES (3, rectangle(10, 3, 10.1, 10))$$);
SELECT try($$UPDATE plots SET geom = rectangle(0, 0, 10.1, 4) WHERE id = 1;
	INSERT INTO plots VALUES (3, 'POLYGON((10.02 5,10.08 9,10.08 5,10.02 9,10.02 5))')$$);

-- Crossings on a slanted edge are rounded, and that is no growth.  A grid's rounding is.
CREATE TABLE wedges (LIKE model INCLUDING ALL);
INSERT INTO wedges VALUES (1, 'POLYGON((0 0,30 0,30 10,0 0))'), (2, rectangle(1, -5, 29, 20));
SELECT de9im_add_rule('wedges', 'must_not_overlap', 'wedges', snap => 0.001), de9im_enforce('wedges');
CREATE FUNCTION cut(x float8, y float8) RETURNS text RETURN format($$
	UPDATE wedges SET geom = 'POLYGON((0 0,%1$s 0,%1$s %2$s,0 0))' WHERE id = 1;
	INSERT INTO wedges VALUES (3, 'POLYGON((%1$s 0,30 0,30 10,%1$s %2$s,%1$s 0))')$$, x, y);
SELECT try(cut(x, x / 3::float8)), count(*) FROM generate_series(2, 28) AS x GROUP BY 1;
SELECT try(cut(10, 3.333)), try(cut(20, 6.667));

-- Pieces that were cut that way may be merged again.
SELECT cut(7, 7 / 3::float8) \gexec
SELECT try($$DELETE FROM wedges WHERE id = 3; UPDATE wedges SET geom = 'POLYGON((0 0,30 0,30 10,0 0))' WHERE id = 1$$),
	try($$DELETE FROM wedges WHERE id = 3; UPDATE wedges SET geom = 'POLYGON((0 0,30 0,30 10.0001,0 0))' WHERE id = 1$$);

-- Faults are counted: where two lay, two may lie, in any pieces.
CREATE TABLE zones (LIKE model INCLUDING ALL);
CREATE TABLE lakes (LIKE model INCLUDING ALL);
INSERT INTO lakes VALUES (1, rectangle(0, 0, 100, 100));
INSERT INTO zones VALUES (1, rectangle(0, 0, 20, 10)), (2, rectangle(10, 0, 30, 10));
SELECT de9im_add_rule('dry', 'must_not_overlap_with', 'zones', 'lakes'), de9im_enforce('dry');
CREATE FUNCTION strips(VARIADIC ends integer[]) RETURNS text RETURN format($$
	DELETE FROM zones;
	INSERT INTO zones SELECT 10 + i, rectangle(e[i], 0, e[i + 1], 10)
	FROM CAST(%L AS integer[]) AS e, generate_series(1, cardinality(e), 2) AS i$$, ends);
SELECT try(strips(0, 30)), try(strips(0, 30, 10, 20)), try(strips(10, 20, 0, 30)), try(strips(0, 15, 12, 30, 10, 12));
SELECT try(strips(0, 30, 9, 20)), try(strips(0, 31)), try(strips(0, 15, 12, 30, 14, 16));

-- Against the definition, by counting the strips over each unit of length.
SELECT setseed(0.3);
WITH trials AS (
	SELECT trial, floor(random() * 28)::integer AS west, 1 + floor(random() * 12)::integer AS width
	FROM generate_series(1, 80) AS trial, generate_series(1, 2 + trial % 3))
SELECT verdict, is_growth, count(*) > 10 FROM (
	SELECT try(strips(VARIADIC ARRAY(
			SELECT unnest(ARRAY[west, west + width]) FROM trials WHERE trial = t))) AS verdict,
		EXISTS (SELECT FROM trials, generate_series(west, west + width - 1) AS x WHERE trial = t
			GROUP BY x HAVING count(*) > (x < 20)::integer + (x >= 10 AND x < 30)::integer) AS is_growth
	FROM generate_series(1, 80) AS t) AS results
GROUP BY 1, 2 ORDER BY 1, 2;

-- An accepted fault that stays shelters nothing, but it may shrink.
SELECT faults FROM de9im_run('dry');
SELECT count(de9im_accept(fault_id, 'a pier')) FROM de9im_faults WHERE rule_name = 'dry';
SELECT try('INSERT INTO zones VALUES (3, rectangle(1, 1, 2, 2))');
SELECT try('INSERT INTO zones VALUES (0, rectangle(0, 0, 20, 10))');
SELECT try('UPDATE zones SET geom = rectangle(0, 0, 19, 10) WHERE id = 1');

-- A reload in two transactions may bring accepted faults back under other ids, one for one.
TRUNCATE zones;
SELECT try('INSERT INTO zones VALUES (7, rectangle(0, 0, 20, 10)), (8, rectangle(0, 0, 20, 10))');
INSERT INTO zones VALUES (7, rectangle(0, 0, 20, 10));
SELECT faults, accepted FROM de9im_run('dry');

-- Points and lines are counted likewise, and a fault with no location by its key.
CREATE TABLE wells (LIKE model INCLUDING ALL);
INSERT INTO wells VALUES (1, 'POINT(200 0)'), (2, NULL), (3, 'MULTIPOINT(300 0,301 0)');
SELECT de9im_add_rule('wells', 'must_be_properly_inside', 'wells', 'lakes'), de9im_enforce('wells');
SELECT try($$INSERT INTO wells VALUES (4, 'POINT(200 0)')$$), try($$UPDATE wells SET id = 4 WHERE id = 1$$);
SELECT try($$UPDATE wells SET geom = 'POINT EMPTY' WHERE id = 2$$), try($$UPDATE wells SET id = 4 WHERE id = 2$$),
	try($$INSERT INTO wells VALUES (2, NULL)$$);
SELECT try($$DELETE FROM wells WHERE id = 3; INSERT INTO wells VALUES (4, 'POINT(300 0)'), (5, 'POINT(301 0)')$$),
	try($$DELETE FROM wells WHERE id = 3; INSERT INTO wells VALUES (4, 'POINT(300 0)'), (5, 'POINT(300 0)')$$);
CREATE TABLE pipes (LIKE model INCLUDING ALL);
INSERT INTO pipes VALUES (1, 'LINESTRING(200 0,210 0,210 10,200 10)');
SELECT de9im_add_rule('pipes', 'must_be_inside', 'pipes', 'lakes'), de9im_enforce('pipes');
SELECT try($$UPDATE pipes SET geom = 'LINESTRING(200 0,205 0)'; INSERT INTO pipes VALUES (2, 'LINESTRING(205 0,210 0,210 5)')$$),
	try($$UPDATE pipes SET geom = 'LINESTRING(200 0,206 0)'; INSERT INTO pipes VALUES (2, 'LINESTRING(205 0,210 0,210 5)')$$),
	try($$UPDATE pipes SET geom = 'LINESTRING(200 0,210 10,210 0,200 10)'$$);

-- A gap may be narrowed or bridged, but not moved.
CREATE TABLE ground (LIKE model INCLUDING ALL);
INSERT INTO ground VALUES (1, 'POLYGON((0 0,90 0,90 90,0 90,0 0),(10 10,80 10,80 20,10 20,10 10),(30 40,40 40,40 50,30 40))');
SELECT de9im_add_rule('ground', 'must_not_have_gaps', 'ground'), de9im_enforce('ground');
SELECT try('INSERT INTO ground VALUES (2, rectangle(10, 10, 79, 20))'), try('INSERT INTO ground VALUES (2, rectangle(40, 10, 41, 20))'),
	try($$UPDATE ground SET geom = replace(geom::text, '40 50', '39 50')$$);

-- An edit on the outer edge reads only the rows near it, under a snap too.
CREATE TABLE grid (LIKE model INCLUDING ALL);
INSERT INTO grid SELECT n, rectangle(n % 50, n / 50, n % 50 + 1, n / 50 + 1) FROM generate_series(0, 2499) AS n;
SELECT de9im_add_rule('grid', 'must_not_have_gaps', 'grid', snap => 0.001), de9im_enforce('grid');
SET client_min_messages = debug1;
UPDATE grid SET geom = rectangle(20, -1, 21, 1) WHERE id = 20;
RESET client_min_messages;

-- Closing a long bay is refused, however many bad rows lie beside its mouth.
CREATE TABLE bay (LIKE model INCLUDING ALL);
INSERT INTO bay VALUES (1, 'POLYGON((0 0,900 0,900 -900,990 -900,990 90,0 90,0 10,980 10,980 -890,910 -890,910 8,0 8,0 0))');
INSERT INTO bay SELECT 400 + n, 'POLYGON((-0.5 9,-50 8,-60 12,-60 8,-50 12,-0.5 9))' FROM generate_series(1, 300) AS n;
SELECT de9im_add_rule('bay', 'must_not_have_gaps', 'bay'), de9im_enforce('bay');
SELECT try('INSERT INTO bay VALUES (2, rectangle(-1, 7, 0, 11))');

-- On the sphere.
CREATE TABLE seas (LIKE model INCLUDING ALL);
INSERT INTO seas VALUES (1, 'GEOGRAPHY;POLYGON((170 0,-175 0,-175 10,170 10,170 0))'),
	(2, 'GEOGRAPHY;POLYGON((175 2,-160 2,-160 8,175 8,175 2))');
SELECT de9im_add_rule('seas', 'must_not_overlap', 'seas', snap => 100), de9im_enforce('seas');
SELECT try($$UPDATE seas SET geom = replace(geom::text, '-175', '-176') WHERE id = 1$$),
	try($$UPDATE seas SET geom = replace(geom::text, '-175', '-174.9999') WHERE id = 1$$),
	try($$INSERT INTO seas VALUES (3, 'GEOGRAPHY;POLYGON((179 4,-179 4,-179 5,179 4))')$$);

-- Each immediate check is against the state before the transaction, and sees its whole statement.
BEGIN;
SET CONSTRAINTS ALL IMMEDIATE;
DELETE FROM plots WHERE id = 1;
INSERT INTO plots VALUES (1, rectangle(0, 0, 10.1, 4));
INSERT INTO plots VALUES (3, rectangle(0, 4, 10.1, 10));
WITH gone AS (DELETE FROM plots WHERE id <> 2) INSERT INTO plots SELECT 10 + y, rectangle(0, y, 10.1, y + 1) FROM generate_series(0, 9) AS y;
SAVEPOINT clean;
INSERT INTO plots VALUES (4, rectangle(50, 0, 60, 10)), (5, rectangle(59, 0, 70, 10));
ROLLBACK TO clean;
INSERT INTO plots VALUES (4, rectangle(19, 0, 30, 10));
ROLLBACK;

-- It searches the layer a few times for a statement, and not once for each row.
BEGIN;
SET CONSTRAINTS ALL IMMEDIATE;
SELECT idx_scan + seq_scan AS before FROM pg_stat_xact_user_tables WHERE relid = 'plots'::regclass \gset
INSERT INTO plots SELECT 100 + x, rectangle(x, 50, x + 1, 51) FROM generate_series(1, 500) AS x;
SELECT idx_scan + seq_scan - :before < 20 FROM pg_stat_xact_user_tables WHERE relid = 'plots'::regclass;
ROLLBACK;

-- Also for rows that a foreign key deletes in cascade.
CREATE TABLE deeds AS SELECT id FROM grid;
ALTER TABLE deeds ADD PRIMARY KEY (id), ADD geom de9im_shape DEFAULT 'POINT(0 0)';
ALTER TABLE grid ADD FOREIGN KEY (id) REFERENCES deeds ON DELETE CASCADE;
CREATE INDEX ON grid (id);
SELECT de9im_add_rule('deeds', 'must_be_valid', 'deeds'), de9im_enforce('deeds');
BEGIN;
SET CONSTRAINTS ALL IMMEDIATE;
SET LOCAL client_min_messages = debug1;
DELETE FROM deeds WHERE id < 50;
ROLLBACK;

-- A refusal does not wait for all of two million faults.  Many old ones hide no new one.
CREATE TABLE pins (LIKE model INCLUDING ALL);
INSERT INTO pins SELECT n, format('POINT(%s 0)', n / 2) FROM generate_series(0, 1199) AS n;
SELECT de9im_add_rule('pins', 'must_be_disjoint', 'pins'), de9im_enforce('pins');
DO $$
DECLARE
	detail text;
BEGIN
	SET CONSTRAINTS ALL IMMEDIATE;
	INSERT INTO pins SELECT 2000 + n, 'POINT(1 1)' FROM generate_series(1, 2000) AS n;
EXCEPTION WHEN check_violation THEN
	GET STACKED DIAGNOSTICS detail = PG_EXCEPTION_DETAIL;
	RAISE NOTICE '%', split_part(detail, E'\n', 6);
END $$;
SELECT try('UPDATE pins SET id = id + 1'), count(*) FILTER (WHERE try(format(
	'UPDATE pins SET id = id + 1; INSERT INTO pins VALUES (0, ''POINT(%s 0)'')', x)) = 'refused')
FROM unnest('{0,300,599}'::integer[]) AS x;

SELECT count(de9im_drop_rule(name)) FROM de9im_rules;
SET client_min_messages = warning;
DROP SCHEMA places CASCADE;
ALTER SEQUENCE de9im_fault_ids RESTART;
