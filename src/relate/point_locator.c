/*
 * point_locator.c
 *	  Locates a point by the rings that wind around it.
 *
 * A ray goes right from the point.  A ring's segment that it crosses adds the
 * ring's winding if it runs upward, and takes it away if it runs downward.
 */
#include "relate/point_locator.h"

#include "relate/depth_grid.h"
#include "relate/orientation.h"

/* Below this many runs a grid would save nothing. */
#define GRID_LEAST_RUNS 6

/* A bit for each of the run's segments that spans the heights of the box. */
static inline unsigned
segments_level_with(const Run *run, Box at)
{
	unsigned low = 0;
	unsigned high = 0;

	/* Always as many steps, so that no branch can be mispredicted. */
#pragma GCC unroll 9
	for (uint32_t i = 0; i <= RUN_SEGMENTS; i++)
	{
		const double y =
			run->vertices[i < run->segments ? i : run->segments].y;

		low |= (unsigned) (y <= at.ymin) << i;
		high |= (unsigned) (y >= at.ymax) << i;
	}
	return (low | low >> 1) & (high | high >> 1) & ((1U << run->segments) - 1);
}

typedef struct Origin
{
	const Prepared *shape;
	double x;
} Origin;

/*
 * An endless ray leaves each ring that is wholly right of its origin as often
 * as it enters.  Of the chains in a stretch of runs, only the first and the
 * last can reach out of the stretch's box.
 */
static inline bool
holds_only_rings_ahead(const void *context, Box box, uint32_t first,
					   uint32_t last)
{
	const Origin *origin = context;
	const Chain *chains = origin->shape->chains;
	const Run *runs = origin->shape->runs;

	return box.xmin > origin->x &&
		   chains[runs[first].chain].box.xmin > origin->x &&
		   chains[runs[last].chain].box.xmin > origin->x;
}

/* The box is the site's; site is NULL for a vertex, which is faster. */
static inline __attribute__((always_inline)) PointLocation
cast_ray(const Prepared *shape, Box at, const ExactPoint *site, double limit)
{
	const Origin origin = {shape, at.xmax};
	const bool prunes = limit == DBL_MAX && !shape->has_paths &&
						shape->chain_count > BOXTREE_FANOUT;
	PointLocation probe = {0, false};
	BoxSearch search;
	uint32_t item;

	boxtree_search(&shape->tree, (Box){at.xmin, at.ymin, limit, at.ymax},
				   &search);
	while (prunes ? boxtree_next_pruned(&search, &item, holds_only_rings_ahead,
										&origin)
				  : boxtree_next(&search, &item))
	{
		const Run *run = &shape->runs[item];

		for (unsigned level = segments_level_with(run, at); level != 0;
			 level &= level - 1)
		{
			const Vertex *v = &run->vertices[__builtin_ctz(level)];
			const Box box = box_of_segment(v[0], v[1]);
			int rise;
			int side;

			if (box.xmax < at.xmax || box.xmin > limit)
				continue;

			rise = (v[1].y > at.ymin) - (v[0].y > at.ymin);
			if (box.xmin > at.xmin)
				side = rise;
			else
			{
				side = site ? exact_point_orient(v, site)
							: orient(v[0], v[1], (Vertex){at.xmin, at.ymin});
				probe.on_segment |= side == 0;
			}
			if (side == rise)
				probe.depth += rise * shape->chains[run->chain].winding;
		}
	}
	return probe;
}

PointLocation
locate_up_to(const Prepared *shape, Vertex vertex, double limit)
{
	return cast_ray(shape, box_of_vertex(vertex), NULL, limit);
}

PointLocation
locate_exact_point(const Prepared *shape, const ExactPoint *site)
{
	const bool in_area_box = box_covers(shape->area_box, site->box);
	PointLocation probe = cast_ray(shape, site->box, site,
								   in_area_box ? DBL_MAX : site->box.xmax);

	if (!in_area_box)
		probe.depth = 0;
	return probe;
}

PointLocation
locate_vertex(Host *host, Prepared *shape, Vertex vertex)
{
	if (!box_covers_vertex(shape->area_box, vertex))
		return (PointLocation){
			0, box_covers_vertex(shape->box, vertex) &&
				   locate_up_to(shape, vertex, vertex.x).on_segment};

	/* Build the grid once probes have cost about as much as it will. */
	if (shape->grid == NULL && shape->tree.count >= GRID_LEAST_RUNS &&
		++shape->probes >= shape->tree.count / 2 + 32)
	{
		shape->probes = 0;
		grid_build(host, shape);
	}
	if (shape->grid != NULL)
		return grid_probe(shape, vertex);
	return locate_up_to(shape, vertex, DBL_MAX);
}

bool
locate_box(Host *host, Prepared *shape, Box box, int *depth)
{
	BoxSearch search;
	uint32_t run;

	if (shape->grid != NULL && grid_probe_box(shape->grid, box, depth))
		return true;
	boxtree_search(&shape->tree, box, &search);
	if (boxtree_next(&search, &run))
		return false;
	*depth = locate_vertex(host, shape, (Vertex){box.xmax, box.ymax}).depth;
	return true;
}
