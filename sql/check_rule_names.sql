-- Every rule type of ArcGIS's Add Rule To Topology tool is known, and so are
-- the other titles that ArcGIS has for some.  "unknown" must be empty.

CREATE TABLE nothing (id integer PRIMARY KEY, geom de9im_shape);
CREATE FUNCTION is_known(title text) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
	PERFORM de9im_check(title, 'nothing', CASE WHEN title ~ '\(\w+-\w+\)' THEN 'nothing'::regclass END);
	RETURN true;
EXCEPTION WHEN invalid_parameter_value THEN
	RETURN false;
END
$$;

SELECT count(*), array_agg(title) FILTER (WHERE NOT is_known(title)) AS unknown
FROM string_to_table('Must Not Have Gaps (Area)
Must Not Overlap (Area)
Must Be Covered By Feature Class Of (Area-Area)
Must Cover Each Other (Area-Area)
Must Be Covered By (Area-Area)
Must Not Overlap With (Area-Area)
Must Be Covered By Boundary Of (Line-Area)
Must Be Covered By Boundary Of (Point-Area)
Must Be Properly Inside (Point-Area)
Must Not Overlap (Line)
Must Not Intersect (Line)
Must Not Have Dangles (Line)
Must Not Have Pseudo-Nodes (Line)
Must Be Covered By Feature Class Of (Line-Line)
Must Not Overlap With (Line-Line)
Must Be Covered By (Point-Line)
Must Be Covered By Endpoint Of (Point-Line)
Boundary Must Be Covered By (Area-Line)
Boundary Must Be Covered By Boundary Of (Area-Area)
Must Not Self-Overlap (Line)
Must Not Self-Intersect (Line)
Must Not Intersect Or Touch Interior (Line)
Endpoint Must Be Covered By (Line-Point)
Contains Point (Area-Point)
Must Be Single Part (Line)
Must Coincide With (Point-Point)
Must Be Disjoint (Point)
Must Not Intersect With (Line-Line)
Must Not Intersect or Touch Interior With (Line-Line)
Must Be Inside (Line-Area)
Contains One Point (Area-Point)', E'\n') title;

-- Each constant of ArcGIS's exports is the rule of that title.  An error about
-- the second layer gives the name that was found.
CREATE FUNCTION rule_named(title text) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
	PERFORM de9im_check(title, 'nothing');
	PERFORM de9im_check(title, 'nothing', 'nothing');
EXCEPTION WHEN invalid_parameter_value THEN
	RETURN SQLERRM;
END
$$;
SELECT name, rule_named('esriTRT' || name) FROM regexp_split_to_table('FeatureLargerThanClusterTolerance
	AreaNoGaps AreaNoOverlap AreaNoOverlapArea AreaCoveredByArea AreaCoveredByAreaClass AreaAreaCoverEachOther
	AreaBoundaryCoveredByLine AreaBoundaryCoveredByAreaBoundary AreaContainPoint AreaContainOnePoint
	LineNoOverlap LineNoOverlapLine LineNoIntersection LineNoIntersectLine LineNoIntersectOrInteriorTouch
	LineNoIntersectOrInteriorTouchLine LineNoDangles LineNoPseudos LineNoSelfOverlap LineNoSelfIntersect
	LineNoMultipart LineCoveredByLineClass LineCoveredByAreaBoundary LineInsideArea LineEndpointCoveredByPoint
	PointDisjoint PointCoincidePoint PointCoveredByLine PointCoveredByLineEndpoint PointCoveredByAreaBoundary
	PointProperlyInsideArea AreaNoOverlp', '\s+') AS name;

CREATE TABLE wells AS SELECT 1 AS id, 'POINT(1 1)'::de9im_shape AS geom;
CREATE TABLE pipes AS SELECT 1 AS id, 'LINESTRING(1 0,4 0)'::de9im_shape AS geom;
CREATE TABLE plots AS SELECT 1 AS id, 'POLYGON((1 1,4 1,4 4,1 1))'::de9im_shape AS geom;
CREATE TABLE zones AS SELECT 1 AS id, 'POLYGON((1 1,5 1,5 5,1 1))'::de9im_shape AS geom;

SELECT title, id, location
FROM (VALUES
	('Must Be Properly Inside Polygons', 'wells', 'plots'),
	('Point Must Be Covered By Line', 'wells', 'pipes'),
	('Point Must Be Covered By Line (Point-Line)', 'wells', 'pipes'),
	('Area Boundary Must Be Covered By Boundary Of', 'plots', 'zones')) t (title, layer, other),
	de9im_check(title, layer::regclass, other::regclass);

-- A title that names its types is not the rule for others.
SELECT * FROM de9im_check('Point Must Be Covered By Line', 'plots', 'zones');

DROP TABLE nothing, wells, pipes, plots, zones;
DROP FUNCTION is_known, rule_named;
