/*
 * spill.c
 *	  When the join spills to temporary files, and what.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/memutils.h"

#include "pg/join/spill.h"

void
spill_init(Spill *spill, BuildTable *table, JoinInput *build)
{
	MemoryContext caller;

	*spill = (Spill){
		.memory = AllocSetContextCreate(CurrentMemoryContext, "de9im join",
										ALLOCSET_SMALL_SIZES),
		.memory_limit = get_hash_memory_limit(),
		.table = table,
	};
	caller = MemoryContextSwitchTo(spill->memory);
	table_init(table, build, spill->memory_limit);
	MemoryContextSwitchTo(caller);
}

void
spill_update_peak(Spill *spill)
{
	const Size used = MemoryContextMemAllocated(spill->memory, true);

	spill->peak_memory = Max(spill->peak_memory, used);
}

void
spill_add_build_row(Spill *spill, TupleTableSlot *row, uint32 number,
					const JoinKey *key)
{
	const Footprint footprint = table_row_footprint(spill->table, row);

	if (spill->batches == NULL && !table_can_take(spill->table, footprint))
	{
		MemoryContext caller = MemoryContextSwitchTo(spill->memory);

		spill_update_peak(spill);
		spill->batches = batches_begin(spill->table, spill->memory_limit);
		MemoryContextSwitchTo(caller);
	}
	if (spill->batches != NULL)
		batches_add(spill->batches, row, number, key, footprint);
	else
		table_add(spill->table, row, number, key, footprint);
}

void
spill_finish_build(Spill *spill)
{
	if (spill->batches == NULL)
	{
		spill->batch_count = 1;
		table_finish(spill->table, BATCHES_SHARE(spill->memory_limit));
		return;
	}
	spill_update_peak(spill);
	spill->batch_count = batches_cut(spill->batches);
	batches_load_next(spill->batches);
}

bool
spill_next_batch(Spill *spill)
{
	if (spill->batches == NULL || !batches_load_next(spill->batches))
		return false;
	row_file_close(&spill->current);
	spill->current = batches_take_deferred(spill->batches);
	spill->is_reading = true;
	return true;
}

void
spill_reset_probe(Spill *spill)
{
	row_file_close(&spill->current);
	spill->is_reading = false;
}

void
spill_reset_build(Spill *spill)
{
	table_clear(spill->table);
	if (spill->batches != NULL)
		batches_end(spill->batches);
	spill->batches = NULL;
}
