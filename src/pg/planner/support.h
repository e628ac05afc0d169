/*
 * support.h
 *	  Recognizing our own functions in a query.
 */
#ifndef DE9IM_SUPPORT_H
#define DE9IM_SUPPORT_H

#include "nodes/pg_list.h"

/* A function, however it was written: by its name or as an operator. */
typedef struct Call
{
	Oid function;
	List *arguments;
} Call;

/* Returns false if the expression is no call. */
extern bool expression_get_call(Node *expression, Call *call);

/* Whether de9im_support is the function's planner support. */
extern bool function_is_ours(Oid function);

#endif /* DE9IM_SUPPORT_H */
