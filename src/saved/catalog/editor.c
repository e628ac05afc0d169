/*
 * editor.c
 *	  Keeps a check from showing an editor the rows that it reads.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "saved/catalog/attempt.h"
#include "saved/catalog/editor.h"
#include "saved/catalog/visibility.h"

/*
 * A SECURITY DEFINER function may have set off the check, and an error goes
 * both to that function and to the session that called it.
 */
bool
editor_may_see(const SavedRule *rule, const Check *check, Identity editor)
{
	const Reading reading = reading_of_check(check, rule->owner->oid);

	return reading_is_visible_to(&reading, editor.user) &&
		   (GetOuterUserId() == editor.user ||
			reading_is_visible_to(&reading, GetOuterUserId()));
}

static void
raise_concealed(ErrorData *error)
{
	/* The client must know to retry, or why it was stopped. */
	if (error_concerns_transaction(error))
	{
		error->context = error->internalquery = NULL;
		error->internalpos = 0;
		ReThrowError(error);
	}
	ereport(ERROR,
			(errcode(ERRCODE_TRIGGERED_ACTION_EXCEPTION),
			 errmsg("could not check the edits"),
			 errdetail("The cause may show rows that you may not read."),
			 errdetail_log("%s: %s", unpack_sql_state(error->sqlerrcode),
						   error->message),
			 errhint("The server's log has it.")));
}

void
run_concealed(void (*function)(void *argument), void *argument)
{
	MemoryContext caller = CurrentMemoryContext;
	const Identity former = identity_assume(GetUserId());

	identity_set("client_min_messages", "error");
	PG_TRY();
	{
		function(argument);
	}
	PG_CATCH();
	{
		ErrorData *error;

		MemoryContextSwitchTo(caller);
		error = CopyErrorData();
		FlushErrorState();
		raise_concealed(error);
	}
	PG_END_TRY();
	identity_restore(former);
}
