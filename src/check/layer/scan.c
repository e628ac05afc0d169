/*
 * scan.c
 *	  Reads a source's rows: all of them, or those in a region.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "nodes/nodeFuncs.h"
#include "parser/parsetree.h"
#include "rewrite/rewriteManip.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"

#include "check/layer/direct_scan.h"
#include "check/layer/pair_filter.h"
#include "check/layer/reload.h"
#include "check/layer/scan.h"
#include "check/layer/spatial_index.h"

static Query *
select_rows(const Source *source, const List *extras)
{
	StringInfoData sql;
	const ListCell *cell;
	Query *query;

	initStringInfo(&sql);
	appendStringInfo(&sql, "SELECT %s, %s", source->key, source->geometry);
	foreach(cell, extras)
	{
		const AttrNumber column = (AttrNumber) lfirst_int(cell);

		/* Inside a call, the star stands for the row as one value. */
		if (column == InvalidAttrNumber)
			appendStringInfo(&sql, ", COALESCE(%s.*)", source->table);
		else
			appendStringInfo(&sql, ", %s",
							 quote_identifier(get_attname(source->relation,
														  column, false)));
	}
	appendStringInfo(&sql, " FROM %s", source->table);
	query = filter_analyze(NULL, sql.data);
	source_require_unchanged(source, query, 1);
	return query;
}

/* The columns of its table for which a query needs the privilege SELECT. */
static Bitmapset **
selected_columns(const Query *query)
{
#if PG_VERSION_NUM >= 160000
	return &linitial_node(RTEPermissionInfo, query->rteperminfos)
				->selectedCols;
#else
	return &rt_fetch(1, query->rtable)->selectedCols;
#endif
}

static Query *
with_filter(const Query *rows, const Query *filter)
{
	Query *query = (Query *) copyObject(rows);

	AddQual(query, filter->jointree->quals);
	*selected_columns(query) =
		bms_union(*selected_columns(query), *selected_columns(filter));
	return query;
}

static Reader
query_reader(const Source *source, const Query *query)
{
	return source->is_saved ? reader_of_query(query) : CALLER_AS_READER;
}

/*
 * Within the query, the filter can use indexes and prune partitions.  That is
 * given up unless the filter would run as the same role as on its own.
 */
static bool
filter_joins_query(const SourceScan *scan, bool could_be_direct)
{
	const Source *source = scan->source;
	const Query *filter = source->filter_query;
	Reader reader;

	/* Apart from the query, a subquery would run again for each row. */
	if (!source->is_saved || filter->hasSubLinks)
		return true;
	if (could_be_direct && (scan->region != NULL ||
							!role_can_become(GetOuterUserId(), GetUserId())))
		return false;
	reader = reader_of_query(filter);
	return could_be_direct
			   ? reader.trusts_authors && reader.role == GetUserId()
			   : reader.role == reader_of_condition(filter).role;
}

/* Returns the scan's query, and sets any filter of its own. */
static Query *
build_query(SourceScan *scan, const List *extras, bool *is_direct)
{
	const Source *source = scan->source;
	const Query *filter = source->filter_query;
	Query *query;

	if (filter != NULL &&
		filter_joins_query(scan, can_scan_directly(source->relation)))
	{
		*is_direct = false;
		return with_filter(select_rows(source, extras), filter);
	}
	if (filter != NULL)
	{
		scan->filter = pair_filter_compile(filter, source);
		scan->filter_column = SCAN_FIRST_EXTRA + list_length(extras);
		extras = list_concat_copy(extras,
								  pair_filter_columns(scan->filter, PAIR_A));
	}

	/* Compiling the filter has run its code, which may have altered tables. */
	query = select_rows(source, extras);
	*is_direct = source->is_saved && can_scan_directly(source->relation);
	return query;
}

static Node *
target_expression(const Query *query, int column)
{
	return (Node *) list_nth_node(TargetEntry, query->targetList, column)
		->expr;
}

static void
describe_key(KeyType *key, const Node *expression)
{
	Oid output;
	bool is_varlena;

	key->type = exprType(expression);
	key->collation = exprCollation(expression);
	get_typlenbyval(key->type, &key->length, &key->by_value);
	getTypeOutputInfo(key->type, &output, &is_varlena);
	fmgr_info(output, &key->output);
}

SourceScan *
source_scan_open(const Source *source, const List *extras,
				 const BoxSet *region)
{
	SourceScan *scan = palloc(sizeof(SourceScan));
	bool is_direct;
	Query *query;

	*scan = (SourceScan){.source = source, .region = region};
	scan->row_memory = AllocSetContextCreate(CurrentMemoryContext, "de9im box",
											 ALLOCSET_DEFAULT_SIZES);
	query = build_query(scan, extras, &is_direct);
	describe_key(&scan->key_type, target_expression(query, SCAN_KEY));
	if (is_direct)
	{
		scan->by_index = region != NULL && source_is_indexed(source);
		scan->direct =
			direct_scan_open(source, query, scan->by_index ? region : NULL);
	}
	else
	{
		PlannedStmt *plan;
		Identity former;

		scan->reader = query_reader(source, query);
		plan = query_plan_as(scan->reader, query);
		former = reader_assume(scan->reader);
		scan->query = query_start(plan, NULL);
		reader_restore(scan->reader, former);
	}
	return scan;
}

static bool
in_region(const SourceScan *scan, const TupleTableSlot *slot)
{
	MemoryContext caller = MemoryContextSwitchTo(scan->row_memory);
	const Box box = source_value_rough_box(scan->source->encoding,
										   slot_column(slot, SCAN_GEOMETRY));

	MemoryContextSwitchTo(caller);
	MemoryContextReset(scan->row_memory);
	return box_set_intersects(scan->region, box);
}

static bool
visit_if_wanted(TupleTableSlot *slot, void *context)
{
	SourceScan *scan = context;

	if ((scan->region != NULL && !scan->by_index && !in_region(scan, slot)) ||
		(scan->filter != NULL &&
		 !pair_filter_passes_row(scan->filter, slot, scan->filter_column)))
		return true;
	return scan->visit(slot, scan->visit_context);
}

static bool
run_directly(SourceScan *scan)
{
	MemoryContext caller = CurrentMemoryContext;
	TupleTableSlot *slot;
	bool goes_on = true;

	while (goes_on && (slot = direct_scan_next(scan->direct)) != NULL)
	{
		goes_on = visit_if_wanted(slot, scan);
		MemoryContextSwitchTo(caller);
	}
	return goes_on;
}

static void
end_reading(SourceScan *scan)
{
	const Identity former = reader_assume(scan->reader);

	if (scan->direct != NULL)
		direct_scan_close(scan->direct);
	if (scan->query != NULL)
		query_end(scan->query);
	reader_restore(scan->reader, former);
	scan->direct = NULL;
	scan->query = NULL;
}

bool
source_scan_run(SourceScan *scan, TupleVisitor visit, void *context)
{
	const Identity former = reader_assume(scan->reader);
	bool is_done;

	scan->visit = visit;
	scan->visit_context = context;
	is_done = scan->direct != NULL
				  ? run_directly(scan)
				  : scan->query == NULL ||
						query_run(scan->query, visit_if_wanted, scan);
	reader_restore(scan->reader, former);
	if (is_done)
		end_reading(scan);
	return is_done;
}

void
source_scan_close(SourceScan *scan)
{
	end_reading(scan);
	if (scan->source->reads_unknown_tables)
		require_none_reloaded();
}

char *
key_text(KeyType *type, NullableDatum key)
{
	return key.isnull ? NULL : OutputFunctionCall(&type->output, key.value);
}

/* The state of source_scan_region. */
typedef struct RowVisit
{
	SourceScan *scan;
	MemoryContext row_memory;
	RowVisitor visit;
	void *context;
} RowVisit;

static bool
visit_decoded(TupleTableSlot *slot, void *context)
{
	const RowVisit *state = context;
	const NullableDatum geometry = slot_column(slot, SCAN_GEOMETRY);
	DecodedShape decoded;

	MemoryContextReset(state->row_memory);
	MemoryContextSwitchTo(state->row_memory);
	decoded = decode_shape(state->scan->source->encoding, geometry);
	state->visit(
		&(VisitedRow){
			key_text(&state->scan->key_type, slot_column(slot, SCAN_KEY)),
			decoded.value != NULL ? &decoded.shape : NULL,
			decoded.problem != NULL ? DatumGetByteaP(geometry.value) : NULL},
		state->context);
	return true;
}

void
source_scan_region(const Source *source, const BoxSet *region,
				   RowVisitor visit, void *context)
{
	MemoryContext memory = AllocSetContextCreate(
		CurrentMemoryContext, "de9im scan", ALLOCSET_DEFAULT_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(memory);
	RowVisit state = {source_scan_open(source, NIL, region), NULL, visit,
					  context};

	state.row_memory =
		AllocSetContextCreate(memory, "de9im row", ALLOCSET_DEFAULT_SIZES);
	source_scan_run(state.scan, visit_decoded, &state);
	source_scan_close(state.scan);
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(memory);
}

void
source_require_readable(const Source *source)
{
	SourceScan scan = {source};
	bool is_direct;
	Query *query = build_query(&scan, NIL, &is_direct);

	if (is_direct)
		query_require_privileges(query);
	else
		query_require_readable(query_reader(source, query), query);
}
