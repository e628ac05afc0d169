/*
 * section.h
 *	  The part of the report that shows one rule's faults.
 */
#ifndef DE9IM_SECTION_H
#define DE9IM_SECTION_H

#include "check/saved/saved_rule.h"
#include "render/markup.h"

/* Leaves its working memory in the current context. */
extern void section_write(const RuleCatalog *ledger, const SavedRule *rule,
						  int64 open, int64 accepted, Markup *page);

#endif /* DE9IM_SECTION_H */
