/*
 * editor.h
 *	  Keeps a check from showing an editor the rows that it reads.
 */
#ifndef DE9IM_EDITOR_H
#define DE9IM_EDITOR_H

#include "saved/catalog/saved_rule.h"

/* Whether the editor may read all that the check reads. */
extern bool editor_may_see(const SavedRule *rule, const Check *check,
						   Identity editor);

/*
 * Calls a function whose messages may quote rows that the editor may not see.
 * The client gets none of its notices, and only the log gets its error.
 */
extern void run_concealed(void (*function)(void *argument), void *argument);

#endif /* DE9IM_EDITOR_H */
