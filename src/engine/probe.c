/*
 * probe.c
 *	  Locates a point by the rings that wind around it.
 *
 * A ray goes right from the point.  A ring's segment that it crosses adds the
 * ring's winding if it runs upward, and takes it away if it runs downward.
 */
#include "engine/probe.h"

#include "engine/grid.h"
#include "engine/orient.h"

/* Below this many runs a grid would save nothing. */
#define GRID_LEAST_RUNS 6

/* The box is the site's; site is NULL for a vertex, which is faster. */
static inline __attribute__((always_inline)) Probe
cast_ray(const Prepared *shape, Box at, const Site *site, double limit)
{
	Probe probe = {0, false};
	BoxSearch search;
	uint32_t item;

	boxtree_search(&shape->tree, (Box){at.xmin, at.ymin, limit, at.ymax},
				   &search);
	while (boxtree_next(&search, &item))
	{
		const Run *run = &shape->runs[item];

		for (const Vertex *v = run->vertices;
			 v < run->vertices + run->segments; v++)
		{
			Box box;
			int rise;
			int side;

			if (lesser(v[0].y, v[1].y) > at.ymin ||
				greater(v[0].y, v[1].y) < at.ymax)
				continue;
			box = box_of_segment(v[0], v[1]);
			if (box.xmax < at.xmax || box.xmin > limit)
				continue;

			rise = (v[1].y > at.ymin) - (v[0].y > at.ymin);
			if (box.xmin > at.xmin)
				side = rise;
			else
			{
				side = site ? site_orient(v, site)
							: orient(v[0], v[1], (Vertex){at.xmin, at.ymin});
				probe.on_segment |= side == 0;
			}
			if (side == rise)
				probe.depth += rise * shape->chains[run->chain].winding;
		}
	}
	return probe;
}

Probe
probe_up_to(const Prepared *shape, Vertex vertex, double limit)
{
	return cast_ray(shape, box_of_vertex(vertex), NULL, limit);
}

Probe
probe_site(const Prepared *shape, const Site *site)
{
	const bool in_area_box = box_covers(shape->area_box, site->box);
	Probe probe = cast_ray(shape, site->box, site,
						   in_area_box ? DBL_MAX : site->box.xmax);

	if (!in_area_box)
		probe.depth = 0;
	return probe;
}

Probe
probe_vertex(Host *host, Prepared *shape, Vertex vertex)
{
	if (!box_has(shape->area_box, vertex))
		return (Probe){0, box_has(shape->box, vertex) &&
							  probe_up_to(shape, vertex, vertex.x).on_segment};

	/* Build the grid once probes have cost about as much as it will. */
	if (shape->grid == NULL && shape->tree.count >= GRID_LEAST_RUNS &&
		++shape->probes >= shape->tree.count / 2 + 32)
	{
		shape->probes = 0;
		grid_build(host, shape);
	}
	if (shape->grid != NULL)
		return grid_probe(shape, vertex);
	return probe_up_to(shape, vertex, DBL_MAX);
}
