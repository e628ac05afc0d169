/*
 * execute.c
 *	  A check of whole layers.
 */
#include "postgres.h"

#include "funcapi.h"

#include "check/rounding.h"
#include "check/units.h"

/* Rows that are read first, to notice early if the layers' SRIDs differ. */
#define FIRST_ROWS 256

CheckSummary
check_execute(const Check *check, Tuplestorestate *store, TupleDesc columns)
{
	Job *job = job_start(check, progress_start(check->family.name), NULL);
	CheckSummary summary;
	int32 srid;

	for (int side = 0; side < job->side_count; side++)
		layer_read_up_to(job->sides[side], FIRST_ROWS);
	units_require_suitable(check, job_common_srid(job));
	for (int side = 0; side < job->side_count; side++)
		layer_read(job->sides[side]);

	srid = job_common_srid(job);
	units_require_suitable(check, srid);
	job_inspect(job, srid);
	if (!check->skips_rounding)
		job->faults.rounding.snap = rounding_snap(job);
	job_run_rule(job, job->profile.present);
	fault_list_deliver(&job->faults, store, columns);

	summary = job_summary(job);
	summary.rounding = job->faults.rounding;
	job_end(job);
	return summary;
}

PG_FUNCTION_INFO_V1(de9im_check);
Datum
de9im_check(PG_FUNCTION_ARGS)
{
	const CheckArguments arguments = check_arguments_from_call(fcinfo, 0);
	const Check check = check_prepare(&arguments);
	const ReturnSetInfo *result = (ReturnSetInfo *) fcinfo->resultinfo;
	CheckSummary summary;

	InitMaterializedSRF(fcinfo, 0);
	summary = check_execute(&check, result->setResult, result->setDesc);
	units_warn_of_degrees(&check, profile_unpack(summary.profile).srid);
	notify_of_rounding(&check, summary.rounding);
	return (Datum) 0;
}
