/*
 * edits.h
 *	  Remembers where this transaction has edited each watched rule's layers.
 */
#ifndef DE9IM_EDITS_H
#define DE9IM_EDITS_H

#include "check/layer/box_set.h"
#include "saved/catalog/rule_catalog.h"

/* How many of the boxes have been dealt with, and by which subtransaction. */
typedef struct EditMark
{
	size_t count;
	SubTransactionId made_in;
} EditMark;

/* All of it lives in TopTransactionContext. */
typedef struct Edits
{
	char *rule_name;
	RuleCatalog catalog;
	BoxList boxes;	   /* of the old and new rows, rolled-back ones too */
	EditMark run;	   /* by de9im_run */
	EditMark verified; /* by enforcing */

	bool must_verify;
	CommandId first_command; /* the first edit's; or InvalidCommandId */

	/* The faults before a TRUNCATE, which no snapshot can see behind. */
	struct FormerFaults *before_truncate;
	SubTransactionId truncated_in;

	/* What the trigger knows of the rule; NULL until it has looked. */
	struct TrackedRule *tracked;
} Edits;

/* Those of all rules, in the order of their names. */
extern List *edits_of_all_rules(void);

/* The first returns NULL if there are none. */
extern Edits *edits_find(const char *rule_name);
extern Edits *edits_find_or_add(const RuleCatalog *catalog,
								const char *rule_name);

extern void edits_add(Edits *edits, Box box);

/* The boxes after the mark.  They last until the next edit. */
extern BoxList edits_since(const Edits *edits, EditMark mark);
extern EditMark edits_mark(const Edits *edits);

/* Has the trigger look at the rule again, which may have changed. */
extern void edits_forget_rule(const char *rule_name);

#endif /* DE9IM_EDITS_H */
