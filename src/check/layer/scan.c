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
#include "rewrite/rewriteManip.h"
#include "utils/builtins.h"
#include "utils/guc.h"
#include "utils/hsearch.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"

#include "pg/planner/index_condition.h"
#include "pg/planner/postgis.h"
#include "pg/type/datum.h"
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
	return filter_analyze(source->filter, sql.data);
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
plan_index_search(Query *query, Oid overlap)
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

	/* The plan runs many times, and the estimate for a parameter is a guess.
	 */
	set_config_option("enable_seqscan", "off", PGC_USERSET, PGC_S_SESSION,
					  GUC_ACTION_SAVE, true, 0, false);
	set_config_option("jit", "off", PGC_USERSET, PGC_S_SESSION,
					  GUC_ACTION_SAVE, true, 0, false);
	plan = query_plan(query);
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

	*scan = (SourceScan){.source = source,
						 .context = CurrentMemoryContext,
						 .region = region,
						 .by_index = OidIsValid(overlap)};
	if (scan->by_index && region->boxes.count > 1)
	{
		HASHCTL table = {.keysize = sizeof(RowAddress),
						 .entrysize = sizeof(RowAddress),
						 .hcxt = CurrentMemoryContext};

		scan->seen = hash_create("de9im rows read", 64, &table,
								 HASH_ELEM | HASH_BLOBS | HASH_CONTEXT);
		extras = list_concat_copy(
			extras, list_make2_int(TableOidAttributeNumber,
								   SelfItemPointerAttributeNumber));
	}

	query = select_rows(source, extras);
	describe_key(&scan->key_type, target_expression(query, SCAN_KEY));
	if (scan->by_index)
		scan->plan = plan_index_search(query, overlap);
	else
	{
		scan->plan = query_plan(query);
		scan->query = query_start(scan->plan, NULL);
	}
	return scan;
}

static bool
start_next_box(SourceScan *scan)
{
	const Source *source = scan->source;
	MemoryContext caller;
	ParamListInfo parameters;

	if (!scan->by_index || scan->boxes_done == scan->region->boxes.count)
		return false;
	caller = MemoryContextSwitchTo(scan->context);
	parameters = makeParamList(1);
	parameters->params[0] =
		(ParamExternData){.value = window_get_operand(
							  scan->region->boxes.items[scan->boxes_done++],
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

	return !wanted || scan->visit(slot, scan->visit_context);
}

bool
source_scan_run(SourceScan *scan, TupleVisitor visit, void *context)
{
	scan->visit = visit;
	scan->visit_context = context;
	while (scan->query != NULL || start_next_box(scan))
	{
		if (!query_run(scan->query, visit_if_wanted, scan))
			return false;
		query_end(scan->query);
		scan->query = NULL;
	}
	return true;
}

void
source_scan_close(SourceScan *scan)
{
	if (scan->query != NULL)
		query_end(scan->query);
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
	query_require_readable(select_rows(source, NIL));
}
