/*
 * or_join.c
 *	  Plans a join on an OR of spatial conditions as one join for each.
 *
 * An OR on the same two shapes is one relation.  This is for any other, such
 * as of a trip's start and its end.  An inner join on A OR B is the join on A,
 * appended to the join on B whose pairs fail A.  Each reads both tables anew.
 */
#include "postgres.h"

#include "catalog/pg_class.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/clauses.h"
#include "optimizer/optimizer.h"
#include "optimizer/pathnode.h"
#include "optimizer/restrictinfo.h"

#include "pg/planner/condition_expr.h"
#include "pg/join/or_join.h"

/* Each alternative tests all those before it, and scans both tables. */
#define MAX_ALTERNATIVES 8

static bool
may_be_repeated(List *restrictions)
{
	Node *clauses = (Node *) extract_actual_clauses(restrictions, false);

	return !contain_volatile_functions(clauses) && !contain_subplans(clauses);
}

/* Whether a second scan is sure to give the same rows. */
static bool
may_be_scanned_again(PlannerInfo *root, const RelOptInfo *rel)
{
	const RangeTblEntry *entry;

	if (rel->reloptkind != RELOPT_BASEREL || rel->rtekind != RTE_RELATION)
		return false;
	entry = root->simple_rte_array[rel->relid];
	return (entry->relkind == RELKIND_RELATION ||
			entry->relkind == RELKIND_MATVIEW) &&
		   !entry->inh && entry->tablesample == NULL &&
		   may_be_repeated(rel->baserestrictinfo) &&
		   !contain_volatile_functions((Node *) rel->reltarget->exprs) &&
		   !contain_subplans((Node *) rel->reltarget->exprs);
}

static bool
has_spatial_condition(Expr *alternative)
{
	ConditionExpr test;
	ListCell *cell;

	foreach(cell, make_ands_implicit(alternative))
	{
		if (clause_get_condition_expr(lfirst(cell), &test) && test.filter.meet)
			return true;
	}
	return false;
}

static bool
is_or_of_spatial_conditions(const Expr *clause)
{
	ListCell *cell;

	if (!is_orclause(clause) ||
		list_length(((const BoolExpr *) clause)->args) > MAX_ALTERNATIVES)
		return false;
	foreach(cell, ((const BoolExpr *) clause)->args)
	{
		if (!has_spatial_condition(lfirst(cell)))
			return false;
	}
	return true;
}

/* NULL if there is none, or if some condition can drive a single join. */
static RestrictInfo *
find_or_clause(List *restrictions)
{
	RestrictInfo *found = NULL;
	ListCell *cell;

	foreach(cell, restrictions)
	{
		RestrictInfo *restriction = lfirst_node(RestrictInfo, cell);

		if (has_spatial_condition(restriction->clause))
			return NULL;
		if (found == NULL && is_or_of_spatial_conditions(restriction->clause))
			found = restriction;
	}
	return found;
}

static List *
append_restrictions(PlannerInfo *root, List *restrictions, Expr *clause)
{
	ListCell *cell;

	restrictions = list_copy(restrictions);
	foreach(cell, make_ands_implicit(clause))
		restrictions = lappend(restrictions,
							   make_simple_restrictinfo(root, lfirst(cell)));
	return restrictions;
}

static Expr *
make_is_not_true(Expr *clause)
{
	BooleanTest *test = makeNode(BooleanTest);

	test->arg = clause;
	test->booltesttype = IS_NOT_TRUE;
	test->location = -1;
	return (Expr *) test;
}

/* A stand-in for the join, which gathers the paths for a share of its rows. */
static RelOptInfo *
make_part(const RelOptInfo *rel, int parts)
{
	RelOptInfo *part = makeNode(RelOptInfo);

	*part = *rel;
	part->rows = clamp_row_est(rel->rows / parts);
	part->pathlist = part->partial_pathlist = part->ppilist = NIL;
	part->consider_startup = false;
	return part;
}

void
add_or_join_path(PlannerInfo *root, RelOptInfo *rel, RelOptInfo *outer,
				 RelOptInfo *inner, JoinType type,
				 const JoinPathExtraData *extra,
				 set_join_pathlist_hook_type add_join_paths)
{
	RestrictInfo *or_clause;
	List *alternatives;
	List *common;
	List *paths = NIL;
	ListCell *cell;

	/* A row that is locked or changed must be checked again in one join. */
	if (type != JOIN_INNER || root->parse->commandType != CMD_SELECT ||
		root->rowMarks != NIL ||
		(or_clause = find_or_clause(extra->restrictlist)) == NULL ||
		!may_be_scanned_again(root, outer) ||
		!may_be_scanned_again(root, inner) ||
		!may_be_repeated(extra->restrictlist))
		return;

	alternatives = castNode(BoolExpr, or_clause->clause)->args;
	common = list_delete_ptr(list_copy(extra->restrictlist), or_clause);
	foreach(cell, alternatives)
	{
		RelOptInfo *part = make_part(rel, list_length(alternatives));
		JoinPathExtraData own = *extra;

		own.restrictlist = append_restrictions(root, common, lfirst(cell));
		add_join_paths(root, part, outer, inner, type, &own);
		if (part->pathlist == NIL)
			return;
		paths = lappend(paths, linitial(part->pathlist));
		common =
			append_restrictions(root, common, make_is_not_true(lfirst(cell)));
	}
	add_path(rel, (Path *) create_append_path(root, rel, paths, NIL, NIL, NULL,
											  0, false, -1));
}
