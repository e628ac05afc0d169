/*
 * fresh_functions.c
 *	  Keeps a rule from using a PL/pgSQL function as another had it compiled.
 *
 * Only a plugin gets to see a compiled function, and only as it is called.
 */
#include "postgres.h"

#include "catalog/namespace.h"
#include "miscadmin.h"
#include "plpgsql.h"
#include "utils/hsearch.h"
#include "utils/regproc.h"

#include "saved/catalog/attempt.h"
#include "saved/catalog/fresh_functions.h"

/* PL/pgSQL compiles a function again unless this is the xmin of its row. */
#if PG_VERSION_NUM >= 180000
#define VERSION_OF(function) ((function)->cfunc.fn_xmin)
#else
#define VERSION_OF(function) ((function)->fn_xmin)
#endif

typedef struct RuleCall
{
	const SavedRule *rule;
	void (*function)(void *argument);
	void *argument;
	MemoryContext context;
	uint64 number;
	bool met_stale_function;
} RuleCall;

typedef struct FreshFunction
{
	const PLpgSQL_function *function; /* which keeps its address */
	Oid owner;
	uint64 discarded_in;   /* the call that may have it compiled */
	TransactionId version; /* once it has been */
	Oid compiled_by;
	const char *search_path; /* at that time; freed after that call */
	bool is_spoilt;			 /* for later calls, by a third role's use */
} FreshFunction;

static HTAB *fresh_functions = NULL;
static RuleCall *current_call = NULL;
static void (*previous_setup)(PLpgSQL_execstate *, PLpgSQL_function *) = NULL;

static void
start_again(void)
{
	elog(ERROR, "a PL/pgSQL function must be compiled again for a saved rule");
}

/* A rule's code may run as several roles, each with its own settings. */
static bool
is_trusted(Oid role, Oid by)
{
	return role_can_become(role, by) ||
		   role_can_become(role, current_call->rule->owner->oid);
}

/* The path decides its variables' types, unless it has "$user". */
static bool
has_same_path(const FreshFunction *known)
{
	return strcmp(known->search_path, namespace_search_path) == 0 &&
		   strchr(namespace_search_path, '$') == NULL;
}

static void
refuse_shared_function(const FreshFunction *known)
{
	ereport(
		ERROR,
		(errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
		 errmsg("a saved rule cannot call function %s safely",
				format_procedure_qualified(known->function->fn_oid)),
		 errdetail(
			 "Code that has fewer rights calls it first, under another search path."),
		 errhint("Declare it with SET search_path = pg_catalog, pg_temp.")));
}

static void
require_fresh(PLpgSQL_function *function)
{
	const Oid owner = current_call->rule->owner->oid;
	const Oid user = GetUserId();
	bool found;
	FreshFunction *known =
		hash_search(fresh_functions, &function, HASH_ENTER, &found);
	const bool is_known = found && known->owner == owner;
	const bool is_new =
		is_known && known->discarded_in == current_call->number;

	if (is_new && known->version != VERSION_OF(function))
	{
		known->version = VERSION_OF(function);
		known->compiled_by = user;
		known->search_path =
			MemoryContextStrdup(current_call->context, namespace_search_path);
	}
	if (is_known && known->version == VERSION_OF(function) &&
		(is_new ? is_trusted(known->compiled_by, user) || has_same_path(known)
				: is_trusted(known->compiled_by, user) && !known->is_spoilt))
	{
		known->is_spoilt |= !is_trusted(user, known->compiled_by);
		return;
	}
	if (is_new)
		refuse_shared_function(known);
	*known = (FreshFunction){function, owner, current_call->number};
	VERSION_OF(function) = InvalidTransactionId;
	current_call->met_stale_function = true;
	start_again();
}

/* A statement is parsed when first reached, so any other call spoils it. */
static void
before_call(PLpgSQL_execstate *state, PLpgSQL_function *function)
{
	if (current_call == NULL)
		hash_search(fresh_functions, &function, HASH_REMOVE, NULL);
	else if (OidIsValid(function->fn_oid))
		require_fresh(function);
	if (previous_setup != NULL)
		previous_setup(state, function);
}

/* There is room for one plugin, so a debugger's must be shared. */
static void
install_plugin(void)
{
	static PLpgSQL_plugin own = {NULL};
	PLpgSQL_plugin **plugin =
		(PLpgSQL_plugin **) find_rendezvous_variable("PLpgSQL_plugin");

	if (*plugin == NULL)
		*plugin = &own;
	if ((*plugin)->func_setup == before_call)
		return;
	fresh_functions =
		hash_create("de9im fresh functions", 16,
					&(HASHCTL){.keysize = sizeof(PLpgSQL_function *),
							   .entrysize = sizeof(FreshFunction)},
					HASH_ELEM | HASH_BLOBS);
	previous_setup = (*plugin)->func_setup;
	(*plugin)->func_setup = before_call;
}

static void
run_once(void *argument)
{
	RuleCall *call = argument;
	RuleCall *outer = current_call;

	call->met_stale_function = false;
	current_call = call;
	PG_TRY();
	{
		call->function(call->argument);
	}
	PG_FINALLY();
	{
		current_call = outer;
	}
	PG_END_TRY();

	/* A calling function may have caught the error. */
	if (call->met_stale_function)
		start_again();
}

static void
run_until_fresh(void *argument)
{
	static uint64 calls = 0;
	RuleCall *call = argument;
	ErrorData *error;

	if (!saved_filters_exist(call->rule->filters))
	{
		call->function(call->argument);
		return;
	}
	install_plugin();
	call->context = CurrentMemoryContext;
	call->number = ++calls;
	do
		error = attempt_unless_canceled(run_once, call);
	while (call->met_stale_function);
	if (error != NULL)
		ReThrowError(error);
}

void
run_with_fresh_functions(const SavedRule *rule,
						 void (*function)(void *argument), void *argument)
{
	run_until_fresh(&(RuleCall){rule, function, argument});
}

ErrorData *
attempt_with_fresh_functions(const SavedRule *rule,
							 void (*function)(void *argument), void *argument)
{
	return attempt(run_until_fresh, &(RuleCall){rule, function, argument});
}
