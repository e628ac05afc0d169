-- A notice names the snap under which most faults vanish, if it is only rounding.

CREATE TABLE pipes (id, geom) AS
SELECT n, format('LINESTRING(2600000 %s,2600070 %s)', 1200000 + n * 100, 1200030 + n * 100)::de9im_shape
FROM generate_series(1, 5) AS n;

-- Each valve is a seventh of the way along a pipe, to so many decimals.
CREATE TABLE valves (id integer, geom de9im_shape);
CREATE PROCEDURE place_valves(decimals integer, aside numeric = 0) LANGUAGE sql AS $$
	TRUNCATE valves;
	INSERT INTO valves
	SELECT n, format('POINT(2600010 %s)', round(1200000 + n * 100 + 30 / 7.0, decimals) + aside * (n / 3))::de9im_shape
	FROM generate_series(1, 5) AS n;
$$;
CREATE FUNCTION faults(snap float8 = 0) RETURNS bigint LANGUAGE sql
AS $$ SELECT count(*) FROM de9im_check('must_be_covered_by', 'valves', 'pipes', snap => snap) $$;

CALL place_valves(14);
SELECT faults(), faults(1e-5) AS snapped;
CALL place_valves(3);
SELECT faults(), faults(0.003) AS snapped;

-- There is none if most faults are larger, or the grid is too coarse for rounding.
CALL place_valves(3, aside => 0.1);
SELECT faults();
CALL place_valves(1);
SELECT faults();

-- In metres, and in a run of a saved rule.
CREATE TABLE fields (id, geom) AS VALUES
	(1, 'SRID=4326;POLYGON((10 60,10.0100001 60,10.01 60.01,10 60))'::de9im_shape),
	(2, 'SRID=4326;POLYGON((10.01 60,10.02 60,10.01 60.01,10.01 60))');
SELECT de9im_add_rule('fields', 'must_not_overlap', 'fields', units => 'metres');
SELECT faults FROM de9im_run();
SELECT count(*) FROM de9im_check('must_not_overlap', 'fields', units => 'metres', snap => 0.03);

SELECT de9im_drop_rule('fields');
DROP TABLE pipes, valves, fields;
DROP ROUTINE place_valves, faults;
ALTER SEQUENCE de9im_fault_ids RESTART;
