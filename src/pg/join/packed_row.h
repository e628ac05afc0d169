/*
 * packed_row.h
 *	  A row in memory, in a form that needs no deforming.
 *
 * It is what a virtual slot holds, in one block: the Datums, the null flags,
 * and the values that are passed by reference.  Those are aligned and have
 * full headers, so a shape is read in place.  The block must not move.
 */
#ifndef DE9IM_PACKED_ROW_H
#define DE9IM_PACKED_ROW_H

#include "executor/tuptable.h"

typedef struct PackedRow PackedRow;

/* A multiple of MAXALIGN.  For these two, all columns must be at hand. */
extern Size packed_row_size(const TupleTableSlot *row);
extern PackedRow *packed_row_fill(void *block, const TupleTableSlot *row);

static inline const Datum *
packed_row_values(const PackedRow *row)
{
	return (const Datum *) row;
}

static inline const bool *
packed_row_nulls(const PackedRow *row, int columns)
{
	return (const bool *) (packed_row_values(row) + columns);
}

/* The slot must be virtual, and never materialized. */
static inline TupleTableSlot *
packed_row_store(const PackedRow *row, TupleTableSlot *slot)
{
	const int columns = slot->tts_tupleDescriptor->natts;

	Assert(TTS_IS_VIRTUAL(slot) && !TTS_SHOULDFREE(slot));
	for (int i = 0; i < columns; i++)
	{
		slot->tts_values[i] = packed_row_values(row)[i];
		slot->tts_isnull[i] = packed_row_nulls(row, columns)[i];
	}
	return TTS_EMPTY(slot) ? ExecStoreVirtualTuple(slot) : slot;
}

/* Points a virtual slot at the first columns of another, which are at hand. */
static inline TupleTableSlot *
slot_store_columns(TupleTableSlot *slot, const TupleTableSlot *source)
{
	const int columns = slot->tts_tupleDescriptor->natts;

	Assert(slot != source && source->tts_nvalid >= columns);
	ExecClearTuple(slot);
	memcpy(slot->tts_values, source->tts_values, columns * sizeof(Datum));
	memcpy(slot->tts_isnull, source->tts_isnull, columns * sizeof(bool));
	return ExecStoreVirtualTuple(slot);
}

#endif /* DE9IM_PACKED_ROW_H */
