/*
 * fault_list.h
 *	  The rows of a result, put in the order of their keys.
 */
#ifndef DE9IM_FAULT_LIST_H
#define DE9IM_FAULT_LIST_H

#include "utils/tuplesort.h"
#include "utils/tuplestore.h"

#include "matrix/matrix.h"
#include "check/layer/layer.h"

/* No real matrix is all F, as two exteriors always meet. */
#define NO_MATRIX ((Matrix) 0)

/* What is left as zeros is NULL. */
typedef struct Fault
{
	Row *row;
	Row *other_row;
	Matrix matrix;
	StoredShape location;
	bool has_reach;
	double reach;
	const char *message;
} Fault;

typedef struct FaultList
{
	Layer *layer;
	Layer *other;
	Tuplesortstate *sort;
	TupleTableSlot *slot;
} FaultList;

extern FaultList fault_list_start(Layer *layer, Layer *other);
extern void fault_list_add(FaultList *findings, const Fault *finding);

/* Fills as many of a fault row's columns as the result has. */
extern void fault_list_deliver(FaultList *findings, Tuplestorestate *store,
							   TupleDesc columns);

#endif /* DE9IM_FAULT_LIST_H */
