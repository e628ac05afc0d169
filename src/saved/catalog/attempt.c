/*
 * attempt.c
 *	  Runs a function in a subtransaction, and catches its error.
 */
#include "postgres.h"

#include "access/xact.h"
#include "utils/resowner.h"

#include "saved/catalog/attempt.h"

bool
error_concerns_transaction(const ErrorData *error)
{
	const int category = ERRCODE_TO_CATEGORY(error->sqlerrcode);

	return category == ERRCODE_TRANSACTION_ROLLBACK ||
		   category == ERRCODE_OPERATOR_INTERVENTION ||
		   error->sqlerrcode == ERRCODE_READ_ONLY_SQL_TRANSACTION ||
		   error->sqlerrcode == ERRCODE_LOCK_NOT_AVAILABLE;
}

/* A procedural language lets any function raise any code. */
static bool
is_from_server(const ErrorData *error)
{
	return error != NULL &&
		   strcmp(error->domain, PG_TEXTDOMAIN("postgres")) == 0;
}

ErrorData *
attempt_unless_canceled(void (*function)(void *argument), void *argument)
{
	MemoryContext caller = CurrentMemoryContext;
	ResourceOwner owner = CurrentResourceOwner;
	ErrorData *volatile error = NULL;

	BeginInternalSubTransaction(NULL);
	MemoryContextSwitchTo(caller);
	PG_TRY();
	{
		function(argument);
		ReleaseCurrentSubTransaction();
	}
	PG_CATCH();
	{
		MemoryContextSwitchTo(caller);
		error = CopyErrorData();
		FlushErrorState();
		RollbackAndReleaseCurrentSubTransaction();
	}
	PG_END_TRY();
	MemoryContextSwitchTo(caller);
	CurrentResourceOwner = owner;
	if (is_from_server(error) && ERRCODE_TO_CATEGORY(error->sqlerrcode) ==
									 ERRCODE_OPERATOR_INTERVENTION)
		ReThrowError(error);
	return error;
}

ErrorData *
attempt(void (*function)(void *argument), void *argument)
{
	ErrorData *error = attempt_unless_canceled(function, argument);

	if (is_from_server(error) && error_concerns_transaction(error))
		ReThrowError(error);
	return error;
}
