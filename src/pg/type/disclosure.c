/*
 * disclosure.c
 *	  Whether an error may show the values that caused it.
 *
 * A policy, a view or a function may call us on rows that it then hides.  A
 * call cannot tell where its arguments came from, so the whole statement is
 * judged.
 */
#include "postgres.h"

#include "catalog/pg_class.h"
#include "miscadmin.h"
#include "tcop/pquery.h"
#include "utils/acl.h"
#include "utils/rls.h"

#include "pg/type/disclosure.h"

static bool
plan_reads_only_visible_rows(const PlannedStmt *plan)
{
	ListCell *cell;

	foreach(cell, plan->rtable)
	{
		const RangeTblEntry *entry = lfirst_node(RangeTblEntry, cell);

		if (OidIsValid(entry->relid) &&
			(entry->relkind == RELKIND_VIEW ||
			 pg_class_aclcheck(entry->relid, GetUserId(), ACL_SELECT) !=
				 ACLCHECK_OK ||
			 check_enable_rls(entry->relid, InvalidOid, true) == RLS_ENABLED))
			return false;
	}
	return plan->commandType == CMD_SELECT;
}

bool
errors_may_show_values(void)
{
	/* The current user's code can catch an error, and the outer user sees it. */
	if (superuser() && superuser_arg(GetOuterUserId()))
		return true;

	/* Within a function there is an error context, and another statement. */
	return error_context_stack == NULL && ActivePortal != NULL &&
		   list_length(ActivePortal->stmts) == 1 &&
		   plan_reads_only_visible_rows(linitial(ActivePortal->stmts));
}
