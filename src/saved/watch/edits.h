/*
 * edits.h
 *	  Remembers where this transaction has edited each watched rule's layers.
 */
#ifndef DE9IM_EDITS_H
#define DE9IM_EDITS_H

#include "check/layer/box_set.h"
#include "saved/watch/compiled_rule.h"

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
	const CompiledRule *rule; /* use edits_rule */

	BoxList boxes;		  /* of the old and new rows, rolled-back ones too */
	EditMark seen_by_run; /* so they need not be saved as dirty areas */
	EditMark verified;	  /* under an enforced rule */

	/* The rest is for enforcing. */
	bool must_verify;
	CommandId first_command; /* the first edit's; or InvalidCommandId */
	bool has_reshaped_faults;
	bool has_frozen_rows;

	/* All the former faults, kept once no snapshot can show them. */
	List *captured;
	SubTransactionId captured_in; /* InvalidSubTransactionId until then */
} Edits;

/* Those of all rules, in the order of their names. */
extern List *edits_of_all_rules(void);

/* The first returns NULL if there are none. */
extern Edits *edits_find(const char *rule_name);
extern Edits *edits_find_or_add(const RuleCatalog *catalog,
								const char *rule_name);

/* As compiled_rule_get, which it calls only when the rule may have changed. */
extern const CompiledRule *edits_rule(Edits *edits);

extern void edits_add(Edits *edits, Box box);

/* The boxes after the mark.  They last until the next edit. */
extern BoxList edits_since(const Edits *edits, EditMark mark);
extern EditMark edits_mark(const Edits *edits);

#endif /* DE9IM_EDITS_H */
