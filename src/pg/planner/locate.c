/*
 * locate.c
 *	  Tells de9im_locate which cells a query keeps.
 *
 * A small cell of a large shape is found far sooner than all of them.  So
 * under a condition such as cell = 'II', the scan calls de9im_locate_cells
 * instead.  The condition stays, and decides.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/clauses.h"
#include "optimizer/optimizer.h"
#include "optimizer/paths.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "graph/cell_set.h"
#include "pg/functions/catalog.h"
#include "pg/functions/cells.h"
#include "pg/planner/locate.h"

#define ALL_CELLS (CELLS_BEFORE_EE | CELL_BIT(CELL_EE))

static set_rel_pathlist_hook_type next_hook;

/* The condition is on the one function, whose first column is the cell. */
static Node *
substitute_cell(Node *node, void *cell)
{
	if (node != NULL && IsA(node, Var) && ((Var *) node)->varattno == 1)
		return (Node *) makeConst(
			TEXTOID, -1, exprCollation(node), -1,
			CStringGetTextDatum(cell_name(*(Cell *) cell)), false, false);
	return expression_tree_mutator(node, substitute_cell, cell);
}

/* A condition that could raise an error is left to the rows that there are. */
static CellSet
cells_that_may_pass(PlannerInfo *root, Node *condition)
{
	CellSet cells = ALL_CELLS;

	if (contain_leaked_vars(condition))
		return cells;
	for (Cell cell = CELL_II; cell <= CELL_EE; cell++)
	{
		const Node *verdict =
			eval_const_expressions(root, substitute_cell(condition, &cell));

		if (IsA(verdict, Const) &&
			(((const Const *) verdict)->constisnull ||
			 !DatumGetBool(((const Const *) verdict)->constvalue)))
			cells &= ~CELL_BIT(cell);
	}
	return cells;
}

static void
restrict_call(FuncExpr *call, CellSet cells)
{
	const Oid schema = get_func_namespace(call->funcid);
	const Oid shape = find_shape_type(schema);
	const Oid restricted =
		find_function(schema, "de9im_locate_cells",
					  (Oid[]){shape, shape, FLOAT8OID, INT4OID}, 4);

	if (!OidIsValid(restricted) || !function_is_permitted(call->funcid))
		return;
	call->funcid = restricted;
	if (list_length(call->args) == 2)
		call->args = lappend(
			call->args, makeConst(FLOAT8OID, -1, InvalidOid, sizeof(float8),
								  Float8GetDatum(0), false, FLOAT8PASSBYVAL));
	call->args = lappend(call->args,
						 makeConst(INT4OID, -1, InvalidOid, sizeof(int32),
								   Int32GetDatum((int32) cells), false, true));
}

/* NULL unless the entry is one call of de9im_locate, with no ordinality. */
static FuncExpr *
call_of_locate(const RangeTblEntry *entry)
{
	Node *call;

	if (entry->rtekind != RTE_FUNCTION || entry->funcordinality ||
		list_length(entry->functions) != 1)
		return NULL;
	call = linitial_node(RangeTblFunction, entry->functions)->funcexpr;
	return IsA(call, FuncExpr) &&
				   function_has_code(((FuncExpr *) call)->funcid, de9im_locate)
			   ? (FuncExpr *) call
			   : NULL;
}

static void
restrict_locate(PlannerInfo *root, RelOptInfo *rel, Index index,
				RangeTblEntry *entry)
{
	FuncExpr *call;
	CellSet cells = ALL_CELLS;
	ListCell *condition;

	if (next_hook != NULL)
		next_hook(root, rel, index, entry);
	if (rel->baserestrictinfo == NIL || (call = call_of_locate(entry)) == NULL)
		return;
	foreach(condition, rel->baserestrictinfo)
		cells &= cells_that_may_pass(
			root, (Node *) lfirst_node(RestrictInfo, condition)->clause);
	if (cells != ALL_CELLS)
		restrict_call(call, cells);
}

void
locate_register(void)
{
	next_hook = set_rel_pathlist_hook;
	set_rel_pathlist_hook = restrict_locate;
}
