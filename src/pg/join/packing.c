/*
 * packing.c
 *	  Orders held rows so that a tree over them has tight nodes.
 *
 * The rows are cut in two across their longer extent, again and again.  Each
 * cut falls at a power of two, so no node of a BoxTree straddles one.  Unlike
 * an order along a curve, this goes by rank and so adapts to any density.
 */
#include "postgres.h"

#include "common/pg_prng.h"
#include "miscadmin.h"
#include "port/pg_bitutils.h"

#include "pg/join/packing.h"

typedef enum Axis
{
	AXIS_X,
	AXIS_Y
} Axis;

/* Twice the centre, which orders the same. */
static inline double
position(const HeldRow *row, Axis axis)
{
	return axis == AXIS_X ? (double) row->box.xmin + row->box.xmax
						  : (double) row->box.ymin + row->box.ymax;
}

static inline void
swap_rows(HeldRow *a, HeldRow *b)
{
	const HeldRow saved = *a;

	*a = *b;
	*b = saved;
}

static Axis
longer_axis(const HeldRow *rows, size_t count)
{
	Box extent = EMPTY_BOX;

	for (size_t i = 0; i < count; i++)
		extent = box_union(
			extent, box_of_vertex((Vertex){position(&rows[i], AXIS_X),
										   position(&rows[i], AXIS_Y)}));
	return extent.xmax - extent.xmin >= extent.ymax - extent.ymin ? AXIS_X
																  : AXIS_Y;
}

/* Hoare's selection: no row before the cut lies beyond one from it on. */
static void
cut_rows(HeldRow *rows, int64 count, int64 cut, Axis axis,
		 pg_prng_state *chance)
{
	int64 first = 0;
	int64 last = count - 1;

	while (first < last)
	{
		const double pivot =
			position(&rows[pg_prng_uint64_range(chance, first, last)], axis);
		int64 low = first;
		int64 high = last;

		CHECK_FOR_INTERRUPTS();
		while (low <= high)
		{
			while (position(&rows[low], axis) < pivot)
				low++;
			while (position(&rows[high], axis) > pivot)
				high--;
			if (low <= high)
				swap_rows(&rows[low++], &rows[high--]);
		}
		if (high < cut)
			first = low;
		if (cut < low)
			last = high;
	}
}

static void
order_rows(HeldRow *rows, size_t count, pg_prng_state *chance)
{
	size_t cut;

	if (count <= BOXTREE_FANOUT)
		return;
	cut = pg_prevpower2_64(count - 1);
	cut_rows(rows, (int64) count, (int64) cut, longer_axis(rows, count),
			 chance);
	order_rows(rows, cut, chance);
	order_rows(rows + cut, count - cut, chance);
}

size_t
pack_rows(HeldRow *rows, size_t count)
{
	pg_prng_state chance;
	size_t boxed = 0;

	for (size_t i = 0; i < count; i++)
	{
		if (!box_is_empty(widen_box(rows[i].box)))
			swap_rows(&rows[boxed++], &rows[i]);
	}

	/* A fixed seed gives the same join the same order of rows each time. */
	pg_prng_seed(&chance, 0);
	order_rows(rows, boxed, &chance);
	return boxed;
}
