/*
 * refresh.h
 *	  Runs a saved rule, and brings its stored faults up to date.
 */
#ifndef DE9IM_REFRESH_H
#define DE9IM_REFRESH_H

#include "saved/catalog/saved_rule.h"

typedef struct RunResult
{
	int64 row_count; /* these two are as in a RunRecord */
	int64 other_row_count;
	int64 accepted;
	int64 open;

	/* Of the open fault of greatest reach, if there is an open one. */
	NullableDatum reach;
	char *message;

	const char *lapse; /* see enforcing_lapse; NULL if it is not enforced */
} RunResult;

/* The rule must be locked. */
extern RunResult refresh_faults(const RuleCatalog *catalog,
								const SavedRule *rule);

#endif /* DE9IM_REFRESH_H */
