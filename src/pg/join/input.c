/*
 * input.c
 *	  One side of a spatial join, and the join key of each of its rows.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "common/hashfn.h"
#include "executor/executor.h"
#include "storage/bufmgr.h"
#include "utils/memutils.h"

#include "index/float_box.h"
#include "prepared/distance.h"
#include "pg/type/metres.h"
#include "pg/cache/call_site.h"
#include "pg/join/input.h"
#include "pg/join/packed_row.h"
#include "pg/type/search.h"

#define SEEN_SHAPES 16384
#define HASHED_PREFIX 128

static const BufferHeapTupleTableSlot *
find_scanned_slot(const PlanState *child)
{
	const TupleTableSlot *slot = IsA(child, SeqScanState)
									 ? ((ScanState *) child)->ss_ScanTupleSlot
									 : NULL;

	return slot != NULL && TTS_IS_BUFFERTUPLE(slot)
			   ? (const BufferHeapTupleTableSlot *) slot
			   : NULL;
}

void
input_init(JoinInput *input, PlanState *child, const List *description,
		   bool is_related)
{
	const List *columns = list_nth(description, INPUT_HASH_COLUMNS);
	const List *functions = list_nth(description, INPUT_HASH_FUNCTIONS);
	const List *collations = list_nth(description, INPUT_HASH_COLLATIONS);

	*input = (JoinInput){
		.child = child,
		.scanned = find_scanned_slot(child),
		.slot = ExecInitExtraTupleSlot(child->state, ExecGetResultType(child),
									   &TTSOpsMinimalTuple),
		.unpacked = ExecInitExtraTupleSlot(
			child->state, ExecGetResultType(child), &TTSOpsVirtual),
		.addressed = ExecInitExtraTupleSlot(
			child->state, ExecGetResultType(child), &TTSOpsVirtual),
		.shape_column = intVal(list_nth(description, INPUT_SHAPE)),
		.distance_column = intVal(list_nth(description, INPUT_DISTANCE)),
		.hashed = palloc(list_length(columns) * sizeof(HashedColumn)),
		.hashed_count = list_length(columns),
		.addresses = {child->state},
		.is_related = is_related,
		.query = query_number(child->state->es_query_cxt),
	};
	for (int i = 0; i < input->hashed_count; i++)
	{
		input->hashed[i].column = list_nth_int(columns, i);
		input->hashed[i].collation = list_nth_oid(collations, i);
		fmgr_info(list_nth_oid(functions, i), &input->hashed[i].function);
	}
	if (input->hashed_count > 0)
		input->hash_memory = AllocSetContextCreate(
			CurrentMemoryContext, "de9im join hash", ALLOCSET_SMALL_SIZES);
}

/* Otherwise a scan waits for memory at the start of each row. */
void
input_prefetch_page(JoinInput *input)
{
	Page page;
	int last;

	input->page = input->scanned->buffer;
	if (!BufferIsValid(input->page))
		return;
	page = BufferGetPage(input->page);

	/* The page is only pinned, but a wrong address does no harm here. */
	last = Min(PageGetMaxOffsetNumber(page), MaxHeapTuplesPerPage);
	for (int i = FirstOffsetNumber; i <= last; i++)
	{
		const char *row = page + ItemIdGetOffset(PageGetItemId(page, i));

		__builtin_prefetch(row + offsetof(HeapTupleHeaderData, t_infomask2));
		__builtin_prefetch(row + PROCESSOR_LINE_SIZE);
	}
}

Box
join_window(Box box, double distance, int32 srid)
{
	if (!distance_is_ordinary(distance))
		return EVERYWHERE;
	if (distance == 0 || box_is_empty(box))
		return box;
	distance = search_distance(srid, distance);
	return box_intersection(metric_of(srid)->expand(box, distance),
							EVERYWHERE);
}

/* Returns false if a column is NULL, and so equal to nothing. */
static bool
hash_row(JoinInput *input, const TupleTableSlot *row, uint32 *hash)
{
	MemoryContext caller;

	for (int i = 0; i < input->hashed_count; i++)
	{
		if (row->tts_isnull[input->hashed[i].column])
			return false;
	}

	MemoryContextReset(input->hash_memory);
	caller = MemoryContextSwitchTo(input->hash_memory);
	for (int i = 0; i < input->hashed_count; i++)
	{
		HashedColumn *hashed = &input->hashed[i];
		const Datum value =
			FunctionCall1Coll(&hashed->function, hashed->collation,
							  row->tts_values[hashed->column]);

		*hash = murmurhash32(*hash ^ DatumGetUInt32(value));
	}
	MemoryContextSwitchTo(caller);
	return true;
}

static ShapeHeader
read_header(JoinInput *input, Datum shape)
{
	ShapeHeader header;
	bool not_finite;

	if (datum_is_address(shape))
	{
		const ShapeAddress address = datum_get_address(shape);

		return (ShapeHeader){address.srid, widen_box(address.box)};
	}
	if (!input->is_related)
		return datum_get_header(shape);

	/* Only a box that is computed from the vertices needs rounding. */
	if (search_peek_header((struct varlena *) DatumGetPointer(shape), &header))
	{
		if (!box_is_rounded(header.box))
			header.box = box_as_stored(header.box);
		return header;
	}

	header = search_get_header(shape, &not_finite);
	if (not_finite && !input->has_warned)
	{
		input->has_warned = true;
		search_warn_not_finite(shape);
	}
	return header;
}

void
input_read_key(JoinInput *input, TupleTableSlot *row, JoinKey *key)
{
	ShapeHeader header;

	*key = (JoinKey){
		.box = EMPTY_BOX, .window = EMPTY_BOX, .distance = input->distance};
	slot_getallattrs(row);
	if (row->tts_isnull[input->shape_column] ||
		(input->hashed_count > 0 && !hash_row(input, row, &key->hash)))
		return;
	if (input->distance_column != NO_COLUMN)
	{
		if (row->tts_isnull[input->distance_column])
			return;
		key->distance =
			DatumGetFloat8(row->tts_values[input->distance_column]);
	}

	header = read_header(input, row->tts_values[input->shape_column]);
	key->srid = header.srid;
	key->box = header.box;
	key->window = join_window(header.box, key->distance, key->srid);
}

TupleTableSlot *
input_address_row(JoinInput *input, TupleTableSlot *row, const JoinKey *key)
{
	const int column = input->shape_column;

	if (row->tts_isnull[column] ||
		VARSIZE_ANY(DatumGetPointer(row->tts_values[column])) <
			LEAST_ADDRESSED_SIZE ||
		!address_make(input->child, row->tts_values[column],
					  (ShapeHeader){key->srid, key->box}, &input->address))
		return row;

	slot_store_columns(input->addressed, row);
	input->addressed->tts_values[column] = PointerGetDatum(&input->address);
	return input->addressed;
}

/* Hashes of the shapes last asked about.  A collision does no harm. */
static uint32 seen_shapes[SEEN_SHAPES];

bool
input_has_seen_shape(const JoinInput *input, Datum shape)
{
	const struct varlena *value = (struct varlena *) DatumGetPointer(shape);
	const uint32 hash =
		hash_bytes((const unsigned char *) value,
				   (int) Min(VARSIZE_ANY(value), HASHED_PREFIX));
	CacheEntry *entry;

	if (seen_shapes[hash % SEEN_SHAPES] == hash)
		return true;
	seen_shapes[hash % SEEN_SHAPES] = hash;
	entry = shape_cache_find(value, input->query);
	if (entry != NULL)
		shape_cache_unpin(entry);
	return entry != NULL;
}
