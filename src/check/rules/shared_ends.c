/*
 * shared_ends.c
 *	  Tells, with no search, most of the places where two lines end.
 *
 * Rows come along a curve, so those that share a node come close together.
 * The ends of the rows just ahead are noted in a small table, which forgets
 * whatever was in their slots.  They are read from the stored shapes, so a row
 * that has no other ends is never prepared.
 */
#include "postgres.h"

#include "common/hashfn.h"

#include "check/rules/shared_ends.h"

#define ROWS_AHEAD 256
#define END_SLOTS 8192

typedef struct EndSlot
{
	Vertex at;
	uint32 ends;
} EndSlot;

/* The ends of a row that is a single line. */
typedef struct RowEnds
{
	Vertex at[2];
	bool is_one_line;
} RowEnds;

struct SharedEnds
{
	Pass *pass;
	uint32 noted;			  /* items of the layer's index */
	RowEnds rows[ROWS_AHEAD]; /* by item, as a ring buffer */
	uint32 slot_mask;
	EndSlot slots[FLEXIBLE_ARRAY_MEMBER];
};

SharedEnds *
shared_ends_start(Pass *pass)
{
	uint32 slots = 16;
	SharedEnds *ends;

	if (pass->layer->pair_filter != NULL)
		return NULL;
	while (slots < END_SLOTS && slots / 16 < pass->layer->sound.tree.count)
		slots *= 2;
	ends = MemoryContextAllocZero(pass->context, offsetof(SharedEnds, slots) +
													 slots * sizeof(EndSlot));
	ends->pass = pass;
	ends->slot_mask = slots - 1;
	return ends;
}

static EndSlot *
slot_of(SharedEnds *ends, Vertex at)
{
	return &ends->slots[hash_bytes((const unsigned char *) &at, sizeof(at)) &
						ends->slot_mask];
}

bool
end_is_shared(SharedEnds *ends, Vertex at)
{
	const EndSlot *slot = ends != NULL ? slot_of(ends, at) : NULL;

	return slot != NULL && slot->ends > 1 && vertex_equal(slot->at, at);
}

static void
note_end(SharedEnds *ends, Vertex at)
{
	EndSlot *slot = slot_of(ends, at);

	*slot = (EndSlot){at, vertex_equal(slot->at, at) ? slot->ends + 1 : 1};
}

static RowEnds
note_row(SharedEnds *ends, const Row *row)
{
	Pass *pass = ends->pass;
	RowEnds found = {0};
	size_t lines = 0;
	StoredShape stored;
	Shape shape;
	ShapeCursor cursor;
	Element line;

	if (row->is_mended || !row_is_of(row, LINES))
		return found;
	stored = store_get(&pass->layer->store, row->locator, pass->host);
	shape = stored_shape_view(stored);
	cursor = shape_walk(&shape);
	while ((shape.type == SHAPE_LINESTRING ||
			shape.type == SHAPE_MULTILINESTRING) &&
		   shape_next(&cursor, &line))
	{
		if (line.vertex_count == 0)
			continue;
		host_poll_at(pass->host, lines++);
		found.at[0] = shape_vertex(&shape, line.ordinates, 0);
		found.at[1] = shape_vertex(&shape, line.ordinates, line.count - 1);
		note_end(ends, found.at[0]);
		note_end(ends, found.at[1]);
	}
	if (!row->locator.in_memory)
		host_release(pass->host, stored.bytes);
	found.is_one_line = lines == 1;
	return found;
}

static bool
is_joined(SharedEnds *ends, uint32 item)
{
	const Layer *layer = ends->pass->layer;
	const RowEnds *row = &ends->rows[item % ROWS_AHEAD];

	for (ends->noted = Max(ends->noted, item);
		 ends->noted < layer->sound.tree.count &&
		 ends->noted - item < ROWS_AHEAD;
		 ends->noted++)
	{
		prefetch_rows(layer, ends->noted);
		ends->rows[ends->noted % ROWS_AHEAD] =
			note_row(ends, layer->sound_rows[ends->noted]);
	}
	return row->is_one_line && end_is_shared(ends, row->at[0]) &&
		   end_is_shared(ends, row->at[1]);
}

void
skip_joined_rows(SharedEnds *ends)
{
	Pass *pass = ends != NULL ? ends->pass : NULL;

	while (pass != NULL && pass->next_item < pass->layer->sound.tree.count &&
		   is_joined(ends, pass->next_item))
	{
		host_poll_at(pass->host, pass->next_item++);
		pass->layer->progress->done++;
	}
}
