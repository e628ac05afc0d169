/*
 * authors.h
 *	  Finds the roles whose code a query may run.
 */
#ifndef DE9IM_AUTHORS_H
#define DE9IM_AUTHORS_H

#include "nodes/parsenodes.h"

/* A role is trusted if it can become the current user. */
typedef struct Authors
{
	List *roles; /* those that are not trusted; ACL_ID_PUBLIC is anyone */

	bool reads_relations;
	bool runs_type_code;  /* a domain's checks, or a range's subtype_diff */
	bool depends_on_role; /* another role might get other rows */
	bool has_untrusted_view;
} Authors;

/*
 * The query must be rewritten.  This locks all partitions of its tables, and
 * raises an error if one of its functions may have been captured.
 */
extern Authors authors_of_query(Query *query);

/* Of what runs when a literal of this type is read. */
extern Authors authors_of_literal(Oid type);

#endif /* DE9IM_AUTHORS_H */
