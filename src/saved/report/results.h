/*
 * results.h
 *	  Reads the results of saved rules, as the caller.
 */
#ifndef DE9IM_RESULTS_H
#define DE9IM_RESULTS_H

#include "saved/catalog/rule_catalog.h"
#include "prepared/prepared.h"

/* NULL if the fault has no place to show. */
extern Prepared *location_prepare(Host *host, NullableDatum location);

#endif /* DE9IM_RESULTS_H */
