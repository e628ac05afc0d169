/*
 * facet_index.c
 *	  Indexes a shape's segments and point members, and searches them along a
 *	  segment.
 */
#include "prepared/facet_index.h"

#include "geometry/order.h"
#include "index/hilbert.h"
#include "geometry/orientation.h"
#include "prepared/point_locator.h"

static void
index_points(Host *host, Box extent, FacetIndex *index)
{
	const Prepared *shape = index->shape;
	const PointOrEndpoint *end = shape->points + shape->point_count;
	ARRAY(Run) runs = {0};

	for (const PointOrEndpoint *point =
			 prepared_points_from(shape, extent.xmin);
		 point < end && point->at.x <= extent.xmax; point++)
	{
		host_poll_at(host, (size_t) (end - point));
		if (point->ends == 0 && box_covers_vertex(extent, point->at))
			*ARRAY_PUSH(host, runs) = (Run){
				&point->at, hilbert_key(extent, box_of_vertex(point->at)), 0};
	}
	if (runs.count == 0)
		return;

	ARRAY_SORT_BY(host, runs, chain);
	index->trees[FACET_POINTS].runs = runs.items;
	boxtree_start(&index->point_tree,
				  host_allocate(host, boxtree_size(runs.count)));
	for (size_t i = 0; i < runs.count; i++)
		boxtree_add(&index->point_tree,
					box_of_vertex(runs.items[i].vertices[0]));
}

void
facet_index_build(Host *host, Prepared *shape, Box window, FacetIndex *index)
{
	index->shape = shape;
	index->trees[FACET_SEGMENTS] =
		(FacetTree){&shape->tree, shape->runs, shape->chains};
	index->trees[FACET_POINTS] =
		(FacetTree){&index->point_tree, &index->only_run, NULL};
	boxtree_start(&index->point_tree, &index->only_node);
	if (!box_intersects(window, shape->point_box))
		return;

	if (shape->point_count == 1)
	{
		index->only_run = (Run){&shape->points[0].at, 0, 0};
		boxtree_add(&index->point_tree, shape->point_box);
	}
	else
		index_points(host, box_intersection(window, shape->point_box), index);
	boxtree_finish(&index->point_tree);
}

void
facet_index_free(Host *host, FacetIndex *index)
{
	if (index->trees[FACET_POINTS].runs == &index->only_run)
		return;
	host_release(host, (void *) index->trees[FACET_POINTS].runs);
	host_release(host, index->point_tree.nodes);
}

void
facet_search(const FacetIndex *index, Vertex from, Vertex to, double distance,
			 FacetSearch *search)
{
	search->index = index;
	search->kind = FACET_SEGMENTS;
	search->from = from;
	search->along = (Vertex){to.x - from.x, to.y - from.y};

	/* Twice what is needed, and far above any underflow. */
	search->limit =
		2 * distance * (fabs(search->along.x) + fabs(search->along.y)) +
		0x1p-900;
	search->next = search->count = 0;
	boxtree_search(&index->shape->tree,
				   box_expand(box_of_segment(from, to), distance),
				   &search->runs);
	search->segments.bsp = index->shape->bsp;
	if (search->segments.bsp != NULL)
		search->segments = bsp_search(index->shape->bsp, from, to, distance);
}

/*
 * A long diagonal's box holds much that is far from it.  After an overflow no
 * comparison holds, so nothing is pruned.
 */
static inline bool
is_far_from_line(const void *context, Box box, uint32_t first, uint32_t last)
{
	const FacetSearch *search = context;
	const double low = search->along.x * (box.ymin - search->from.y);
	const double high = search->along.x * (box.ymax - search->from.y);
	const double left = search->along.y * (box.xmin - search->from.x);
	const double right = search->along.y * (box.xmax - search->from.x);
	const double limit = search->limit + 0x1p-50 * (fabs(low) + fabs(high) +
													fabs(left) + fabs(right));

	return lesser(low, high) - greater(left, right) > limit ||
		   lesser(left, right) - greater(low, high) > limit;
}

bool
facet_next(FacetSearch *search, Facet *facet)
{
	for (;;)
	{
		const FacetTree *facets = &search->index->trees[search->kind];

		while (search->next < search->count)
		{
			*facet = facet_tree_get(facets, search->item, search->next++);
			if (box_intersects(box_of_segment(facet->ends[0], facet->ends[1]),
							   search->runs.window))
				return true;
		}
		if (search->kind == FACET_SEGMENTS && search->segments.bsp != NULL)
		{
			const BspSegment *segment = bsp_next(&search->segments);

			if (segment != NULL)
			{
				*facet = facet_of_bsp_segment(facets, segment);
				return true;
			}
		}
		else if (boxtree_next_pruned(&search->runs, &search->item,
									 is_far_from_line, search))
		{
			search->next = 0;
			search->count = run_facet_count(&facets->runs[search->item]);
			continue;
		}
		if (search->kind == FACET_POINTS ||
			search->index->point_tree.count == 0)
			return false;
		search->kind = FACET_POINTS;
		boxtree_search(&search->index->point_tree, search->runs.window,
					   &search->runs);
	}
}

static bool
facets_within_distance(const Facet *a, const Facet *b, double distance)
{
	for (int end = 0; end < 2; end++)
	{
		if (facet_within_distance(a, b->ends[end], distance) ||
			facet_within_distance(b, a->ends[end], distance))
			return true;
	}
	return a->chain != NULL && b->chain != NULL &&
		   segments_intersect(a->ends, b->ends) != 0;
}

bool
facet_is_near_shape(Host *host, const Facet *facet, const FacetIndex *index,
					double distance)
{
	FacetSearch search;
	Facet other;

	if (locate_vertex(host, index->shape, facet->ends[0]).depth != 0)
		return true;
	facet_search(index, facet->ends[0], facet->ends[1], distance, &search);
	for (size_t step = 0; facet_next(&search, &other); step++)
	{
		host_poll_at(host, step);
		if (facets_within_distance(facet, &other, distance))
			return true;
	}
	return false;
}
