/*
 * corners.c
 *	  The vertices of a shape that do not depend on how it was written.
 *
 * It sorts the half-edges by origin, and drops each node of degree two whose
 * edges are collinear, as a line merger and an exact simplifier would.
 */
#include "graph/corners.h"

#include "geometry/orientation.h"

/* A directed segment.  One of no length stands for a lone vertex. */
typedef struct Spoke
{
	Vertex from;
	Vertex to;
	int dimension;
} Spoke;

typedef ARRAY(Spoke) SpokeList;

static int
compare_spokes(const void *a, const void *b, void *context)
{
	const Spoke *first = a;
	const Spoke *second = b;
	const int order = vertex_compare(first->from, second->from);

	return order != 0 ? order : vertex_compare(first->to, second->to);
}

static void
add_path(Host *host, SpokeList *spokes, const Shape *shape,
		 const Element *element, size_t start, size_t count)
{
	const int dimension = element->type == SHAPE_POLYGON ? 2 : count > 1;

	for (size_t i = start; i < start + count; i++)
	{
		const Vertex from = shape_vertex(shape, element->ordinates, i);
		const Vertex to =
			shape_vertex(shape, element->ordinates, i > start ? i - 1 : i);

		host_poll_at(host, i);
		if (!vertex_is_finite(from) || !vertex_is_finite(to))
			continue;
		*ARRAY_PUSH(host, *spokes) = (Spoke){from, to, dimension};
		*ARRAY_PUSH(host, *spokes) = (Spoke){to, from, dimension};
	}
}

static SpokeList
sorted_spokes(Host *host, const Shape *shape)
{
	SpokeList spokes = {0};
	ShapeCursor cursor = shape_walk(shape);
	Element element;

	while (shape_next(&cursor, &element))
	{
		size_t start = 0;

		if (element.type != SHAPE_POLYGON)
		{
			add_path(host, &spokes, shape, &element, 0, element.vertex_count);
			continue;
		}
		for (uint32_t ring = 0; ring < element.count; ring++)
		{
			add_path(host, &spokes, shape, &element, start,
					 element.ring_sizes[ring]);
			start += element.ring_sizes[ring];
		}
	}
	ARRAY_SORT(host, spokes, compare_spokes, NULL);
	return spokes;
}

/* The neighbours are in vertex_compare order. */
static bool
lies_between(Vertex vertex, const Vertex neighbours[2])
{
	return vertex_compare(neighbours[0], vertex) < 0 &&
		   vertex_compare(vertex, neighbours[1]) < 0 &&
		   orient(neighbours[0], neighbours[1], vertex) == 0;
}

CornerList
shape_corners(Host *host, const Shape *shape)
{
	const SpokeList spokes = sorted_spokes(host, shape);
	CornerList corners = {0};

	for (size_t i = 0; i < spokes.count;)
	{
		Corner corner = {spokes.items[i].from, 0, 0};
		Vertex neighbours[2] = {corner.vertex, corner.vertex};

		for (; i < spokes.count &&
			   vertex_equal(spokes.items[i].from, corner.vertex);
			 i++)
		{
			const Spoke *spoke = &spokes.items[i];

			host_poll_at(host, i);
			if (spoke->dimension > corner.dimension)
				corner.dimension = spoke->dimension;
			if (vertex_equal(spoke->to, corner.vertex) ||
				vertex_equal(spoke->to, neighbours[1]))
				continue;
			neighbours[0] = neighbours[1];
			neighbours[1] = spoke->to;
			corner.degree++;
		}
		if (corner.degree != 2 || !lies_between(corner.vertex, neighbours))
			*ARRAY_PUSH(host, corners) = corner;
	}
	host_release(host, spokes.items);
	return corners;
}
