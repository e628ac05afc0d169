/*
 * enforce.h
 *	  Refuses a transaction that adds a fault under an enforced rule.
 */
#ifndef DE9IM_ENFORCE_H
#define DE9IM_ENFORCE_H

#include "saved/watch/edits.h"

/* Raises an error unless the edits that are not yet verified pass. */
extern void enforce_rule(Edits *edits);

/* Notes the rule's faults while the rows can still be read. */
extern void enforce_before_truncate(Edits *edits);

#endif /* DE9IM_ENFORCE_H */
