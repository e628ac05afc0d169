/*
 * refresh.h
 *	  Runs a saved rule, and brings its stored faults up to date.
 */
#ifndef DE9IM_REFRESH_H
#define DE9IM_REFRESH_H

#include "saved/catalog/saved_rule.h"

typedef struct RunResult
{
	CheckSummary summary;
	int64 accepted;
	int64 open;

	/* Of the open fault of greatest reach, if there is an open one. */
	NullableDatum reach;
	char *message;
} RunResult;

/* The rule must be locked. */
extern RunResult refresh_faults(const RuleCatalog *catalog,
								const SavedRule *rule);

#endif /* DE9IM_REFRESH_H */
