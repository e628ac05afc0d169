/*
 * findings.h
 *	  The rows of a result, put in the order of their keys.
 */
#ifndef DE9IM_FINDINGS_H
#define DE9IM_FINDINGS_H

#include "utils/tuplesort.h"
#include "utils/tuplestore.h"

#include "matrix/matrix.h"
#include "qa/layer.h"

/* No real matrix is all F, as two exteriors always meet. */
#define NO_MATRIX ((Matrix) 0)

/* What is left as zeros is NULL. */
typedef struct Finding
{
	Row *row;
	Row *other_row;
	Matrix matrix;
	StoredShape location;
	bool has_reach;
	double reach;
	const char *message;
} Finding;

typedef struct Findings
{
	Layer *layer;
	Layer *other;
	Tuplesortstate *sort;
	TupleTableSlot *slot;
} Findings;

extern Findings findings_start(Layer *layer, Layer *other);
extern void findings_add(Findings *findings, const Finding *finding);

/* Fills as many of a fault row's columns as the result has. */
extern void findings_deliver(Findings *findings, Tuplestorestate *store,
							 TupleDesc columns);

#endif /* DE9IM_FINDINGS_H */
