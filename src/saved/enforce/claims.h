/*
 * claims.h
 *	  Locks on parts of the plane, held until the transaction ends.
 */
#ifndef DE9IM_CLAIMS_H
#define DE9IM_CLAIMS_H

#include "check/layer/box_set.h"
#include "saved/catalog/rule_catalog.h"

/*
 * Waits until no other running transaction has claimed, under this rule, a box
 * that meets the region; and then claims the whole region at once.
 */
extern void claim_region(const RuleCatalog *catalog, const char *rule_name,
						 const BoxSet *region);

#endif /* DE9IM_CLAIMS_H */
