/*
 * rule_catalog.c
 *	  Access to the tables of saved rules, and changes of identity.
 */
#include "postgres.h"

#include "access/table.h"
#include "catalog/pg_type.h"
#include "executor/tstoreReceiver.h"
#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/guc.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"
#include "utils/syscache.h"

#include "pg/type/arguments.h"
#include "check/saved/rule_catalog.h"

RuleCatalog
rule_catalog_open(FunctionCallInfo fcinfo)
{
	RuleCatalog ledger = {get_func_namespace(fcinfo->flinfo->fn_oid)};
	Relation rules = table_open(
		get_relname_relid("de9im_rules", ledger.schema), AccessShareLock);

	ledger.keeper = rules->rd_rel->relowner;
	table_close(rules, NoLock);
	if (SPI_connect() != SPI_OK_CONNECT)
		elog(ERROR, "SPI_connect failed");
	return ledger;
}

void
rule_catalog_close(void)
{
	if (SPI_finish() != SPI_OK_FINISH)
		elog(ERROR, "SPI_finish failed");
}

Oid
rule_catalog_type(const RuleCatalog *ledger, const char *name)
{
	return GetSysCacheOid2(TYPENAMENSP, Anum_pg_type_oid,
						   CStringGetDatum(name),
						   ObjectIdGetDatum(ledger->schema));
}

Argument
text_argument(const char *text)
{
	return (Argument){text != NULL ? CStringGetTextDatum(text) : 0, TEXTOID,
					  text == NULL};
}

void
require_not_null(FunctionCallInfo fcinfo, int number, const char *name)
{
	if (PG_ARGISNULL(number))
		ereport(ERROR, (errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
						errmsg("%s must not be null", name)));
}

char *
required_text(FunctionCallInfo fcinfo, int number, const char *name)
{
	char *value;

	require_not_null(fcinfo, number, name);
	value = text_to_cstring(PG_GETARG_TEXT_PP(number));
	if (span_trim(span_of(value)).length == 0)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("%s must not be blank", name)));
	return value;
}

Identity
identity_assume(Oid role)
{
	Identity former;

	GetUserIdAndSecContext(&former.user, &former.security_context);
	SetUserIdAndSecContext(role, former.security_context |
									 SECURITY_LOCAL_USERID_CHANGE |
									 SECURITY_RESTRICTED_OPERATION);
	former.settings_level = NewGUCNestLevel();
	return former;
}

void
identity_set(const char *name, const char *value)
{
	set_config_option(name, value, PGC_USERSET, PGC_S_SESSION, GUC_ACTION_SAVE,
					  true, 0, false);
}

void
identity_restore(Identity former)
{
	AtEOXact_GUC(false, former.settings_level);
	SetUserIdAndSecContext(former.user, former.security_context);
}

static char *
qualify(const RuleCatalog *ledger, const char *sql)
{
	const char *schema = quote_identifier(get_namespace_name(ledger->schema));
	StringInfoData qualified;

	initStringInfo(&qualified);
	for (; *sql != '\0'; sql++)
	{
		if (*sql == '@')
			appendStringInfoString(&qualified, schema);
		else
			appendStringInfoChar(&qualified, *sql);
	}
	return qualified.data;
}

/* The rows go to the receiver if there is one, or else to SPI_tuptable. */
static void
execute(const RuleCatalog *ledger, const char *sql, const Argument *arguments,
		int count, bool read_only, DestReceiver *receiver)
{
	const SPIExecuteOptions options = {.params = makeParamList(count),
									   .read_only = read_only,
									   .dest = receiver};
	int status;

	for (int i = 0; i < count; i++)
		options.params->params[i] =
			(ParamExternData){arguments[i].value, arguments[i].is_null,
							  PARAM_FLAG_CONST, arguments[i].type};
	status = SPI_execute_extended(qualify(ledger, sql), &options);
	if (status < 0)
		elog(ERROR, "SPI_execute failed: %s", SPI_result_code_string(status));
}

static SPITupleTable *
execute_as(const RuleCatalog *ledger, Oid role, bool read_only,
		   const char *sql, const Argument *arguments, int count)
{
	const Identity former = identity_assume(role);

	identity_set("search_path", "pg_catalog, pg_temp");
	execute(ledger, sql, arguments, count, read_only, NULL);
	identity_restore(former);
	return SPI_tuptable;
}

SPITupleTable *
rule_catalog_read(const RuleCatalog *ledger, const char *sql,
				  const Argument *arguments, int count)
{
	return execute_as(ledger, GetUserId(), true, sql, arguments, count);
}

SPITupleTable *
rule_catalog_write(const RuleCatalog *ledger, const char *sql,
				   const Argument *arguments, int count)
{
	return execute_as(ledger, ledger->keeper, false, sql, arguments, count);
}

void
rule_catalog_collect(const RuleCatalog *ledger, const char *sql,
					 const Argument *arguments, int count,
					 Tuplestorestate *rows)
{
	DestReceiver *receiver = CreateDestReceiver(DestTuplestore);

	SetTuplestoreDestReceiverParams(receiver, rows, CurrentMemoryContext,
									false, NULL, NULL);
	execute(ledger, sql, arguments, count, true, receiver);
	receiver->rDestroy(receiver);
}

NullableDatum
result_value(const SPITupleTable *result, uint64 row, const char *column)
{
	const int number = SPI_fnumber(result->tupdesc, column);
	NullableDatum value;

	if (number <= 0)
		elog(ERROR, "the result has no column \"%s\"", column);
	value.value = SPI_getbinval(result->vals[row], result->tupdesc, number,
								&value.isnull);
	return value;
}

char *
result_text(const SPITupleTable *result, uint64 row, const char *column)
{
	if (result_value(result, row, column).isnull)
		return NULL;
	return SPI_getvalue(result->vals[row], result->tupdesc,
						SPI_fnumber(result->tupdesc, column));
}
