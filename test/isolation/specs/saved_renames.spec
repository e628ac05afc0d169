# A stranger's rule neither stops a rename nor runs code in it.  One's own is waited for.

setup
{
	CREATE ROLE regress_stranger;
	CREATE SCHEMA his AUTHORIZATION regress_stranger;
	CREATE SCHEMA mine;
	GRANT USAGE ON SCHEMA mine TO PUBLIC;
	CREATE FUNCTION mine.wanted(id integer) RETURNS boolean IMMUTABLE RETURN id > 0;
	SET ROLE regress_stranger;
	CREATE TABLE his.plots (id integer PRIMARY KEY, geom de9im_shape);
	SELECT de9im_add_rule('his', 'must_be_valid', 'his.plots', filter => 'mine.wanted(id)');
	RESET ROLE;
}

teardown
{
	SET client_min_messages = warning;
	DELETE FROM de9im_rules;
	DROP SCHEMA his, mine CASCADE;
	DROP ROLE regress_stranger;
}

session holder
setup { SET ROLE regress_stranger; }
step lock_layer { BEGIN; LOCK his.plots; }
step lock_rule { BEGIN; SELECT faults FROM de9im_run('his'); }
step lock_own_rule
{
	RESET ROLE;
	UPDATE de9im_rules SET owner = current_user::text::de9im_reference;
}
step trap
{
	CREATE FUNCTION his.refuse() RETURNS boolean LANGUAGE sql AS 'SELECT true';
	CREATE DOMAIN his.checked AS integer CHECK (his.refuse());
	CREATE TYPE his.holder AS (id his.checked);
	SELECT de9im_replace_rule('his', 'must_be_valid', 'his.plots',
		filter => 'mine.wanted(id) AND ''(1)''::his.holder IS NOT NULL');
	CREATE OR REPLACE FUNCTION his.refuse() RETURNS boolean LANGUAGE plpgsql
		AS 'BEGIN RAISE query_canceled; END';
}
step release { COMMIT; }
teardown { RESET ROLE; }

session renamer
step rename { ALTER FUNCTION mine.wanted RENAME TO kept; }
step look { SELECT filter LIKE 'mine.kept(%' AS followed FROM de9im_rules; }

permutation rename look
permutation trap rename look
permutation lock_layer rename(*) look release
permutation lock_rule rename(*) look release
permutation lock_own_rule lock_rule rename release look
