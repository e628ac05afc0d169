/*
 * explain.c
 *	  What a spatial join tells EXPLAIN.
 */
#include "postgres.h"

#include "commands/explain.h"
#if PG_VERSION_NUM >= 180000
#include "commands/explain_format.h"
#include "commands/explain_state.h"
#endif
#include "nodes/makefuncs.h"
#include "utils/ruleutils.h"

#include "pg/join/explain.h"
#include "pg/join/state.h"

/* As for a hash join, "right" says that the second child is preserved. */
static const char *
join_type_name(JoinType type, bool build_is_left)
{
	switch (type)
	{
		case JOIN_INNER:
			return "Inner";
		case JOIN_LEFT:
			return build_is_left ? "Right" : "Left";
		case JOIN_SEMI:
			return build_is_left ? "Right Semi" : "Semi";
		case JOIN_ANTI:
			return build_is_left ? "Right Anti" : "Anti";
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
join_explain(CustomScanState *node, List *ancestors, ExplainState *explain)
{
	const SpatialJoin *join = (SpatialJoin *) node;
	const JoinCounts *counts = &join->counts;
	CustomScan *plan = (CustomScan *) node->ss.ps.plan;
	List *stages = plan->custom_exprs;
	List *context = set_deparse_context_plan(explain->deparse_cxt,
											 &plan->scan.plan, ancestors);

	ExplainPropertyText(
		"Join Type", join_type_name(join->type, join->build_is_left), explain);
	explain_clauses("One-Time Filter", list_nth(stages, STAGE_GATE), context,
					explain);
	explain_clauses("One-Time Join Filter", list_nth(stages, STAGE_CONSTANT),
					context, explain);
	explain_clauses("Hash Cond", list_nth(stages, STAGE_HASH), context,
					explain);
	explain_clauses("Spatial Cond", list_nth(stages, STAGE_SPATIAL), context,
					explain);
	explain_clauses("Join Filter",
					list_concat_copy(list_nth(stages, STAGE_CHEAP),
									 list_nth(stages, STAGE_COSTLY)),
					context, explain);
	if (!explain->analyze)
		return;

	if (counts->index_probes > 0 || explain->format != EXPLAIN_FORMAT_TEXT)
		ExplainPropertyUInteger("Index Probes", NULL, counts->index_probes,
								explain);
	ExplainPropertyUInteger("Candidates", NULL, counts->candidates, explain);
	ExplainPropertyUInteger("Matches", NULL, counts->matches, explain);
	if (counts->sweeps > 0 || explain->format != EXPLAIN_FORMAT_TEXT)
		ExplainPropertyUInteger("Sweeps", NULL, counts->sweeps, explain);
	ExplainPropertyInteger("Batches", NULL, counts->batches, explain);
	ExplainPropertyUInteger("Peak Memory Usage", "kB",
							(counts->peak_memory + 1023) / 1024, explain);
}
