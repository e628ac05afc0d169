/*
 * node_topology.c
 *	  The cells around a vertex that two chains pass through, like JTS's
 *	  PolygonNodeTopology: an edge star of four rays, which needs no sorting.
 *
 * A ray's rank is the number of rays at a smaller angle.  The circle around
 * the vertex is then eight bits, with each ray at twice its rank, and a region
 * of a shape is a mask.
 */
#include "relate/node_topology.h"

#include "geometry/orientation.h"

#define RAYS 4
#define WHOLE_CIRCLE 0xFFU

/* Where a chain goes after the vertex, and where it came from. */
static inline void
find_neighbours(Segment segment, Vertex vertex, Vertex neighbours[2])
{
	neighbours[0] = segment.ends[1];
	neighbours[1] = vertex_equal(vertex, segment.ends[0])
						? *segment_previous(segment)
						: segment.ends[0];
}

/* Gives the bit of the ray towards each neighbour. */
static inline void
place_rays(Vertex vertex, const Vertex neighbours[RAYS], unsigned bits[RAYS])
{
	bool is_lower[RAYS];

	for (int i = 0; i < RAYS; i++)
	{
		is_lower[i] = points_lower(vertex, neighbours[i]);
		bits[i] = 1;
	}
#pragma GCC unroll 3
	for (int i = 1; i < RAYS; i++)
	{
#pragma GCC unroll 3
		for (int j = 0; j < i; j++)
		{
			int order = is_lower[i] - is_lower[j];

			if (order == 0 && !vertex_equal(neighbours[i], neighbours[j]))
				order = orient(vertex, neighbours[j], neighbours[i]);
			bits[i] <<= 2 * (order > 0);
			bits[j] <<= 2 * (order < 0);
		}
	}
}

/* The bits strictly between two others, anticlockwise. */
static inline unsigned
bits_between(unsigned from, unsigned to)
{
	return from == to ? 0 : (to - 2 * from + (to < from ? WHOLE_CIRCLE : 0));
}

static inline void
find_regions(int winding, const unsigned rays[2], unsigned regions[3])
{
	const unsigned on = rays[0] | rays[1];

	regions[BOUNDARY] = winding != 0 ? on : 0;
	regions[INTERIOR] =
		winding != 0 ? bits_between(rays[winding < 0], rays[winding > 0]) : on;
	regions[EXTERIOR] = WHOLE_CIRCLE & ~(regions[INTERIOR] | on);
}

Matrix
node_topology(Segment a, Segment b, Vertex vertex)
{
	Vertex neighbours[RAYS];
	unsigned rays[RAYS];
	unsigned of_a[3];
	unsigned of_b[3];
	unsigned sectors;
	Matrix evidence =
		MATRIX_OF(CELL_OF(a.chain->winding != 0 ? BOUNDARY : INTERIOR,
						  b.chain->winding != 0 ? BOUNDARY : INTERIOR),
				  0);

	find_neighbours(a, vertex, &neighbours[0]);
	find_neighbours(b, vertex, &neighbours[2]);
	place_rays(vertex, neighbours, rays);
	find_regions(a.chain->winding, &rays[0], of_a);
	find_regions(b.chain->winding, &rays[2], of_b);

	sectors = ~(rays[0] | rays[1] | rays[2] | rays[3]);
#pragma GCC unroll 9
	for (int cell = CELL_II; cell <= CELL_EE; cell++)
	{
		const unsigned common = of_a[cell / 3] & of_b[cell % 3];

		evidence |= (common != 0) * MATRIX_OF(cell, 1) |
					((common & sectors) != 0) * MATRIX_OF(cell, 2);
	}
	return evidence;
}
