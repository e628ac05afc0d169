-- Nothing above may have bound to an object that a user planted
--
-- PostgreSQL 15 gives a script no way to qualify the names of the extensions
-- that it requires, and a schema earlier in the path may be open to others.

SET LOCAL search_path = pg_catalog, pg_temp;

DO $$
DECLARE
	stranger text;
BEGIN
	WITH RECURSIVE part (classid, objid, extension) AS (
		SELECT classid, objid, extname
		FROM pg_depend JOIN pg_extension ON refobjid = pg_extension.oid
		WHERE deptype = 'e' AND refclassid = 'pg_extension'::regclass
			AND extname IN ('de9im', 'de9im_postgis', 'postgis')
		UNION
		SELECT link.classid, link.objid, extension
		FROM part JOIN pg_depend AS link
			ON (refclassid, refobjid) = (part.classid, part.objid)
		WHERE deptype IN ('a', 'i') AND extension = 'de9im_postgis'
	)
	SELECT pg_describe_object(refclassid, refobjid, 0) INTO stranger
	FROM part JOIN pg_depend USING (classid, objid)
	WHERE extension = 'de9im_postgis'
		AND refclassid NOT IN ('pg_extension'::regclass, 'pg_namespace'::regclass)
		AND (refclassid, refobjid) NOT IN (SELECT classid, objid FROM part);

	IF FOUND THEN
		RAISE '% hides an object of de9im or PostGIS', stranger
			USING ERRCODE = 'duplicate_object', HINT = 'Rename it, or choose another schema.';
	END IF;
END
$$;
