/*
 * globe.h
 *	  Puts figures on the sphere, and holds the product to its promises there.
 */
#ifndef TEST_GLOBE_H
#define TEST_GLOBE_H

#include "support/agreement.h"

/* An orientation of the globe: three unit vectors at right angles. */
typedef struct Attitude
{
	double axes[3][3];
} Attitude;

/* The third axis is often at a pole, or on the antimeridian. */
extern Attitude attitude_new(Random *random);

/* The degrees of x, y and z times the three axes. */
extern Position attitude_apply(const Attitude *attitude, double x, double y,
							   double z);

/* The subject's prepared shape is NULL if it has no meaning on the sphere. */
extern Subject *subject_on_sphere(const Figure *degrees);

/*
 * Checks that the matrix, its transpose, the predicates, the distance and the
 * boxes agree, and returns NULL or the first that does not.
 */
extern const char *find_sphere_disagreement(Random *random, const Subject *a,
											const Subject *b,
											BoundaryRule rule, double snap,
											Matrix expected);

/*
 * The same for the located cells, the snapped shapes and the flattened ones.
 */
extern const char *find_sphere_overlay_fault(const Subject *a,
											 const Subject *b, double snap,
											 Matrix expected);

#endif /* TEST_GLOBE_H */
