/*
 * job.h
 *	  The steps of a check, which a full check and a re-check share.
 */
#ifndef DE9IM_JOB_H
#define DE9IM_JOB_H

#include "check/check.h"
#include "check/rules/fault_list.h"

/* What a check needs to know of its layers as a whole. */
typedef struct Profile
{
	int32 srid;			   /* that of most rows, or NO_SRID */
	Dimensions present[2]; /* of each side's sound rows */

	/* A row has another SRID, or a box that no index shows. */
	bool irregular;

	/*
	 * Such a row bears on others' faults.  It counts towards the SRID of most
	 * rows, or is related where no index finds it.
	 */
	bool irregular_takes_part;
} Profile;

/* With a single layer, both sides are that one. */
typedef struct Job
{
	const Check *check;
	MemoryContext caller;
	MemoryContext context;
	Scratch *scratch;
	Layer *sides[2];
	int side_count;
	Profile profile; /* of the rows that have been inspected */
	FaultList faults;
} Job;

/* Whether a job has two sides. */
extern bool check_has_two_layers(const Check *check);

/*
 * Opens the layers, for all their rows or for those in a region of each side.
 * Until job_end, the current memory context is the job's.
 */
extern Job *job_start(const Check *check, Progress *progress,
					  const BoxSet *regions);
extern void job_end(Job *job);

/* That of most rows read so far.  Raises an error if the layers differ. */
extern int32 job_common_srid(Job *job);

/* Reports the bad rows, sets them aside, and fills in the profile. */
extern void job_inspect(Job *job, int32 srid);

/* A bit for each of the rule's variants that suits layers of such rows. */
extern unsigned job_suitable_variants(const Job *job,
									  const Dimensions present[2]);

/* Lists the faults under those variants.  It is an error if none suits. */
extern void job_run_rule(Job *job, const Dimensions present[2]);

/* Of the rows that have been inspected. */
extern CheckSummary job_summary(const Job *job);

/* A profile as one number, which is never PROFILE_UNKNOWN. */
extern int64 profile_pack(Profile profile);
extern Profile profile_unpack(int64 packed);

#endif /* DE9IM_JOB_H */
