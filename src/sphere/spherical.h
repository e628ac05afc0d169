/*
 * spherical.h
 *	  A geodetic shape made ready for relating: unit vectors, under a tree.
 *
 * Such a shape is a Prepared with a tagged SRID.  Its chains and points are in
 * normalized degrees, its windings are true on the sphere, and its box is as
 * in bounds.h.  Its planar tree and other boxes mean nothing.
 */
#ifndef DE9IM_SPHERICAL_H
#define DE9IM_SPHERICAL_H

#include "prepared/prepared.h"
#include "sphere/vector.h"

/* A geocentric box. */
typedef struct VectorBox
{
	Vector low;
	Vector high;
} VectorBox;

/* A Run with its vectors, or else a point member: a leaf of the tree. */
typedef struct ArcRun
{
	const Vertex *degrees;
	const Vector *vectors;
	const Chain *chain; /* NULL for a point */
	uint32_t segments;
} ArcRun;

/* The points within an angle of a centre. */
typedef struct Cap
{
	Vector centre;
	double radius;
} Cap;

/* A point that no ring comes near, and how many polygons cover it. */
typedef struct Anchor
{
	Vector at;
	int depth;
} Anchor;

typedef struct SphericalShape
{
	const ArcRun *runs; /* in the order of the chains; then the points */

	/* Laid out as a BoxTree is, up to a top level with one box. */
	const VectorBox *boxes[BOXTREE_MAX_LEVELS + 1];
	uint32_t counts[BOXTREE_MAX_LEVELS + 1];
	uint32_t point_members;
	int levels; /* 0 if the shape is empty */

	/* It holds the area too, and depends only on the set of vertices. */
	Cap cap;
	Anchor anchor;
	double area; /* in steradians; where members overlap, of each */
} SphericalShape;

/*
 * Gives a shape whose chains are in normalized degrees its vectors and tree.
 * The anchor and the area are left to the caller.
 */
extern void spherical_build(Prepared *shape);

/* Room for what a shape from prepare_point lacks. */
typedef struct LonePoint
{
	SphericalShape shape;
	ArcRun run;
	VectorBox box;
} LonePoint;

extern const SphericalShape *spherical_view(const Prepared *shape,
											LonePoint *storage);

static inline bool
run_starts_chain(const ArcRun *run)
{
	return run->chain != NULL && run->degrees == run->chain->vertices;
}

static inline VectorBox
vector_box_add(VectorBox box, Vector v)
{
	return (VectorBox){{lesser(box.low.x, v.x), lesser(box.low.y, v.y),
						lesser(box.low.z, v.z)},
					   {greater(box.high.x, v.x), greater(box.high.y, v.y),
						greater(box.high.z, v.z)}};
}

/* Holds the arcs between vectors in the box that have no longer chord. */
static inline VectorBox
vector_box_bulge(VectorBox box, double longest_square)
{
	const double bulge = longest_square / 4;
	const Vector margin = {bulge, bulge, bulge};

	return (VectorBox){vector_subtract(box.low, margin),
					   vector_add(box.high, margin)};
}

static inline double
vector_box_gap_square(const VectorBox *a, const VectorBox *b)
{
	const Vector gap = {
		greater(greater(a->low.x - b->high.x, b->low.x - a->high.x), 0),
		greater(greater(a->low.y - b->high.y, b->low.y - a->high.y), 0),
		greater(greater(a->low.z - b->high.z, b->low.z - a->high.z), 0)};

	return vector_dot(gap, gap);
}

/* The end of a node's children, which start at node * BOXTREE_FANOUT. */
static inline uint32_t
spherical_children_end(const SphericalShape *shape, int level, uint32_t node)
{
	const uint32_t end = (node + 1) * BOXTREE_FANOUT;

	return end < shape->counts[level - 1] ? end : shape->counts[level - 1];
}

#endif /* DE9IM_SPHERICAL_H */
