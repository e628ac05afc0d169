/*
 * watch.h
 *	  Starts and ends the watching and enforcing of a saved rule.
 */
#ifndef DE9IM_WATCH_H
#define DE9IM_WATCH_H

#include "check/saved/saved_rule.h"

/* Gives a locked rule the triggers that its flags ask for, and no others. */
extern void watch_apply(const RuleCatalog *catalog, const SavedRule *rule);

/* Removes a locked rule's dirty areas, so that its next run is a full one. */
extern void watch_forget_edits(const RuleCatalog *catalog,
							   const char *rule_name);

/* Removes its triggers too. */
extern void watch_end(const RuleCatalog *catalog, const char *rule_name);

#endif /* DE9IM_WATCH_H */
