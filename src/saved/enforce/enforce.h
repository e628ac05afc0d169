/*
 * enforce.h
 *	  Refuses a transaction that adds a fault under an enforced rule.
 */
#ifndef DE9IM_ENFORCE_H
#define DE9IM_ENFORCE_H

#include "saved/watch/edits.h"

/* Notes that the current command's edits must satisfy the rule. */
extern void enforce_this_command(Edits *edits);

/* Raises an error if the edits that are not yet verified add a fault. */
extern void enforce_rule(Edits *edits);

/*
 * Keeps the former faults, ahead of a change that no snapshot can see behind.
 * The caller's locks must keep other transactions from committing an edit.
 */
extern void capture_former_faults(Edits *edits);

/* Notes that a row was written which every snapshot sees. */
extern void note_frozen_row(Edits *edits);

#endif /* DE9IM_ENFORCE_H */
