/*
 * explain.c
 *	  What a spatial join tells EXPLAIN, from all its processes.
 */
#include "postgres.h"

#include "commands/explain.h"
#if PG_VERSION_NUM >= 180000
#include "commands/explain_format.h"
#include "commands/explain_state.h"
#endif
#include "nodes/makefuncs.h"
#include "storage/spin.h"
#include "utils/ruleutils.h"

#include "pg/join/join.h"
#include "pg/join/explain.h"

typedef struct SharedCounts
{
	slock_t mutex;
	JoinCounts counts;
} SharedCounts;

Size
report_estimate(CustomScanState *node, ParallelContext *context)
{
	return sizeof(SharedCounts);
}

void
report_initialize(CustomScanState *node, ParallelContext *context,
				  void *shared)
{
	ReportingState *state = (ReportingState *) node;

	state->shared = shared;
	state->shared->counts = (JoinCounts){0};
	SpinLockInit(&state->shared->mutex);
}

void
report_attach(CustomScanState *node, shm_toc *toc, void *shared)
{
	((ReportingState *) node)->shared = shared;
}

static void
add_counts(JoinCounts *total, const JoinCounts *part)
{
	total->candidates += part->candidates;
	total->matches += part->matches;
	total->batches = Max(total->batches, part->batches);
	total->peak_memory = Max(total->peak_memory, part->peak_memory);
}

/* A worker that a LIMIT cuts short may hand in its counts too late. */
void
report_shutdown(CustomScanState *node)
{
	ReportingState *state = (ReportingState *) node;
	SharedCounts *shared = state->shared;

	if (shared == NULL)
		return;
	SpinLockAcquire(&shared->mutex);
	if (IsParallelWorker())
		add_counts(&shared->counts, &state->counts);
	else
		add_counts(&state->counts, &shared->counts);
	SpinLockRelease(&shared->mutex);
	state->shared = NULL;
}

/* As for a hash join, "right" says that the second child is preserved. */
static const char *
join_type_name(JoinType type, bool holds_left)
{
	switch (type)
	{
		case JOIN_INNER:
			return "Inner";
		case JOIN_LEFT:
			return holds_left ? "Right" : "Left";
		case JOIN_SEMI:
			return holds_left ? "Right Semi" : "Semi";
		case JOIN_ANTI:
			return holds_left ? "Right Anti" : "Anti";
		default:
			elog(ERROR, "unrecognized join type: %d", (int) type);
	}
}

static void
explain_clauses(const char *label, List *clauses, List *context,
				ExplainState *explain)
{
	if (clauses != NIL)
		ExplainPropertyText(
			label,
			deparse_expression((Node *) make_ands_explicit(clauses), context,
							   true, false),
			explain);
}

void
report_explain(CustomScanState *node, List *ancestors, ExplainState *explain)
{
	const JoinCounts *counts = &((ReportingState *) node)->counts;
	CustomScan *plan = (CustomScan *) node->ss.ps.plan;
	List *stages = plan->custom_exprs;
	List *context = set_deparse_context_plan(explain->deparse_cxt,
											 &plan->scan.plan, ancestors);

	ExplainPropertyText(
		"Join Type",
		join_type_name(list_nth_int(plan->custom_private, SETTING_TYPE),
					   list_nth_int(plan->custom_private, SETTING_HOLDS_LEFT)),
		explain);
	explain_clauses("Spatial Cond", list_nth(stages, STAGE_SPATIAL), context,
					explain);
	explain_clauses("Join Filter",
					list_concat_copy(list_nth(stages, STAGE_CHEAP),
									 list_nth(stages, STAGE_COSTLY)),
					context, explain);
	if (!explain->analyze)
		return;

	ExplainPropertyUInteger("Candidates", NULL, counts->candidates, explain);
	ExplainPropertyUInteger("Matches", NULL, counts->matches, explain);
	ExplainPropertyInteger("Batches", NULL, counts->batches, explain);
	ExplainPropertyUInteger("Peak Memory Usage", "kB",
							(counts->peak_memory + 1023) / 1024, explain);
}
