/*
 * commit.h
 *	  Decides when a transaction's edits are verified and saved.
 */
#ifndef DE9IM_COMMIT_H
#define DE9IM_COMMIT_H

#include "commands/trigger.h"

#include "saved/watch/edits.h"

/* The transaction's edits under a rule, which its commit will see to. */
extern Edits *edits_to_commit(const RuleCatalog *catalog,
							  const char *rule_name);

/*
 * Holds back an immediate check until the current statement has fired all its
 * row triggers.  Call it from one of them.
 */
extern void await_end_of_statement(const RuleCatalog *catalog);

/* Raises an error unless the call is from one of a rule's triggers. */
extern const TriggerData *require_rule_trigger(FunctionCallInfo fcinfo);

#endif /* DE9IM_COMMIT_H */
