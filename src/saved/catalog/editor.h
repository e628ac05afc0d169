/*
 * editor.h
 *	  What someone who edits a rule's layers may see and do.
 */
#ifndef DE9IM_EDITOR_H
#define DE9IM_EDITOR_H

#include "saved/catalog/saved_rule.h"

/* Whether the editor may read all that the check reads. */
extern bool editor_may_see(const SavedRule *rule, const Check *check,
						   Identity editor);

/*
 * Whether the current user has the rule's owner's privileges, or else may edit
 * one of its layers and read all that it reads.
 */
extern bool user_may_run(const RuleCatalog *catalog, const SavedRule *rule);

/*
 * Calls a function whose messages may quote rows that the editor may not see.
 * The client gets none of its notices, and only the log gets its error.
 */
extern void run_concealed(void (*function)(void *argument), void *argument);

#endif /* DE9IM_EDITOR_H */
