-- An exception holds for as long as its fault has the same rows and location.
CREATE TABLE roads (id integer PRIMARY KEY, name text, geom de9im_shape);
INSERT INTO roads VALUES
	(1, 'ring', 'LINESTRING(0 0, 9 0, 9 9, 0 9, 0 0)'),
	(2, 'spur', 'LINESTRING(9 5, 12 5, 15 5)'),
	(3, 'stray', 'LINESTRING(2 2, 4 4)');
SELECT de9im_add_rule('dangles', 'must_not_have_dangles', 'roads');
CREATE TEMP VIEW faults AS
	SELECT fault_id, id, location, accepted FROM de9im_faults ORDER BY fault_id;

SELECT * FROM de9im_run();
TABLE faults;

-- One end of a row can be accepted without the other.
SELECT de9im_accept(1, 'cul-de-sac'), de9im_accept(2, 'a gate');
SELECT de9im_accept(2, 'a locked gate');
TABLE faults;
SELECT fault_id, rule_name, reason, accepted_by = current_user AS by_me FROM de9im_exceptions ORDER BY 1;

-- These are stored in dumps, so they must never change.
SELECT fault_id, fingerprint FROM de9im_exceptions ORDER BY 1;

-- None of this changes a geometry of those faults.
UPDATE roads SET name = upper(name), geom = geom::text;
UPDATE roads SET geom = 'LINESTRING(0 0, 9 0, 9 9, -1 9, 0 0)' WHERE id = 1;
CLUSTER roads USING roads_pkey;
ALTER TABLE roads RENAME TO streets;
ALTER TABLE streets ALTER geom TYPE text;
SELECT de9im_replace_rule('dangles', 'must_not_have_dangles', 'streets', tolerance => 0.001);
SELECT * FROM de9im_run();
TABLE faults;

-- A row may change elsewhere.
UPDATE streets SET geom = 'LINESTRING(9 5, 12 6, 15 5)' WHERE id = 2;
SELECT * FROM de9im_run();

-- The least change of the location counts.  Undoing it restores the exception.
UPDATE streets SET geom = 'LINESTRING(9 5, 12 5, 15 5.000000000000001)' WHERE id = 2;
SELECT * FROM de9im_run();
TABLE faults;
UPDATE streets SET geom = 'LINESTRING(9 5, 12 5, 15 5)' WHERE id = 2;
SELECT * FROM de9im_run();

-- An assertion passes once every fault is accepted.
SELECT count(de9im_accept(fault_id, 'all of them')) FROM de9im_faults WHERE NOT accepted;
SELECT * FROM de9im_assert();
SELECT de9im_reopen(1);
TABLE faults;
SELECT * FROM de9im_run();

SELECT de9im_reopen(1);
SELECT de9im_accept(5, 'gone with the last run');
SELECT de9im_accept(1, ' ');
SELECT de9im_accept(1, NULL);
SELECT de9im_accept(NULL, 'no fault');

SELECT de9im_drop_rule('dangles');
SELECT count(*) AS exceptions FROM de9im_exceptions;

-- For each kind of fault: accept all, make a change, and count what is open.
CREATE TABLE a (id integer, geom text);
CREATE TABLE b (id integer, geom text);
CREATE TABLE keyless (geom text);
CREATE FUNCTION pg_temp.after(change text) RETURNS text AS $$
DECLARE
	before bigint;
BEGIN
	PERFORM de9im_run();
	before := (SELECT count(de9im_accept(fault_id, 'known')) FROM de9im_faults);
	EXECUTE change;
	RETURN (SELECT format('of %s, %s still accepted; %s open', before, accepted, faults) FROM de9im_run());
END
$$ LANGUAGE plpgsql;

-- A pair in two layers that share ids.
INSERT INTO a VALUES (1, 'POLYGON((0 0, 4 0, 4 4, 0 4, 0 0))');
INSERT INTO b VALUES (1, 'POLYGON((3 0, 8 0, 8 4, 3 4, 3 0))'), (2, 'POLYGON((20 0, 21 0, 21 1, 20 0))');
SELECT de9im_replace_rule('r', 'must_not_overlap_with', 'a', 'b');
SELECT pg_temp.after($$UPDATE b SET geom = replace(geom, '21', '22') WHERE id = 2$$);
SELECT pg_temp.after($$UPDATE b SET geom = replace(geom, '8', '9') WHERE id = 1$$);
SELECT pg_temp.after($$UPDATE a SET geom = replace(geom, '0 4', '-1 4')$$);

-- The same area, reversed, as a multipolygon, and with a vertex added on an edge.
SELECT pg_temp.after($$UPDATE b SET geom = 'MULTIPOLYGON(((9 4, 9 0, 3 0, 3 1, 3 4, 9 4)))' WHERE id = 1$$);
SELECT pg_temp.after($$UPDATE b SET geom = replace(geom, '3 1', '2.9 1') WHERE id = 1$$);

-- A row of the other layer, under a rule that goes both ways.
UPDATE b SET geom = (SELECT geom FROM a) WHERE id = 1;
SELECT de9im_replace_rule('r', 'must_cover_each_other', 'a', 'b');
SELECT pg_temp.after($$UPDATE b SET geom = lower(geom)$$);
SELECT pg_temp.after($$UPDATE b SET geom = replace(geom, '22', '23')$$);

-- The part left uncovered grows, as a row that the fault does not name shrinks.
UPDATE b SET geom = 'POLYGON((-5 0, 3 0, 3 4, -5 4, -5 0))' WHERE id = 1;
SELECT de9im_replace_rule('r', 'must_be_covered_by_feature_class_of', 'a', 'b');
SELECT pg_temp.after($$UPDATE b SET geom = replace(geom, '3 ', '2 ') WHERE id = 1$$);

-- A gap, while a row is added elsewhere, the one around it renumbered, and one added in it.
UPDATE a SET geom = 'POLYGON((0 0, 9 0, 9 9, 0 9, 0 0), (3 3, 6 3, 6 6, 3 6, 3 3))';
SELECT de9im_replace_rule('r', 'must_not_have_gaps', 'a');
SELECT pg_temp.after($$INSERT INTO a VALUES (0, 'POLYGON((-5 0, 0 0, 0 9, -5 0))')$$);
SELECT pg_temp.after($$UPDATE a SET id = 7 WHERE id = 1$$);
SELECT pg_temp.after($$INSERT INTO a VALUES (2, 'POLYGON((3 3, 6 3, 6 6, 3 3))')$$);

-- Rows with no geometry to speak of.
TRUNCATE a;
INSERT INTO a VALUES (1, NULL), (2, 'POINT EMPTY'), (3, 'nonsense');
SELECT de9im_replace_rule('r', 'must_be_valid', 'a');
SELECT pg_temp.after($$UPDATE a SET id = id$$);
SELECT pg_temp.after($$UPDATE a SET geom = 'other nonsense'$$);

-- A new copy of an accepted duplicate is not accepted, but a renumbered one is.
TRUNCATE a;
INSERT INTO a VALUES (1, 'POINT(1 1)'), (2, 'POINT(1 1)');
SELECT de9im_replace_rule('r', 'must_not_have_duplicates', 'a');
SELECT pg_temp.after($$INSERT INTO a VALUES (0, 'POINT(1 1)')$$);
SELECT pg_temp.after($$UPDATE a SET id = 10 WHERE id = 0$$);

-- The order of the ids does not matter.
SELECT pg_temp.after($$ALTER TABLE a ALTER id TYPE text$$);

-- Nor do the settings that decide how an id is spelt.
ALTER TABLE a ALTER id TYPE timestamptz USING to_timestamp(id::integer);
SELECT pg_temp.after($$SET TimeZone = 'Asia/Tokyo'; SET DateStyle = German$$);
RESET TimeZone;
RESET DateStyle;

-- Rows that have only a ctid for an id may move.
INSERT INTO keyless VALUES ('POINT(1 1)'), ('POINT(1 1)');
SELECT de9im_replace_rule('r', 'must_not_have_duplicates', 'keyless');
SELECT pg_temp.after($$UPDATE keyless SET geom = geom$$);
SELECT pg_temp.after($$INSERT INTO keyless VALUES ('POINT(1 1)')$$);

-- When a reload numbers the rows anew, each exception goes to the fault at its place, with its reason.
SELECT de9im_drop_rule('r');
TRUNCATE a;
ALTER TABLE a ALTER id TYPE integer USING 0;
INSERT INTO a VALUES (1, 'LINESTRING(0 0, 1 0)'), (2, 'LINESTRING(0 5, 1 5)');
SELECT de9im_add_rule('r', 'must_not_have_dangles', 'a');
SELECT faults FROM de9im_run();
SELECT count(de9im_accept(fault_id, location::text)) FROM de9im_faults;
TRUNCATE a;
SELECT faults FROM de9im_run();
INSERT INTO a VALUES (1, 'LINESTRING(0 5, 1 5)'), (2, 'LINESTRING(0 0, 1 0)');
SELECT faults, accepted FROM de9im_run();
SELECT id, reason = location::text AS has_its_reason, is_bad_row
FROM de9im_faults JOIN de9im_exceptions USING (fault_id, fingerprint) ORDER BY id;

-- It does not go to a bad row there.
SELECT pg_temp.after($$UPDATE a SET id = 3, geom = 'POINT(0 0)' WHERE id = 2$$);
SELECT id, is_bad_row FROM de9im_faults WHERE NOT accepted;

-- Nor to an open fault that was beside its own, even once the last run is forgotten.
UPDATE a SET geom = 'POINT(7 7)';
DELETE FROM b;
SELECT de9im_replace_rule('r', 'must_coincide_with', 'a', 'b');
SELECT faults FROM de9im_run();
SELECT de9im_accept(fault_id, 'a spare') FROM de9im_faults WHERE id = '1';
DELETE FROM a WHERE id = 1;
SELECT faults, accepted FROM de9im_run();
SELECT de9im_replace_rule('r', 'must_coincide_with', 'a', 'b');
SELECT faults, accepted FROM de9im_run();

SELECT de9im_drop_rule('r');
DROP TABLE streets, a, b, keyless;
ALTER SEQUENCE de9im_fault_ids RESTART;
