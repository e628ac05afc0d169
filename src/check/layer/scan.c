/*
 * scan.c
 *	  Reads a source's rows: all of them, or those in a region.
 */
#include "postgres.h"

#include "access/sysattr.h"
#include "executor/executor.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "catalog/pg_type.h"
#include "parser/parsetree.h"
#include "rewrite/rewriteManip.h"
#include "utils/builtins.h"
#include "utils/guc.h"
#include "utils/hsearch.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"

#include "pg/planner/index_condition.h"
#include "pg/planner/postgis.h"
#include "pg/type/datum.h"
#include "check/layer/pair_filter.h"
#include "check/layer/reload.h"
#include "check/layer/scan.h"
#include "check/layer/spatial_index.h"

/* Identifies a row of a table that may have partitions.  It has no padding. */
typedef struct RowAddress
{
	Oid table;
	BlockNumber block;
	uint32 offset;
} RowAddress;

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

/* Within the query, the filter's functions would run as another role. */
static bool
filter_must_run_apart(const Source *source, Reader reader)
{
	Reader own;

	/* Apart from the query, a subquery would run again for each row. */
	if (!reader.calls_user_code || source->filter_query->hasSubLinks)
		return false;
	own = source_condition_reader(source, source->filter_query);
	return own.calls_user_code && own.role != reader.role;
}

/* Returns the scan's query, and sets its reader and any filter of its own. */
static Query *
build_query(SourceScan *scan, const List *extras)
{
	const Source *source = scan->source;
	Query *query = select_rows(source, extras);

	if (source->filter_query != NULL)
		query = with_filter(query, source->filter_query);
	scan->reader = query_reader(source, query);
	if (source->filter_query == NULL ||
		!filter_must_run_apart(source, scan->reader))
		return query;

	scan->filter = pair_filter_compile(source->filter_query, source);
	scan->filter_column = SCAN_FIRST_EXTRA + list_length(extras);
	query = select_rows(
		source,
		list_concat_copy(extras, pair_filter_columns(scan->filter, PAIR_A)));
	scan->reader = query_reader(source, query);
	return query;
}

/* Adds a column that no user gets to see, and so needs no privilege. */
static void
add_system_column(Query *query, AttrNumber column, Oid type)
{
	query->targetList = lappend(
		query->targetList,
		makeTargetEntry((Expr *) makeVar(1, column, type, -1, InvalidOid, 0),
						(AttrNumber) (list_length(query->targetList) + 1),
						NULL, false));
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

/* Plans the query for the rows whose boxes meet that of parameter 1. */
static PlannedStmt *
plan_index_search(Reader reader, Query *query, Oid overlap)
{
	Node *geometry = copyObject(target_expression(query, SCAN_GEOMETRY));
	Param *window = makeNode(Param);
	const int settings = NewGUCNestLevel();
	PlannedStmt *plan;

	window->paramkind = PARAM_EXTERN;
	window->paramid = 1;
	window->paramtype = getBaseType(exprType(geometry));
	window->paramtypmod = -1;
	window->location = -1;
	AddQual(query, (Node *) make_opclause(
					   overlap, BOOLOID, false,
					   (Expr *) relabel_as(geometry, window->paramtype),
					   (Expr *) window, InvalidOid, InvalidOid));

	/* The plan runs many times, and its estimate of rows is a guess. */
	set_config_option("enable_seqscan", "off", PGC_USERSET, PGC_S_SESSION,
					  GUC_ACTION_SAVE, true, 0, false);
	set_config_option("jit", "off", PGC_USERSET, PGC_S_SESSION,
					  GUC_ACTION_SAVE, true, 0, false);
	plan = query_plan_as(reader, query);
	AtEOXact_GUC(true, settings);
	return plan;
}

SourceScan *
source_scan_open(const Source *source, const List *extras,
				 const BoxSet *region)
{
	SourceScan *scan = palloc(sizeof(SourceScan));
	const Oid overlap =
		region != NULL ? source_index_operator(source) : InvalidOid;
	Query *query;

	*scan = (SourceScan){
		.source = source, .context = CurrentMemoryContext, .region = region};
	query = build_query(scan, extras);
	scan->by_index = OidIsValid(overlap) &&
					 reader_may_call(scan->reader, get_opcode(overlap));
	if (scan->by_index && region->boxes.count > 1)
	{
		HASHCTL table = {.keysize = sizeof(RowAddress),
						 .entrysize = sizeof(RowAddress),
						 .hcxt = CurrentMemoryContext};

		scan->seen = hash_create("de9im rows read", 64, &table,
								 HASH_ELEM | HASH_BLOBS | HASH_CONTEXT);
		add_system_column(query, TableOidAttributeNumber, OIDOID);
		add_system_column(query, SelfItemPointerAttributeNumber, TIDOID);
	}

	describe_key(&scan->key_type, target_expression(query, SCAN_KEY));
	if (scan->by_index)
		scan->plan = plan_index_search(scan->reader, query, overlap);
	else
	{
		Identity former;

		scan->plan = query_plan_as(scan->reader, query);
		former = reader_assume(scan->reader);
		scan->query = query_start(scan->plan, NULL);
		reader_restore(scan->reader, former);
	}
	return scan;
}

static bool
start_next_box(SourceScan *scan)
{
	const Source *source = scan->source;
	MemoryContext caller;
	ParamListInfo parameters;

	if (!scan->by_index || scan->boxes_started == scan->region->boxes.count)
		return false;
	caller = MemoryContextSwitchTo(scan->context);
	parameters = makeParamList(1);
	parameters->params[0] =
		(ParamExternData){.value = window_get_operand(
							  scan->region->boxes.items[scan->boxes_started++],
							  postgis_key_kind(source->geometry_type,
											   source->geometry_modifier)),
						  .ptype = source->geometry_type};
	scan->query = query_start(scan->plan, parameters);
	MemoryContextSwitchTo(caller);
	return true;
}

/* The address is in the last two columns. */
static bool
first_sight(SourceScan *scan, const TupleTableSlot *slot)
{
	const Datum *end = slot->tts_values + slot->tts_tupleDescriptor->natts;
	ItemPointer place = (ItemPointer) DatumGetPointer(end[-1]);
	const RowAddress address = {DatumGetObjectId(end[-2]),
								ItemPointerGetBlockNumber(place),
								ItemPointerGetOffsetNumber(place)};
	bool found;

	hash_search(scan->seen, &address, HASH_ENTER, &found);
	return !found;
}

static bool
in_region(const SourceScan *scan, const TupleTableSlot *slot)
{
	MemoryContext caller =
		MemoryContextSwitchTo(GetPerTupleMemoryContext(scan->query->estate));
	const Box box = source_value_rough_box(scan->source->encoding,
										   slot_column(slot, SCAN_GEOMETRY));

	MemoryContextSwitchTo(caller);
	return box_set_intersects(scan->region, box);
}

static bool
visit_if_wanted(TupleTableSlot *slot, void *context)
{
	SourceScan *scan = context;
	const bool wanted = scan->by_index
							? scan->seen == NULL || first_sight(scan, slot)
							: scan->region == NULL || in_region(scan, slot);

	if (!wanted ||
		(scan->filter != NULL &&
		 !pair_filter_passes_row(scan->filter, slot, scan->filter_column)))
		return true;
	return scan->visit(slot, scan->visit_context);
}

bool
source_scan_run(SourceScan *scan, TupleVisitor visit, void *context)
{
	const Identity former = reader_assume(scan->reader);

	scan->visit = visit;
	scan->visit_context = context;
	while ((scan->query != NULL || start_next_box(scan)) &&
		   query_run(scan->query, visit_if_wanted, scan))
	{
		query_end(scan->query);
		scan->query = NULL;
	}
	reader_restore(scan->reader, former);
	return scan->query == NULL;
}

void
source_scan_close(SourceScan *scan)
{
	if (scan->query != NULL)
	{
		const Identity former = reader_assume(scan->reader);

		query_end(scan->query);
		reader_restore(scan->reader, former);
	}
	scan->query = NULL;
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
	Query *query = build_query(&scan, NIL);

	query_require_readable(scan.reader, query);
}
