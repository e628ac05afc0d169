/*
 * verdict.h
 *	  The sentences at the head of the report.
 */
#ifndef DE9IM_VERDICT_H
#define DE9IM_VERDICT_H

#include "saved/report/section.h"

/*
 * It gives the all-clear only for runs that checked rows and are up to date.
 */
extern void verdict_write(const RuleCatalog *catalog, const RuleSummary *rules,
						  int count, Markup *page);

#endif /* DE9IM_VERDICT_H */
