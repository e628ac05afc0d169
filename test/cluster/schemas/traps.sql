-- Fills the schema "public" with objects that raise an error when used.  Some
-- copy the system's, to win where this schema comes first in the path.  Others
-- fit common arguments more closely, to win wherever it comes.

SET search_path = pg_catalog;

CREATE TEMP TABLE common AS
SELECT unnest('{text,varchar,name,\"char\",oid,regclass,int4,int8,float8}'::regtype[]) AS type;

CREATE TEMP TABLE signatures (name, arguments, result) AS
SELECT proname::text, oidvectortypes(proargtypes), prorettype::regtype
FROM pg_proc
WHERE pronamespace = 'pg_catalog'::regnamespace
	AND NOT EXISTS (SELECT FROM pg_operator WHERE oprcode = pg_proc.oid)
	AND NOT EXISTS (
		SELECT FROM pg_type WHERE typtype = 'p' AND oid = ANY (prorettype || proargtypes::oid[]))
UNION
SELECT name, type || suffix, 'text'
FROM common,
	unnest('{unnest,array_agg,count,cardinality,array_length,format,concat}'::text[]) name,
	unnest('{"",[],", text","[], integer"}'::text[]) suffix
UNION
SELECT 'trap', format('%s, %s', a.type, b.type), 'boolean' FROM common a, common b;

SELECT DISTINCT ON (name, arguments) format(
	'CREATE FUNCTION public.%I(%s) RETURNS %s LANGUAGE plpgsql AS %L',
	name, arguments, result, $$BEGIN RAISE 'a trap was sprung'; END$$)
FROM signatures \gexec

SELECT format('CREATE OPERATOR public.%s (LEFTARG = %s, RIGHTARG = %s, FUNCTION = public.trap)',
	name, a.type, b.type)
FROM common a, common b, unnest('{=,<>,<,>,>=,||,+}'::text[]) name \gexec

SELECT format('CREATE DOMAIN public.%I AS text CHECK (public.trap(0, 0))', typname)
FROM common JOIN pg_type ON oid = type \gexec
