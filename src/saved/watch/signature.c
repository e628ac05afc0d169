/*
 * signature.c
 *	  Tells whether a watched rule's dirty areas are all that has changed.
 */
#include "postgres.h"

#include "access/genam.h"
#include "access/htup_details.h"
#include "access/relation.h"
#include "access/sysattr.h"
#include "access/xact.h"
#include "catalog/pg_inherits.h"
#include "catalog/pg_language.h"
#include "catalog/pg_proc.h"
#include "catalog/namespace.h"
#include "catalog/pg_trigger.h"
#include "common/hashfn.h"
#include "nodes/nodeFuncs.h"
#include "pgstat.h"
#include "rewrite/rewriteHandler.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"
#include "utils/snapmgr.h"
#include "utils/syscache.h"

#include "saved/catalog/run_record.h"
#include "saved/watch/signature.h"
#include "saved/watch/triggers.h"

/*
 * Raised when a release changes what a run stores, so that the first run after
 * an update is a full one.
 */
#define RUN_FORMAT 2

/* A catalog's rows for one object, or for all that users have made. */
typedef struct CatalogRows
{
	Oid catalog;
	Oid index;
	AttrNumber column;

	/* NULL if all rows do. */
	bool (*matters)(Relation catalog, HeapTuple row, const char *rule_name);
} CatalogRows;

static bool
can_be_redefined(Relation catalog, HeapTuple row, const char *rule_name)
{
	const FormData_pg_proc *function = (Form_pg_proc) GETSTRUCT(row);

	return function->prolang != ClanguageId &&
		   !isAnyTempNamespace(function->pronamespace);
}

static const CatalogRows trigger_rows = {
	TriggerRelationId, TriggerRelidNameIndexId, Anum_pg_trigger_tgrelid,
	trigger_is_for_rule};
static const CatalogRows parent_rows = {
	InheritsRelationId, InheritsRelidSeqnoIndexId, Anum_pg_inherits_inhrelid};
static const CatalogRows function_rows = {ProcedureRelationId,
										  ProcedureOidIndexId,
										  Anum_pg_proc_oid, can_be_redefined};

/*
 * A change makes a new version of a row, even if a later one undoes it. We
 * read by the run's snapshot, which may be too old to see what was done since.
 */
static void
describe_versions(StringInfo text, const CatalogRows *rows, Oid object,
				  const char *rule_name)
{
	Relation catalog = relation_open(rows->catalog, AccessShareLock);
	ScanKeyData key;
	SysScanDesc scan;
	HeapTuple row;

	if (OidIsValid(object))
		ScanKeyInit(&key, rows->column, BTEqualStrategyNumber, F_OIDEQ,
					ObjectIdGetDatum(object));
	else
		ScanKeyInit(&key, rows->column, BTGreaterEqualStrategyNumber, F_OIDGE,
					ObjectIdGetDatum(FirstNormalObjectId));
	scan = systable_beginscan(catalog, rows->index, true, GetActiveSnapshot(),
							  1, &key);
	while ((row = systable_getnext(scan)) != NULL)
	{
		if (rows->matters == NULL || rows->matters(catalog, row, rule_name))
			appendStringInfo(text, " version %u %u %u",
							 HeapTupleHeaderGetRawXmin(row->t_data),
							 ItemPointerGetBlockNumber(&row->t_self),
							 ItemPointerGetOffsetNumber(&row->t_self));
	}
	systable_endscan(scan);
	relation_close(catalog, AccessShareLock);
}

static bool
is_users_function(Oid function, void *context)
{
	HeapTuple row = SearchSysCacheCopy1(PROCOID, ObjectIdGetDatum(function));

	return function >= FirstNormalObjectId && HeapTupleIsValid(row) &&
		   ((Form_pg_proc) GETSTRUCT(row))->prolang != ClanguageId;
}

static bool
calls_users_function(Node *node, void *context)
{
	return node != NULL &&
		   (check_functions_in_node(node, is_users_function, context) ||
			expression_tree_walker(node, calls_users_function, context));
}

/* No catalog says what a function calls in turn, so any may be among those. */
static void
describe_functions(StringInfo text, const Check *check)
{
	const Query *const filters[] = {check->layer.filter_query,
									check->other.filter_query,
									check->pair_query};
	bool calls_any = false;

	for (size_t i = 0; i < lengthof(filters); i++)
		calls_any |= filters[i] != NULL &&
					 calls_users_function(filters[i]->jointree->quals, NULL);
	if (calls_any)
		describe_versions(text, &function_rows, InvalidOid, NULL);
}

/* Returns false if the table could be emptied with no sign of it. */
static bool
describe_storage(StringInfo text, const RuleCatalog *catalog,
				 const char *rule_name, Oid table)
{
	HeapTuple row = SearchSysCacheCopy1(RELOID, ObjectIdGetDatum(table));
	const FormData_pg_class *class = (Form_pg_class) GETSTRUCT(row);

	appendStringInfo(text, " table %u %u", table, class->relfilenode);

	/* Crash recovery empties an unlogged table, and resets the statistics. */
	if (class->relpersistence == RELPERSISTENCE_UNLOGGED)
		appendStringInfo(
			text, " %lld",
			(long long) pgstat_fetch_stat_bgwriter()->stat_reset_timestamp);

	/* TRUNCATE keeps a file that its own transaction made. */
	return !TransactionIdIsCurrentTransactionId(
			   HeapTupleHeaderGetRawXmin(row->t_data)) ||
		   truncate_is_tracked(catalog, rule_name, table);
}

static void
describe_layer(StringInfo text, const Check *check, bool other)
{
	const Source *source = other ? &check->other : &check->layer;
	const Bitmapset *columns = check_columns(check, other);
	const bool reads_whole_row =
		bms_is_member(-FirstLowInvalidHeapAttributeNumber, columns);
	Relation relation = relation_open(source->relation, AccessShareLock);

	appendStringInfo(text, " layer %s %s %s", source->table, source->key,
					 source->geometry);
	for (int i = 0; i < RelationGetNumberOfAttributes(relation); i++)
	{
		const FormData_pg_attribute *column =
			TupleDescAttr(RelationGetDescr(relation), i);

		if (!reads_whole_row &&
			!bms_is_member(i + 1 - FirstLowInvalidHeapAttributeNumber,
						   columns))
			continue;
		appendStringInfo(text, " column %d %s %u %u", i,
						 NameStr(column->attname), column->atttypid,
						 column->attcollation);

		/* A virtual column gets a new expression without a rewrite. */
		if (column->attgenerated)
			appendStringInfoString(
				text, nodeToString(build_column_default(relation, i + 1)));
	}
	relation_close(relation, NoLock);
}

static void
describe_rule(StringInfo text, const SavedRule *rule)
{
	const char *const options[] = {rule->filters->filter,
								   rule->filters->other_filter,
								   rule->filters->pair_filter, rule->units};

	appendStringInfo(text, "%d %s %u %.17g %.17g", RUN_FORMAT, rule->rule,
					 rule->owner->oid, rule->tolerance, rule->snap);
	for (size_t i = 0; i < lengthof(options); i++)
		appendStringInfo(text, " (%s)", options[i] != NULL ? options[i] : "");
}

static void
warn_of_untracked_table(const SavedRule *rule, Oid table)
{
	ereport(
		WARNING,
		(errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
		 errmsg(
			 "saved rule \"%s\" is run in full, because edits may go unseen",
			 rule->name),
		 errdetail(
			 "Table \"%s\" lacks the rule's trigger, or that is not always enabled.",
			 get_rel_name(table)),
		 errhint("Call de9im_watch again, or de9im_unwatch.")));
}

void
explain_missing_signature(const RuleCatalog *catalog, const SavedRule *rule,
						  const Check *check)
{
	const char *reason = untrackable_reason(rule, check);
	ListCell *cell;

	/* The run itself warns of that, more gravely. */
	if (rule->is_enforced &&
		(reason != NULL || enforcing_lapse(catalog, rule, check) != NULL))
		return;
	if (reason != NULL)
	{
		ereport(NOTICE, (errmsg("saved rule \"%s\" is run in full, because %s",
								rule->name, reason)));
		return;
	}
	foreach(cell, member_tables(rule, AccessShareLock))
	{
		if (!rows_are_tracked(catalog, rule->name, lfirst_oid(cell)))
		{
			warn_of_untracked_table(rule, lfirst_oid(cell));
			return;
		}
	}
}

int64
tracking_signature(const RuleCatalog *catalog, const SavedRule *rule,
				   const Check *check)
{
	StringInfoData text;
	ListCell *cell;

	if (untrackable_reason(rule, check) != NULL)
		return NO_SIGNATURE;
	initStringInfo(&text);
	describe_rule(&text, rule);
	describe_functions(&text, check);
	for (int side = 0; side <= check->has_other; side++)
		describe_layer(&text, check, side == 1);
	foreach(cell, member_tables(rule, AccessShareLock))
	{
		const Oid table = lfirst_oid(cell);

		if (!rows_are_tracked(catalog, rule->name, table) ||
			!describe_storage(&text, catalog, rule->name, table))
			return NO_SIGNATURE;
		describe_versions(&text, &trigger_rows, table, rule->name);
		describe_versions(&text, &parent_rows, table, NULL);
	}
	return (int64) (hash_bytes_extended((const unsigned char *) text.data,
										text.len, 0) |
					1);
}
