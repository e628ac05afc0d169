/*
 * rewind.c
 *	  Sets the OID counter, as if it had wrapped around.  For a test only.
 */
#include "postgres.h"

#include "access/transam.h"
#include "fmgr.h"

PG_MODULE_MAGIC;

#if PG_VERSION_NUM < 170000
#define TransamVariables ShmemVariableCache
#endif

PG_FUNCTION_INFO_V1(rewind_oids);

Datum
rewind_oids(PG_FUNCTION_ARGS)
{
	TransamVariables->nextOid = PG_GETARG_OID(0);
	TransamVariables->oidCount = 0;
	PG_RETURN_VOID();
}
