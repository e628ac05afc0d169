/*
 * direct_scan.c
 *	  Reads a table, with its partitions and children, without the planner.
 */
#include "postgres.h"

#include "access/genam.h"
#include "access/relation.h"
#include "access/tableam.h"
#include "catalog/namespace.h"
#include "catalog/pg_inherits.h"
#include "catalog/pg_namespace.h"
#include "executor/executor.h"
#include "miscadmin.h"
#include "optimizer/optimizer.h"
#include "rewrite/rewriteHandler.h"
#include "rewrite/rewriteManip.h"
#include "utils/fmgroids.h"
#include "utils/hsearch.h"
#include "utils/lsyscache.h"
#include "utils/rls.h"
#include "utils/snapmgr.h"

#include "pg/gist/search_box.h"
#include "check/layer/direct_scan.h"
#include "check/layer/query.h"
#include "check/layer/reload.h"
#include "check/layer/spatial_index.h"

/* One of the tables that hold the rows.  While it is open, DDL is refused. */
typedef struct Member
{
	Relation table;
	TupleTableSlot *row;
	ProjectionInfo *columns;
	Reader reader; /* of its virtual generated columns */

	TableScanDesc whole; /* from its first row on, unless it is searched */
	IndexScanDesc search;
	ScanKeyData key;
	size_t boxes_started;
	HTAB *seen; /* the TIDs that earlier boxes gave */
} Member;

struct DirectScan
{
	EState *state;
	const BoxSet *region;
	KeyKind keys;
	List *members;
	int current;
};

/* Citus keeps such a table's rows in shards. */
static bool
is_distributed(Oid table)
{
	const Oid oid =
		get_relname_relid("pg_dist_partition", PG_CATALOG_NAMESPACE);
	Relation listing;
	ScanKeyData key;
	SysScanDesc scan;
	bool is_listed;

	if (!OidIsValid(oid))
		return false;
	listing = relation_open(oid, AccessShareLock);
	ScanKeyInit(&key, get_attnum(oid, "logicalrelid"), BTEqualStrategyNumber,
				F_OIDEQ, ObjectIdGetDatum(table));
	scan = systable_beginscan(listing, InvalidOid, false, NULL, 1, &key);
	is_listed = HeapTupleIsValid(systable_getnext(scan));
	systable_endscan(scan);
	relation_close(listing, AccessShareLock);
	return is_listed;
}

bool
rows_are_kept_by_extension(Relation table)
{
	return (table->rd_tableam != NULL &&
			table->rd_tableam != GetHeapamTableAmRoutine()) ||
		   is_distributed(RelationGetRelid(table));
}

bool
can_scan_directly(Oid relation)
{
	/* TimescaleDB moves a child's rows elsewhere when it compresses them. */
	bool can = check_enable_rls(relation, InvalidOid, true) != RLS_ENABLED &&
			   !(has_subclass(relation) &&
				 OidIsValid(get_namespace_oid("_timescaledb_catalog", true)));
	ListCell *cell;

	foreach(cell, find_all_inheritors(relation, AccessShareLock, NULL))
	{
		Relation table = relation_open(lfirst_oid(cell), NoLock);

		can &= (RELKIND_HAS_TABLE_AM(table->rd_rel->relkind) ||
				table->rd_rel->relkind == RELKIND_PARTITIONED_TABLE) &&
			   RelationIsScannable(table) &&
			   !rows_are_kept_by_extension(table);
		relation_close(table, NoLock);
	}
	return can;
}

static void
project_columns(DirectScan *scan, Member *member, Relation parent,
				List *targets)
{
	TupleDesc stored = RelationGetDescr(member->table);
	bool has_whole_row;
	Identity former;

	if (member->table != parent)
		targets = (List *) map_variable_attnos(
			(Node *) targets, 1, 0,
			build_attrmap_by_name(stored, RelationGetDescr(parent)
#if PG_VERSION_NUM >= 160000
											  ,
								  false
#endif
								  ),
			member->table->rd_rel->reltype, &has_whole_row);
#if PG_VERSION_NUM >= 180000
	if (stored->constr != NULL && stored->constr->has_generated_virtual)
	{
		targets = (List *) expand_generated_columns_in_expr((Node *) targets,
															member->table, 1);
		member->reader = NOBODY_AS_READER;
	}
#endif
	former = reader_assume(member->reader);
	targets = (List *) expression_planner((Expr *) targets);
	member->columns = ExecBuildProjectionInfo(
		targets, GetPerTupleExprContext(scan->state),
		ExecAllocTableSlot(&scan->state->es_tupleTable,
						   ExecTypeFromTL(targets), &TTSOpsVirtual),
		NULL, stored);
	reader_restore(member->reader, former);
}

static void
begin_search(DirectScan *scan, Member *member, const Source *source)
{
	Relation index = table_spatial_index(member->table, source, &member->key);

	if (index == NULL)
		return;
	member->search =
		index_beginscan(member->table, index, scan->state->es_snapshot,
#if PG_VERSION_NUM >= 180000
						NULL,
#endif
						1, 0);
	if (scan->region->boxes.count > 1)
		member->seen =
			hash_create("de9im rows read", 64,
						&(HASHCTL){.keysize = sizeof(ItemPointerData),
								   .entrysize = sizeof(ItemPointerData),
								   .hcxt = CurrentMemoryContext},
						HASH_ELEM | HASH_BLOBS | HASH_CONTEXT);
}

DirectScan *
direct_scan_open(const Source *source, const Query *query,
				 const BoxSet *region)
{
	EState *state = CreateExecutorState();
	MemoryContext caller = MemoryContextSwitchTo(state->es_query_cxt);
	DirectScan *scan = palloc(sizeof(DirectScan));
	Relation parent = relation_open(source->relation, NoLock);
	ListCell *cell;

	Assert(query->jointree->quals == NULL);
	query_require_privileges(query);
	state->es_snapshot = RegisterSnapshot(GetActiveSnapshot());
	*scan = (DirectScan){state, region, source->keys};
	foreach(cell, find_all_inheritors(source->relation, AccessShareLock, NULL))
	{
		Relation table = relation_open(lfirst_oid(cell), NoLock);
		Member *member;

		require_not_reloaded(lfirst_oid(cell));
		if (table->rd_tableam == NULL ||
			(table != parent && RELATION_IS_OTHER_TEMP(table)))
		{
			relation_close(table, NoLock);
			continue;
		}
		member = palloc(sizeof(Member));
		*member =
			(Member){table, table_slot_create(table, &state->es_tupleTable),
					 .reader = CALLER_AS_READER};
		scan->members = lappend(scan->members, member);
	}
	foreach(cell, scan->members)
	{
		project_columns(scan, lfirst(cell), parent, query->targetList);
		if (region != NULL)
			begin_search(scan, lfirst(cell), source);
	}
	relation_close(parent, NoLock);
	MemoryContextSwitchTo(caller);
	return scan;
}

static bool
search_next(DirectScan *scan, Member *member)
{
	const BoxList *boxes = &scan->region->boxes;

	for (;;)
	{
		bool was_seen = false;

		CHECK_FOR_INTERRUPTS();
		if (member->boxes_started > 0 &&
			index_getnext_slot(member->search, ForwardScanDirection,
							   member->row))
		{
			if (member->seen != NULL)
				hash_search(member->seen, &member->row->tts_tid, HASH_ENTER,
							&was_seen);
			if (!was_seen)
				return true;
		}
		else if (member->boxes_started == boxes->count)
			return false;
		else
		{
			member->key.sk_argument = window_get_operand(
				boxes->items[member->boxes_started++], scan->keys);
			index_rescan(member->search, &member->key, 1, NULL, 0);
		}
	}
}

static bool
read_next(DirectScan *scan, Member *member)
{
	if (member->search != NULL)
		return search_next(scan, member);
	CHECK_FOR_INTERRUPTS();
	if (member->whole == NULL)
		member->whole =
			table_beginscan(member->table, scan->state->es_snapshot, 0, NULL);
	return table_scan_getnextslot(member->whole, ForwardScanDirection,
								  member->row);
}

TupleTableSlot *
direct_scan_next(DirectScan *scan)
{
	MemoryContext caller = MemoryContextSwitchTo(scan->state->es_query_cxt);
	TupleTableSlot *slot = NULL;

	ResetPerTupleExprContext(scan->state);
	while (slot == NULL && scan->current < list_length(scan->members))
	{
		Member *member = list_nth(scan->members, scan->current);

		if (read_next(scan, member))
		{
			const Identity former = reader_assume(member->reader);

			member->columns->pi_exprContext->ecxt_scantuple = member->row;
			slot = ExecProject(member->columns);
			reader_restore(member->reader, former);
		}
		else
		{
			ExecClearTuple(member->row);
			scan->current++;
		}
	}
	MemoryContextSwitchTo(caller);
	return slot;
}

void
direct_scan_close(DirectScan *scan)
{
	ListCell *cell;

	ExecResetTupleTable(scan->state->es_tupleTable, false);
	foreach(cell, scan->members)
	{
		const Member *member = lfirst(cell);

		if (member->whole != NULL)
			table_endscan(member->whole);
		if (member->search != NULL)
		{
			Relation index = member->search->indexRelation;

			index_endscan(member->search);
			index_close(index, NoLock);
		}
		relation_close(member->table, NoLock);
	}
	UnregisterSnapshot(scan->state->es_snapshot);
	FreeExecutorState(scan->state);
}
