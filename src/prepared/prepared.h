/*
 * prepared.h
 *	  A shape made ready for relating: its segments, indexed.
 */
#ifndef DE9IM_PREPARED_H
#define DE9IM_PREPARED_H

#include "index/boxtree.h"
#include "geometry/builder.h"

#define RUN_SEGMENTS 8

/* Up to here, scanning a chain is quicker than searching its tree. */
#define SHORT_CHAIN_SEGMENTS 48

/* Which line ends are boundary, by how many meet; numbered as in PostGIS. */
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
	Box box;
	uint32_t segments;
	uint32_t element; /* its line or polygon, numbered in stored order */
	uint32_t member;  /* the same, but one for all parts of a multipolygon */
	uint32_t sort_key;
	int winding; /* area on the left, 1; on the right, -1; a line, 0 */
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
typedef struct PointOrEndpoint
{
	Vertex at;
	uint32_t ends;
} PointOrEndpoint;

typedef enum Simplicity
{
	SIMPLICITY_UNKNOWN,
	IS_SIMPLE, /* it is one chain, which does not meet itself */
	MAY_MEET_ITSELF
} Simplicity;

typedef struct Prepared
{
	/* What locating a point needs comes first, to share a cache line. */
	Box box;
	const Vertex *short_chain; /* if it has one chain, and that is short */
	uint8_t short_segments;
	int8_t short_winding;

	/* It has an area and another member, so members may hide each other. */
	bool needs_union;
	bool has_paths; /* its chains close only together; see prepare_paths */
	int dimension;	/* -1 if empty */
	int32_t srid;	/* tagged */
	struct DepthGrid *grid; /* for a shape that many points are located in */
	struct SegmentBsp *bsp; /* for one whose boxes overlap too much */

	Box area_box; /* of the shells */
	Box line_box;
	Box point_box;
	Box odd_end_box; /* of the lines' boundary under BOUNDARY_MOD2 */

	Host *host; /* owns this, and whatever is added to it later */
	Chain *chains;
	uint32_t chain_count;
	Run *runs;
	BoxTree tree;			 /* over the runs */
	PointOrEndpoint *points; /* distinct, in vertex_compare order */
	uint32_t point_count;
	PointOrEndpoint only_point; /* storage, for prepare_point */

	/* What a geodetic shape has besides; see sphere/spherical.h. */
	struct SphericalShape *spherical;

	size_t locations;		 /* towards building the grid */
	size_t misses;			 /* towards building the BSP */
	StoredShape linear_twin; /* of a curve or surface; else with no bytes */
	uint32_t self_searches;	 /* towards finding its simplicity */
	uint8_t simplicity;		 /* a Simplicity; see simplicity.h */
	bool has_copies;		 /* some chain is_copy */
	size_t size;			 /* bytes held, without the stored shape */
} Prepared;

/*
 * The result points into the shape's bytes, which must outlive it.  Returns
 * NULL, and the reason, if the shape cannot be related.
 */
extern Prepared *prepare_shape(Host *host, const Shape *shape,
							   ShapeError *fault);
extern void prepared_free(Prepared *prepared); /* may be NULL */

/* For a shape that can be related.  The result points into its bytes. */
extern Prepared *prepare_stored(Host *host, StoredShape stored);

/* The shape that was prepared, but with only points, lines and polygons. */
static inline Shape
prepared_linear_shape(const Prepared *prepared, const Shape *shape)
{
	return prepared->linear_twin.bytes != NULL
			   ? stored_shape_view(prepared->linear_twin)
			   : *shape;
}

/*
 * Prepares a finite point in the caller's storage, with nothing to free.
 * Returns false for any other shape, and for a geodetic point that is near a
 * pole or the antimeridian.
 */
extern bool prepare_point(const Shape *shape, Prepared *prepared);

/*
 * Prepares the area that directed paths wind around.  As many paths must
 * leave each vertex as reach it.  The caller fills in each chain's vertices,
 * segments and winding.
 */
extern Prepared *prepare_paths(Host *host, const Chain *paths, size_t count);

/* What a shape is made of, for prepare_parts. */
typedef struct PreparedParts
{
	int32_t srid;
	const Chain *chains; /* complete but for their boxes */
	size_t chain_count;
	const PointOrEndpoint *points; /* in any order; ends at one place add up */
	size_t point_count;
	bool needs_union; /* even if it has nothing but an area */
	bool has_paths;
} PreparedParts;

/* The result takes over the vertices of each chain that is_copy. */
extern Prepared *prepare_parts(Host *host, const PreparedParts *parts);

/* By the number of runs and points, which is what a search of it costs. */
static inline bool
prepared_is_larger(const Prepared *a, const Prepared *b)
{
	return (size_t) a->tree.count * RUN_SEGMENTS + a->point_count >
		   (size_t) b->tree.count * RUN_SEGMENTS + b->point_count;
}

/* NULL if no point member or line end is there. */
extern const PointOrEndpoint *prepared_point_at(const Prepared *prepared,
												Vertex at);

/* The first of prepared->points with an x of at least this, or their end. */
extern const PointOrEndpoint *prepared_points_from(const Prepared *prepared,
												   double x);

/* The box of the line ends that the rule makes boundary. */
extern Box prepared_end_box(const Prepared *prepared, BoundaryRule rule);

static inline bool
ends_are_boundary(uint32_t ends, BoundaryRule rule)
{
	switch (rule)
	{
		case BOUNDARY_ENDPOINT:
			return ends > 0;
		case BOUNDARY_MULTIVALENT:
			return ends > 1;
		case BOUNDARY_MONOVALENT:
			return ends == 1;
		case BOUNDARY_MOD2:
			break;
	}
	return ends % 2 == 1;
}

/* A segment, with the chain that it belongs to. */
typedef struct Segment
{
	const Vertex *ends;
	const Chain *chain;
} Segment;

static inline bool
segment_is_first(Segment segment)
{
	return segment.ends == segment.chain->vertices;
}

/* The vertex before the segment's start; not for the first of a line. */
static inline const Vertex *
segment_previous(Segment segment)
{
	return segment_is_first(segment)
			   ? &segment.ends[segment.chain->segments - 1]
			   : &segment.ends[-1];
}

/*
 * A BoxPruner for a shape's tree that passes over nothing.  It has a leaf's
 * runs fetched side by side with the leaf's boxes, and not after them.
 */
static inline bool
prefetch_runs(const void *shape, Box box, uint32_t first, uint32_t last)
{
	const Run *runs = ((const Prepared *) shape)->runs;

	if (last - first < BOXTREE_FANOUT)
	{
		__builtin_prefetch(&runs[first]);
		__builtin_prefetch(&runs[first + (last - first) / 2]);
		__builtin_prefetch(&runs[last]);
	}
	return false;
}

/* A bit for each of the run's segments whose box meets the window. */
static inline unsigned
run_segments_in(const Run *run, Box window)
{
	unsigned segments = 0;

#ifdef __SSE2__
	const __m128d low = _mm_set_pd(window.ymin, window.xmin);
	const __m128d high = _mm_set_pd(window.ymax, window.xmax);
	__m128d start = _mm_loadu_pd(&run->vertices[0].x);

	/* Always as many steps, so that no branch can be mispredicted. */
#pragma GCC unroll 8
	for (uint32_t i = 1; i <= RUN_SEGMENTS; i++)
	{
		const __m128d end = _mm_loadu_pd(
			&run->vertices[i < run->segments ? i : run->segments].x);
		const __m128d meets =
			_mm_and_pd(_mm_cmple_pd(_mm_min_pd(start, end), high),
					   _mm_cmple_pd(low, _mm_max_pd(start, end)));

		segments |= (unsigned) (_mm_movemask_pd(meets) == 3) << (i - 1);
		start = end;
	}
#else
	for (uint32_t i = 0; i < run->segments; i++)
		segments |=
			(unsigned) box_intersects_branchless(
				box_of_segment(run->vertices[i], run->vertices[i + 1]), window)
			<< i;
#endif
	return segments & ((1U << run->segments) - 1);
}

/* A search for the segments whose boxes meet a window. */
typedef struct SegmentSearch
{
	const Prepared *shape;
	BoxSearch runs;
	const Run *run;
	unsigned unseen; /* of its segments */
} SegmentSearch;

static inline void
segment_search(const Prepared *shape, Box window, SegmentSearch *search)
{
	search->shape = shape;
	search->run = NULL;
	search->unseen = 0;
	boxtree_search(&shape->tree, window, &search->runs);
}

static inline bool
segment_next(SegmentSearch *search, Segment *segment)
{
	while (search->unseen == 0)
	{
		uint32_t item;

		if (!boxtree_next_pruned(&search->runs, &item, prefetch_runs,
								 search->shape))
			return false;
		search->run = &search->shape->runs[item];
		search->unseen = run_segments_in(search->run, search->runs.window);
	}
	*segment = (Segment){&search->run->vertices[__builtin_ctz(search->unseen)],
						 &search->shape->chains[search->run->chain]};
	search->unseen &= search->unseen - 1;
	return true;
}

/* A search for the chains that lie wholly in a window. */
typedef struct ChainSearch
{
	const Prepared *shape;
	BoxSearch runs;
} ChainSearch;

static inline void
chain_search(const Prepared *shape, Box window, ChainSearch *search)
{
	search->shape = shape;
	boxtree_search(&shape->tree, window, &search->runs);
}

/* NULL at the end.  Skips a hole that starts outside the shape's box. */
extern const Chain *chain_next(ChainSearch *search);

#endif /* DE9IM_PREPARED_H */
