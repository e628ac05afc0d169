/*
 * release_1_0.h
 *	  Converts the fingerprints that release 1.0 stored.
 */
#ifndef DE9IM_RELEASE_1_0_H
#define DE9IM_RELEASE_1_0_H

#include "saved/runs/exceptions.h"

/*
 * Gives each exception of 1.0's the fingerprint of the found fault that it
 * stands for.  This reads the layers again, if the rule has any such.
 */
extern void convert_exceptions_of_1_0(const RuleFaults *faults,
									  Snapshot snapshot, KnownFaults *known);

/* Gives the faults that a run of 1.0's stored today's fingerprints too. */
extern void convert_faults_of_1_0(const RuleFaults *faults,
								  KnownFaults *known);

#endif /* DE9IM_RELEASE_1_0_H */
