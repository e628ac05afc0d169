/*
 * facet_index.h
 *	  A shape's facets, which are its segments and point members, indexed for
 *	  searches by distance.
 */
#ifndef DE9IM_FACET_INDEX_H
#define DE9IM_FACET_INDEX_H

#include "prepared/distance.h"
#include "prepared/segment_bsp.h"

typedef struct Facet
{
	Vertex ends[2];		/* equal for a point */
	const Chain *chain; /* NULL for a point */
	size_t number;		/* a segment's: RUN_SEGMENTS for each run before it */
} Facet;

/* Runs under a tree.  A point member is a run of no segments. */
typedef struct FacetTree
{
	const BoxTree *tree;
	const Run *runs;
	const Chain *chains;
} FacetTree;

typedef enum FacetKind
{
	FACET_SEGMENTS,
	FACET_POINTS,
	FACET_KINDS
} FacetKind;

/* Not to be copied, since it points into itself. */
typedef struct FacetIndex
{
	Prepared *shape;
	FacetTree trees[FACET_KINDS];

	/* A prepared shape has no tree of its points. */
	BoxTree point_tree;
	BoxNode only_node; /* storage, for a lone point */
	Run only_run;
} FacetIndex;

/* Leaves out the point members that are not in the window. */
extern void facet_index_build(Host *host, Prepared *shape, Box window,
							  FacetIndex *index);
extern void facet_index_free(Host *host, FacetIndex *index);

static inline uint32_t
run_facet_count(const Run *run)
{
	return run->segments > 0 ? run->segments : 1;
}

static inline Facet
facet_of_segment(const FacetTree *facets, size_t number)
{
	const Run *run = &facets->runs[number / RUN_SEGMENTS];
	const Vertex *ends = &run->vertices[number % RUN_SEGMENTS];

	return (Facet){{ends[0], ends[1]}, &facets->chains[run->chain], number};
}

static inline Facet
facet_tree_get(const FacetTree *facets, uint32_t item, uint32_t place)
{
	const Run *run = &facets->runs[item];

	if (run->segments == 0)
		return (Facet){{run->vertices[0], run->vertices[0]}, NULL, 0};
	return facet_of_segment(facets, (size_t) item * RUN_SEGMENTS + place);
}

static inline Facet
facet_of_bsp_segment(const FacetTree *facets, const BspSegment *segment)
{
	return facet_tree_get(
		facets, segment->run,
		(uint32_t) (segment->ends - facets->runs[segment->run].vertices));
}

static inline bool
facet_within_distance(const Facet *facet, Vertex vertex, double distance)
{
	return segment_within_distance(facet->ends[0], facet->ends[1], vertex,
								   distance);
}

static inline bool
facet_has_end(const Facet *facet, Vertex vertex)
{
	return vertex_equal(vertex, facet->ends[0]) ||
		   vertex_equal(vertex, facet->ends[1]);
}

/* A search for the facets that may be within a distance of a segment. */
typedef struct FacetSearch
{
	const FacetIndex *index;
	FacetKind kind;
	Vertex from;
	Vertex along;
	double limit;		/* of a near point's cross product with along */
	BspSearch segments; /* in place of the runs, if the shape has a BSP */
	BoxSearch runs;
	uint32_t item;
	uint32_t next; /* in that run */
	uint32_t count;
} FacetSearch;

/* The segment's ends may be equal.  The facets come in no useful order. */
extern void facet_search(const FacetIndex *index, Vertex from, Vertex to,
						 double distance, FacetSearch *search);
extern bool facet_next(FacetSearch *search, Facet *facet);

/* Whether the facet is within the distance of the shape, its area included. */
extern bool facet_is_near_shape(Host *host, const Facet *facet,
								const FacetIndex *index, double distance);

#endif /* DE9IM_FACET_INDEX_H */
