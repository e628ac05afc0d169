-- Edits under an enforced rule, on layouts that are awkward for its check.

-- Checks the edit at once, and undoes it.  Gives 1 if it is refused.
CREATE FUNCTION is_refused(edit text) RETURNS integer
	LANGUAGE plpgsql
	AS $$
BEGIN
	SET CONSTRAINTS ALL IMMEDIATE;
	EXECUTE edit;
	RAISE no_data_found;
EXCEPTION
	WHEN no_data_found THEN RETURN 0;
	WHEN check_violation THEN RETURN 1;
END
$$;

INSERT INTO growths (suite, name, size, setup, prelude, query)
SELECT 'commit_layouts', name, size,
	format($$
		CREATE TABLE extent AS SELECT n, sqrt(n)::integer AS side FROM CAST(%%s AS integer) n;
		CREATE VIEW squares AS
		SELECT i AS id, ST_MakeEnvelope(mod(i, side), i / side, mod(i, side) + 1, i / side + 1) AS geom
		FROM extent, generate_series(0, side * side - 1) i;
		CREATE TABLE layout (id, geom) AS %s;
		CREATE INDEX ON layout USING gist (geom)
	$$, shapes),
	format($$DO $do$ BEGIN
		PERFORM de9im_drop_rule(name) FROM de9im_rules;
		PERFORM de9im_add_rule('layout', %L, 'layout', snap => %s);
		PERFORM de9im_enforce('layout');
	END $do$ $$, rule, snap),
	format('SELECT is_refused(%L)', edit)
FROM (VALUES
	('commit_identical_points', 2000, 'must_be_disjoint', 0,
		'SELECT 0, ST_Point(9, 9)',
		'INSERT INTO layout SELECT i, ST_Point(0, 0) FROM extent, generate_series(1, n) i'),
	('commit_outer_edge', 25000, 'must_not_have_gaps', 0.001,
		'TABLE squares',
		'UPDATE layout SET geom = ST_MakeEnvelope(50, -1, 51, 1) WHERE geom ~= ST_MakeEnvelope(50, 0, 51, 1)'),
	('commit_immediate_load', 2000, 'must_not_overlap', 0,
		'SELECT * FROM squares WHERE false',
		'INSERT INTO layout TABLE squares'),
	-- One old fault is cut into many, and many are merged into one.
	('commit_split_fault', 1000, 'must_not_overlap', 0,
		'SELECT -i, ST_MakeEnvelope(0, 0, side, side) FROM extent, generate_series(1, 2) i',
		'WITH gone AS (DELETE FROM layout WHERE id = -1) INSERT INTO layout TABLE squares'),
	('commit_merged_faults', 1000, 'must_not_overlap', 0,
		'TABLE squares UNION ALL SELECT -1, ST_MakeEnvelope(0, 0, side, side) FROM extent',
		'WITH gone AS (DELETE FROM layout WHERE id >= 0)
		INSERT INTO layout SELECT 0, ST_MakeEnvelope(0, 0, side, side) FROM extent')
	) l (name, size, rule, snap, shapes, edit);

INSERT INTO sections VALUES
	(57, $$SELECT growth_section('Edits under an enforced rule, at ten times the rows', 'commit_layouts')$$);
