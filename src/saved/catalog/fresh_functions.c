/*
 * fresh_functions.c
 *	  Keeps a rule from using a PL/pgSQL function as an editor had it compiled.
 *
 * Only a plugin gets to see a compiled function, and only as it is called.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "plpgsql.h"
#include "utils/hsearch.h"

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
	uint64 number;
	bool met_stale_function;
} RuleCall;

typedef struct FreshFunction
{
	const PLpgSQL_function *function; /* which keeps its address */
	Oid owner;
	uint64 discarded_in;   /* the call that may have it compiled */
	TransactionId version; /* once it has been */
} FreshFunction;

static HTAB *fresh_functions = NULL;
static RuleCall *current_call = NULL;
static void (*previous_setup)(PLpgSQL_execstate *, PLpgSQL_function *) = NULL;

static void
start_again(void)
{
	elog(ERROR, "a PL/pgSQL function must be compiled again for a saved rule");
}

static void
require_fresh(PLpgSQL_function *function)
{
	const Oid owner = current_call->rule->owner->oid;
	bool found;
	FreshFunction *known =
		hash_search(fresh_functions, &function, HASH_ENTER, &found);

	if (found && known->owner == owner &&
		(known->discarded_in == current_call->number ||
		 known->version == VERSION_OF(function)))
	{
		known->version = VERSION_OF(function);
		return;
	}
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
	const Oid owner = call->rule->owner->oid;
	ErrorData *error;

	/* A session that could become the owner has nothing to gain. */
	if (!saved_filters_exist(call->rule->filters) ||
		(role_can_become(GetSessionUserId(), owner) &&
		 role_can_become(GetOuterUserId(), owner)))
	{
		call->function(call->argument);
		return;
	}
	install_plugin();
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
