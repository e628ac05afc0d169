/*
 * lattice.h
 *	  A square grid of positions, on which random figures often coincide.
 */
#ifndef TEST_LATTICE_H
#define TEST_LATTICE_H

#include "oracle/figure.h"
#include "support/random.h"

#define LATTICE_MAX_SIDE 96

typedef enum LatticeKind
{
	LATTICE_INTEGER,
	LATTICE_DIVISIBLE, /* most crossings need no rounding */
	LATTICE_DECIMAL,   /* what looks collinear is not quite */
	LATTICE_ROTATED,   /* nor is what looks level */
	LATTICE_HUGE,	   /* products overflow, and so may differences */
	LATTICE_TINY,	   /* products underflow; down to subnormals */
	LATTICE_ADJACENT,  /* no double lies between two grid lines */
	LATTICE_MIXED,	   /* every magnitude at once */
	LATTICE_KINDS
} LatticeKind;

/* Columns and rows run from 0 to side. */
typedef struct Lattice
{
	LatticeKind kind;
	int side;
	double lines[2][LATTICE_MAX_SIDE + 1];
	double cosine;
	double sine;
} Lattice;

extern Lattice lattice_new(Random *random, LatticeKind kind, int side);
extern Position lattice_position(const Lattice *lattice, int column, int row);

#endif /* TEST_LATTICE_H */
