/*
 * function_body.h
 *	  Where a function's body looks for names, and which functions it may call.
 */
#ifndef DE9IM_FUNCTION_BODY_H
#define DE9IM_FUNCTION_BODY_H

#include "access/htup.h"
#include "catalog/pg_proc.h"
#include "nodes/pg_list.h"

/* If not, it finds its names and casts as it runs. */
extern bool function_is_compiled(const FormData_pg_proc *function);

/* The OIDs of those on the current path, apart from the temporary one. */
extern List *schemas_on_path(void);

/* These take a row of pg_proc. */

/* NULL unless the function was declared with one. */
extern const char *own_search_path(HeapTuple function);

extern const char *function_body(HeapTuple function);

/* OIDs.  For a body that is text, those in any schema that a word may name. */
extern List *possible_callees(HeapTuple function);

#endif /* DE9IM_FUNCTION_BODY_H */
