/*
 * version.c
 *	  Refuses calls from SQL that is older than this library.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "access/table.h"
#include "catalog/dependency.h"
#include "catalog/objectaddress.h"
#include "catalog/pg_extension.h"
#include "catalog/pg_proc.h"
#include "commands/extension.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"

#include "check/version.h"

/* Empty if the extension has been dropped. */
static const char *
installed_version(void)
{
	Relation extensions = table_open(ExtensionRelationId, AccessShareLock);
	HeapTuple row = get_catalog_object_by_oid(
		extensions, Anum_pg_extension_oid, get_extension_oid("de9im", true));
	const char *version = "";
	bool is_null;

	if (HeapTupleIsValid(row))
		version = TextDatumGetCString(
			heap_getattr(row, Anum_pg_extension_extversion,
						 RelationGetDescr(extensions), &is_null));
	table_close(extensions, AccessShareLock);
	return version;
}

void
require_updated_extension(void)
{
	const char *version = installed_version();

	if (strcmp(version, "1.0") == 0 || strcmp(version, "1.1") == 0)
		ereport(
			ERROR,
			(errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
			 errmsg("extension \"de9im\" must be updated from version %s",
					version),
			 errhint("As a superuser, run ALTER EXTENSION de9im UPDATE.")));
}

void
require_argument_count(FunctionCallInfo fcinfo, int count)
{
	const Oid function = fcinfo->flinfo->fn_oid;

	if (PG_NARGS() >= count)
		return;
	if (OidIsValid(getExtensionOfObject(ProcedureRelationId, function)))
		require_updated_extension();
	ereport(
		ERROR,
		(errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
		 errmsg("function %s is left over from version 1.0 of de9im",
				get_func_name(function)),
		 errhint(
			 "Create the view or function that calls it again, without \"_1_0\" in the name.")));
}
