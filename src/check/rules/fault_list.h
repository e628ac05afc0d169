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
	bool is_bad_row; /* the row is at fault in itself, whatever the rule */

	/* What a row with no partner, or a dangle, just misses. */
	const char *nearest_id;
	bool has_nearest;
	double nearest_distance;

	/*
	 * The location before it was trimmed or repaired, if it was.  Exceptions
	 * from version 1.0 hold a hash of this one.
	 */
	StoredShape full_location;
} Fault;

/* Where a fault is, for a re-check. */
typedef struct FaultScope
{
	Box anchor; /* the same in every check that finds the fault */
	Box extent; /* covers it, and meets each row that the fault depends on */
} FaultScope;

#define NO_FAULT_SCOPE ((FaultScope){EMPTY_BOX, EMPTY_BOX})

/* The faults whose anchors meet meeting, or lie in a box of covered_by. */
typedef struct FaultSelection
{
	BoxSet meeting;
	BoxSet covered_by;
} FaultSelection;

static inline bool
fault_selection_has(const FaultSelection *selection, Box anchor)
{
	return box_set_intersects(&selection->meeting, anchor) ||
		   box_set_covers(&selection->covered_by, anchor);
}

/* How many faults, apart from those of bad rows, are under half a snap. */
typedef struct RoundingFaults
{
	double snap;
	size_t count;
	size_t total;
} RoundingFaults;

typedef struct FaultList
{
	Layer *layer;
	Layer *other;
	Tuplesortstate *sort;
	TupleTableSlot *slot;
	const FaultSelection *selection; /* NULL to list every fault */
	RoundingFaults rounding;
	size_t count;
	size_t limit; /* faults beyond it are dropped; 0 for no limit */

	/* If it is set, it is given each fault, and none is kept. */
	void (*visit)(const Fault *fault, void *context);
	void *visit_context;
} FaultList;

static inline bool
fault_list_is_full(const FaultList *faults)
{
	return faults->limit > 0 && faults->count == faults->limit;
}

extern FaultList fault_list_start(Layer *layer, Layer *other);
extern void fault_list_add(FaultList *faults, const Fault *fault,
						   FaultScope scope);
extern void fault_list_end(FaultList *faults);

/*
 * Fills as many columns as the result has: those of de9im_check, and then
 * nearest_id, nearest_distance, full_location, anchor and extent as box, and
 * is_bad_row.
 */
extern void fault_list_deliver(FaultList *faults, Tuplestorestate *store,
							   TupleDesc columns);

#endif /* DE9IM_FAULT_LIST_H */
