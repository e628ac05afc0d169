/*
 * read_budget.c
 *	  Limits a re-check to about the cost of a full check.
 */
#include "postgres.h"

#include "check/layer/spatial_index.h"
#include "check/read_budget.h"

/* So much takes a few milliseconds, and is allowed on the smallest table. */
#define MIN_BUDGET 2000

#define COST_OF_PLANNING 30
#define COST_OF_INDEX_SEARCH 5
#define COST_OF_SKIPPED_ROW 0.05

ReadBudget
budget_start(const Check *check, Progress *progress)
{
	const double rows =
		source_estimate_rows(&check->layer) +
		(check->has_other ? source_estimate_rows(&check->other) : 0);

	return (ReadBudget){MIN_BUDGET + rows, rows, progress};
}

bool
budget_spend(ReadBudget *budget, double rows)
{
	budget->left -= rows;
	return budget->left > 0;
}

bool
budget_spend_on_scan(ReadBudget *budget, const SourceScan *scan)
{
	return budget_spend(
		budget,
		COST_OF_PLANNING +
			(scan->by_index
				 ? COST_OF_INDEX_SEARCH * (double) scan->region->boxes.count
				 : COST_OF_SKIPPED_ROW * budget->table_rows));
}

bool
budget_read(ReadBudget *budget, Layer *layer)
{
	return budget_spend_on_scan(budget, layer->scan) &&
		   layer_read_up_to(
			   layer, (size_t) lesser(budget->left + 1, PG_UINT32_MAX)) &&
		   budget_spend(budget, (double) layer->rows.count);
}
