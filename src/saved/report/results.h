/*
 * results.h
 *	  Reads the results of saved rules, as the caller.
 */
#ifndef DE9IM_RESULTS_H
#define DE9IM_RESULTS_H

#include "saved/catalog/rule_catalog.h"
#include "prepared/prepared.h"

/*
 * The query, in which "runs", "faults" and "fixed_faults" then name the tables
 * with the columns of 1.1.  Row security hides what the caller may not see.
 */
extern char *results_query(const RuleCatalog *catalog, const char *sql);

/* NULL if the fault has no place to show. */
extern Prepared *location_prepare(Host *host, NullableDatum location);

#endif /* DE9IM_RESULTS_H */
