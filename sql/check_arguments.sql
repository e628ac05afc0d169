-- How de9im_check reads its rule and finds its columns

\pset null '-'
\set SHOW_CONTEXT never
CREATE SCHEMA checks;
SET search_path = checks, public;

CREATE TABLE parcels (number integer PRIMARY KEY, id text, geom de9im_shape);
INSERT INTO parcels VALUES
	(10, 'x', 'POLYGON((0 0,4 0,4 4,0 4,0 0))'),
	(9, 'y', 'POLYGON((3 0,8 0,8 4,3 4,3 0))');
CREATE TABLE wells (geom de9im_shape);
INSERT INTO wells VALUES ('POINT(1 1)');

-- Spellings of a rule
SELECT rule, (SELECT count(*) FROM de9im_check(rule, 'parcels'))
FROM unnest(ARRAY['must_not_overlap', ' MUST NOT OVERLAP ', 'Must Not Overlap (Area)', 'must-not-overlap',
	'MustNotOverlap', 'forbid T********', 'FORBID  t********', 'forbid_overlaps', 'forbid equals + overlaps',
	'QGIS: Must Not Have Multi-Part Geometries (any type)', 'must_not_have_multipart_geometries', 'must_be_valid',
	'Must Be Larger Than Cluster Tolerance (line or area; always on)']) rule;
SELECT count(*) FROM de9im_check(E'must_not_overlap\r\n', 'parcels');
SELECT id, message FROM de9im_check('must contain', 'parcels', 'wells');
SELECT count(*) FROM de9im_check('must be inside', 'wells', 'parcels');

SELECT * FROM de9im_check('must_not_overlpa', 'parcels');
SELECT * FROM de9im_check('Must Not Have Gap', 'parcels');
SELECT * FROM de9im_check('', 'parcels');
SELECT * FROM de9im_check('overlaps', 'parcels');
SELECT * FROM de9im_check('forbid', 'parcels');
SELECT * FROM de9im_check('forbit overlaps', 'parcels');
SELECT * FROM de9im_check('some witin', 'parcels');
SELECT * FROM de9im_check('forbid T*******', 'parcels');
SELECT * FROM de9im_check(repeat('must ', 1000), 'parcels');
SELECT * FROM de9im_check(NULL, 'parcels');

-- A rule that does not fit the layers
SELECT * FROM de9im_check('must_not_overlap', 'parcels', 'parcels');
SELECT * FROM de9im_check('must_not_have_gaps', 'parcels', 'wells');
SELECT * FROM de9im_check('must_be_covered_by', 'parcels');
SELECT * FROM de9im_check('must_be_covered_by', 'parcels', 'wells');
SELECT * FROM de9im_check('must_not_have_dangles', 'parcels');
SELECT * FROM de9im_check('Must Not Overlap (Line)', 'parcels');
SELECT * FROM de9im_check('must_not_overlap', 'parcels', other_id_column => 'id');

-- A layer against itself has each pair once.
SELECT id, other_id FROM de9im_check('must_not_overlap_with', 'parcels', 'parcels');

-- The tolerance
SELECT * FROM de9im_check('must_not_overlap', 'parcels', 0.01);
SELECT * FROM de9im_check('must_not_overlap', 'parcels', 1);
SELECT * FROM de9im_check('must_not_overlap', 'parcels', 0);
SELECT * FROM de9im_check('must_not_overlap', 'parcels', tolerance => -1);
SELECT * FROM de9im_check('must_not_overlap', 'parcels', tolerance => 'NaN');
SELECT count(*) FROM de9im_check('must_not_overlap', 'parcels', NULL, NULL);
SELECT count(*) FROM de9im_check('must_not_overlap'::varchar, 'parcels'::text, NULL, 2);

-- What is no layer
SELECT * FROM de9im_check('must_be_valid', NULL);
SELECT * FROM de9im_check('must_be_valid', 0);
SELECT * FROM de9im_check('must_be_valid', 'parcels_pkey');
SELECT * FROM de9im_check('must_be_valid', 'pg_am');

-- Keys.  A pair is in the order of the key's own type.
CREATE FUNCTION pair(layer regclass, id_column text = NULL, geom_column text = NULL) RETURNS text
LANGUAGE sql RETURN (SELECT string_agg(message, '; ')
	FROM de9im_check('must_not_overlap', layer, NULL, 0, id_column, geom_column));

CREATE VIEW renamed AS SELECT geom AS outline, id, number AS lot FROM parcels;
CREATE VIEW nested AS SELECT lot, outline FROM renamed;
CREATE VIEW keyless AS SELECT id AS owner, geom FROM parcels;
CREATE MATERIALIZED VIEW frozen AS SELECT id AS "OBJECTID", number, geom FROM parcels;
CREATE TABLE coded AS SELECT number AS id, id AS code, geom FROM parcels;
CREATE UNIQUE INDEX ON coded (code);
CREATE TABLE bare AS SELECT geom FROM parcels;
CREATE TABLE split (town text, number integer, geom de9im_shape, PRIMARY KEY (town, number))
	PARTITION BY LIST (town);
CREATE TABLE split_x PARTITION OF split FOR VALUES IN ('x');
CREATE TABLE split_y PARTITION OF split FOR VALUES IN ('y');
INSERT INTO split SELECT id, number, geom FROM parcels;
CREATE TEMPORARY TABLE passing AS SELECT number AS gid, geom FROM parcels;

SELECT pair(layer) FROM unnest('{parcels,renamed,nested,frozen,coded,bare,split,passing}'::regclass[]) layer;
SELECT pair('parcels', id_column) FROM unnest('{id," ID ","id, number",ctid}'::text[]) id_column;
SELECT pair('keyless');
SELECT pair('parcels', 'numbre');
SELECT pair('parcels', 'xmin');

-- Keys that are NULL or repeat still tell rows apart.
CREATE VIEW blurred AS SELECT NULL::integer AS id, 1 AS same, geom FROM parcels;
SELECT pair('blurred'), pair('blurred', 'same');

-- Names stay text.
CREATE TABLE "odd ""name""; --" ("select, ""1""" text PRIMARY KEY, "Geom%s" de9im_shape);
INSERT INTO "odd ""name""; --" SELECT id || '''%s', geom FROM parcels;
SELECT pair('"odd ""name""; --"'), pair('"odd ""name""; --"', 'select, "1"', '"Geom%s"');

-- Geometry columns
CREATE DOMAIN outline AS de9im_shape;
CREATE TABLE twice AS SELECT number AS id, geom::outline AS old, geom AS new, 1 AS extra FROM parcels;
SELECT pair('twice');
SELECT pair('twice', geom_column => 'old');
SELECT pair('twice', geom_column => 'extra');
SELECT * FROM de9im_check('must_not_overlap_with', 'parcels', 'twice');
SELECT id, other_id FROM de9im_check('must_not_overlap_with', 'twice', 'twice',
	geom_column => 'old', other_geom_column => 'new');
ALTER TABLE twice DROP COLUMN new;
SELECT pair('twice');

-- Any search path, and a read-only transaction
BEGIN READ ONLY;
SET LOCAL search_path = '';
SELECT id, other_id FROM public.de9im_check('must_not_overlap', 'checks.parcels');
COMMIT;

-- The caller's rights and row security
CREATE ROLE regress_steward;
GRANT USAGE ON SCHEMA checks TO regress_steward;
SET ROLE regress_steward;
SELECT * FROM de9im_check('must_not_overlap', 'parcels');
SELECT * FROM de9im_neighbours('parcels');
RESET ROLE;
GRANT SELECT (number, geom) ON parcels TO regress_steward;
SET ROLE regress_steward;
SELECT id, other_id FROM de9im_check('must_not_overlap', 'parcels');
SELECT * FROM de9im_check('must_not_overlap', 'parcels', id_column => 'id');
RESET ROLE;
ALTER TABLE parcels ENABLE ROW LEVEL SECURITY;
CREATE POLICY own ON parcels USING (number = 9);
SET ROLE regress_steward;
SELECT id, other_id FROM de9im_check('must_not_overlap', 'parcels');
SELECT id, message FROM de9im_check('some intersects', 'parcels');
RESET ROLE;

SET client_min_messages = warning;
DROP SCHEMA checks CASCADE;
DROP ROLE regress_steward;
