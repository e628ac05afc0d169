/*
 * query.h
 *	  Runs an analyzed SELECT, with the active snapshot.
 */
#ifndef DE9IM_QUERY_H
#define DE9IM_QUERY_H

#include "executor/execdesc.h"

#include "check/layer/reader_role.h"

/* The slot is deformed.  Returning false stops the query, to be resumed. */
typedef bool (*TupleVisitor)(TupleTableSlot *slot, void *context);

/* Also raises an error if a relation that it reads has been reloaded. */
extern PlannedStmt *query_plan(Query *query);

/* The same, for a query that will be started, run and ended as the reader. */
extern PlannedStmt *query_plan_as(Reader reader, Query *query);

/* This is where rights are checked. */
extern QueryDesc *query_start(PlannedStmt *plan, ParamListInfo parameters);

/* Returns false if the visitor stopped it. */
extern bool query_run(QueryDesc *query, TupleVisitor visit, void *context);
extern void query_end(QueryDesc *query);

/* Checks the current user's rights to the relations in its FROM. */
extern void query_require_privileges(const Query *query);

/* Takes its locks and checks the rights.  A reload is no error here. */
extern void query_require_readable(Reader reader, Query *query);

#endif /* DE9IM_QUERY_H */
