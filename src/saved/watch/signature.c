/*
 * signature.c
 *	  Tells whether a watched rule's dirty areas are all that has changed.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "access/relation.h"
#include "access/sysattr.h"
#include "access/xact.h"
#include "common/hashfn.h"
#include "pgstat.h"
#include "rewrite/rewriteHandler.h"
#include "utils/rel.h"
#include "utils/syscache.h"

#include "saved/catalog/run_record.h"
#include "saved/watch/signature.h"
#include "saved/watch/triggers.h"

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

	appendStringInfo(text, "%s %u %.17g %.17g", rule->rule, rule->owner->oid,
					 rule->tolerance, rule->snap);
	for (size_t i = 0; i < lengthof(options); i++)
		appendStringInfo(text, " (%s)", options[i] != NULL ? options[i] : "");
}

int64
tracking_signature(const RuleCatalog *catalog, const SavedRule *rule,
				   const Check *check)
{
	const char *reason = untrackable_reason(check);
	StringInfoData text;
	ListCell *cell;

	if (reason != NULL)
	{
		ereport(rule->is_enforced ? WARNING : NOTICE,
				(errmsg("saved rule \"%s\" is run in full, because %s",
						rule->name, reason),
				 rule->is_enforced
					 ? errdetail("Enforcing has ended, or may miss faults.")
					 : 0));
		return NO_SIGNATURE;
	}

	initStringInfo(&text);
	describe_rule(&text, rule);
	for (int side = 0; side <= check->has_other; side++)
		describe_layer(&text, check, side == 1);
	foreach(cell, member_tables(check, AccessShareLock))
	{
		if (!table_is_tracked(catalog, rule, lfirst_oid(cell)) ||
			!describe_storage(&text, catalog, rule->name, lfirst_oid(cell)))
			return NO_SIGNATURE;
		triggers_describe(&text, rule->name, lfirst_oid(cell));
	}
	return (int64) (hash_bytes_extended((const unsigned char *) text.data,
										text.len, 0) |
					1);
}
