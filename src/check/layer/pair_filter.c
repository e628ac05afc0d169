/*
 * pair_filter.c
 *	  Evaluates a condition on two rows, and hashes its equalities.
 *
 * The columns of both rows become parameters.  As in a hash join, the two
 * sides of each top-level equality are hashed, so that a search need only look
 * among the rows with one hash.
 */
#include "postgres.h"

#include "access/sysattr.h"
#include "common/hashfn.h"
#include "executor/executor.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/clauses.h"
#include "optimizer/optimizer.h"
#include "rewrite/rewriteManip.h"
#include "utils/datum.h"
#include "utils/lsyscache.h"

#include "check/layer/pair_filter.h"
#include "check/layer/query.h"

/* One side of an equality. */
typedef struct HashKey
{
	ExprState *value;
	FmgrInfo hash;
	Oid collation;
	bool null_matches; /* as under IS NOT DISTINCT FROM */
} HashKey;

struct PairFilter
{
	Reader reader;
	List *columns[2];
	List *restrictions[2]; /* the clauses that read only that row */
	List *keys[2];
	ExprContext *context; /* its parameters are a's columns, then b's */

	/* Only a condition with a subquery needs a plan. */
	ExprState *condition;
	PlannedStmt *plan;
};

Query *
pair_filter_analyze(const Filter *filter, const Source *a, const Source *b)
{
	return filter_analyze(
		filter, psprintf("SELECT FROM %s AS a, %s AS b", a->table, b->table));
}

List *
pair_filter_columns(const PairFilter *filter, PairRole role)
{
	return filter->columns[role];
}

static int
first_parameter(const PairFilter *filter, PairRole role)
{
	return role == PAIR_A ? 0 : list_length(filter->columns[PAIR_A]);
}

/* All of a's columns must be replaced before any of b's. */
static Node *
column_to_parameter(Var *column, replace_rte_variables_context *context)
{
	PairFilter *filter = context->callback_arg;
	const PairRole role = column->varno - 1;
	Param *parameter = makeNode(Param);
	ListCell *cell;

	filter->columns[role] =
		list_append_unique_int(filter->columns[role], column->varattno);
	foreach(cell, filter->columns[role])
	{
		if (lfirst_int(cell) == column->varattno)
			parameter->paramid = first_parameter(filter, role) +
								 foreach_current_index(cell) + 1;
	}
	parameter->paramkind = PARAM_EXTERN;
	parameter->paramtype = column->vartype;
	parameter->paramtypmod = column->vartypmod;
	parameter->paramcollid = column->varcollid;
	parameter->location = -1;

	filter->context->ecxt_param_list_info->params[parameter->paramid - 1] =
		(ParamExternData){.isnull = true, .ptype = column->vartype};
	return (Node *) parameter;
}

/* PostgreSQL's pull_paramids passes over external parameters. */
static bool
collect_parameters(Node *node, Bitmapset **parameters)
{
	if (node != NULL && IsA(node, Param))
		*parameters = bms_add_member(*parameters, ((Param *) node)->paramid);
	return expression_tree_walker(node, collect_parameters, parameters);
}

/* Whether the expression reads the row in that role, and not the other. */
static bool
reads_only(const PairFilter *filter, Node *expression, PairRole role)
{
	Bitmapset *parameters = NULL;
	int id = -1;

	collect_parameters(expression, &parameters);
	while ((id = bms_next_member(parameters, id)) >= 0)
	{
		if ((id > first_parameter(filter, PAIR_B)) != (role == PAIR_B))
			return false;
	}
	return !bms_is_empty(parameters);
}

static void
add_keys_if_equality(PairFilter *filter, Node *clause)
{
	const bool null_matches =
		is_notclause(clause) && IsA(get_notclausearg(clause), DistinctExpr);
	const OpExpr *equality =
		(OpExpr *) (null_matches ? (Node *) get_notclausearg(clause) : clause);
	RegProcedure hashes[2];
	PairRole left;

	if (!(null_matches || is_opclause(clause)) ||
		list_length(equality->args) != 2 || !op_strict(equality->opno) ||
		!op_hashjoinable(equality->opno, exprType(linitial(equality->args))) ||
		!get_op_hash_functions(equality->opno, &hashes[0], &hashes[1]))
		return;

	left =
		reads_only(filter, linitial(equality->args), PAIR_A) ? PAIR_A : PAIR_B;
	if (!reads_only(filter, linitial(equality->args), left) ||
		!reads_only(filter, lsecond(equality->args), !left))
		return;

	for (int side = 0; side < 2; side++)
	{
		const PairRole role = side == 0 ? left : !left;
		HashKey *key = palloc(sizeof(HashKey));

		key->value = ExecInitExpr(list_nth(equality->args, side), NULL);
		key->collation = equality->inputcollid;
		key->null_matches = null_matches;
		fmgr_info(hashes[side], &key->hash);
		filter->keys[role] = lappend(filter->keys[role], key);
	}
}

/* Uses a top-level clause to narrow the search, if it can be. */
static void
classify_clause(PairFilter *filter, Node *clause)
{
	if (contain_subplans(clause) || contain_volatile_functions(clause))
		return;
	for (PairRole role = PAIR_A; role <= PAIR_B; role++)
	{
		if (reads_only(filter, clause, role))
			filter->restrictions[role] =
				lappend(filter->restrictions[role],
						ExecInitQual(list_make1(clause), NULL));
	}
	add_keys_if_equality(filter, clause);
}

/* The query SELECT WHERE condition. */
static PlannedStmt *
plan_condition(Reader reader, Node *condition)
{
	Query *query = makeNode(Query);

	query->commandType = CMD_SELECT;
	query->canSetTag = true;
	query->hasSubLinks = true;
	query->jointree = makeFromExpr(NIL, condition);
	return query_plan_as(reader, query);
}

PairFilter *
pair_filter_compile(const Query *query, const Source *source)
{
	PairFilter *filter = palloc0(sizeof(PairFilter));
	Node *condition = copyObject(query->jointree->quals);
	bool has_subquery = query->hasSubLinks;
	Expr *simplified;
	Identity former;
	ListCell *cell;

	filter->context = CreateStandaloneExprContext();
	filter->context->ecxt_param_list_info =
		makeParamList(bms_num_members(filter_columns(query, PAIR_A + 1)) +
					  bms_num_members(filter_columns(query, PAIR_B + 1)));
	for (PairRole role = PAIR_A; role <= PAIR_B; role++)
		condition =
			replace_rte_variables(condition, (int) role + 1, 0,
								  column_to_parameter, filter, &has_subquery);

	filter->reader = source_condition_reader(source, query);
	if (has_subquery)
		filter->plan =
			plan_condition(filter->reader, (Node *) copyObject(condition));

	former = reader_assume(filter->reader);
	simplified = expression_planner((Expr *) condition);
	foreach(cell, make_ands_implicit(simplified))
		classify_clause(filter, lfirst(cell));
	if (!has_subquery)
		filter->condition = ExecInitQual(make_ands_implicit(simplified), NULL);
	reader_restore(filter->reader, former);
	return filter;
}

static void
bind_row(PairFilter *filter, const PairValues *values, PairRole role)
{
	ParamExternData *parameters =
		filter->context->ecxt_param_list_info->params;
	const int first = first_parameter(filter, role);

	for (int i = first; i < first + list_length(filter->columns[role]); i++)
	{
		parameters[i].value = values->columns[i].value;
		parameters[i].isnull = values->columns[i].isnull;
	}
}

/* These are evaluated before the keys, as one may guard a cast in a key. */
static bool
passes_restrictions(PairFilter *filter, PairRole role)
{
	ListCell *cell;

	foreach(cell, filter->restrictions[role])
	{
		if (!ExecQualAndReset(lfirst(cell), filter->context))
			return false;
	}
	return true;
}

static void
hash_row(PairFilter *filter, PairValues *values, PairRole role)
{
	MemoryContext caller =
		MemoryContextSwitchTo(filter->context->ecxt_per_tuple_memory);
	ListCell *cell;

	foreach(cell, filter->keys[role])
	{
		HashKey *key = lfirst(cell);
		bool is_null;
		const Datum value =
			ExecEvalExpr(key->value, filter->context, &is_null);

		values->never_passes[role] |= is_null && !key->null_matches;
		values->hash[role] =
			hash_combine(values->hash[role],
						 is_null ? 0
								 : DatumGetUInt32(FunctionCall1Coll(
									   &key->hash, key->collation, value)));
	}
	MemoryContextSwitchTo(caller);
	ResetExprContext(filter->context);
}

PairValues *
pair_values_create(const PairFilter *filter)
{
	return palloc0(offsetof(PairValues, columns) +
				   filter->context->ecxt_param_list_info->numParams *
					   sizeof(NullableDatum));
}

int
pair_values_fill(PairFilter *filter, PairValues *values, PairRole role,
				 const TupleTableSlot *slot, int first)
{
	NullableDatum *copy = &values->columns[first_parameter(filter, role)];
	const int end = first + list_length(filter->columns[role]);
	Identity former;

	Assert(end <= slot->tts_nvalid);
	for (int i = first; i < end; i++, copy++)
	{
		const Form_pg_attribute type =
			TupleDescAttr(slot->tts_tupleDescriptor, i);

		copy->isnull = slot->tts_isnull[i];
		if (!copy->isnull)
			copy->value =
				datumCopy(slot->tts_values[i], type->attbyval, type->attlen);
	}
	bind_row(filter, values, role);
	former = reader_assume(filter->reader);
	if (passes_restrictions(filter, role))
		hash_row(filter, values, role);
	else
		values->never_passes[role] = true;
	reader_restore(filter->reader, former);
	return end;
}

static bool
stop_at_first(TupleTableSlot *slot, void *context)
{
	return false;
}

static bool
bound_rows_pass(PairFilter *filter)
{
	const Identity former = reader_assume(filter->reader);
	bool passes;

	if (filter->plan == NULL)
		passes = ExecQualAndReset(filter->condition, filter->context);
	else
	{
		QueryDesc *query =
			query_start(filter->plan, filter->context->ecxt_param_list_info);

		passes = !query_run(query, stop_at_first, NULL);
		query_end(query);
	}
	reader_restore(filter->reader, former);
	return passes;
}

bool
pair_filter_passes(PairFilter *filter, const PairValues *a,
				   const PairValues *b)
{
	if (a->never_passes[PAIR_A] || b->never_passes[PAIR_B])
		return false;
	bind_row(filter, a, PAIR_A);
	bind_row(filter, b, PAIR_B);
	return bound_rows_pass(filter);
}

bool
pair_filter_passes_row(PairFilter *filter, const TupleTableSlot *slot,
					   int first)
{
	ParamListInfo parameters = filter->context->ecxt_param_list_info;

	Assert(filter->columns[PAIR_B] == NIL);
	Assert(first + parameters->numParams <= slot->tts_nvalid);
	for (int i = 0; i < parameters->numParams; i++)
	{
		parameters->params[i].value = slot->tts_values[first + i];
		parameters->params[i].isnull = slot->tts_isnull[first + i];
	}
	return bound_rows_pass(filter);
}
