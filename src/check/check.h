/*
 * check.h
 *	  Checks layers against a rule.
 */
#ifndef DE9IM_CHECK_H
#define DE9IM_CHECK_H

#include "fmgr.h"
#include "utils/tuplestore.h"

#include "check/rules/rule_name.h"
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
} CheckArguments;

typedef struct Check
{
	RuleFamily family;
	Source layer;
	bool has_other;
	Source other;
	double tolerance;
	double snap;

	/* As they were given, or NULL. */
	const char *filter;
	const char *other_filter;
	const char *pair_filter;
} Check;

/* What a run learns of its layers as a whole. */
typedef struct CheckSummary
{
	bool layer_is_empty; /* no row exists, or none passes the filter */
	bool other_is_empty; /* false if there is no other layer */
} CheckSummary;

/*
 * Takes de9im_check's arguments, from the given one of a call on.  Those that
 * the call lacks, as with version 1.0's SQL, get their defaults.
 */
extern CheckArguments check_arguments_from_call(FunctionCallInfo fcinfo,
												int first);

/* The two columns are neighbours in the call.  Only other may be null. */
extern LayerArguments layer_arguments_from_call(FunctionCallInfo fcinfo,
												int relation, int id_column,
												bool is_other);

/* Locks the layers, and raises any error that needs no row to be read. */
extern Check check_prepare(const CheckArguments *arguments);

/* Adds the faults to the store, as rows of de9im_check's result. */
extern CheckSummary check_execute(const Check *check, Tuplestorestate *store,
								  TupleDesc columns);

#endif /* DE9IM_CHECK_H */
