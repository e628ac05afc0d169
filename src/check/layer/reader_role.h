/*
 * reader_role.h
 *	  Chooses the role that runs a saved rule's query.
 *
 * Even planning a SELECT runs code that a table's owner has attached to it:
 * the expressions of its indexes, statistics, constraints and partition key.
 * So, like a foreign key's check, the query runs as the table's owner.  But it
 * may also hold the code of the rule's owner, who is the current user, and of
 * those who own its views, functions, operators and types.  Hence:
 *
 * 1. The rights to the relations that the query names are the current user's,
 * as if it were a view of that user's.
 *
 * 2. It runs as a role that every author of its code could become by SET ROLE.
 * If there is none, it runs as one with no more rights than PUBLIC.
 *
 * 3. But if its rows may depend on the role, as through a view or a policy, it
 * runs as the current user, like any other SELECT; unless that is a superuser,
 * or an edit set off the check.
 */
#ifndef DE9IM_READER_ROLE_H
#define DE9IM_READER_ROLE_H

#include "nodes/parsenodes.h"

#include "check/layer/identity.h"

typedef struct Reader
{
	Oid role;
	bool calls_user_code;	/* other than what its tables bring */
	bool needs_search_path; /* the current one, and not a safe one */
	bool has_untrusted_view;
	bool depends_on_role; /* it has a subquery, or is not immutable */
} Reader;

/* Changes nothing: a check that is not saved is the caller's own SELECT. */
#define CALLER_AS_READER ((Reader){InvalidOid})

/* These take a query that has not been rewritten. */
extern Reader reader_of_query(const Query *query);

/* For its WHERE clause alone, applied to rows that have been read. */
extern Reader reader_of_condition(const Query *query);

/* For parsing literals of these types, which may check a domain. */
extern Reader reader_of_literals(const List *types);

/* Expands the query's views and policies, and settles whose rights count. */
extern Query *reader_rewrite(Reader reader, Query *query);

extern Identity reader_assume(Reader reader);
extern void reader_restore(Reader reader, Identity former);

extern bool reader_may_call(Reader reader, Oid function);

#endif /* DE9IM_READER_ROLE_H */
