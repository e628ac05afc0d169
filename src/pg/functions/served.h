/*
 * served.h
 *	  Tests that give PostGIS's own answers, sooner.
 *
 * We decide the pairs that are clearly in or out, and leave the rest to
 * PostGIS's function.  To an index or a join, such a test is a search within
 * its outer distance, beyond which it never holds.
 */
#ifndef DE9IM_SERVED_H
#define DE9IM_SERVED_H

#include "prepared/prepared.h"

typedef enum ServedTest
{
	NOT_SERVED,
	SERVED_DWITHIN,
	SERVED_DISTANCE_LT,
	SERVED_DISTANCE_LE,
	SERVED_GEODESIC, /* for a verdict: one of those, with use_spheroid */
	/* The rest have no distance, and are served only on geography. */
	SERVED_INTERSECTS,
	SERVED_COVERS,
	SERVED_COVEREDBY
} ServedTest;

typedef enum Verdict
{
	VERDICT_NO,
	VERDICT_YES,
	VERDICT_UNSURE
} Verdict;

static inline bool
served_test_has_distance(ServedTest test)
{
	return test < SERVED_INTERSECTS;
}

/* The test that a function makes, if it is one of these. */
extern ServedTest function_get_served_test(Oid function);

/* A distance that is negative or NaN is returned as it is. */
extern double served_outer_distance(double distance, bool is_geodetic);

/* Either shape may be NULL, if it could not be prepared. */
extern Verdict served_verdict(Host *host, ServedTest test, Prepared *a,
							  Prepared *b, double outer_distance);

#endif /* DE9IM_SERVED_H */
