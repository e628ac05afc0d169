/*
 * capture.h
 *	  Refuses to call a function whose names another role may have captured.
 *
 * A saved rule calls a function with rights and rows that neither its editors
 * nor the other users of its schemas have.  But the body of a function finds
 * its names as it runs, and so could find their code.
 */
#ifndef DE9IM_CAPTURE_H
#define DE9IM_CAPTURE_H

#include "access/htup.h"
#include "nodes/pg_list.h"

/*
 * Takes a row of pg_proc, and also looks into the functions that it calls.
 * Returns the schemas that any of them searches.
 */
extern List *require_not_captured(HeapTuple function);

/*
 * Whether a function or operator belongs to a role that cannot become the
 * current user, and its name could also mean another role's.
 */
extern bool is_untrusted_overload(Oid catalog, Oid oid, bool is_qualified);

#endif /* DE9IM_CAPTURE_H */
