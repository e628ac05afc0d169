/*
 * faults.h
 *	  Runs a saved rule, and puts what it finds in de9im_faults.
 */
#ifndef DE9IM_FAULTS_H
#define DE9IM_FAULTS_H

#include "qa/saved/saved_rule.h"

typedef struct Tally
{
	int64 accepted;
	int64 open;

	/* The rest is about the open faults. */
	bool has_reach;
	double greatest_reach;
	char *example; /* the worst one's message */
} Tally;

/* The rule must be locked. */
extern Tally faults_refresh(const Ledger *ledger, const SavedRule *rule);

#endif /* DE9IM_FAULTS_H */
