/*
 * segment_bsp.h
 *	  A binary space partition of a shape's segments, for the shapes on which
 *	  boxes fail.
 *
 * The boxes of long slanting segments overlap, even if the segments do not, so
 * a search of the box tree may return all of them.  Searches report such
 * misses, and a shape gains this index once they have cost as much as building
 * it.
 */
#ifndef DE9IM_SEGMENT_BSP_H
#define DE9IM_SEGMENT_BSP_H

#include "prepared/oriented_box.h"
#include "prepared/prepared.h"

/* A search that misses no more runs than this is not wasteful. */
#define BSP_FREE_MISSES 24

typedef struct BspSegment
{
	const Vertex *ends;
	uint32_t run;
} BspSegment;

/* Nodes lie in preorder, so a node's first child follows it. */
typedef struct BspNode
{
	Box box;
	OrientedBox strip; /* along its longest segment */

	/* If side is not 0, no segment strays from that side of the line. */
	const Vertex *line;
	int side;

	uint32_t parent;
	uint32_t after; /* the next node that is not below this one */
	uint32_t first; /* of its segments */
	uint32_t count;

	/* At the start of its first segment; filled in by bsp_locate. */
	int depth;
	bool has_depth;
} BspNode;

typedef struct SegmentBsp
{
	BspSegment *segments;
	uint32_t node_count;
	BspNode nodes[];
} SegmentBsp;

/* Sets shape->bsp, from the shape's own host.  The shape has a segment. */
extern void bsp_build(Host *host, Prepared *shape);

/* Counts the runs that a search of the box tree found but did not need. */
static inline void
bsp_note_misses(Host *host, Prepared *shape, size_t runs)
{
	if (runs <= BSP_FREE_MISSES || shape->bsp != NULL)
		return;
	shape->misses += runs;
	if (shape->misses > (size_t) 4 * BSP_FREE_MISSES * shape->tree.count)
		bsp_build(host, shape);
}

/*
 * A search for the segments that may be within a distance of a segment, whose
 * ends may be equal.  It gives each once, in no useful order.
 */
typedef struct BspSearch
{
	const SegmentBsp *bsp;
	Vertex ends[2];
	double distance;
	Box window;
	uint32_t node;
	uint32_t next; /* in the current leaf */
	uint32_t end;
} BspSearch;

extern BspSearch bsp_search(const SegmentBsp *bsp, Vertex from, Vertex to,
							double distance);

/* NULL at the end. */
extern const BspSegment *bsp_next(BspSearch *search);

/* In place of bsp_next: the nodes that the search enters, leaves or not. */
extern const BspNode *bsp_next_node(BspSearch *search);

static inline Segment
bsp_segment(const Prepared *shape, const BspSegment *segment)
{
	return (Segment){segment->ends,
					 &shape->chains[shape->runs[segment->run].chain]};
}

#endif /* DE9IM_SEGMENT_BSP_H */
