/*
 * watch.h
 *	  Starts and ends the watching and enforcing of a saved rule.
 */
#ifndef DE9IM_WATCH_H
#define DE9IM_WATCH_H

#include "saved/catalog/saved_rule.h"

/* Gives a locked rule the triggers that its flags ask for, and no others. */
extern void watch_apply(const RuleCatalog *catalog, const SavedRule *rule);

/* Removes a locked rule's triggers and dirty areas. */
extern void watch_end(const RuleCatalog *catalog, const char *rule_name);

/* Removes what is of no more use; the next run will be a full one. */
extern void watch_note_failed_run(const RuleCatalog *catalog,
								  const SavedRule *rule);

#endif /* DE9IM_WATCH_H */
