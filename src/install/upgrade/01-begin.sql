-- Hands a function's place to one that has more arguments.  The new function
-- gets the owner and privileges of the old.  If a view or function uses the
-- old one, that stays, renamed and outside the extension, so that it is dumped.
CREATE PROCEDURE de9im_supersede(old regprocedure, new regprocedure)
	LANGUAGE plpgsql
	SET search_path = pg_catalog, pg_temp
	AS $$
DECLARE
	previous pg_proc := (SELECT p FROM pg_proc AS p WHERE oid = old);
	privilege record;
BEGIN
	EXECUTE format('ALTER FUNCTION %s OWNER TO %s', new, previous.proowner::regrole);

	-- Default privileges may have added to those of the new function.
	FOR privilege IN
		SELECT DISTINCT grantee
		FROM pg_proc, aclexplode(coalesce(proacl, acldefault('f', proowner)))
		WHERE oid = new AND (proacl IS NOT NULL OR previous.proacl IS NOT NULL)
	LOOP
		EXECUTE format('REVOKE ALL ON FUNCTION %s FROM %s', new,
			coalesce(nullif(privilege.grantee, 0)::regrole::text, 'PUBLIC'));
	END LOOP;
	FOR privilege IN
		SELECT grantee, is_grantable
		FROM pg_proc, aclexplode(coalesce(previous.proacl, acldefault('f', proowner)))
		WHERE oid = new AND proacl IS NOT NULL
	LOOP
		EXECUTE format('GRANT EXECUTE ON FUNCTION %s TO %s %s', new,
			coalesce(nullif(privilege.grantee, 0)::regrole::text, 'PUBLIC'),
			CASE WHEN privilege.is_grantable THEN 'WITH GRANT OPTION' END);
	END LOOP;

	-- What a script grants is recorded as the extension's own, and pg_dump
	-- would leave it out.  These privileges are the administrator's.
	DELETE FROM pg_init_privs WHERE classoid = 'pg_proc'::regclass AND objoid = new;
	DELETE FROM pg_shdepend
	WHERE dbid = (SELECT oid FROM pg_database WHERE datname = current_database())
		AND classid = 'pg_proc'::regclass AND objid = new AND deptype = 'i';

	EXECUTE format('ALTER EXTENSION de9im DROP FUNCTION %s', old);
	BEGIN
		EXECUTE format('DROP FUNCTION %s', old);
	EXCEPTION WHEN dependent_objects_still_exist THEN
		EXECUTE format('ALTER FUNCTION %s RENAME TO %I', old, previous.proname || '_1_0');
	END;
END
$$;

