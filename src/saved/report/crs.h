/*
 * crs.h
 *	  Finds and names the coordinate reference system of a saved rule.
 */
#ifndef DE9IM_CRS_H
#define DE9IM_CRS_H

#include "saved/catalog/saved_rule.h"

typedef struct Crs
{
	int32 srid;		  /* tagged; 0 if there is none, or it cannot be found */
	const char *name; /* such as "EPSG:2056, CH1903+ / LV95" */
	const char *unit; /* such as "metre"; NULL if it is unknown */
	bool in_metres;	  /* lengths are in metres, and coordinates in degrees */
} Crs;

/* That of the rule's faults or, if it has none, of its layer. */
extern Crs crs_of_rule(const RuleCatalog *catalog, const SavedRule *rule);

#endif /* DE9IM_CRS_H */
