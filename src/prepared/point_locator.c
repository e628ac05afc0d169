/*
 * point_locator.c
 *	  Locates a point in a polygon, as JTS's IndexedPointInAreaLocator does: by
 *	  ray crossing at first, and through a grid once the shape is asked often.
 */
#include "prepared/point_locator.h"

#include <float.h>

#include "prepared/bsp_locator.h"
#include "prepared/depth_grid.h"
#include "prepared/segment_bsp.h"

/* Below this many runs a grid would save nothing. */
#define GRID_LEAST_RUNS 6

/* A box that more runs reach is left to searches that can turn to a BSP. */
#define MAX_BOX_RUNS 4

/* The vertex is in the shape's box. */
static inline PointLocation
locate_by_ray(Host *host, Prepared *shape, Vertex vertex)
{
	if (!box_covers_vertex(shape->area_box, vertex))
	{
		PointLocation location = locate_up_to(shape, vertex, vertex.x);

		location.depth = 0;
		return location;
	}

	/* Build the grid once rays have cost about as much as it will. */
	if (shape->grid == NULL && shape->tree.count >= GRID_LEAST_RUNS &&
		++shape->locations >= shape->tree.count / 16 + 24)
	{
		shape->locations = 0;
		depth_grid_build(host, shape);
	}
	if (shape->grid != NULL)
		return depth_grid_locate(shape, vertex);
	return locate_up_to(shape, vertex, DBL_MAX);
}

PointLocation
locate_vertex(Host *host, Prepared *shape, Vertex vertex)
{
	PointLocation location = {0, false};

	if (!box_covers_vertex(shape->box, vertex))
		return location;
	if (shape->short_chain != NULL)
		return locate_in_short_chain(shape, vertex);
	if (shape->bsp != NULL)
		return bsp_locate(host, shape, vertex);
	location = locate_by_ray(host, shape, vertex);
	bsp_note_misses(host, shape, location.runs);
	return location;
}

bool
locate_box(Host *host, Prepared *shape, Box box, int *depth)
{
	BoxSearch search;
	uint32_t run;

	if (shape->grid != NULL && depth_grid_locate_box(shape->grid, box, depth))
		return true;
	boxtree_search(&shape->tree, box, &search);
	for (int seen = 0; boxtree_next(&search, &run); seen++)
	{
		if (seen == MAX_BOX_RUNS ||
			run_segments_in(&shape->runs[run], box) != 0)
			return false;
	}
	*depth = locate_vertex(host, shape, (Vertex){box.xmax, box.ymax}).depth;
	return true;
}
