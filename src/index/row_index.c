/*
 * row_index.c
 *	  An index of rows by their boxes, and optionally by a hash.
 */
#include "index/row_index.h"

static void
fill_tree(RowIndex *index, BoxNode *nodes, size_t count)
{
	boxtree_start(&index->tree, nodes);
	for (size_t i = 0; i < count; i++)
	{
		host_poll_at(index->host, i);
		boxtree_add(&index->tree,
					index->box_of(index->rows + i * index->row_size));
	}
	boxtree_finish(&index->tree);
	index->has_removals = false;
}

/* A bucket is the leading bits of a hash.  It has one or two items. */
static void
fill_buckets(RowIndex *index)
{
	const uint32_t count = index->tree.count;
	const int bits = 31 - __builtin_clz(count | 2);
	const size_t buckets = (size_t) 1 << bits;
	uint32_t item = 0;

	index->bucket_shift = 32 - bits;
	index->buckets =
		host_allocate(index->host, (buckets + 1) * sizeof(uint32_t));
	for (size_t bucket = 0; bucket <= buckets; bucket++)
	{
		while (item < count &&
			   index->hashes[item] >> index->bucket_shift < bucket)
			item++;
		index->buckets[bucket] = item;
	}
}

RowIndex
row_index_build(Host *host, void *rows, size_t count, size_t size,
				BoxOfItem box_of, HashOfItem hash_of)
{
	const size_t items =
		hilbert_sort_by_hash(host, rows, count, size, box_of, hash_of);
	RowIndex index = {host, rows, size, box_of};

	fill_tree(&index, host_allocate(host, boxtree_size(items)), items);
	if (hash_of == NULL)
		return index;
	index.hashes = host_allocate(host, (items + 1) * sizeof(uint32_t));
	for (size_t i = 0; i < items; i++)
		index.hashes[i] = hash_of((char *) rows + i * size);
	fill_buckets(&index);
	return index;
}

/* The first item of the range whose hash is at least this, or its end. */
static uint32_t
first_item_from(const RowIndex *index, RowRange range, uint64_t hash)
{
	while (range.start < range.end)
	{
		const uint32_t middle = range.start + (range.end - range.start) / 2;

		if (index->hashes[middle] < hash)
			range.start = middle + 1;
		else
			range.end = middle;
	}
	return range.start;
}

RowRange
row_index_find_hash(const RowIndex *index, uint32_t hash)
{
	const uint32_t *bucket = &index->buckets[hash >> index->bucket_shift];
	const RowRange range = {bucket[0], bucket[1]};

	if (range.start == range.end || (index->hashes[range.start] == hash &&
									 index->hashes[range.end - 1] == hash))
		return range;
	return (RowRange){first_item_from(index, range, hash),
					  first_item_from(index, range, (uint64_t) hash + 1)};
}

/*
 * The grid outlasts removals, so it lists every item.  The window of the
 * present search is taken to be a usual one.
 */
void
row_index_build_grid(RowIndex *index, Box window)
{
	row_index_restore(index);
	index->grid =
		box_grid_build(index->host, &index->tree, window, index->grid_budget);
}

bool
row_index_next_in_range(ItemSearch *search, uint32_t *item)
{
	if (search->method == SEARCH_BY_PART_OF_TREE)
		return boxtree_next_pruned(&search->in_tree, item, row_range_excludes,
								   &search->range);
	while (search->range.start < search->range.end)
	{
		*item = search->range.start++;
		if (box_intersects(boxtree_item(&search->index->tree, *item),
						   search->window))
			return true;
	}
	return false;
}

void
row_index_remove(RowIndex *index, uint32_t item)
{
	boxtree_remove(&index->tree, item);
	index->has_removals = true;
}

void
row_index_restore(RowIndex *index)
{
	if (index->has_removals)
		fill_tree(index, index->tree.nodes, index->tree.count);
}
