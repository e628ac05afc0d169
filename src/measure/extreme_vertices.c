/*
 * extreme_vertices.c
 *	  A shape's outermost vertices in many directions: a coarse convex hull.
 */
#include "measure/extreme_vertices.h"

static const int side_steps = EXTREME_DIRECTIONS / 4;

static inline Vertex
farther_along(Vertex direction, Vertex a, Vertex b)
{
	return direction.x * (b.x - a.x) + direction.y * (b.y - a.y) > 0 ? b : a;
}

static Vertex
outermost_vertex(Host *host, const Prepared *shape, Vertex direction)
{
	Vertex best = shape->chain_count > 0 ? shape->chains[0].vertices[0]
										 : shape->points[0].at;

	host->poll(host);
	for (uint32_t i = 0; i < shape->chain_count; i++)
	{
		for (uint32_t j = 0; j <= shape->chains[i].segments; j++)
			best =
				farther_along(direction, best, shape->chains[i].vertices[j]);
	}
	for (uint32_t i = 0; i < shape->point_count; i++)
		best = farther_along(direction, best, shape->points[i].at);
	return best;
}

/* The directions point at even steps around a square. */
ExtremeVertices
find_extreme_vertices(Host *host, const Prepared *shape)
{
	ExtremeVertices extremes = {0};

	for (int i = 0; i < EXTREME_DIRECTIONS; i++)
	{
		const double step = i % side_steps;
		Vertex direction = {1, 2 * step / side_steps - 1};
		Vertex at;

		for (int turn = 0; turn < i / side_steps; turn++)
			direction = (Vertex){-direction.y, direction.x};
		at = outermost_vertex(host, shape, direction);
		if (i == 0 || !vertex_equal(at, extremes.at[extremes.count - 1]))
			extremes.at[extremes.count++] = at;
	}
	return extremes;
}

double
hausdorff_lower_bound(const ExtremeVertices *extremes, Box box)
{
	double distance = 0;

	for (int i = 0; i < extremes->count; i++)
	{
		const Vertex gap = box_gap(box, extremes->at[i]);

		distance = greater(distance, hypot(gap.x, gap.y));
	}
	return distance;
}
