/*
 * nearest_table.c
 *	  Candidates for the nearest scan, from an R-tree of the rows' boxes.
 *
 * Of a table that does not fit in memory, each memoryful is put in Hilbert
 * order, and written to a file in small blocks.  The tree is then over the
 * blocks, and a search reads a few from each memoryful.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/memutils.h"

#include "index/row_index.h"
#include "pg/join/nearest_source.h"

/* An entry, and its share of the tree or else the room to sort it. */
#define BYTES_PER_ENTRY 64

#define BLOCK_ENTRIES 32

/* Beyond this, a search of a GiST index takes less than reading the blocks. */
#define MOST_SPILLS_WITH_INDEX 3

typedef struct EntryBlock
{
	FloatBox box;
	uint32 count;
	off_t offset;
} EntryBlock;

static Box
entry_box(const void *entry)
{
	return widen_box(((const TableEntry *) entry)->box);
}

static Box
block_box(const void *block)
{
	return widen_box(((const EntryBlock *) block)->box);
}

void
table_source_create(TableSource *source, MemoryContext parent)
{
	*source = (TableSource){context_host(AllocSetContextCreate(
		parent, "de9im nearest table", ALLOCSET_DEFAULT_SIZES))};
}

void
table_source_destroy(TableSource *source)
{
	if (source->file != NULL)
		BufFileClose(source->file);
	if (source->memory.context != NULL)
		MemoryContextDelete(source->memory.context);
	*source = (TableSource){0};
}

static void
write_blocks(TableSource *source, const TableEntry *entries, size_t count)
{
	for (size_t start = 0; start < count; start += BLOCK_ENTRIES)
	{
		const uint32 size = (uint32) Min(count - start, BLOCK_ENTRIES);
		Box box = EMPTY_BOX;

		for (uint32 i = 0; i < size; i++)
			box = box_union(box, entry_box(&entries[start + i]));
		*ARRAY_PUSH(&source->memory.host, source->blocks) =
			(EntryBlock){narrow_box(box), size, source->file_size};
		BufFileWrite(source->file, (void *) &entries[start],
					 size * sizeof(TableEntry));
		source->file_size += (off_t) (size * sizeof(TableEntry));
	}
}

static void
spill_entries(TableSource *source)
{
	if (source->file == NULL)
	{
		MemoryContext caller = MemoryContextSwitchTo(source->memory.context);

		source->file = BufFileCreateTemp(false);
		MemoryContextSwitchTo(caller);
	}
	hilbert_sort(&source->memory.host, source->entries.items,
				 source->entries.count, sizeof(TableEntry), entry_box);
	write_blocks(source, source->entries.items, source->entries.count);
	source->entries.count = 0;
	source->spills++;
}

bool
table_source_add(TableSource *source, KeyedRow row, bool has_index)
{
	TableEntry *entry;

	if (source->entries.count >=
		Min(get_hash_memory_limit() / BYTES_PER_ENTRY, PG_INT32_MAX))
	{
		if (has_index && source->spills == MOST_SPILLS_WITH_INDEX)
			return false;
		spill_entries(source);
	}
	if (!box_is_empty(row.key.box))
	{
		source->has_mixed_srids |=
			source->has_srid && source->srid != row.key.srid;
		source->has_srid = true;
		source->srid = row.key.srid;
	}

	/* Its padding may be written to the file. */
	entry = ARRAY_PUSH(&source->memory.host, source->entries);
	memset(entry, 0, sizeof(TableEntry));
	entry->box = narrow_box(row.key.box);
	entry->tid = row.tid;
	return true;
}

void
table_source_finish(TableSource *source)
{
	Host *host = &source->memory.host;

	if (source->file == NULL)
	{
		source->tree =
			row_index_build(host, source->entries.items, source->entries.count,
							sizeof(TableEntry), entry_box, NULL)
				.tree;
		return;
	}
	spill_entries(source);
	source->entries.items = host->resize(host, source->entries.items,
										 BLOCK_ENTRIES * sizeof(TableEntry));
	source->entries.capacity = BLOCK_ENTRIES;
	source->tree =
		row_index_build(host, source->blocks.items, source->blocks.count,
						sizeof(EntryBlock), block_box, NULL)
			.tree;
}

static void
measure_node(void *context, const BoxNode *node,
			 double distances[BOXTREE_FANOUT])
{
	const NearestTarget *target = ((const TableSource *) context)->target;

	target->metric->node_distances(&target->header.box, node, distances);
}

bool
table_source_start(TableSource *source, const NearestTarget *target)
{
	if (source->has_mixed_srids ||
		(source->has_srid && source->srid != target->header.srid))
		return false;
	source->target = target;
	source->next_empty = source->tree.count;
	source->unread = 0;
	nearest_queue_start(&source->memory.host, &source->tree, measure_node,
						source, &source->queue);
	return true;
}

/* An item of the tree, or after the last of those, one with an empty box. */
static inline bool
next_item(TableSource *source, double limit, size_t count, uint32 *item)
{
	if (nearest_queue_next(&source->memory.host, &source->queue, limit, item))
		return true;
	if (limit < NO_DISTANCE || source->next_empty == count)
		return false;
	*item = (uint32) source->next_empty++;
	return true;
}

static void
read_block(TableSource *source, const EntryBlock *block)
{
	const size_t size = block->count * sizeof(TableEntry);

	if (BufFileSeek(source->file, 0, block->offset, SEEK_SET) != 0 ||
		BufFileRead(source->file, source->entries.items, size) != size)
		ereport(
			ERROR,
			(errcode_for_file_access(),
			 errmsg("could not read from temporary file of a nearest scan")));
	source->unread = block->count;
}

bool
table_source_next(TableSource *source, double limit, BoundedRow *row)
{
	const TableEntry *entry;
	uint32 item;

	if (source->file == NULL)
	{
		if (!next_item(source, limit, source->entries.count, &item))
			return false;
		row->tid = source->entries.items[item].tid;
		return true;
	}
	if (source->unread == 0)
	{
		if (!next_item(source, limit, source->blocks.count, &item))
			return false;
		read_block(source, &source->blocks.items[item]);
	}
	entry = &source->entries.items[--source->unread];
	*row = (BoundedRow){target_box_distance(source->target, entry_box(entry)),
						entry->tid};
	return true;
}
