/*
 * relation_traits.h
 *	  Properties of a relation that let a check do less work.
 */
#ifndef DE9IM_RELATION_TRAITS_H
#define DE9IM_RELATION_TRAITS_H

#include "matrix/relation.h"

#define MATRIX_A_OUTSIDE_B (MATRIX_OF(CELL_IE, 2) | MATRIX_OF(CELL_BE, 2))

/* Whether the relation's only ban is on parts of a outside b. */
extern bool relation_confines(const PatternSet *relation);

/* Whether it is coveredby, however spelled. */
extern bool relation_is_coveredby(const PatternSet *relation);

extern bool relation_is_symmetric(const PatternSet *relation);

#endif /* DE9IM_RELATION_TRAITS_H */
