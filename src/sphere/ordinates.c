/*
 * ordinates.c
 *	  Interpolates Z and M along great circles.
 *
 * The edges are indexed by the x and y of their unit vectors, in which neither
 * the antimeridian nor a pole is special.
 */
#include "sphere/ordinates.h"

#include "prepared/distance.h"
#include "sphere/spherical.h"

/* As an angle, a millimetre: well over what snapping moves a new vertex. */
#define ON_EDGE (1e-3 / EARTH_RADIUS)

typedef struct EdgeIndex
{
	const Shape *shape;
	ARRAY(const double *) starts; /* the next vertex is each edge's end */
	BoxTree tree;
} EdgeIndex;

static Vector
vector_at(const Shape *shape, const double *ordinates, size_t index)
{
	return vector_of_degrees(
		normalize_degrees(shape_vertex(shape, ordinates, index)));
}

static void
index_edges(Host *host, EdgeIndex *index)
{
	const Shape *shape = index->shape;
	ShapeCursor cursor = shape_walk(shape);
	Element element;

	while (shape_next(&cursor, &element))
	{
		const uint32_t *ring_size = element.type == SHAPE_POLYGON
										? element.ring_sizes
										: &element.count;
		size_t ring_end = 0;

		for (size_t i = 0;
			 element.type != SHAPE_CIRCULARSTRING && i < element.vertex_count;
			 i++)
		{
			while (ring_end <= i)
				ring_end += *ring_size++;
			if (i + 1 < ring_end)
				*ARRAY_PUSH(host, index->starts) =
					element.ordinates + i * (size_t) shape->stride;
		}
	}
	boxtree_start(&index->tree,
				  host_allocate(host, boxtree_size(index->starts.count)));
	for (size_t i = 0; i < index->starts.count; i++)
	{
		const Vector from = vector_at(shape, index->starts.items[i], 0);
		const Vector to = vector_at(shape, index->starts.items[i], 1);

		host_poll_at(host, i);
		boxtree_add(&index->tree,
					box_expand(box_of_segment((Vertex){from.x, from.y},
											  (Vertex){to.x, to.y}),
							   chord_square(from, to) / 4 + ON_EDGE));
	}
	boxtree_finish(&index->tree);
}

static void
interpolate_vertex(const EdgeIndex *index, double *vertex)
{
	const Shape *shape = index->shape;
	const Vertex degrees = shape_vertex(shape, vertex, 0);
	const Vector at = vector_at(shape, vertex, 0);
	const double *nearest = NULL;
	double least = ON_EDGE;
	double share = 0;
	BoxSearch search;
	uint32_t item;

	boxtree_search(&index->tree, box_of_vertex((Vertex){at.x, at.y}), &search);
	while (boxtree_next(&search, &item))
	{
		const double *start = index->starts.items[item];
		const Vector from = vector_at(shape, start, 0);
		const Vector to = vector_at(shape, start, 1);
		const double distance = arc_distance(from, to, at);
		const double behind = vector_angle(from, at);

		if (vertex_equal(degrees, shape_vertex(shape, start, 0)) ||
			vertex_equal(degrees, shape_vertex(shape, start, 1)))
			return;
		if (distance < least)
		{
			nearest = start;
			least = distance;
			share = behind > 0 ? behind / (behind + vector_angle(at, to)) : 0;
		}
	}
	for (int k = 2; nearest != NULL && k < shape->stride; k++)
	{
		const double ends[] = {nearest[k], nearest[k + shape->stride]};

		vertex[k] = ends[0] == ends[1]
						? ends[0]
						: ends[0] * (1 - share) + ends[1] * share;
	}
}

void
sphere_interpolate_ordinates(Host *host, const Shape *original,
							 StoredShape rebuilt)
{
	const Shape shape = stored_shape_view(rebuilt);
	EdgeIndex index = {original};
	ShapeCursor cursor = shape_walk(&shape);
	Element element;

	if (shape.stride == 2)
		return;
	index_edges(host, &index);
	while (shape_next(&cursor, &element))
	{
		for (size_t i = 0; i < element.vertex_count; i++)
		{
			host_poll_at(host, i);
			interpolate_vertex(&index, (double *) element.ordinates +
										   i * (size_t) shape.stride);
		}
	}
	host_release(host, index.starts.items);
	host_release(host, index.tree.nodes);
}
