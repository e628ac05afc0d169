/*
 * intersects.c
 *	  Whether two shapes share a point, as JTS's PreparedPolygonIntersects
 *	  decides it: by a vertex of each chain, and then by any segments that
 *	  meet.  No node has to be labelled.
 */
#include "relate/intersects.h"

#include "prepared/point_locator.h"
#include "prepared/segment_intersector.h"

typedef struct IntersectsSearch
{
	Box window; /* only a hole that strays from its shell meets outside it */
	bool found;
} IntersectsSearch;

static bool
covers_vertex(Host *host, Prepared *shape, Vertex vertex)
{
	const PointLocation location = locate_vertex(host, shape, vertex);

	return location.on_segment || location.depth != 0;
}

static bool
has_point_in(Host *host, const Prepared *shape, Prepared *other)
{
	const PointOrEndpoint *end = shape->points + shape->point_count;

	if (box_is_empty(shape->point_box))
		return false;
	for (const PointOrEndpoint *point =
			 prepared_points_from(shape, other->box.xmin);
		 point < end && point->at.x <= other->box.xmax; point++)
	{
		host_poll_at(host, (size_t) (end - point));
		if (covers_vertex(host, other, point->at) ||
			prepared_point_at(other, point->at) != NULL)
			return true;
	}
	return false;
}

/* Finds any chain that lies wholly in the area, and some that only enter. */
static bool
has_chain_in(Host *host, const Prepared *shape, Prepared *area)
{
	ChainSearch search;
	const Chain *chain;

	if (area->dimension < 2)
		return false;
	if (shape->chain_count == 1)
		return covers_vertex(host, area, shape->chains[0].vertices[0]);

	chain_search(shape, area->box, &search);
	while ((chain = chain_next(&search)) != NULL)
	{
		host->poll(host);
		if (covers_vertex(host, area, chain->vertices[0]))
			return true;
	}
	return false;
}

static bool
note_contact(void *context, Segment a, Segment b, Intersection intersection)
{
	IntersectsSearch *search = context;
	const Vertex ends[] = {a.ends[0], a.ends[1], b.ends[0], b.ends[1]};

	if (intersection == INTERSECT_CROSSING)
		search->found =
			box_intersects(search->window, box_of_segment(ends[0], ends[1])) &&
			box_intersects(search->window, box_of_segment(ends[2], ends[3]));
	for (unsigned i = 0; i < 4; i++)
		search->found |= (intersection & (unsigned) INTERSECT_A_START << i) &&
						 box_covers_vertex(search->window, ends[i]);
	return !search->found;
}

static bool
have_segments_in_contact(Host *host, Prepared *walked, Prepared *searched)
{
	IntersectsSearch search = {box_intersection(walked->box, searched->box)};
	const SegmentIntersector intersector = {note_contact, NULL, &search};

	find_intersections(host, walked, searched, search.window, &intersector);
	return search.found;
}

bool
shapes_intersect(Host *host, Prepared *a, Prepared *b)
{
	Prepared *smaller = b->tree.count < a->tree.count ? b : a;
	Prepared *larger = smaller == a ? b : a;

	return box_intersects(a->box, b->box) &&
		   (has_point_in(host, a, b) || has_point_in(host, b, a) ||
			has_chain_in(host, smaller, larger) ||
			have_segments_in_contact(host, smaller, larger) ||
			has_chain_in(host, larger, smaller));
}
