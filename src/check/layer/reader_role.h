/*
 * reader_role.h
 *	  Chooses the role that runs a saved rule's query.
 *
 * A filter, or a query that direct_scan.h cannot stand in for, may hold the
 * code of the rule's owner, who is the current user, and of those who own its
 * relations, functions, operators and types.  Hence:
 *
 * 1. The rights to the relations that it names are the current user's, as if
 * it were a view of that user's.
 *
 * 2. It runs as a role that every author of its code could become by SET ROLE,
 * and so never with more rights than the current user has.  If there is none,
 * it runs as nobody.
 *
 * 3. But if its rows may depend on the role, as through a view or a policy, it
 * runs as the current user, like any other SELECT; unless that is a superuser,
 * or an editor set off the check.
 */
#ifndef DE9IM_READER_ROLE_H
#define DE9IM_READER_ROLE_H

#include "access/transam.h"
#include "nodes/parsenodes.h"

#include "check/layer/identity.h"

typedef struct Reader
{
	Oid role;
	bool trusts_authors; /* they can all become the current user */
	bool has_untrusted_view;
	bool runs_type_code;
} Reader;

/* Changes nothing: a check that is not saved is the caller's own SELECT. */
#define CALLER_AS_READER ((Reader){InvalidOid})

/*
 * An OID that no role ever gets, so that it has only the rights of PUBLIC and,
 * like a role that was dropped, can own nothing.
 */
#define NOBODY ((Oid) (FirstNormalObjectId - 1))
#define NOBODY_AS_READER ((Reader){NOBODY})

/* These take a query that has not been rewritten. */
extern Reader reader_of_query(const Query *query);

/* For its WHERE clause alone, applied to rows that have been read. */
extern Reader reader_of_condition(const Query *query);

/* For parsing a literal of this type, which may check a domain. */
extern Reader reader_of_literal(Oid type);

/* Expands the query's views and policies, and settles whose rights count. */
extern Query *reader_rewrite(Reader reader, Query *query);

extern Identity reader_assume(Reader reader);
extern void reader_restore(Reader reader, Identity former);

#endif /* DE9IM_READER_ROLE_H */
