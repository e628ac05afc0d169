/*
 * extension.c
 *	  Finds where an extension is installed.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "access/table.h"
#include "catalog/objectaddress.h"
#include "catalog/pg_extension.h"
#include "commands/extension.h"

#include "pg/type/extension.h"

#if PG_VERSION_NUM < 160000
static Oid
get_extension_schema(Oid extension)
{
	Relation catalog = table_open(ExtensionRelationId, AccessShareLock);
	HeapTuple row =
		get_catalog_object_by_oid(catalog, Anum_pg_extension_oid, extension);

	table_close(catalog, AccessShareLock);
	return row != NULL ? ((Form_pg_extension) GETSTRUCT(row))->extnamespace
					   : InvalidOid;
}
#endif

Oid
extension_schema(const char *name)
{
	return get_extension_schema(get_extension_oid(name, true));
}
