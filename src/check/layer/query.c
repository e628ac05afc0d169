/*
 * query.c
 *	  Runs an analyzed SELECT.
 *
 * SPI takes only text, and copies every row that it returns.
 */
#include "postgres.h"

#include "executor/executor.h"
#include "tcop/tcopprot.h"
#include "tcop/utility.h"
#include "utils/snapmgr.h"

#include "check/layer/query.h"
#include "check/layer/reload.h"

/* What logs and hooks show as the query's text. */
#define QUERY_TEXT "/* de9im reads a layer */"

typedef struct VisitingReceiver
{
	DestReceiver receiver;
	TupleVisitor visit;
	void *context;
	bool stopped;
} VisitingReceiver;

static PlannedStmt *
plan_select(Reader reader, Query *query)
{
	Query *rewritten = reader_rewrite(reader, query);
	const Identity former = reader_assume(reader);
	PlannedStmt *plan = pg_plan_query(rewritten, QUERY_TEXT, 0, NULL);

	reader_restore(reader, former);
	if (!CommandIsReadOnly(plan))
		ereport(
			ERROR,
			(errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
			 errmsg("a check cannot lock rows with FOR UPDATE or FOR SHARE")));
	return plan;
}

PlannedStmt *
query_plan(Query *query)
{
	return query_plan_as(CALLER_AS_READER, query);
}

PlannedStmt *
query_plan_as(Reader reader, Query *query)
{
	PlannedStmt *plan = plan_select(reader, query);
	ListCell *cell;

	foreach(cell, plan->relationOids)
		require_not_reloaded(lfirst_oid(cell));
	return plan;
}

QueryDesc *
query_start(PlannedStmt *plan, ParamListInfo parameters)
{
	QueryDesc *query =
		CreateQueryDesc(plan, QUERY_TEXT, GetActiveSnapshot(), InvalidSnapshot,
						None_Receiver, parameters, NULL, 0);

	ExecutorStart(query, 0);
	return query;
}

static bool
receive_slot(TupleTableSlot *slot, DestReceiver *receiver)
{
	VisitingReceiver *self = (VisitingReceiver *) receiver;
	MemoryContext executor = CurrentMemoryContext;

	slot_getallattrs(slot);
	self->stopped = !self->visit(slot, self->context);
	MemoryContextSwitchTo(executor);
	return !self->stopped;
}

/* That there is a context tells errors_may_show_values of the inner query. */
static void
add_no_context(void *argument)
{
}

bool
query_run(QueryDesc *query, TupleVisitor visit, void *context)
{
	VisitingReceiver self = {*None_Receiver, visit, context};
	ErrorContextCallback inner = {error_context_stack, add_no_context};

	error_context_stack = &inner;
	self.receiver.receiveSlot = receive_slot;
	query->dest = &self.receiver;
#if PG_VERSION_NUM >= 180000
	ExecutorRun(query, ForwardScanDirection, 0);
#else
	ExecutorRun(query, ForwardScanDirection, 0, false);
#endif
	query->dest = None_Receiver;
	error_context_stack = inner.previous;
	return !self.stopped;
}

void
query_end(QueryDesc *query)
{
	ExecutorFinish(query);
	ExecutorEnd(query);
	FreeQueryDesc(query);
}

void
query_require_privileges(const Query *query)
{
#if PG_VERSION_NUM >= 160000
	ExecCheckPermissions(query->rtable, query->rteperminfos, true);
#else
	ExecCheckRTPerms(query->rtable, true);
#endif
}

void
query_require_readable(Reader reader, Query *query)
{
	PlannedStmt *plan = plan_select(reader, query);
	const Identity former = reader_assume(reader);

	query_end(query_start(plan, NULL));
	reader_restore(reader, former);
}
