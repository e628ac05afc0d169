/*
 * section.h
 *	  The part of the report that shows one rule's faults.
 */
#ifndef DE9IM_SECTION_H
#define DE9IM_SECTION_H

#include "saved/report/crs.h"
#include "render/markup.h"

/* A rule in the report, and the counts of its last run. */
typedef struct RuleSummary
{
	SavedRule rule;
	int number; /* from 1, for links */
	const SPITupleTable *rows;
	uint64 row; /* the rule's, for page_fill */
	bool has_run;
	bool has_previous_run;
	Crs crs; /* only if it has run */
	int64 open;
	int64 new_open; /* of the open ones */

	/* Open faults of bad rows that another rule of the report lists. */
	Argument repeats; /* their fault_ids */
	int64 repeat_count;

	int64 fixed;
	int64 accepted;
} RuleSummary;

static inline bool
rule_has_section(const RuleSummary *summary)
{
	return summary->open > summary->repeat_count ||
		   summary->accepted + summary->fixed > 0;
}

/* Leaves its working memory in the current context. */
extern void section_write(const RuleCatalog *catalog,
						  const RuleSummary *summary, Markup *page);

#endif /* DE9IM_SECTION_H */
