/*
 * call_site.c
 *	  What a call of a function on two shapes remembers for the next.
 *
 * A call site lasts as long as the memory context of its FmgrInfo, which is
 * commonly that of a query.  It pins the shapes of its last call until then.
 */
#include "postgres.h"

#include "nodes/nodeFuncs.h"

#include "pg/cache/call_site.h"

/* What the call sites of one memory context share. */
typedef struct QueryScope
{
	MemoryContext context;
	QueryNumber number;

	/* Shared, as an exclusion constraint has a new FmgrInfo for each call. */
	CallSite *direct_calls;

	dlist_node link;
	MemoryContextCallback at_end;
} QueryScope;

static dlist_head scopes = DLIST_STATIC_INIT(scopes);

static void
end_scope(void *scope)
{
	dlist_delete(&((QueryScope *) scope)->link);
}

static QueryScope *
scope_of_context(MemoryContext context)
{
	static QueryNumber last_number;
	dlist_iter iterator;
	QueryScope *scope;

	dlist_foreach(iterator, &scopes)
	{
		scope = dlist_container(QueryScope, link, iterator.cur);
		if (scope->context == context)
			return scope;
	}

	scope = MemoryContextAlloc(context, sizeof(QueryScope));
	*scope = (QueryScope){.context = context,
						  .number = ++last_number,
						  .at_end = {end_scope, scope}};
	MemoryContextRegisterResetCallback(context, &scope->at_end);
	dlist_push_head(&scopes, &scope->link);
	return scope;
}

QueryNumber
query_number(MemoryContext context)
{
	return scope_of_context(context)->number;
}

static void
end_call_site(void *argument)
{
	const CallSite *site = argument;

	for (int i = 0; i < 2; i++)
	{
		if (site->arguments[i].pinned != NULL)
			shape_cache_unpin(site->arguments[i].pinned);
	}
}

static CallSite *
allocate_call_site(const QueryScope *scope)
{
	CallSite *site = MemoryContextAlloc(scope->context, sizeof(CallSite));

	*site = (CallSite){.kind = CALL_DIRECT,
					   .query = scope->number,
					   .context = scope->context,
					   .at_end = {end_call_site, site}};
	MemoryContextRegisterResetCallback(scope->context, &site->at_end);
	return site;
}

static bool
collect_vars(Node *node, void *vars)
{
	if (node == NULL)
		return false;
	if (IsA(node, Var))
		*(List **) vars = lappend(*(List **) vars, node);
	return expression_tree_walker(node, collect_vars, vars);
}

/* Above a scan, only varnosyn still tells which table a column is from. */
static bool
are_of_same_table(const Var *a, const Var *b)
{
	return a->varno == b->varno &&
		   (!IS_SPECIAL_VARNO(a->varno) ||
			(a->varnosyn != 0 && a->varnosyn == b->varnosyn));
}

static CallKind
classify_call(Node *a, Node *b)
{
	List *vars_a = NIL;
	List *vars_b = NIL;
	ListCell *cell_a;
	ListCell *cell_b;

	if (IsA(a, Const) && IsA(b, Const))
		return CALL_CONSTANTS;
	collect_vars(a, &vars_a);
	collect_vars(b, &vars_b);
	foreach(cell_a, vars_a)
	{
		foreach(cell_b, vars_b)
		{
			if (are_of_same_table(lfirst(cell_a), lfirst(cell_b)))
				return CALL_PAIR;
		}
	}
	return vars_a == NIL && vars_b == NIL ? CALL_PAIR : CALL_SEARCH;
}

CallSite *
call_site_create(const FmgrInfo *function)
{
	QueryScope *scope = scope_of_context(function->fn_mcxt);
	const Node *call = function->fn_expr;
	const List *arguments;
	CallSite *site;

	if (!is_funcclause(call) && !is_opclause(call))
	{
		if (scope->direct_calls == NULL)
			scope->direct_calls = allocate_call_site(scope);
		return scope->direct_calls;
	}

	arguments = is_funcclause(call) ? ((const FuncExpr *) call)->args
									: ((const OpExpr *) call)->args;
	Assert(list_length(arguments) >= 2);
	site = allocate_call_site(scope);
	site->kind = classify_call(linitial(arguments), lsecond(arguments));
	for (int i = 0; i < 2; i++)
		site->arguments[i].is_constant = IsA(list_nth(arguments, i), Const);
	return site;
}

RelationMemo *
call_site_memo(FunctionCallInfo fcinfo)
{
	CallSite *site = call_site(fcinfo);

	if (site->relation == NULL)
		site->relation =
			MemoryContextAllocZero(site->context, sizeof(RelationMemo));
	return site->relation;
}
