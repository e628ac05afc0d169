/*
 * nearest_pass.c
 *	  Candidates for the nearest scan, from passes over the ordinary scan.
 *
 * A pass reads every row's box, and keeps the nearest of those that no earlier
 * pass has kept.  One is nearly always enough.  Each further one keeps more,
 * up to what fits in work_mem.
 */
#include "postgres.h"

#include "executor/executor.h"
#include "miscadmin.h"

#include "pg/join/nearest.h"
#include "pg/join/nearest_source.h"

#define FIRST_PASS_ROWS 256
#define PASS_GROWTH 64

KeyedRow
keyed_row(Datum key, bool is_null, ItemPointerData tid)
{
	KeyedRow row = {{0, EMPTY_BOX}, tid};

	if (is_null)
		return row;
	if (search_peek_header((struct varlena *) DatumGetPointer(key), &row.key))
		row.key.box = box_as_stored(row.key.box);
	else
		row.key = datum_get_header(key);
	return row;
}

bool
read_ordinary_row(PlanState *ordinary, KeyedRow *row)
{
	TupleTableSlot *slot = ExecProcNode(ordinary);

	if (TupIsNull(slot))
		return false;
	slot_getallattrs(slot);
	*row = keyed_row(
		slot->tts_values[ORDINARY_KEY - 1], slot->tts_isnull[ORDINARY_KEY - 1],
		*(ItemPointer) DatumGetPointer(slot->tts_values[ORDINARY_TID - 1]));
	return true;
}

static int
compare_tids(const void *a, const void *b)
{
	return ItemPointerCompare((ItemPointer) a, (ItemPointer) b);
}

static int
compare_rows(const void *a, const void *b, void *context)
{
	const BoundedRow *first = a;
	const BoundedRow *second = b;

	if (first->bound != second->bound)
		return first->bound < second->bound ? -1 : 1;
	return compare_tids(&first->tid, &second->tid);
}

static double
key_bound(const NearestTarget *target, ShapeHeader key)
{
	if (target->metric == NULL ||
		(key.srid != target->header.srid && !box_is_empty(key.box)))
		return SUSPECT_DISTANCE;
	return target_box_distance(target, key.box);
}

static bool
is_skipped(const PassSource *source, const BoundedRow *row)
{
	return source->skipped_count > 0 &&
		   bsearch(&row->tid, source->skipped, source->skipped_count,
				   sizeof(ItemPointerData), compare_tids) != NULL;
}

/* Keeps the nearest rows that come after the given one. */
static void
make_pass(PassSource *source, BoundedRow after, size_t wanted)
{
	KeyedRow read;

	source->rows.count = source->next = 0;
	source->is_last = true;
	ExecReScan(source->ordinary);
	while (read_ordinary_row(source->ordinary, &read))
	{
		const BoundedRow row = {key_bound(source->target, read.key), read.tid};

		source->rows_read++;
		if ((!source->is_last &&
			 compare_rows(&row, &source->rows.items[wanted - 1], NULL) > 0) ||
			compare_rows(&row, &after, NULL) <= 0 || is_skipped(source, &row))
			continue;
		*ARRAY_PUSH(source->host, source->rows) = row;
		if (source->rows.count == 2 * wanted)
		{
			ARRAY_SORT(source->host, source->rows, compare_rows, NULL);
			source->rows.count = wanted;
			source->is_last = false;
		}
	}
	ARRAY_SORT(source->host, source->rows, compare_rows, NULL);
}

void
pass_source_start(PassSource *source, const NearestTarget *target,
				  ItemPointerData *skipped, size_t skipped_count)
{
	source->target = target;
	source->skipped = skipped;
	source->skipped_count = skipped_count;
	source->rows_read = 0;
	if (skipped_count > 1)
		qsort(skipped, skipped_count, sizeof(ItemPointerData), compare_tids);
	make_pass(source, (BoundedRow){-INFINITY}, FIRST_PASS_ROWS);
}

bool
pass_source_next(PassSource *source, double limit, BoundedRow *row)
{
	if (source->next == source->rows.count && !source->is_last)
	{
		const BoundedRow last = source->rows.items[source->rows.count - 1];
		const size_t room =
			(size_t) work_mem * 1024 / (2 * sizeof(BoundedRow));

		if (last.bound > limit)
			return false;
		make_pass(source, last, Min(source->rows.count * PASS_GROWTH, room));
	}
	if (source->next == source->rows.count ||
		source->rows.items[source->next].bound > limit)
		return false;
	*row = source->rows.items[source->next++];
	return true;
}
