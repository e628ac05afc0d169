/*
 * aspect.h
 *	  Which rows of a layer take part in a check, and what part of each.
 */
#ifndef DE9IM_ASPECT_H
#define DE9IM_ASPECT_H

/* A bit for each dimension. */
typedef unsigned Dimensions;

#define DIMENSION_BIT(dimension) (1U << (dimension))
#define POINTS DIMENSION_BIT(0)
#define LINES DIMENSION_BIT(1)
#define AREAS DIMENSION_BIT(2)
#define ANY_DIMENSION (POINTS | LINES | AREAS)

/* What of a row's shape takes part in a rule. */
typedef enum Aspect
{
	ASPECT_WHOLE,
	ASPECT_BOUNDARY, /* of an area, as lines */
	ASPECT_ENDS		 /* of lines, as points */
} Aspect;

#endif /* DE9IM_ASPECT_H */
