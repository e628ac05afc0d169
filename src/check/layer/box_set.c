/*
 * box_set.c
 *	  A part of the plane, given as boxes under a packed Hilbert R-tree.
 */
#include "postgres.h"

#include "index/hilbert.h"
#include "check/layer/box_set.h"

void
box_list_append(Host *host, BoxList *list, BoxList more)
{
	for (size_t i = 0; i < more.count; i++)
		*ARRAY_PUSH(host, *list) = more.items[i];
}

static Box
box_itself(const void *box)
{
	return *(const Box *) box;
}

static BoxList
sorted_copy(Host *host, BoxList boxes)
{
	BoxList copy = {0};

	box_list_append(host, &copy, boxes);
	copy.count =
		hilbert_sort(host, copy.items, copy.count, sizeof(Box), box_itself);
	return copy;
}

static BoxSet
index_boxes(Host *host, BoxList boxes)
{
	BoxSet region = {boxes};

	boxtree_start(&region.tree,
				  host_allocate(host, boxtree_size(boxes.count)));
	for (size_t i = 0; i < boxes.count; i++)
		boxtree_add(&region.tree, boxes.items[i]);
	boxtree_finish(&region.tree);
	return region;
}

BoxSet
box_set_of(Host *host, BoxList boxes)
{
	return index_boxes(host, sorted_copy(host, boxes));
}

static double
box_area(Box box)
{
	return (box.xmax - box.xmin) * (box.ymax - box.ymin);
}

/* Whether one box around both has little more in it than they have. */
static bool
worth_merging(Box a, Box b)
{
	return box_intersects(a, b) &&
		   box_area(box_union(a, b)) <= 1.5 * (box_area(a) + box_area(b));
}

BoxSet
box_set_around(Host *host, BoxList boxes)
{
	BoxList merged = sorted_copy(host, boxes);

	merged.count = 0;
	for (size_t i = 0; i < boxes.count; i++)
	{
		Box box = merged.items[i];

		host_poll_at(host, i);
		while (merged.count > 0 &&
			   worth_merging(merged.items[merged.count - 1], box))
			box = box_union(box, merged.items[--merged.count]);
		merged.items[merged.count++] = box;
	}
	return index_boxes(host, merged);
}

bool
box_set_intersects(const BoxSet *region, Box box)
{
	BoxSearch search;
	uint32 item;

	boxtree_search(&region->tree, box, &search);
	return !box_is_empty(box) && boxtree_next(&search, &item);
}

static bool
cannot_cover(const void *inner, Box outer, uint32 first, uint32 last)
{
	return !box_covers(outer, *(const Box *) inner);
}

bool
box_set_covers(const BoxSet *region, Box box)
{
	BoxSearch search;
	uint32 item;

	boxtree_search(&region->tree, box, &search);
	return !box_is_empty(box) &&
		   boxtree_next_pruned(&search, &item, cannot_cover, &box);
}
