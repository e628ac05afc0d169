/*
 * bindings.h
 *	  Keeps a saved filter's text from finding other objects than it once did.
 */
#ifndef DE9IM_BINDINGS_H
#define DE9IM_BINDINGS_H

#include "check/check.h"

/*
 * A line for each function, operator and domain that the filters use, and one
 * for the operators' schemas.  It leaves out built-in objects, and the
 * functions of extensions, whose signatures an update may change.
 */
extern char *bindings_of(const FilterQueries *queries);

/* The roles that own those objects, and the relations of subqueries. */
extern List *bindings_owners(const FilterQueries *queries);

/* Raises an error unless they are the same. */
extern void bindings_require_same(const char *saved, const char *found);

/* For filters that 1.1 stored, which have no bindings to compare with. */
extern void bindings_require_unambiguous(const FilterQueries *queries);

/* The path by which to parse the stored text.  The bindings may be NULL. */
extern const char *bindings_search_path(const char *bindings,
										const char *saved_path);

/* In the raw tree of a stored filter, an unqualified name is pg_catalog's. */
extern void bindings_qualify_builtins(Node *expression);

#endif /* DE9IM_BINDINGS_H */
