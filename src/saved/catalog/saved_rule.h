/*
 * saved_rule.h
 *	  A row of de9im_rules.
 */
#ifndef DE9IM_SAVED_RULE_H
#define DE9IM_SAVED_RULE_H

#include "check/check.h"
#include "saved/catalog/rule_catalog.h"
#include "check/layer/identity.h"
#include "saved/catalog/reference.h"
#include "saved/catalog/saved_filters.h"

/* Columns that are left out are chosen afresh at each run. */
typedef struct SavedLayer
{
	Reference *table; /* NULL for the other layer of a rule that has none */
	List *key;		  /* of references */
	Reference *geometry;
} SavedLayer;

typedef struct SavedRule
{
	char *name;
	char *rule;
	SavedLayer layer;
	SavedLayer other;
	double tolerance;
	Reference *owner;
	double snap;
	SavedFilters *filters;
	const char *units; /* "metres", or NULL */
	bool is_watched;
	bool is_enforced;
} SavedRule;

/* The references are brought up to date. */
extern SavedRule saved_rule_from_row(const SPITupleTable *result, uint64 row);

/* Raises an error, with a hint, if a name in the array is no rule's. */
extern void require_known_rules(const RuleCatalog *catalog, Argument names);

/* Whether the caller has the privileges of its owner. */
extern bool saved_rule_is_callers(const SavedRule *rule);

/* Anyone's rule, without a lock; or NULL. */
extern SavedRule *saved_rule_read(const RuleCatalog *catalog,
								  const char *name);

/*
 * Locks a rule of the caller's until the transaction ends.  Whatever changes a
 * rule, its faults or its exceptions does this first.  Returns NULL if there
 * is no such rule and that is allowed.
 */
extern SavedRule *saved_rule_lock(const RuleCatalog *catalog, const char *name,
								  bool missing_ok);

/* The same for anyone's rule, which may be missing. */
extern SavedRule *saved_rule_lock_any(const RuleCatalog *catalog,
									  const char *name);

/* Adds or overwrites the row.  Returns false if it may not be overwritten. */
extern bool saved_rule_write(const RuleCatalog *catalog, const SavedRule *rule,
							 bool overwrite);

/* A rule reads with its owner's rights, whoever runs it. */
extern Identity saved_rule_assume_owner(const SavedRule *rule);

/* The same, for an editor, whose search path must not be used. */
extern Identity saved_rule_assume_owner_for_editor(const SavedRule *rule);

/*
 * Locks the layers, or raises an error if they no longer suit the rule.  Call
 * it as the owner.  It brings the names in the rule's filters up to date.
 */
extern Check saved_rule_prepare(const RuleCatalog *catalog,
								const SavedRule *rule);

/* The same, for a caller that will read no row. */
extern Check saved_rule_resolve(const RuleCatalog *catalog,
								const SavedRule *rule);

/* An error context callback, whose argument is a rule's name. */
extern void saved_rule_error_context(void *name);

/* Raises an error unless the current user may read the layers. */
extern void require_readable_layers(const Check *check);

#endif /* DE9IM_SAVED_RULE_H */
