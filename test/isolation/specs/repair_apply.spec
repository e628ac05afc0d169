# A repair that races with an editor loses nobody's edit, at any isolation level.
# Row 1 reaches to x = 21 and overlaps row 2, which starts at 20.

setup
{
	CREATE TABLE plots (id integer PRIMARY KEY, geom de9im_shape);
	INSERT INTO plots VALUES (1, 'POLYGON((0 0,21 0,21 9,0 9,0 0))'), (2, 'POLYGON((20 0,30 0,30 9,20 9,20 0))');
}

teardown { DROP TABLE plots; }

session editor
step editor_begins	{ BEGIN; }
step editor_repeats	{ BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1 AS snapshot; }
step hold_row		{ SELECT id FROM plots WHERE id = 1 FOR UPDATE; }
step edit_row		{ UPDATE plots SET geom = replace(geom::text, ',0 9,', ',0 9,-5 5,')::de9im_shape WHERE id = 1; }
step edit_neighbour	{ UPDATE plots SET geom = 'POLYGON((20.5 0,30 0,30 9,20.5 9,20.5 0))' WHERE id = 2; }
step reload			{ TRUNCATE plots; INSERT INTO plots VALUES (1, 'POLYGON((0 0,1 0,1 1,0 0))'); }
step editor_commits	{ COMMIT; }
step show			{ SELECT * FROM plots ORDER BY id; }

session steward
step committed		{ BEGIN; }
step repeatable		{ BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1 AS snapshot; }
step serializable	{ BEGIN ISOLATION LEVEL SERIALIZABLE; SELECT 1 AS snapshot; }
step apply			{ SELECT id FROM de9im_repair('plots', 2, apply => true); }
step commit			{ COMMIT; }

# The repair waits, and then starts from the edit or fails.
permutation editor_begins edit_row committed apply editor_commits commit show
permutation editor_begins edit_neighbour committed apply editor_commits commit show
permutation editor_begins hold_row committed apply edit_row editor_commits commit show
permutation editor_begins reload committed apply editor_commits commit show
permutation editor_begins edit_row repeatable apply editor_commits commit show
permutation editor_begins edit_row serializable apply editor_commits commit show
permutation repeatable edit_neighbour apply commit show
permutation serializable edit_neighbour apply commit show

# The editor waits, and then starts from the repair or fails.
permutation committed apply edit_row commit show
permutation repeatable apply edit_row commit show
permutation serializable apply edit_row commit show
permutation editor_repeats committed apply edit_row commit editor_commits show
