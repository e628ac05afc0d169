/*
 * ray_crossing.c
 *	  Point in polygon by the winding number, as in JTS's RayCrossingCounter.
 *
 * A ray goes right from the point.  A ring's segment that it crosses adds the
 * ring's winding if it runs upward, and takes it away if it runs downward.
 */
#include "prepared/ray_crossing.h"

#include "geometry/orientation.h"

_Static_assert(SHORT_CHAIN_SEGMENTS < 64, "a word has a bit for each vertex");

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

typedef struct RayOrigin
{
	const Prepared *shape;
	double x;
	bool prunes; /* it may pass over the rings ahead */
} RayOrigin;

/*
 * An endless ray leaves each ring that is wholly right of its origin as often
 * as it enters.  Of the chains in a stretch of runs, only the first and the
 * last can reach out of the stretch's box.
 */
static inline bool
holds_only_rings_ahead(const RayOrigin *origin, Box box, uint32_t first,
					   uint32_t last)
{
	const Chain *chains = origin->shape->chains;
	const Run *runs = origin->shape->runs;

	return box.xmin > origin->x &&
		   chains[runs[first].chain].box.xmin > origin->x &&
		   chains[runs[last].chain].box.xmin > origin->x;
}

static inline bool
ray_passes_over(const void *context, Box box, uint32_t first, uint32_t last)
{
	const RayOrigin *origin = context;

	prefetch_runs(origin->shape, box, first, last);
	return origin->prunes && holds_only_rings_ahead(origin, box, first, last);
}

/* The box is the point's; point is NULL for a vertex, which is faster. */
static inline __attribute__((always_inline)) PointLocation
cast_ray(const Prepared *shape, Box at, const ExactPoint *point, double limit)
{
	const RayOrigin origin = {shape, at.xmax,
							  limit == DBL_MAX && !shape->has_paths &&
								  shape->chain_count > BOXTREE_FANOUT};
	PointLocation location = {0, false};
	BoxSearch search;
	uint32_t item;

	boxtree_search(&shape->tree, (Box){at.xmin, at.ymin, limit, at.ymax},
				   &search);
	while (boxtree_next_pruned(&search, &item, ray_passes_over, &origin))
	{
		const Run *run = &shape->runs[item];

		location.runs++;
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
				side = point ? exact_point_orient(v, point)
							 : orient(v[0], v[1], (Vertex){at.xmin, at.ymin});
				location.on_segment |= side == 0;
			}
			if (side == rise)
				location.depth += rise * shape->chains[run->chain].winding;
		}
	}
	return location;
}

/* Its only unpredictable branches are the ends of its loops. */
PointLocation
locate_in_short_chain(const Prepared *shape, Vertex vertex)
{
	const Vertex *vertices = shape->short_chain;
	PointLocation location = {0, false};
	uint64_t above = 0;
	uint64_t spanning;

	for (const Vertex *v = vertices + shape->short_segments + 1;
		 v-- > vertices;)
	{
		/* A ray through a vertex needs the general rules. */
		if (!islessgreater(v->y, vertex.y))
			return locate_up_to(shape, vertex, DBL_MAX);
		above = 2 * above + isgreater(v->y, vertex.y);
	}
	spanning =
		(above ^ above >> 1) & ((UINT64_C(1) << shape->short_segments) - 1);
	for (; spanning != 0; spanning &= spanning - 1)
	{
		const int i = __builtin_ctzll(spanning);
		const int rise = 1 - 2 * (int) (above >> i & 1);
		const int side = orient(vertices[i], vertices[i + 1], vertex);

		location.on_segment |= side == 0;
		location.depth += (side == rise) * rise;
	}
	location.depth *= shape->short_winding;
	return location;
}

PointLocation
locate_up_to(const Prepared *shape, Vertex vertex, double limit)
{
	return cast_ray(shape, box_of_vertex(vertex), NULL, limit);
}

PointLocation
locate_exact_point(const Prepared *shape, const ExactPoint *point)
{
	const bool in_area_box = box_covers(shape->area_box, point->box);
	PointLocation location = cast_ray(shape, point->box, point,
									  in_area_box ? DBL_MAX : point->box.xmax);

	if (!in_area_box)
		location.depth = 0;
	return location;
}
