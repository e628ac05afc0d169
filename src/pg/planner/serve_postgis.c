/*
 * serve_postgis.c
 *	  Plans PostGIS's functions as de9im's, if de9im.serve_postgis is on.
 *
 * A planner hook replaces the calls in a copy of the query.  The catalogs, and
 * the expressions of indexes and constraints, never pass through it, and
 * policies and security barriers are left as they are.  But any of those may
 * call a function whose queries are served.  So an ordinary role must have no
 * way to turn serving on or off.
 */
#include "postgres.h"

#include "access/genam.h"
#include "access/parallel.h"
#include "access/table.h"
#include "access/transam.h"
#include "access/xact.h"
#include "catalog/pg_inherits.h"
#include "miscadmin.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "optimizer/planner.h"
#include "tcop/tcopprot.h"
#include "utils/builtins.h"
#include "utils/guc.h"
#include "utils/lsyscache.h"
#include "utils/plancache.h"
#include "utils/rel.h"
#include "utils/syscache.h"

#include "pg/planner/postgis_call.h"
#include "pg/planner/serve_postgis.h"

#define SETTING_NAME "de9im.serve_postgis"

typedef struct Survey
{
	List *functions; /* the OIDs of the served functions that are called */
	List *tables;
} Survey;

typedef struct Replacement
{
	Translator translator;
	List *grouped; /* the expressions that the current query groups by */
} Replacement;

static bool serve_postgis = false;
static planner_hook_type next_planner;

/* Whether the library is here only because an ordinary role has called it. */
static bool loaded_by_ordinary_role;

/* Whether any value has been accepted, apart from the default. */
static bool was_set = false;

bool
serving_postgis(void)
{
	return serve_postgis && !loaded_by_ordinary_role;
}

static bool
survey_walker(Node *node, void *context)
{
	Survey *survey = context;

	if (node == NULL)
		return false;
	if (IsA(node, Query))
		return query_tree_walker((Query *) node, survey_walker, survey,
								 QTW_EXAMINE_RTES_BEFORE);
	if (IsA(node, RangeTblEntry))
	{
		const RangeTblEntry *entry = (RangeTblEntry *) node;

		if (entry->rtekind == RTE_RELATION)
			survey->tables =
				list_append_unique_oid(survey->tables, entry->relid);
		return false;
	}
	if (is_funcclause(node) && is_served_function(((FuncExpr *) node)->funcid))
		survey->functions = list_append_unique_oid(
			survey->functions, ((FuncExpr *) node)->funcid);
	return expression_tree_walker(node, survey_walker, survey);
}

/* Adds the functions that the table's indexes are defined with. */
static void
survey_indexes(Oid table_oid, Survey *survey)
{
	Relation table = table_open(table_oid, AccessShareLock);
	List *indexes = RelationGetIndexList(table);
	ListCell *cell;

	foreach(cell, indexes)
	{
		Relation index = index_open(lfirst_oid(cell), AccessShareLock);

		survey_walker((Node *) RelationGetIndexExpressions(index), survey);
		survey_walker((Node *) RelationGetIndexPredicate(index), survey);
		index_close(index, NoLock);
	}
	table_close(table, NoLock);
}

static bool
has_foreign_part(Oid table)
{
	List *parts = has_subclass(table)
					  ? find_all_inheritors(table, NoLock, NULL)
					  : list_make1_oid(table);
	ListCell *cell;

	foreach(cell, parts)
	{
		if (get_rel_relkind(lfirst_oid(cell)) == RELKIND_FOREIGN_TABLE)
			return true;
	}
	return false;
}

/*
 * A replaced call could no longer be sent to a foreign server that has only
 * PostGIS, nor be matched with a partial or expression index.
 */
static List *
find_replaceable_functions(Query *query)
{
	Survey survey = {NIL, NIL};
	Survey indexed = {NIL, NIL};
	ListCell *cell;

	survey_walker((Node *) query, &survey);
	if (survey.functions == NIL)
		return NIL;
	foreach(cell, survey.tables)
	{
		if (has_foreign_part(lfirst_oid(cell)))
			return NIL;
		survey_indexes(lfirst_oid(cell), &indexed);
	}
	return list_difference_oid(survey.functions, indexed.functions);
}

static void
restore_security_conditions(Query *copy, const Query *original)
{
	ListCell *to;
	ListCell *from;

	copy->withCheckOptions = original->withCheckOptions;
	forboth(to, copy->rtable, from, original->rtable)
	{
		RangeTblEntry *entry = lfirst_node(RangeTblEntry, to);
		const RangeTblEntry *before = lfirst_node(RangeTblEntry, from);

		entry->securityQuals = before->securityQuals;
		if (entry->security_barrier)
			entry->subquery = before->subquery;
	}
}

static Node *replace_mutator(Node *node, void *context);

static Query *
replace_in_query(Query *query, const Replacement *outer)
{
	Replacement replacement = {
		outer->translator,
		get_sortgrouplist_exprs(query->groupClause, query->targetList)};
	Query *copy = query_tree_mutator(query, replace_mutator, &replacement, 0);

	restore_security_conditions(copy, query);
	return copy;
}

static Node *
replace_mutator(Node *node, void *context)
{
	Replacement *replacement = context;
	bool must_stay;

	if (node == NULL)
		return NULL;
	if (IsA(node, Query))
		return (Node *) replace_in_query((Query *) node, replacement);

	/* Above the grouping, a grouped call has a value but no arguments. */
	must_stay = replacement->grouped != NIL &&
				list_member(replacement->grouped,
							absorbed_call(&replacement->translator, node));
	node = expression_tree_mutator(node, replace_mutator, context);
	return must_stay ? node
					 : translate_postgis(&replacement->translator, node);
}

/* A cached plan must notice if the right to call them is revoked. */
static void
depend_on_functions(PlannedStmt *plan, List *functions)
{
	ListCell *cell;

	plan->dependsOnRole = true;
	foreach(cell, functions)
	{
		PlanInvalItem *item = makeNode(PlanInvalItem);

		item->cacheId = PROCOID;
		item->hashValue =
			GetSysCacheHashValue1(PROCOID, ObjectIdGetDatum(lfirst_oid(cell)));
		plan->invalItems = lappend(plan->invalItems, item);
	}
}

static PlannedStmt *
plan_query(Query *query, const char *source, int options,
		   ParamListInfo parameters)
{
	List *functions =
		serving_postgis() ? find_replaceable_functions(query) : NIL;
	Replacement replacement = {.grouped = NIL};
	PlannedStmt *plan;

	if (functions != NIL &&
		translator_start(&replacement.translator, functions, parameters))
		query = replace_in_query(query, &replacement);

	plan = next_planner(query, source, options, parameters);
	if (functions != NIL)
		depend_on_functions(plan, functions);
	return plan;
}

/* Only a role with the privilege gets this far with SET. */
static bool
check_serve_postgis(bool *value, void **extra, GucSource source)
{
	was_set |= source != PGC_S_DEFAULT;
	if (source == PGC_S_SESSION && loaded_by_ordinary_role)
	{
		loaded_by_ordinary_role = false;
		ResetPlanCache();
	}
	return true;
}

static void
assign_serve_postgis(bool value, void *extra)
{
	if (value != serve_postgis)
		ResetPlanCache();
}

static const char *
show_serve_postgis(void)
{
	return serving_postgis() ? "on" : "off";
}

/*
 * Until the library is loaded, anyone may set the name.  A connection's option
 * would so displace the database's value, and then be dropped with a warning.
 */
static void
define_setting(void)
{
	const bool is_ordinary = IsUnderPostmaster && !IsParallelWorker() &&
							 IsTransactionState() &&
							 !superuser_arg(GetSessionUserId());
	const bool is_preloading = debug_query_string == NULL;
	const char *early = GetConfigOption(SETTING_NAME, true, false);
	const bool was_set_early = early != NULL && parse_bool(early, NULL);

	loaded_by_ordinary_role = is_ordinary && !is_preloading;
	DefineCustomBoolVariable(
		SETTING_NAME, "Plans PostGIS's functions as de9im's.", NULL,
		&serve_postgis, false, PGC_SUSET, GUC_EXPLAIN, check_serve_postgis,
		assign_serve_postgis, show_serve_postgis);
	if (is_ordinary && is_preloading && was_set_early && !was_set)
		ereport(
			ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
			errmsg("permission denied to set parameter \"%s\"", SETTING_NAME));
}

void
serve_postgis_register(void)
{
	define_setting();
	next_planner = planner_hook ? planner_hook : standard_planner;
	planner_hook = plan_query;
}
