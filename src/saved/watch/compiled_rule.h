/*
 * compiled_rule.h
 *	  The session's cache of watched rules, ready for a trigger to use.
 */
#ifndef DE9IM_COMPILED_RULE_H
#define DE9IM_COMPILED_RULE_H

#include "saved/catalog/saved_rule.h"

typedef struct CompiledRule
{
	SavedRule saved;

	/* Why the rule cannot be run; or else NULL, and the next two are set. */
	ErrorData *error;
	Check check;
	Bitmapset *columns[2]; /* as check_columns gives them */

	bool is_valid; /* no catalog that it came from has changed since */

	/* The cache's own. */
	MemoryContext context;
	ItemPointerData row_address;
	TransactionId row_xmin;
} CompiledRule;

/*
 * The rule as last committed, with its layers locked.  It lasts at least until
 * the transaction ends.  NULL if the rule is gone or not watched, or if one of
 * its layers has been dropped.
 */
extern const CompiledRule *compiled_rule_get(const RuleCatalog *catalog,
											 const char *name);

#endif /* DE9IM_COMPILED_RULE_H */
