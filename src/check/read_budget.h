/*
 * read_budget.h
 *	  Limits a re-check to about the cost of a full check.
 */
#ifndef DE9IM_READ_BUDGET_H
#define DE9IM_READ_BUDGET_H

#include "check/check.h"
#include "check/layer/layer.h"

/* Costs are in rows read and checked. */
typedef struct ReadBudget
{
	double left;
	double table_rows;
	Progress *progress;
} ReadBudget;

extern ReadBudget budget_start(const Check *check, Progress *progress);

/* These return false once the budget is spent. */
extern bool budget_spend(ReadBudget *budget, double rows);

/* Pays for a scan of a region, apart from the rows that it gives. */
extern bool budget_spend_on_scan(ReadBudget *budget, const SourceScan *scan);

/* Reads the rest of a layer that was opened on a region, and pays for it. */
extern bool budget_read(ReadBudget *budget, Layer *layer);

#endif /* DE9IM_READ_BUDGET_H */
