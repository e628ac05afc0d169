/*
 * guard.h
 *	  Keeps users' code and users' writes out of the extension's tables.
 */
#ifndef DE9IM_GUARD_H
#define DE9IM_GUARD_H

#include "fmgr.h"
#include "nodes/nodes.h"

/*
 * Locks the named tables, and raises an error if a statement on them could run
 * code that is neither PostgreSQL's nor the extension's.  Call it before each
 * statement: a layer's functions may have added a trigger since the last one.
 */
extern void guard_tables(Oid schema, const char *const *names, int count);

/* Raises an error unless the function was called as an event trigger. */
extern const Node *command_of_event(FunctionCallInfo fcinfo);

/* Whether only a superuser may replace a trigger of this name. */
extern bool trigger_name_is_guarded(const char *name);

#endif /* DE9IM_GUARD_H */
