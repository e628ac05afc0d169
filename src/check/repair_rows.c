/*
 * repair_rows.c
 *	  Reads a layer for a repair, with each row's priority and role.
 *
 * The rows that the filter leaves out are read too, so that no other row grows
 * into them.  So the filter is a column of the query, and not its condition.
 */
#include "postgres.h"

#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "utils/builtins.h"
#include "utils/datum.h"
#include "utils/lsyscache.h"
#include "utils/typcache.h"

#include "check/layer/inspect.h"
#include "check/repair.h"

/* The columns after the layer's own. */
enum
{
	COLUMN_TABLE = SCAN_FIRST_EXTRA,
	COLUMN_PLACE,
	COLUMN_PRIORITY,
	COLUMN_IS_LOCKED,
	COLUMN_PASSES
};

typedef struct StandingReader
{
	RepairJob *job;
	int16 priority_length;
	bool priority_by_value;
	SortSupportData priority_order;
} StandingReader;

static Node *
is_not_null(Node *expression)
{
	NullTest *test = makeNode(NullTest);

	test->arg = (Expr *) expression;
	test->nulltesttype = IS_NOT_NULL;
	test->location = -1;
	return (Node *) test;
}

static Node *
raw_boolean(bool value)
{
	A_Const *constant = makeNode(A_Const);

	constant->val.boolval = (Boolean){T_Boolean, value};
	constant->location = -1;
	return (Node *) constant;
}

/* Analyzes an argument by itself, so that an error names it. */
static Node *
condition_or(const Source *source, const Filter *condition, bool otherwise)
{
	if (condition == NULL)
		return raw_boolean(otherwise);
	filter_analyze(condition, psprintf("SELECT FROM %s", source->table));
	return condition->expression;
}

static Node *
priority_condition(const Source *source, const Filter *priority)
{
	Filter test;

	if (priority == NULL)
		return is_not_null(raw_boolean(true));
	test = *priority;
	test.expression = is_not_null(priority->expression);
	return condition_or(source, &test, true);
}

static Node *
is_true(Node *condition)
{
	BooleanTest *test = makeNode(BooleanTest);

	test->arg = (Expr *) condition;
	test->booltesttype = IS_TRUE;
	test->location = -1;
	return (Node *) test;
}

static void
add_column(Query *query, Expr *expression)
{
	query->targetList =
		lappend(query->targetList,
				makeTargetEntry(expression, list_length(query->targetList) + 1,
								NULL, false));
}

/*
 * The arguments are analyzed as a WHERE clause, which allows no aggregate and
 * no set, and are then moved to the target list.
 */
static Query *
select_rows_with_standing(const RepairRequest *request)
{
	const Source *source = &request->check.layer;
	const Filter all = {
		"priority", "",
		(Node *) makeBoolExpr(
			AND_EXPR,
			list_make3(priority_condition(source, request->priority),
					   is_true(condition_or(source, request->locked, false)),
					   is_true(condition_or(source, request->filter, true))),
			-1)};
	Query *query = filter_analyze(
		&all,
		psprintf("SELECT %s, %s, %s FROM %s", source->key, source->geometry,
				 request->applies ? "tableoid, ctid" : "NULL, NULL",
				 source->table));
	const List *tests = castNode(BoolExpr, query->jointree->quals)->args;

	source_require_unchanged(source, query, 1);
	add_column(query, linitial_node(NullTest, tests)->arg);
	add_column(query, lsecond(tests));
	add_column(query, lthird(tests));
	query->jointree->quals = NULL;
	return query;
}

static void
describe_priority(StandingReader *reader, const Query *query)
{
	const Node *priority =
		(Node *) list_nth_node(TargetEntry, query->targetList, COLUMN_PRIORITY)
			->expr;
	const Oid type = exprType(priority);
	const Oid less = lookup_type_cache(type, TYPECACHE_LT_OPR)->lt_opr;

	if (!OidIsValid(less))
		ereport(ERROR, (errcode(ERRCODE_DATATYPE_MISMATCH),
						errmsg("priority is of type %s, which has no order",
							   format_type_be(type))));
	get_typlenbyval(type, &reader->priority_length,
					&reader->priority_by_value);
	reader->priority_order.ssup_cxt = CurrentMemoryContext;
	reader->priority_order.ssup_collation = exprCollation(priority);
	reader->priority_order.ssup_nulls_first = true;
	PrepareSortSupportFromOrderingOp(less, &reader->priority_order);
}

static NullableDatum
keep_priority(const StandingReader *reader, NullableDatum priority)
{
	MemoryContext caller = MemoryContextSwitchTo(reader->job->memory.context);

	if (!priority.isnull)
		priority.value =
			reader->priority_length == -1
				? PointerGetDatum(PG_DETOAST_DATUM_COPY(priority.value))
				: datumCopy(priority.value, reader->priority_by_value,
							reader->priority_length);
	MemoryContextSwitchTo(caller);
	return priority;
}

static bool
keep_row_with_standing(TupleTableSlot *slot, void *context)
{
	const StandingReader *reader = context;
	RepairJob *job = reader->job;
	const Datum *values = slot->tts_values;
	RowStanding *standing = ARRAY_PUSH(&job->memory.host, job->standings);

	layer_add_row(job->layer, slot);
	*standing = (RowStanding){
		keep_priority(reader, slot_column(slot, COLUMN_PRIORITY)),
		.role = !DatumGetBool(values[COLUMN_PASSES])	 ? ROLE_FILTERED
				: DatumGetBool(values[COLUMN_IS_LOCKED]) ? ROLE_LOCKED
														 : ROLE_FREE};
	if (job->request->applies)
	{
		standing->table = DatumGetObjectId(values[COLUMN_TABLE]);
		standing->place = *(ItemPointer) DatumGetPointer(values[COLUMN_PLACE]);
	}
	if (job->standings.count == PG_UINT32_MAX - 2)
		ereport(ERROR, (errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
						errmsg("layer \"%s\" has more than %u rows",
							   job->layer->name, PG_UINT32_MAX - 3)));
	return true;
}

static int
compare_priorities(const void *a, const void *b, void *order)
{
	const NullableDatum first = (*(RowStanding *const *) a)->value;
	const NullableDatum second = (*(RowStanding *const *) b)->value;

	return ApplySortComparator(first.value, first.isnull, second.value,
							   second.isnull, order);
}

static void
rank_priorities(StandingReader *reader)
{
	RepairJob *job = reader->job;
	Host *host = &job->memory.host;
	ARRAY(RowStanding *) order = {0};

	for (size_t i = 0; i < job->standings.count; i++)
		*ARRAY_PUSH(host, order) = &job->standings.items[i];
	ARRAY_SORT(host, order, compare_priorities, &reader->priority_order);
	for (size_t i = 1; i < order.count; i++)
	{
		host_poll_at(host, i);
		order.items[i]->priority =
			order.items[i - 1]->priority +
			(compare_priorities(&order.items[i - 1], &order.items[i],
								&reader->priority_order) != 0);
	}
	host_release(host, order.items);
}

static void
read_rows(RepairJob *job)
{
	Query *query = select_rows_with_standing(job->request);
	StandingReader reader = {job};
	QueryDesc *running;

	describe_priority(&reader, query);
	progress_stage(job->layer->progress, "reading", job->layer->name, 0);
	running = query_start(query_plan(query), NULL);
	query_run(running, keep_row_with_standing, &reader);
	query_end(running);
	if (job->request->priority != NULL)
		rank_priorities(&reader);
}

/* That of most of the rows that pass the filter. */
static int32
common_srid(RepairJob *job)
{
	Layer *layer = job->layer;
	int32 *own = host_allocate(&job->memory.host,
							   (layer->rows.count + 1) * sizeof(int32));
	int32 srid;

	for (size_t i = 0; i < layer->rows.count; i++)
	{
		own[i] = layer->rows.items[i].srid;
		if (job->standings.items[i].role == ROLE_FILTERED)
			layer->rows.items[i].srid = NO_SRID;
	}
	srid = layer_srid(layer);
	for (size_t i = 0; i < layer->rows.count; i++)
		layer->rows.items[i].srid = own[i];
	pfree(own);
	return srid;
}

static bool
survives_mending(Layer *layer, Row *row)
{
	const int dimension = Max(row->dimension, 1);

	mend_row(layer, row);
	return row->dimension >= dimension;
}

/* An invalid row takes part.  A filtered row is indexed as a bad row is. */
static void
inspect_rows(RepairJob *job)
{
	Layer *layer = job->layer;

	progress_stage(layer->progress, "validating", layer->name,
				   layer->rows.count);
	for (size_t i = 0; i < layer->rows.count; i++)
	{
		Row *row = &layer->rows.items[i];
		RowStanding *standing = &job->standings.items[i];
		RowFault fault;

		scratch_next_row(job->scratch);
		fault = inspect_row(layer, row, job->srid);
		standing->is_invalid = fault.can_be_mended;
		standing->takes_part =
			fault.kind == ROW_FAULT_NONE ||
			(fault.can_be_mended && survives_mending(layer, row));
		if (standing->role == ROLE_FILTERED || !standing->takes_part)
			row->state = ROW_LEFT_OUT;
		else
			job->present |= DIMENSION_BIT(row->dimension);
		job->bad_rows +=
			standing->role != ROLE_FILTERED && !standing->takes_part;
	}
	MemoryContextSwitchTo(job->memory.context);
}

void
repair_read_rows(RepairJob *job)
{
	const Check *check = &job->request->check;

	job->layer = layer_open(
		(LayerRequest){.source = &check->layer, .scratch = job->scratch});
	read_rows(job);
	job->srid = common_srid(job);
	job->layer->metric = check_metric(check, job->srid);
	inspect_rows(job);
	layer_index(job->layer);
}
