/*
 * old_rings.h
 *	  The rings of an area as they are stored, indexed by their vertices.
 */
#ifndef DE9IM_OLD_RINGS_H
#define DE9IM_OLD_RINGS_H

#include "geometry/builder.h"
#include "index/boxtree.h"

#define NO_OLD_VERTEX UINT32_MAX

typedef struct Ordinates
{
	double values[MAX_ORDINATES];
} Ordinates;

/* A vertex of the linear twin.  Successive ones differ. */
typedef struct OldVertex
{
	Vertex at;
	uint32_t ring;
	uint32_t first;	 /* in ordinates */
	uint32_t copies; /* how many times in a row it is stored */
	bool is_inside_arc;

	/* The arc that leaves it and the one that arrives, or NULL and 0. */
	const double *arc_middle[2];
	uint32_t arc_chords[2];
} OldVertex;

/* It has a vertex.  The one that closes it is not counted. */
typedef struct OldRing
{
	uint32_t first;
	uint32_t count;
	OldVertex closing;
	bool is_hole;
	bool is_clockwise;
	bool is_in_curve_polygon;
} OldRing;

typedef struct OldRings
{
	Host *host;
	const Shape *shape;
	ARRAY(Ordinates) ordinates;
	ARRAY(OldVertex) vertices;
	ARRAY(OldRing) rings;
	uint32_t *sorted; /* the vertices, in vertex_compare order */
	BoxTree segments; /* by first vertex; built at the first search */
	double scale;
} OldRings;

/* The shape must be one that shape_compute_box accepts. */
extern OldRings old_rings_read(Host *host, const Shape *shape);
extern void old_rings_free(OldRings *old);

/*
 * The vertex at a place, or NO_OLD_VERTEX.  Of several, it is one that has the
 * neighbour next to it, if there is such a one.
 */
extern uint32_t old_vertex_at(const OldRings *old, Vertex at,
							  Vertex neighbour);

/* The first vertex of the nearest segment.  There must be a ring. */
extern uint32_t old_segment_near(OldRings *old, Vertex at);

extern bool ring_is_clockwise(const Vertex *vertices, size_t stride,
							  size_t count);

/* The next vertex around its ring, or the previous one. */
static inline uint32_t
old_vertex_step(const OldRings *old, uint32_t vertex, bool backward)
{
	const OldRing *ring = &old->rings.items[old->vertices.items[vertex].ring];
	const uint32_t last = ring->first + ring->count - 1;

	if (backward)
		return vertex == ring->first ? last : vertex - 1;
	return vertex == last ? ring->first : vertex + 1;
}

#endif /* DE9IM_OLD_RINGS_H */
