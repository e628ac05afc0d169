/*
 * attached_code.h
 *	  The expressions that planning a query on a table may evaluate.
 */
#ifndef DE9IM_ATTACHED_CODE_H
#define DE9IM_ATTACHED_CODE_H

#include "nodes/pg_list.h"

/* Those of its indexes, constraints, statistics and partition key. */
extern List *attached_expressions(Oid table);

#endif /* DE9IM_ATTACHED_CODE_H */
