/*
 * call_arguments.h
 *	  Reads the arguments of a check from the call of an SQL function.
 */
#ifndef DE9IM_CALL_ARGUMENTS_H
#define DE9IM_CALL_ARGUMENTS_H

#include "fmgr.h"

#include "check/layer/source.h"

typedef struct CheckArguments
{
	Oid schema; /* the extension's */
	const char *rule;
	LayerArguments layer;
	LayerArguments other; /* its relation is InvalidOid if there is none */
	double tolerance;
	double snap;

	/* SQL conditions, or NULL. */
	const char *filter;
	const char *other_filter;
	const char *pair_filter;

	const char *units; /* or NULL */
} CheckArguments;

/* Takes de9im_check's arguments, from the given one of a call on. */
extern CheckArguments check_arguments_from_call(FunctionCallInfo fcinfo,
												int first);

/* The two columns are neighbours in the call.  Only other may be null. */
extern LayerArguments layer_arguments_from_call(FunctionCallInfo fcinfo,
												int relation, int id_column,
												bool is_other);

extern void require_not_null(FunctionCallInfo fcinfo, int argument,
							 const char *name);

/* A null argument gives NULL or 0. */
extern char *text_argument_or_null(FunctionCallInfo fcinfo, int argument);
extern double distance_argument(FunctionCallInfo fcinfo, int argument);
extern void require_distance(double distance, const char *name);

#endif /* DE9IM_CALL_ARGUMENTS_H */
