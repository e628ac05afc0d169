/*
 * nearest_plan.c
 *	  Offers the nearest scan for a table whose rows are ordered by a distance.
 */
#include "postgres.h"

#include "access/gist.h"
#include "access/htup_details.h"
#include "access/sysattr.h"
#include "catalog/pg_am.h"
#include "catalog/pg_amop.h"
#include "catalog/pg_class.h"
#include "catalog/pg_opfamily.h"
#include "catalog/pg_type.h"
#include "commands/defrem.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/appendinfo.h"
#include "optimizer/clauses.h"
#include "optimizer/cost.h"
#include "optimizer/optimizer.h"
#include "optimizer/pathnode.h"
#include "optimizer/paths.h"
#include "optimizer/tlist.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"

#include "pg/functions/catalog.h"
#include "pg/functions/predicates.h"
#include "pg/gist/boxes.h"
#include "pg/planner/index_condition.h"
#include "pg/planner/postgis.h"
#include "pg/planner/serve_postgis.h"
#include "pg/join/join.h"
#include "pg/join/lookup.h"
#include "pg/join/nearest.h"

/* In units of cpu_tuple_cost: to start a search, and to take a candidate. */
#define SEARCH_COST 10
#define CANDIDATE_COST 2

/* The distance that the query sorts by first. */
typedef struct SortDistance
{
	Expr *call;
	List *shapes;
	int key; /* the place of the table's shape among those */
	bool is_served;
} SortDistance;

static set_rel_pathlist_hook_type next_hook;

static bool
is_postgis_distance(const Expr *call, Oid function, const List *arguments)
{
	Oid *types;
	int count;

	if (!function_is_in_c(function))
		return false;
	get_func_signature(function, &types, &count);
	if (count < 2 || types[0] != types[1] ||
		postgis_type(types[0]) == NOT_POSTGIS)
		return false;
	if (IsA(call, OpExpr))
		return ((const OpExpr *) call)->opno ==
			   postgis_operator("<->", types[0]);

	/* On geography, the third argument chooses the spheroid or the sphere. */
	return strcmp(get_func_name(function), "st_distance") == 0 &&
		   (count == 2 ||
			(IsA(lthird(arguments), Const) && types[2] == BOOLOID));
}

static bool
read_distance_call(Expr *call, SortDistance *distance)
{
	Oid function;

	if (IsA(call, FuncExpr))
	{
		function = ((FuncExpr *) call)->funcid;
		distance->shapes = ((FuncExpr *) call)->args;
	}
	else if (IsA(call, OpExpr))
	{
		function = get_opcode(((OpExpr *) call)->opno);
		distance->shapes = ((OpExpr *) call)->args;
	}
	else
		return false;
	distance->call = call;
	distance->is_served = !function_has_code(function, de9im_distance);
	return !distance->is_served ||
		   (serving_postgis() &&
			is_postgis_distance(call, function, distance->shapes));
}

/* Whether its value may differ from one search to the next. */
static bool
may_vary(Node *node, void *context)
{
	if (node == NULL)
		return false;
	if (IsA(node, Param))
		return ((Param *) node)->paramkind != PARAM_EXTERN;
	return IsA(node, SubPlan) ||
		   expression_tree_walker(node, may_vary, context);
}

static bool
find_key(SortDistance *distance)
{
	distance->key = contain_var_clause(lsecond(distance->shapes));
	return !contain_var_clause(list_nth(distance->shapes, !distance->key)) &&
		   !may_vary(list_nth(distance->shapes, distance->key), NULL) &&
		   !contain_subplans((Node *) distance->call);
}

static bool
sorts_nearest_first(const PathKey *order)
{
#if PG_VERSION_NUM >= 180000
	const bool ascends = order->pk_cmptype == COMPARE_LT;
#else
	const bool ascends = order->pk_strategy == BTLessStrategyNumber;
#endif

	return ascends && !order->pk_nulls_first &&
		   !order->pk_eclass->ec_has_volatile &&
		   order->pk_eclass->ec_members != NIL &&
		   order->pk_opfamily ==
			   get_opclass_family(GetDefaultOpClass(FLOAT8OID, BTREE_AM_OID));
}

/* A partition has the expression of its table, in its own columns. */
static Expr *
translate_for_partition(PlannerInfo *root, RelOptInfo *rel, Expr *expression)
{
	if (rel->top_parent_relids == NULL)
		return expression;
#if PG_VERSION_NUM >= 160000
	return (Expr *) adjust_appendrel_attrs_multilevel(
		root, (Node *) expression, rel, rel->top_parent);
#else
	return (Expr *) adjust_appendrel_attrs_multilevel(
		root, (Node *) expression, rel->relids, rel->top_parent_relids);
#endif
}

static bool
find_sort_distance(PlannerInfo *root, RelOptInfo *rel, const PathKey *order,
				   SortDistance *distance)
{
	Relids table =
		rel->top_parent_relids != NULL ? rel->top_parent_relids : rel->relids;
	ListCell *cell;

	foreach(cell, order->pk_eclass->ec_members)
	{
		const EquivalenceMember *member = lfirst(cell);

		if (member->em_datatype == FLOAT8OID && !member->em_is_child &&
			bms_equal(member->em_relids, table) &&
			read_distance_call(
				translate_for_partition(root, rel, member->em_expr),
				distance) &&
			find_key(distance))
			return sorts_nearest_first(order);
	}
	return false;
}

static bool
table_is_suitable(const RelOptInfo *rel, const RangeTblEntry *entry)
{
	ListCell *cell;

	foreach(cell, rel->reltarget->exprs)
	{
		if (!IsA(lfirst(cell), Var))
			return false;
	}
	return entry->rtekind == RTE_RELATION &&
		   (entry->relkind == RELKIND_RELATION ||
			entry->relkind == RELKIND_MATVIEW) &&
		   !entry->inh && entry->tablesample == NULL &&
		   rel->lateral_relids == NULL;
}

static bool
has_policy(const PlannerInfo *root, const RelOptInfo *rel)
{
	return rel->baserestrict_min_security < root->qual_security_level;
}

/*
 * Sorts the conditions by NearestColumn, and keeps their order.  Rows that a
 * policy hides must not be loaded, so it has to be fixed.  Nothing but the
 * ordinary scan tells the planner which parameters a subquery uses.
 */
static bool
divide_conditions(PlannerInfo *root, List *conditions,
				  List *parts[NEAREST_COLUMN_COUNT])
{
	ListCell *cell;

	foreach(cell, conditions)
	{
		const RestrictInfo *condition = lfirst_node(RestrictInfo, cell);
		Node *clause = (Node *) condition->clause;
		const bool is_policy =
			condition->security_level < root->qual_security_level;
		NearestColumn part = COLUMN_FIXED_CONDITIONS;

		if (condition->pseudoconstant)
			continue;
		if (contain_volatile_functions(clause))
			part = COLUMN_VOLATILE_CONDITIONS;
		else if (is_policy ? is_correlated(clause, root)
						   : may_vary(clause, NULL))
			part = COLUMN_OTHER_CONDITIONS;
		if ((is_policy && part != COLUMN_FIXED_CONDITIONS) ||
			(part == COLUMN_VOLATILE_CONDITIONS && contain_subplans(clause)))
			return false;
		parts[part] = lappend(parts[part], clause);
	}
	return true;
}

static StrategyNumber
postgis_distance_strategy(const IndexOptInfo *index)
{
	HeapTuple tuple = SearchSysCache3(
		AMOPOPID,
		ObjectIdGetDatum(postgis_operator("<->", index->opcintype[0])),
		CharGetDatum(AMOP_ORDER), ObjectIdGetDatum(index->opfamily[0]));
	StrategyNumber strategy;

	if (!HeapTupleIsValid(tuple))
		return InvalidStrategy;
	strategy =
		(StrategyNumber) ((Form_pg_amop) GETSTRUCT(tuple))->amopstrategy;
	ReleaseSysCache(tuple);
	return strategy;
}

/*
 * The settings from NEAREST_INDEX on.  Under a policy there is no index, since
 * the pages that a search reads would show where the hidden rows lie.
 */
static List *
describe_index(const PlannerInfo *root, const RelOptInfo *rel, Node *key)
{
	ListCell *cell;

	foreach(cell,
			enable_indexscan && !has_policy(root, rel) ? rel->indexlist : NIL)
	{
		IndexOptInfo *index = lfirst(cell);
		const Oid type = index->opcintype[0];
		StrategyNumber strategy;

		if (index->relam != GIST_AM_OID || index->hypothetical ||
			(index->indpred != NIL && !index->predOK) ||
			!match_index_to_operand(strip_relabels(key), 0, index))
			continue;
		if (function_has_code(get_opfamily_proc(index->opfamily[0], type, type,
												GIST_DISTANCE_PROC),
							  de9im_gist_distance))
			return list_make3_int((int) index->indexoid, KEYS_COVER,
								  InvalidStrategy);
		strategy = postgis_distance_strategy(index);
		key = strip_relabels(key);
		if (strategy != InvalidStrategy)
			return list_make3_int(
				(int) index->indexoid,
				postgis_key_kind(exprType(key), exprTypmod(key)), strategy);
	}
	return list_make3_int(InvalidOid, KEYS_COVER, InvalidStrategy);
}

/*
 * A copy of a scan that gives other columns; NULL if it is of no known kind.
 */
static Path *
retarget_scan(const Path *scan, PathTarget *target)
{
	const bool is_lookup = path_is_lookup(scan);
	const Size size = is_lookup					  ? sizeof(CustomPath)
					  : IsA(scan, IndexPath)	  ? sizeof(IndexPath)
					  : IsA(scan, BitmapHeapPath) ? sizeof(BitmapHeapPath)
					  : IsA(scan, Path)			  ? sizeof(Path)
												  : 0;
	Path *copy;

	if (size == 0)
		return NULL;
	copy = memcpy(palloc(size), scan, size);
	copy->pathtarget = target;
	copy->pathkeys = NIL;
	if (IsA(copy, IndexPath))
	{
		/* It may have been an index-only scan, or one ordered by PostGIS. */
		copy->pathtype = T_IndexScan;
		((IndexPath *) copy)->indexorderbys = NIL;
		((IndexPath *) copy)->indexorderbycols = NIL;
	}
	if (is_lookup)
		((CustomPath *) copy)->custom_paths = list_make1(retarget_scan(
			linitial(((const CustomPath *) scan)->custom_paths), target));
	return copy;
}

/* The cheapest way to read the key and the TID of every row. */
static Path *
ordinary_scan(PlannerInfo *root, const RelOptInfo *rel, Expr *key)
{
	PathTarget *target = create_empty_pathtarget();
	Path *cheapest = NULL;
	ListCell *cell;

	foreach(cell, rel->pathlist)
	{
		Path *path = lfirst(cell);

		if (path->param_info == NULL &&
			(cheapest == NULL ||
			 compare_path_costs(path, cheapest, TOTAL_COST) < 0))
			cheapest = path;
	}
	if (cheapest == NULL)
		return NULL;
	add_column_to_pathtarget(target, key, 0);
	add_column_to_pathtarget(target,
							 (Expr *) makeVar((int) rel->relid,
											  SelfItemPointerAttributeNumber,
											  TIDOID, -1, InvalidOid, 0),
							 0);
	return retarget_scan(cheapest, set_pathtarget_cost_width(root, target));
}

/*
 * The Result for a condition on no row is above the node too.  Beneath one, a
 * scan would give the table's columns, and not the TID.
 */
static Plan *
remove_gate(Plan *scan)
{
	if (IsA(scan, Result))
	{
		outerPlan(scan)->targetlist = scan->targetlist;
		scan = outerPlan(scan);
	}
	if (IsA(scan, CustomScan))
	{
		CustomScan *lookup = (CustomScan *) scan;

		lookup->custom_plans =
			list_make1(remove_gate(linitial(lookup->custom_plans)));
	}
	return scan;
}

static bool
collect_parameters(Node *node, void *parameters)
{
	if (node == NULL)
		return false;
	if (IsA(node, Param))
		*(List **) parameters = lappend(*(List **) parameters, node);
	return expression_tree_walker(node, collect_parameters, parameters);
}

/* A search may read a row twice, but must test it by these only once. */
static void
take_volatile_conditions(CustomScan *plan, List *conditions)
{
	Plan *ordinary = linitial(plan->custom_plans);

	ordinary->qual = list_difference(ordinary->qual, conditions);
	collect_parameters((Node *) conditions, &plan->custom_exprs);
}

static Plan *
create_nearest_plan(PlannerInfo *root, RelOptInfo *rel, CustomPath *path,
					List *target_list, List *clauses, List *children)
{
	CustomScan *plan = makeNode(CustomScan);
	List *conditions[NEAREST_COLUMN_COUNT] = {NIL};

	/* Only now are the conditions in order. */
	if (!divide_conditions(root, clauses, conditions))
		elog(ERROR, "nearest scan has unsuitable conditions");
	plan->scan.scanrelid = rel->relid;
	plan->scan.plan.targetlist = target_list;
	plan->flags = path->flags;
	plan->methods = &nearest_plan_methods;
	plan->custom_plans = list_make1(remove_gate(linitial(children)));
	plan->custom_private = linitial(path->custom_private);
	plan->custom_exprs = list_make1(lthird(path->custom_private));
	take_volatile_conditions(plan, conditions[COLUMN_VOLATILE_CONDITIONS]);
	plan->custom_scan_tlist =
		add_to_flat_tlist(NIL, lsecond(path->custom_private));
	for (int i = COLUMN_FIXED_CONDITIONS; i < NEAREST_COLUMN_COUNT; i++)
		plan->custom_scan_tlist = lappend(
			plan->custom_scan_tlist,
			makeTargetEntry(
				make_andclause(conditions[i]),
				(AttrNumber) (list_length(plan->custom_scan_tlist) + 1), NULL,
				true));
	return &plan->scan.plan;
}

const CustomPathMethods nearest_path_methods = {
	.CustomName = NEAREST_NODE_NAME, .PlanCustomPath = create_nearest_plan};

/*
 * To give all its rows, a search tests the whole table or falls back on the
 * ordinary scan.  It is charged for half, as it needs no sort and measures
 * few. With no index a lone search reads every row first; but a correlated one
 * is taken to share that among many.
 */
static void
cost_nearest(Path *path, const Path *ordinary, bool reads_all)
{
	const Cost reading =
		Min(ordinary->total_cost, cpu_tuple_cost * path->parent->tuples) / 2;

	path->rows = ordinary->rows;
	path->startup_cost =
		SEARCH_COST * cpu_tuple_cost + (reads_all ? ordinary->total_cost : 0);
	path->total_cost = path->startup_cost +
					   CANDIDATE_COST * cpu_tuple_cost * path->rows +
					   (reads_all ? 0 : reading);
}

static int
clamp_to_int(double count)
{
	return (int) Min(Max(count, 0), PG_INT32_MAX);
}

static Path *
create_nearest_path(PlannerInfo *root, RelOptInfo *rel, PathKey *order,
					const SortDistance *distance, Path *ordinary)
{
	CustomPath *path = makeNode(CustomPath);
	Node *target = list_nth(distance->shapes, !distance->key);
	List *index =
		describe_index(root, rel, list_nth(distance->shapes, distance->key));
	List *settings = list_make4_int(
		distance->key, distance->is_served, clamp_to_int(rel->tuples),
		clamp_to_int(ordinary->pathtype == T_SeqScan ? rel->tuples
													 : rel->rows));

	path->path.pathtype = T_CustomScan;
	path->path.parent = rel;
	path->path.pathtarget = rel->reltarget;
	path->path.pathkeys = list_make1(order);
	path->path.parallel_safe = ordinary->parallel_safe &&
							   is_parallel_safe(root, (Node *) distance->call);
	cost_nearest(&path->path, ordinary,
				 linitial_int(index) == InvalidOid &&
					 !is_correlated(target, root));
	path->flags = CUSTOMPATH_SUPPORT_PROJECTION;
	path->methods = &nearest_path_methods;
	path->custom_paths = list_make1(ordinary);
	path->custom_private = list_make3(
		list_concat(settings, index),
		lappend(list_copy(rel->reltarget->exprs), distance->call), target);
	return &path->path;
}

static void
add_nearest_path(PlannerInfo *root, RelOptInfo *rel, Index index,
				 RangeTblEntry *entry)
{
	SortDistance distance;
	List *conditions[NEAREST_COLUMN_COUNT] = {NIL};
	Path *ordinary;

	if (next_hook != NULL)
		next_hook(root, rel, index, entry);
	if (!de9im_enable_join || root->query_pathkeys == NIL ||
		(root->parse->limitCount == NULL && root->limit_tuples <= 0) ||
		!table_is_suitable(rel, entry) ||
		!find_sort_distance(root, rel, linitial(root->query_pathkeys),
							&distance) ||
		!divide_conditions(root, rel->baserestrictinfo, conditions))
		return;
	ordinary =
		ordinary_scan(root, rel, list_nth(distance.shapes, distance.key));
	if (ordinary != NULL)
		add_path(rel,
				 create_nearest_path(root, rel, linitial(root->query_pathkeys),
									 &distance, ordinary));
}

void
nearest_register(void)
{
	RegisterCustomScanMethods(&nearest_plan_methods);
	next_hook = set_rel_pathlist_hook;
	set_rel_pathlist_hook = add_nearest_path;
}
