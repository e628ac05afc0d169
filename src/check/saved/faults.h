/*
 * faults.h
 *	  Runs a saved rule, and puts what it finds in de9im_faults.
 */
#ifndef DE9IM_FAULTS_H
#define DE9IM_FAULTS_H

#include "check/saved/saved_rule.h"

typedef struct FaultCounts
{
	int64 accepted;
	int64 open;

	/* The rest is about the open faults. */
	bool has_reach;
	double greatest_reach;
	char *example; /* the worst one's message */
} FaultCounts;

/* The rule must be locked. */
extern FaultCounts faults_refresh(const RuleCatalog *ledger,
								  const SavedRule *rule);

#endif /* DE9IM_FAULTS_H */
