/*
 * fresh_functions.h
 *	  Keeps a rule from using a PL/pgSQL function as another had it compiled.
 *
 * A session compiles such a function at its first call, and keeps the result.
 * So an editor, or another rule, that calls it first chooses the types of its
 * variables and the meaning of its strings, by a search path, temporary tables
 * and settings.
 */
#ifndef DE9IM_FRESH_FUNCTIONS_H
#define DE9IM_FRESH_FUNCTIONS_H

#include "saved/catalog/saved_rule.h"

/*
 * Calls a function that may evaluate the rule's filters.  Whenever that comes
 * to a PL/pgSQL function which was not compiled for the rule's owner alone,
 * its work is undone, and it is called again with that one compiled afresh.
 */
extern void run_with_fresh_functions(const SavedRule *rule,
									 void (*function)(void *argument),
									 void *argument);

/* The same within attempt(). */
extern ErrorData *
attempt_with_fresh_functions(const SavedRule *rule,
							 void (*function)(void *argument), void *argument);

#endif /* DE9IM_FRESH_FUNCTIONS_H */
