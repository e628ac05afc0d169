/*
 * scene.h
 *	  Random figures of every type, made to coincide as often as they can.
 */
#ifndef TEST_SCENE_H
#define TEST_SCENE_H

#include "support/mosaic.h"

#define SMALL_EXTENT 4

typedef struct Scene
{
	Random *random;
	Lattice lattice;
	int extent;			 /* the most vertices or members in a figure */
	bool allows_invalid; /* otherwise all figures are fit for the oracle */
	Mosaic last_mosaic;
} Scene;

typedef struct Pair
{
	Figure *a;
	Figure *b;
} Pair;

/*
 * On a lattice of any kind.  Figures have up to some dozens of segments, but
 * in one scene out of large_odds, up to thousands.
 */
#define NEVER_LARGE 0
#define ALWAYS_LARGE 1

extern Scene scene_new(Random *random, int large_odds);

extern Position scene_position(Scene *scene);
extern Figure *scene_points(Scene *scene, int count);
extern Figure *scene_figure(Scene *scene);
extern Figure *scene_area(Scene *scene);

/* Often one of the two is made from pieces of the other. */
extern Pair scene_pair(Scene *scene);

/* The same, with only whole coordinates. */
extern Pair scene_lattice_pair(Scene *scene);
extern void pair_free(Pair pair);

#endif /* TEST_SCENE_H */
