/*
 * rule_catalog.c
 *	  Access to the tables of saved rules.
 */
#include "postgres.h"

#include "access/genam.h"
#include "access/table.h"
#include "catalog/indexing.h"
#include "catalog/pg_collation.h"
#include "catalog/pg_proc.h"
#include "catalog/pg_type.h"
#include "commands/trigger.h"
#include "executor/tstoreReceiver.h"
#include "miscadmin.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/hsearch.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/rel.h"
#include "utils/snapmgr.h"
#include "utils/syscache.h"

#include "check/call_arguments.h"
#include "check/version.h"
#include "pg/type/arguments.h"
#include "saved/catalog/guard.h"
#include "check/layer/identity.h"
#include "saved/catalog/rule_catalog.h"

static const char *const tables[] = {
	"de9im_rules",		 "de9im_exceptions",	 "de9im_runs",
	"de9im_faults",		 "de9im_fixed_faults",	 "de9im_fault_extents",
	"de9im_dirty_areas", "de9im_index_coverage", "de9im_claims"};

typedef struct KeptPlan
{
	const char *sql; /* the key is its address */
	char *qualified_sql;
	SPIPlanPtr plan;
} KeptPlan;

Oid
rule_catalog_relation(const RuleCatalog *catalog, const char *name)
{
	const Oid relation = get_relname_relid(name, catalog->schema);

	if (!OidIsValid(relation))
		ereport(ERROR,
				(errcode(ERRCODE_UNDEFINED_TABLE),
				 errmsg("relation \"%s\" of extension de9im does not exist",
						name)));
	return relation;
}

RuleCatalog
rule_catalog_find(FunctionCallInfo fcinfo)
{
	RuleCatalog catalog = {get_func_namespace(fcinfo->flinfo->fn_oid)};
	Relation rules;

	require_updated_extension();
	rules = table_open(rule_catalog_relation(&catalog, "de9im_rules"),
					   AccessShareLock);
	catalog.owner = rules->rd_rel->relowner;
	table_close(rules, NoLock);
	return catalog;
}

bool
rule_catalog_exists(const RuleCatalog *catalog)
{
	return OidIsValid(
		get_relname_relid(tables[lengthof(tables) - 1], catalog->schema));
}

void
rule_catalog_connect(const RuleCatalog *catalog)
{
	/* The trigger de9im_guard judges a write only when its statement ends. */
	if (AfterTriggerPendingOnRel(
			rule_catalog_relation(catalog, "de9im_rules")))
		ereport(
			ERROR,
			(errcode(ERRCODE_OBJECT_IN_USE),
			 errmsg(
				 "cannot use saved rules in a statement that writes to de9im_rules")));
	if (SPI_connect() != SPI_OK_CONNECT)
		elog(ERROR, "SPI_connect failed");
}

RuleCatalog
rule_catalog_open(FunctionCallInfo fcinfo)
{
	const RuleCatalog catalog = rule_catalog_find(fcinfo);

	rule_catalog_connect(&catalog);
	return catalog;
}

void
rule_catalog_close(void)
{
	if (SPI_finish() != SPI_OK_FINISH)
		elog(ERROR, "SPI_finish failed");
}

Oid
rule_catalog_type(const RuleCatalog *catalog, const char *name)
{
	return GetSysCacheOid2(TYPENAMENSP, Anum_pg_type_oid,
						   CStringGetDatum(name),
						   ObjectIdGetDatum(catalog->schema));
}

Oid
rule_catalog_function(const RuleCatalog *catalog, const char *name)
{
	return GetSysCacheOid3(PROCNAMEARGSNSP, Anum_pg_proc_oid,
						   CStringGetDatum(name),
						   PointerGetDatum(buildoidvector(NULL, 0)),
						   ObjectIdGetDatum(catalog->schema));
}

Argument
text_argument(const char *text)
{
	return (Argument){text != NULL ? CStringGetTextDatum(text) : 0, TEXTOID,
					  text == NULL};
}

ArrayBuildState *
array_start(Oid element_type)
{
	return initArrayResult(element_type, CurrentMemoryContext, false);
}

void
array_add(ArrayBuildState *array, Datum element)
{
	accumArrayResult(array, element, false, array->element_type,
					 array->mcontext);
}

Argument
array_argument(ArrayBuildState *array)
{
	return (Argument){makeArrayResult(array, CurrentMemoryContext),
					  get_array_type(array->element_type)};
}

Argument
list_argument(const List *items, Oid type)
{
	ArrayBuildState *array = array_start(type);
	Argument argument;
	ListCell *cell;

	foreach(cell, items)
		array_add(array, PointerGetDatum(lfirst(cell)));
	argument = array_argument(array);
	argument.is_null = items == NIL;
	return argument;
}

List *
array_to_list(NullableDatum array)
{
	List *items = NIL;
	ArrayIterator elements;
	NullableDatum element;

	if (array.isnull)
		return NIL;
	elements = array_create_iterator(DatumGetArrayTypeP(array.value), 0, NULL);
	while (array_iterate(elements, &element.value, &element.isnull))
	{
		if (!element.isnull)
			items = lappend(items, DatumGetPointer(element.value));
	}
	return items;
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

static char *
qualify(const RuleCatalog *catalog, const char *sql)
{
	const char *schema = quote_identifier(get_namespace_name(catalog->schema));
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
execute_as_caller(const RuleCatalog *catalog, const char *sql,
				  const Argument *arguments, int count,
				  SPIExecuteOptions options)
{
	int status;

	options.params = makeParamList(count);
	for (int i = 0; i < count; i++)
		options.params->params[i] =
			(ParamExternData){arguments[i].value, arguments[i].is_null,
							  PARAM_FLAG_CONST, arguments[i].type};
	status = SPI_execute_extended(qualify(catalog, sql), &options);
	if (status < 0)
		elog(ERROR, "SPI_execute failed: %s", SPI_result_code_string(status));
}

SPITupleTable *
rule_catalog_read(const RuleCatalog *catalog, const char *sql,
				  const Argument *arguments, int count)
{
	const Identity former = identity_assume(GetUserId());

	identity_set("search_path", SAFE_SEARCH_PATH);

	/* Estimates on many faults would have a report spend seconds compiling. */
	identity_set("jit", "off");
	execute_as_caller(catalog, sql, arguments, count,
					  (SPIExecuteOptions){.read_only = true});
	identity_restore(former);
	return SPI_tuptable;
}

void
rule_catalog_call(const RuleCatalog *catalog, const char *sql,
				  const Argument *arguments, int count)
{
	execute_as_caller(catalog, sql, arguments, count, (SPIExecuteOptions){0});
}

/* Planning would take most of the time of a small edit's check. */
static SPIPlanPtr
kept_plan(const RuleCatalog *catalog, const char *sql, Oid *types, int count)
{
	static HTAB *plans = NULL;
	const char *qualified_sql = qualify(catalog, sql);
	KeptPlan *kept;
	SPIPlanPtr plan;
	char *copy;
	bool found;

	if (plans == NULL)
		plans = hash_create("de9im plans", 64,
							&(HASHCTL){.keysize = sizeof(char *),
									   .entrysize = sizeof(KeptPlan)},
							HASH_ELEM | HASH_BLOBS);
	kept = hash_search(plans, &sql, HASH_ENTER, &found);
	if (!found)
		*kept = (KeptPlan){sql};

	/* The extension may have been dropped and created again. */
	if (kept->plan != NULL && SPI_plan_is_valid(kept->plan) &&
		strcmp(kept->qualified_sql, qualified_sql) == 0)
		return kept->plan;

	plan = SPI_prepare_cursor(qualified_sql, count, types,
							  CURSOR_OPT_GENERIC_PLAN);
	copy = MemoryContextStrdup(TopMemoryContext, qualified_sql);
	if (plan == NULL || SPI_keepplan(plan) != 0)
		elog(ERROR, "SPI_prepare failed: %s",
			 SPI_result_code_string(SPI_result));
	if (kept->plan != NULL)
	{
		SPI_freeplan(kept->plan);
		pfree(kept->qualified_sql);
	}
	*kept = (KeptPlan){sql, copy, plan};
	return plan;
}

SPITupleTable *
rule_catalog_execute_at(const RuleCatalog *catalog, Snapshot snapshot,
						const char *sql, const Argument *arguments, int count)
{
	Oid *types = palloc(count * sizeof(Oid));
	Datum *values = palloc(count * sizeof(Datum));
	char *nulls = palloc(count);
	Identity former;
	int status;

	for (int i = 0; i < count; i++)
	{
		types[i] = arguments[i].type;
		values[i] = arguments[i].value;
		nulls[i] = arguments[i].is_null ? 'n' : ' ';
	}
	snapshot = RegisterSnapshot(snapshot);
	guard_tables(catalog->schema, tables, lengthof(tables));

	former = identity_assume(catalog->owner);
	identity_set("search_path", SAFE_SEARCH_PATH);

	/*
	 * A plan that is made while a table is empty must serve when it is full.
	 * Only a plain index scan marks the entries of deleted rows as dead.
	 */
	identity_set("enable_seqscan", "off");
	identity_set("enable_bitmapscan", "off");
	identity_set("jit", "off");
	status =
		SPI_execute_snapshot(kept_plan(catalog, sql, types, count), values,
							 nulls, snapshot, InvalidSnapshot, false, true, 0);
	if (status < 0)
		elog(ERROR, "SPI_execute failed: %s", SPI_result_code_string(status));
	identity_restore(former);
	UnregisterSnapshot(snapshot);
	return SPI_tuptable;
}

SPITupleTable *
rule_catalog_execute(const RuleCatalog *catalog, const char *sql,
					 const Argument *arguments, int count)
{
	return rule_catalog_execute_at(catalog, InvalidSnapshot, sql, arguments,
								   count);
}

SPITupleTable *
rule_catalog_fetch(const RuleCatalog *catalog, const char *table_name,
				   const char *rule_name, Snapshot snapshot)
{
	Snapshot registered = RegisterSnapshot(snapshot);
	Relation table = table_open(rule_catalog_relation(catalog, table_name),
								AccessShareLock);
	const Oid index = RelationGetReplicaIndex(table);
	SPITupleTable *result = palloc0(sizeof(SPITupleTable));
	ScanKeyData key;
	SysScanDesc scan;

	ScanKeyEntryInitialize(&key, 0, 1, BTEqualStrategyNumber, InvalidOid,
						   DEFAULT_COLLATION_OID, F_TEXTEQ,
						   CStringGetTextDatum(rule_name));
	scan = systable_beginscan(table, index, OidIsValid(index), registered, 1,
							  &key);
	result->tupdesc = CreateTupleDescCopyConstr(RelationGetDescr(table));
	result->vals = palloc(sizeof(HeapTuple));
	result->vals[0] = heap_copytuple(systable_getnext(scan));
	result->numvals = result->vals[0] != NULL;
	systable_endscan(scan);
	table_close(table, NoLock);
	UnregisterSnapshot(registered);
	return result;
}

ItemPointerData
rule_catalog_insert(const RuleCatalog *catalog, const char *name,
					const Datum *values, int count)
{
	Relation table =
		table_open(rule_catalog_relation(catalog, name), RowExclusiveLock);
	HeapTuple row;

	if (RelationGetNumberOfAttributes(table) != count)
		ereport(ERROR, (errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
						errmsg("the columns of %s were changed", name)));
	row = heap_form_tuple(RelationGetDescr(table), unconstify(Datum *, values),
						  palloc0(count * sizeof(bool)));
	CatalogTupleInsert(table, row);
	table_close(table, NoLock);
	return row->t_self;
}

void
rule_catalog_collect(const RuleCatalog *catalog, const char *sql,
					 const Argument *arguments, int count,
					 Tuplestorestate *rows)
{
	DestReceiver *receiver = CreateDestReceiver(DestTuplestore);

	SetTuplestoreDestReceiverParams(receiver, rows, CurrentMemoryContext,
									false, NULL, NULL);
	execute_as_caller(
		catalog, sql, arguments, count,
		(SPIExecuteOptions){.read_only = true, .dest = receiver});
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
