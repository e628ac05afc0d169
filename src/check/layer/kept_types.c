/*
 * kept_types.c
 *	  Refuses a PL/pgSQL function whose variables another role may have typed.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "access/transam.h"
#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "plpgsql.h"
#include "utils/syscache.h"

#include "check/layer/capture.h"
#include "check/layer/function_body.h"
#include "check/layer/identity.h"
#include "check/layer/kept_types.h"

static void (*previous_setup)(PLpgSQL_execstate *, PLpgSQL_function *) = NULL;

static Oid
variable_type(const PLpgSQL_datum *variable)
{
	if (variable->dtype == PLPGSQL_DTYPE_VAR)
		return ((const PLpgSQL_var *) variable)->datatype->typoid;
	if (variable->dtype == PLPGSQL_DTYPE_REC)
		return ((const PLpgSQL_rec *) variable)->rectypeid;
	return InvalidOid;
}

/* The caller chose the types of the arguments, and the function its result's.
 */
static bool
is_in_signature(const PLpgSQL_function *function, Oid type)
{
	for (int i = 0; i < function->fn_nargs; i++)
	{
		if (variable_type(function->datums[function->fn_argvarnos[i]]) == type)
			return true;
	}
	return type == function->fn_rettype;
}

static void
require_honest_type(Oid function_oid, Oid type)
{
	HeapTuple row =
		SearchSysCacheCopy1(PROCOID, ObjectIdGetDatum(function_oid));
	const Oid owner = GetSysCacheOid1(TYPEOID, Anum_pg_type_typowner,
									  ObjectIdGetDatum(type));
	const FormData_pg_proc *function;
	const char *path;

	if (!HeapTupleIsValid(row) || !OidIsValid(owner))
		return;
	function = (Form_pg_proc) GETSTRUCT(row);
	path = own_search_path(row);
	if ((path == NULL || strstr(path, "pg_temp") == NULL) &&
		!function_trusts(function, owner) &&
		!(function_trusts(function, GetSessionUserId()) &&
		  function_trusts(function, GetOuterUserId())))
		raise_captured(function, (ObjectAddress){TypeRelationId, type}, owner,
					   false);
	heap_freetuple(row);
}

static void
inspect_variables(PLpgSQL_execstate *state, PLpgSQL_function *function)
{
	for (int i = 0; identity_runs_rule_code() && i < function->ndatums; i++)
	{
		const Oid type = variable_type(function->datums[i]);

		if (type >= FirstNormalObjectId && !is_in_signature(function, type))
			require_honest_type(function->fn_oid, type);
	}
	if (previous_setup != NULL)
		previous_setup(state, function);
}

void
watch_kept_types(void)
{
	static PLpgSQL_plugin own = {NULL};
	static PLpgSQL_plugin **plugin = NULL;

	/* There is room for one plugin, so a debugger's must be shared. */
	if (plugin == NULL)
		plugin =
			(PLpgSQL_plugin **) find_rendezvous_variable("PLpgSQL_plugin");
	if (*plugin == NULL)
		*plugin = &own;
	if ((*plugin)->func_setup != inspect_variables)
	{
		previous_setup = (*plugin)->func_setup;
		(*plugin)->func_setup = inspect_variables;
	}
}
