/*
 * input.h
 *	  One side of a spatial join, and the join key of each of its rows.
 */
#ifndef DE9IM_JOIN_INPUT_H
#define DE9IM_JOIN_INPUT_H

#include "nodes/execnodes.h"

#include "pg/cache/shape_cache.h"
#include "pg/join/join.h"

/* Two rows are candidates if their windows meet and their hashes agree. */
typedef struct JoinKey
{
	Box box;	/* of the shape */
	Box window; /* that, grown by the distance; empty if nothing can match */
	double distance;
	int32 srid;
	uint32 hash; /* of the hashed columns; 0 if there are none */
} JoinKey;

/* The SRIDs of some shapes that are not empty. */
typedef struct SridBounds
{
	int32 least;
	int32 greatest;
} SridBounds;

#define NO_SRIDS ((SridBounds){PG_INT32_MAX, PG_INT32_MIN})

static inline void
srid_bounds_add(SridBounds *range, int32 srid)
{
	range->least = Min(range->least, srid);
	range->greatest = Max(range->greatest, srid);
}

static inline bool
srid_bounds_have_other(SridBounds range, int32 srid)
{
	return range.least < srid || range.greatest > srid;
}

typedef struct HashedColumn
{
	int column;
	FmgrInfo function;
	Oid collation;
} HashedColumn;

typedef struct JoinInput
{
	PlanState *child;
	TupleTableSlot *slot;	  /* for a row from a file */
	TupleTableSlot *unpacked; /* for a PackedRow */
	int shape_column;
	int distance_column;
	double distance; /* of every row, if there is no such column */
	HashedColumn *hashed;
	int hashed_count;
	MemoryContext hash_memory;
	bool is_related; /* else the join compares only boxes */
	bool has_warned;
	QueryNumber query;
} JoinInput;

/* The description is the side's member of PLAN_INPUTS. */
extern void input_init(JoinInput *input, PlanState *child,
					   const List *description, bool is_related);

/* Also brings all the row's columns to hand. */
extern void input_read_key(JoinInput *input, TupleTableSlot *row,
						   JoinKey *key);

/*
 * A shape that is compressed or out of line is worth keeping for later
 * queries.  Lends it from the session's cache until the memory is reset, or
 * returns NULL.
 */
static inline Prepared *
input_borrow_shape(const JoinInput *input, Datum shape, MemoryContext memory)
{
	const struct varlena *value = (struct varlena *) DatumGetPointer(shape);

	return VARATT_IS_COMPRESSED(value) || VARATT_IS_EXTERNAL_ONDISK(value)
			   ? shape_cache_borrow(value, input->query, memory)
			   : NULL;
}

/* Any other is left to the SQL function, which raises an error or copes. */
static inline bool
distance_is_ordinary(double distance)
{
	return distance >= 0 && distance <= DBL_MAX;
}

/*
 * Where the boxes within the distance of this one lie; a finite box.  The SRID
 * tells whether the distance is in metres on the sphere.
 */
extern Box join_window(Box box, double distance, int32 srid);

#endif /* DE9IM_JOIN_INPUT_H */
