/*
 * repair.c
 *	  de9im_repair: runs the steps, and reports what changes and what is left.
 */
#include "postgres.h"

#include "access/xact.h"
#include "funcapi.h"
#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/snapmgr.h"

#include "check/repair.h"

static const struct
{
	RepairRule rule;
	const char *words;
} deeds[] = {{REPAIR_VALID, "becomes valid"},
			 {REPAIR_OVERLAPS, "gives up an overlap"},
			 {REPAIR_NARROW_GAPS, "fills a gap"},
			 {REPAIR_UNDERSHOOTS, "closes an undershoot"},
			 {REPAIR_OVERSHOOTS, "loses an overshoot"},
			 {REPAIR_MATCHING_VERTICES, "gains a neighbour's vertex"}};

static const char *const obstacles[OBSTACLE_COUNT] = {
	[OBSTACLE_MAX_MOVE] = "beyond max_move",
	[OBSTACLE_LOCK] = "at a locked or filtered row",
	[OBSTACLE_COLUMN_TYPE] = "that the column's type cannot hold repaired",
	[OBSTACLE_LOSS] = "where a row would lose too much",
	[OBSTACLE_NEW_FAULT] = "whose repair would cause another"};

static char *
describe_change(Layer *layer, const Change *change)
{
	RepairRules unsaid = change->mended;
	const char *joint = " ";
	StringInfoData text;

	initStringInfo(&text);
	appendStringInfoString(&text, row_name(layer, change->row));
	for (size_t i = 0; i < lengthof(deeds); i++)
	{
		if (!(unsaid & deeds[i].rule))
			continue;
		appendStringInfo(&text, "%s%s", joint, deeds[i].words);
		unsaid &= ~deeds[i].rule;
		joint = unsaid & (unsaid - 1) ? ", " : " and ";
	}
	return text.data;
}

static int
compare_changes(const void *a, const void *b, void *layer)
{
	const Row *first = ((const Change *) a)->row;
	const Row *second = ((const Change *) b)->row;

	if (first == second)
		return 0;
	return row_precedes(layer, first, second) ? -1 : 1;
}

static void
deliver_changes(RepairJob *job, const ReturnSetInfo *result)
{
	Layer *layer = job->layer;
	Host *host = scratch_host(job->scratch);

	progress_stage(layer->progress, "listing the results for", layer->name,
				   job->changes.count);
	ARRAY_SORT(&job->memory.host, job->changes, compare_changes, layer);
	for (size_t i = 0; i < job->changes.count; i++)
	{
		const Change *change = &job->changes.items[i];
		Datum values[5];
		bool nulls[lengthof(values)] = {change->row->key_is_null};

		scratch_next_row(job->scratch);
		values[0] = CStringGetTextDatum(row_id(layer, change->row));
		values[1] = PointerGetDatum(
			store_get(&layer->store, change->row->locator, host).bytes);
		values[2] = PointerGetDatum(
			store_get(&job->repaired, change->repaired, host).bytes);
		values[3] = Float8GetDatum(change->moved);
		values[4] = CStringGetTextDatum(describe_change(layer, change));
		tuplestore_putvalues(result->setResult, result->setDesc, values,
							 nulls);
	}
	MemoryContextSwitchTo(job->memory.context);
}

static size_t
append_cause(StringInfo text, size_t count, const char *cause)
{
	if (count > 0)
		appendStringInfo(text, "%s%zu %s", text->len > 0 ? ", " : "", count,
						 cause);
	return count;
}

static void
warn_of_faults_left(const RepairJob *job)
{
	StringInfoData causes;
	size_t total = 0;

	initStringInfo(&causes);
	for (int i = 0; i < OBSTACLE_COUNT; i++)
		total += append_cause(&causes, job->left[i], obstacles[i]);
	if (job->request->rules & REPAIR_VALID)
		total += append_cause(&causes, job->bad_rows,
							  "in a row with no usable shape");
	if (total > 0)
		ereport(WARNING,
				(errmsg_plural("%zu fault is left in layer \"%s\": %s",
							   "%zu faults are left in layer \"%s\": %s",
							   total, total, job->request->check.layer.name,
							   causes.data)));
}

static void
plan_repair(RepairJob *job, const ReturnSetInfo *result)
{
	repair_read_rows(job);
	repair_require_suitable(job);
	if (job->request->applies)
		repair_require_unique_key(job);
	repair_rows_of(job, AREAS);
	repair_rows_of(job, LINES);
	deliver_changes(job, result);
}

PG_FUNCTION_INFO_V1(de9im_repair);
Datum
de9im_repair(PG_FUNCTION_ARGS)
{
	const RepairRequest request = repair_request_from_call(fcinfo);
	MemoryContext context = AllocSetContextCreate(
		CurrentMemoryContext, "de9im repair", ALLOCSET_DEFAULT_SIZES);
	MemoryContext caller;
	RepairJob job = {&request, context_host(context)};

	InitMaterializedSRF(fcinfo, 0);
	if (request.applies)
	{
		repair_lock_layer(&request);
		CommandCounterIncrement();
		PushCopiedSnapshot(GetTransactionSnapshot());
		UpdateActiveSnapshotCommandId();
	}
	caller = MemoryContextSwitchTo(context);
	job.scratch = scratch_create(progress_start("repair"));

	/* The layer has the rest of maintenance_work_mem, but seldom fills it. */
	job.repaired =
		store_start(context, (size_t) maintenance_work_mem * 1024 / 8);
	plan_repair(&job, (ReturnSetInfo *) fcinfo->resultinfo);
	source_scan_close(job.layer->scan);
	if (request.applies)
	{
		PopActiveSnapshot();
		repair_apply(&job);
	}
	warn_of_faults_left(&job);

	layer_close(job.layer);
	store_end(&job.repaired);
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(context);
	return (Datum) 0;
}
