/*
 * editor.c
 *	  What someone who edits a rule's layers may see and do.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "tcop/tcopprot.h"
#include "utils/acl.h"

#include "saved/catalog/attempt.h"
#include "saved/catalog/editor.h"
#include "saved/catalog/fresh_functions.h"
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

static bool
may_edit(const Reference *table)
{
	bool is_missing = false;

	if (table == NULL || !OidIsValid(table->oid))
		return false;
	return pg_class_aclcheck_ext(table->oid, GetUserId(),
								 ACL_INSERT | ACL_UPDATE | ACL_DELETE,
								 &is_missing) == ACLCHECK_OK ||
		   pg_attribute_aclcheck_all(table->oid, GetUserId(),
									 ACL_INSERT | ACL_UPDATE,
									 ACLMASK_ANY) == ACLCHECK_OK;
}

typedef struct ReadingTest
{
	const RuleCatalog *catalog;
	const SavedRule *rule;
	bool is_visible;
} ReadingTest;

static void
test_reading(void *argument)
{
	ReadingTest *test = argument;
	const Identity editor = saved_rule_assume_owner_for_editor(test->rule);
	const Check check = saved_rule_resolve(test->catalog, test->rule);
	const Reading reading = reading_of_check(&check, test->rule->owner->oid);

	identity_restore(editor);
	test->is_visible = reading_is_visible(&reading);
}

/* Nobody can tell what a broken rule reads, so it is left to its owner. */
bool
user_may_run(const RuleCatalog *catalog, const SavedRule *rule)
{
	ReadingTest test = {catalog, rule};

	if (saved_rule_is_callers(rule))
		return true;
	if (may_edit(rule->layer.table) || may_edit(rule->other.table))
		attempt_with_fresh_functions(rule, test_reading, &test);
	return test.is_visible;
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
	const CommandDest client = whereToSendOutput;

	/* No setting of client_min_messages holds back INFO. */
	whereToSendOutput = DestNone;
	PG_TRY();
	{
		function(argument);
	}
	PG_CATCH();
	{
		ErrorData *error;

		whereToSendOutput = client;
		MemoryContextSwitchTo(caller);
		error = CopyErrorData();
		FlushErrorState();
		error->output_to_client = client == DestRemote;
		raise_concealed(error);
	}
	PG_END_TRY();
	whereToSendOutput = client;
}
