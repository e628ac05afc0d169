/*
 * snap_collapse.c
 *	  Finds dimensional collapses: edges of a snapped area whose windings
 *	  cancel, as JTS's OverlayNG does by summing depths.
 */
#include "snap/snap_collapse.h"

static int
compare_edges(const void *a, const void *b, void *context)
{
	const RouteEdge *first = a;
	const RouteEdge *second = b;
	const int order = vertex_compare(first->ends[0], second->ends[0]);

	return order != 0 ? order
					  : vertex_compare(first->ends[1], second->ends[1]);
}

static void
list_ring_edges(Host *host, const SnapRoutes *routes, CollapsedEdges *edges)
{
	for (size_t i = 0; i < routes->routes.count; i++)
	{
		const Route *route = &routes->routes.items[i];

		host_poll_at(host, i);
		for (size_t j = route->first;
			 route->winding != 0 && j + 1 < route->first + route->count; j++)
		{
			const Vertex from = routes->vertices.items[j].at;
			const Vertex to = routes->vertices.items[j + 1].at;

			*ARRAY_PUSH(host, *edges) =
				vertex_compare(from, to) < 0
					? (RouteEdge){{from, to}, route->winding, j}
					: (RouteEdge){{to, from}, -route->winding, j};
		}
	}
}

/* Reduces the list to the collapses.  Returns whether any area is left. */
static bool
keep_opposed_edges(Host *host, SnapRoutes *routes, CollapsedEdges *edges)
{
	RouteEdge *items = edges->items;
	size_t kept = 0;
	bool bounds_area = false;

	ARRAY_SORT(host, *edges, compare_edges, NULL);
	for (size_t first = 0, end = 0; first < edges->count; first = end)
	{
		RouteEdge sum = items[first];
		bool is_opposed = false;

		for (end = first + 1;
			 end < edges->count && compare_edges(&items[end], &sum, NULL) == 0;
			 end++)
		{
			is_opposed |=
				(items[end].winding > 0) != (items[first].winding > 0);
			sum.winding += items[end].winding;
		}
		bounds_area |= sum.winding != 0;
		if (!is_opposed)
			continue;
		for (size_t i = first; i < end; i++)
			routes->vertices.items[items[i].vertex].starts_collapse = true;
		items[kept++] = sum;
	}
	edges->count = kept;
	return bounds_area;
}

/* Whether a segment of the shape's own dimension has no route. */
static bool
has_unrouted_segment(const Prepared *shape, const SnapRoutes *routes)
{
	const bool of_rings = shape->dimension == 2;
	size_t routed = 0;
	size_t total = 0;

	for (size_t i = 0; i < routes->routes.count; i++)
		routed += (routes->routes.items[i].winding != 0) == of_rings;
	for (uint32_t i = 0; i < shape->chain_count && total <= routed; i++)
	{
		if ((shape->chains[i].winding != 0) == of_rings)
			total += shape->chains[i].segments;
	}
	return total > routed;
}

bool
snap_find_collapses(Host *host, const Prepared *shape, SnapRoutes *routes,
					CollapsedEdges *collapsed)
{
	bool keeps_dimension = routes->vertices.count > routes->routes.count;

	if (!routes->moves)
		return true;
	if (shape->dimension == 2)
	{
		list_ring_edges(host, routes, collapsed);
		keeps_dimension = keep_opposed_edges(host, routes, collapsed);
	}
	return keeps_dimension || has_unrouted_segment(shape, routes);
}
