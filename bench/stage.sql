-- Replaces the tables of the last stage by those of :stage.

DROP SCHEMA IF EXISTS scratch CASCADE;
CREATE SCHEMA scratch;

SELECT setup FROM stages WHERE id = :stage \gexec
SELECT format('VACUUM ANALYZE %s', oid::regclass)
FROM pg_class WHERE relnamespace = 'scratch'::regnamespace AND relkind = 'r' \gexec
