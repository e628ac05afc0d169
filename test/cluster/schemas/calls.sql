-- Calls each kind of function with no help from the search path.  The schema
-- :de9im holds the extension, and :type is the type of the layer's shapes.

\set layer '"a\\"" b"."x''); DROP TABLE keep; --"'
\set key 'id"; --'
\set column 'the "geom" %s $1'
\set rule '<script>''); DROP TABLE keep; --'

-- Temporary tables come first in every path.
CREATE TEMP TABLE de9im_rules ();
CREATE TEMP TABLE de9im_runs ();
CREATE TEMP TABLE de9im_faults ();
CREATE TEMP TABLE de9im_exceptions ();
CREATE TEMP TABLE pg_class ();
CREATE TEMP TABLE keep ();

CREATE SCHEMA "a\"" b";
CREATE TABLE :layer (:"key" pg_catalog.text PRIMARY KEY, :"column" :type);
CREATE INDEX ON :layer USING gist (:"column");
INSERT INTO :layer VALUES
	('a''--', 'POLYGON((0 0,4 0,4 4,0 4,0 0))'),
	('b<i>', 'POLYGON((3 0,8 0,8 4,3 4,3 0))'),
	('c', 'POLYGON((8 0,9 0,9 4,8 4,8 0))');
ANALYZE :layer;
SET enable_seqscan = off;

SELECT :"de9im".de9im_evaluate('FF2F11212', 'touches', 2, 2),
	:"de9im".de9im_classify('212101212'), :"de9im".de9im_predicates('0FFFFFFF2');
SELECT * FROM :"de9im".de9im_explain('FF2F11212') LIMIT 1;

SELECT 'join', a.:"key", b.:"key", :"de9im".de9im_relate(a.:"column", b.:"column")
FROM :layer a JOIN :layer b ON :"de9im".de9im_relate(a.:"column", b.:"column", 'touches')
ORDER BY 2, 3;
SELECT 'scan', :"key" FROM :layer WHERE :"column" OPERATOR(:"de9im".&&#) 'POINT(1 1)';
SELECT * FROM :"de9im".de9im_locate('POINT(1 1)', 'LINESTRING(0 0,2 2)');
SELECT * FROM :"de9im".de9im_validate('POLYGON((0 0,2 2,2 0,0 2,0 0))');
SELECT :"de9im".de9im_draw('POINT(1 1)', 'LINESTRING(0 0,2 2)') IS NOT NULL;

SELECT 'neighbours', * FROM :"de9im".de9im_neighbours(:'layer', 'rook') ORDER BY 2, 3;
SELECT 'check', id, other_id, matrix FROM :"de9im".de9im_check('must_not_overlap', :'layer',
	id_column => :'key', geom_column => :'column');

SELECT :"de9im".de9im_add_rule(:'rule', 'must_not_overlap', :'layer',
	id_column => :'key', geom_column => :'column');
SELECT :"de9im".de9im_add_rule('both', 'union coveredby', :'layer', :'layer');
SELECT 'run', name, faults FROM :"de9im".de9im_run() ORDER BY 2;
SELECT 'report', pg_catalog.strpos(report, '<script>'), pg_catalog.strpos(report, 'b<i>')
FROM :"de9im".de9im_report() report;
SELECT :"de9im".de9im_accept(fault_id, :'rule') FROM :"de9im".de9im_faults;
SELECT 'assert', name, accepted FROM :"de9im".de9im_assert(:'rule');
SELECT :"de9im".de9im_drop_rule(:'rule');
TABLE keep;
