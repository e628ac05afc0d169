/*
 * signature.h
 *	  A hash that detects changes which bypass a watched rule's triggers.
 */
#ifndef DE9IM_SIGNATURE_H
#define DE9IM_SIGNATURE_H

#include "saved/catalog/saved_rule.h"

/*
 * A hash of all that can change a watched rule's faults without firing a
 * trigger.  Returns NO_SIGNATURE if edits may have gone unseen.
 */
extern int64 tracking_signature(const RuleCatalog *catalog,
								const SavedRule *rule, const Check *check);

/* Tells the user why there is none, if that is for them to mend. */
extern void explain_missing_signature(const RuleCatalog *catalog,
									  const SavedRule *rule,
									  const Check *check);

#endif /* DE9IM_SIGNATURE_H */
