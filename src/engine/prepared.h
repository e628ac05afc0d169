/*
 * prepared.h
 *	  A shape made ready for relating: its segments, indexed.
 */
#ifndef DE9IM_PREPARED_H
#define DE9IM_PREPARED_H

#include "engine/boxtree.h"
#include "geometry/host.h"
#include "geometry/shape.h"

#define RUN_SEGMENTS 8

/* Which meetings of line ends are boundary; numbered as in PostGIS. */
typedef enum BoundaryRule
{
	BOUNDARY_MOD2 = 1,
	BOUNDARY_ENDPOINT,
	BOUNDARY_MULTIVALENT,
	BOUNDARY_MONOVALENT
} BoundaryRule;

/* A line or a ring.  It has a segment, and no segment of zero length. */
typedef struct Chain
{
	const Vertex *vertices;
	uint32_t segments;
	uint32_t polygon; /* of a ring: numbered in stored order */
	int winding;	  /* area on the left, 1; on the right, -1; a line, 0 */
	bool is_hole;
	bool is_copy; /* the vertices are a block of their own */
} Chain;

/* Up to RUN_SEGMENTS consecutive segments: an item of the tree. */
typedef struct Run
{
	const Vertex *vertices;
	uint32_t chain;
	uint32_t segments;
} Run;

/* A point member, or a place where lines end. */
typedef struct Mark
{
	Vertex at;
	uint32_t ends;
} Mark;

typedef struct Prepared
{
	Host *host; /* owns this, and whatever is added to it later */
	int32_t srid;
	int dimension; /* -1 if empty */

	/* It has an area and another member, so members may hide each other. */
	bool layered;

	Box box;
	Box area_box; /* of the shells */
	Box line_box;
	Box point_box;
	Box odd_end_box; /* of the lines' boundary under BOUNDARY_MOD2 */

	Chain *chains;
	uint32_t chain_count;
	Run *runs;
	BoxTree tree; /* over the runs */
	Mark *marks;  /* distinct, in vertex_compare order */
	uint32_t mark_count;
	Mark only_mark; /* storage, for prepare_point */

	struct Grid *grid; /* for a shape that many points are located in */
	size_t probes;
	size_t size; /* bytes held, without the stored shape */
} Prepared;

/*
 * The result points into the shape's bytes, which must outlive it.  Returns
 * NULL, and the reason, if the shape cannot be related.
 */
extern Prepared *prepare_shape(Host *host, const Shape *shape,
							   Obstacle *obstacle);
extern void prepared_free(Prepared *prepared);

/*
 * Prepares a finite point in the caller's storage, with nothing to free.
 * Returns false for any other shape.
 */
extern bool prepare_point(const Shape *shape, Prepared *prepared);

#endif /* DE9IM_PREPARED_H */
