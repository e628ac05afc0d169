/*
 * input.h
 *	  One side of a spatial join, and the join key of each of its rows.
 */
#ifndef DE9IM_JOIN_INPUT_H
#define DE9IM_JOIN_INPUT_H

#include "executor/executor.h"

#include "pg/cache/shape_cache.h"
#include "pg/join/join.h"
#include "pg/join/shape_address.h"

#define PROCESSOR_LINE_SIZE ((Size) 64)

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
	const BufferHeapTupleTableSlot
		*scanned;			   /* if that scans a heap in order */
	Buffer page;			   /* of that scan's last row */
	TupleTableSlot *slot;	   /* for a row from a file */
	TupleTableSlot *unpacked;  /* for a PackedRow */
	TupleTableSlot *addressed; /* for a row with an address for its shape */
	AddressDatum address;	   /* of that row */
	AddressReader addresses;
	int shape_column;
	int distance_column;
	double distance; /* of every row, if there is no such column */
	HashedColumn *hashed;
	int hashed_count;
	MemoryContext hash_memory;
	bool is_related;	/* else the join compares only boxes */
	bool shape_is_read; /* by something other than the spatial clause */
	bool has_warned;
	QueryNumber query;
} JoinInput;

/* The description is the side's member of PLAN_INPUTS. */
extern void input_init(JoinInput *input, PlanState *child,
					   const List *description, bool is_related);

/* The part of the next function that is not inlined. */
extern void input_prefetch_page(JoinInput *input);

/* The child's next row; NULL after the last. */
static inline TupleTableSlot *
input_next_row(JoinInput *input)
{
	TupleTableSlot *row = ExecProcNode(input->child);

	if (TupIsNull(row))
		return NULL;
	if (input->scanned != NULL && input->scanned->buffer != input->page)
		input_prefetch_page(input);
	return row;
}

/* Also brings all the row's columns to hand. */
extern void input_read_key(JoinInput *input, TupleTableSlot *row,
						   JoinKey *key);

/*
 * The row as it should be kept: with an address for its shape, if that is
 * large and the child has just read it from a table.  It lasts until the next
 * call.
 */
extern TupleTableSlot *input_address_row(JoinInput *input, TupleTableSlot *row,
										 const JoinKey *key);

/* Reads a point in the plane that has no Z, M or box; else returns false. */
static pg_attribute_always_inline bool
datum_peek_point(Datum datum, Vertex *point, int32 *srid)
{
	const struct varlena *value = (struct varlena *) DatumGetPointer(datum);
	const uint8 *bytes = (const uint8 *) VARDATA_ANY(value);
	const uint32 one_point[2] = {SHAPE_POINT, 1};

	if (!varlena_is_at_hand(value) ||
		VARSIZE_ANY_EXHDR(value) != 4 + sizeof(one_point) + sizeof(Vertex) ||
		(bytes[3] & ~SHAPE_FLAG_VERSION_2) != 0 ||
		memcmp(bytes + 4, one_point, sizeof(one_point)) != 0)
		return false;
	*srid = bytes[0] << 16 | bytes[1] << 8 | bytes[2];
	memcpy(point, bytes + 4 + sizeof(one_point), sizeof(Vertex));
	return *srid <= SHAPE_MAX_SRID && vertex_is_finite(*point);
}

/*
 * As datum_prepare_point, for storage that starts as zeros and is used for
 * nothing else.  Most of one prepared point serves for the next.
 */
static pg_attribute_always_inline bool
input_prepare_point(Datum datum, Prepared *point)
{
	Vertex at;

	if (point->point_count == 0 || !datum_peek_point(datum, &at, &point->srid))
		return datum_prepare_point(datum, point);
	point->only_point.at = at;
	point->box = point->point_box = box_of_vertex(at);
	return true;
}

/* Whether the shape is slow to fetch, and so worth caching. */
static inline bool
datum_is_toasted(Datum shape)
{
	const struct varlena *value = (struct varlena *) DatumGetPointer(shape);

	return VARATT_IS_COMPRESSED(value) || VARATT_IS_EXTERNAL_ONDISK(value);
}

/* From the session's cache, until the memory is reset; or NULL. */
static inline Prepared *
input_borrow_shape(const JoinInput *input, Datum shape, MemoryContext memory)
{
	const struct varlena *value = (struct varlena *) DatumGetPointer(shape);

	if (VARATT_IS_EXTERNAL(value) && !VARATT_IS_EXTERNAL_ONDISK(value))
		return NULL;
	return shape_cache_borrow(value, input->query, memory);
}

/*
 * Whether the session has met this toasted shape before.  One that it meets
 * only once is better not cached, as the next can then reuse its memory.
 */
extern bool input_has_seen_shape(const JoinInput *input, Datum shape);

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
