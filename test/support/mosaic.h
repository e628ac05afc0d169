/*
 * mosaic.h
 *	  Intricate multipolygons, as unions of the triangles of a tiling.
 *
 * Their parts and holes touch in every way that is valid, and two mosaics with
 * similar or opposite tiles share long runs of edges.
 */
#ifndef TEST_MOSAIC_H
#define TEST_MOSAIC_H

#include "support/lattice.h"

#define MOSAIC_MAX_SIDE 32

typedef struct Mosaic
{
	int side;	   /* in squares, each of which is two tiles; 0 if unset */
	int pitch;	   /* lattice steps in a square */
	int offset[2]; /* of the first square in the lattice */
	bool mirrored; /* so that the diagonals run the other way */
	bool is_filled[2 * MOSAIC_MAX_SIDE * MOSAIC_MAX_SIDE];
} Mosaic;

extern Mosaic mosaic_new(Random *random, const Lattice *lattice);

/* Changes a few tiles, and perhaps all of them. */
extern void mosaic_vary(Random *random, Mosaic *mosaic);

extern Figure *mosaic_figure(Random *random, const Mosaic *mosaic,
							 const Lattice *lattice);

#endif /* TEST_MOSAIC_H */
