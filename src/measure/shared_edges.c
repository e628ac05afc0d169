/*
 * shared_edges.c
 *	  Finds the edges of what two shapes share, without assembling it.
 *
 * Each such edge is a piece of a segment of one of them.  So each shape is
 * walked in turn, where it is in or near the other, keeping count of what both
 * have on and beside the current segment.  Of segments that coincide, only the
 * first reports a piece.
 *
 * Depths are counted along a shifted path, which is the segment moved right by
 * an infinitesimal step and up by a far smaller one, as in a PointLocation.
 * That path meets no vertex and runs along no segment, so its depth changes
 * only where it crosses a ring, and carries over from segment to segment.  The
 * depth on the segment's other side follows from the rings that run along it.
 *
 * Changes are ordered along a segment by their rounded places.  Rounding never
 * reverses an order, and there is no piece between places that it merges, so
 * every piece has the counts of an exact one.
 */
#include "measure/shared_edges.h"

#include <assert.h>

#include "geometry/crossing.h"
#include "prepared/point_locator.h"
#include "prepared/segment_intersector.h"
#include "prepared/simplicity.h"

/* The shape that is being walked, and the other. */
enum
{
	OWN,
	OTHER
};

/* What the two shapes have at a piece of a segment, or a change in that. */
typedef struct Counts
{
	int depth[2];	/* along the shifted path */
	int winding[2]; /* the depth on the left, less that on the right */
	int lines[2];	/* that run along it */
	int earlier;	/* segments that run along it, and report it first */
} Counts;

/* A change between the ends of a segment. */
typedef struct Cut
{
	const Vertex *segment;
	Vertex at;
	Counts change;
} Cut;

/* The changes at the ends of a segment. */
typedef struct EndChanges
{
	Counts at_start;
	int depth_at_end[2];
} EndChanges;

typedef struct SharedWalk
{
	Host *host;
	SharedPart part;
	EdgeVisitor visit;
	void *context;

	Prepared *shapes[2];
	bool is_simple; /* the shape that is being walked */
	bool is_second; /* the other shape has been walked */
	Box contact;	/* holds all places where that one met this one */

	/* Each shape's depth, and the vertex that it is known at, or NULL. */
	int depth[2];
	const Vertex *known_at[2];
	uint32_t inside_until; /* runs before this are clear inside the other */

	/* The current run, and what meets each of its segments. */
	const Run *run;
	int meeting;	  /* the shape whose segments are being met */
	unsigned changed; /* a bit for each segment that has changes */
	EndChanges changes[RUN_SEGMENTS];
	ARRAY(Cut) cuts;
} SharedWalk;

static inline void
counts_add(Counts *counts, const Counts *change)
{
	for (int shape = OWN; shape <= OTHER; shape++)
	{
		counts->depth[shape] += change->depth[shape];
		counts->winding[shape] += change->winding[shape];
		counts->lines[shape] += change->lines[shape];
	}
	counts->earlier += change->earlier;
}

/* 1 if the shifted path is on the segment's left, and -1 if on its right. */
static inline int
shifted_side(const Vertex ends[2])
{
	return points_lower(ends[0], ends[1]) ? 1 : -1;
}

static inline EndChanges *
changes_at(SharedWalk *walk, uint32_t place)
{
	if ((walk->changed >> place & 1) == 0)
		memset(&walk->changes[place], 0, sizeof(EndChanges));
	walk->changed |= 1U << place;
	return &walk->changes[place];
}

static inline void
add_change(SharedWalk *walk, const Vertex ends[2], Vertex at,
		   const Counts *change)
{
	EndChanges *changes =
		changes_at(walk, (uint32_t) (ends - walk->run->vertices));

	if (vertex_equal(at, ends[0]))
		counts_add(&changes->at_start, change);
	else if (vertex_equal(at, ends[1]))
		changes->depth_at_end[walk->meeting] += change->depth[walk->meeting];
	else
		*ARRAY_PUSH(walk->host, walk->cuts) = (Cut){ends, at, *change};
}

static inline void
add_depth_change(SharedWalk *walk, const Vertex ends[2], Vertex at, int step)
{
	Counts change = {0};

	change.depth[walk->meeting] = step;
	add_change(walk, ends, at, &change);
}

/* Lines come before rings, since not every ring is walked for lines. */
static bool
is_earlier(const SharedWalk *walk, Segment met, Segment own)
{
	const bool is_line = met.chain->winding == 0;

	if (walk->meeting == OTHER)
		return walk->is_second;
	if (is_line != (own.chain->winding == 0))
		return is_line;
	return met.chain != own.chain ? met.chain < own.chain
								  : met.ends < own.ends;
}

/* The stretch is in vertex_compare order. */
static void
note_overlap(SharedWalk *walk, Segment own, Segment met,
			 const Vertex stretch[2])
{
	const bool descends = vertex_compare(own.ends[0], own.ends[1]) > 0;
	const int direction = shifted_side(own.ends) * shifted_side(met.ends);

	for (int end = 0; end < 2; end++)
	{
		const int step = end == 0 ? 1 : -1;
		Counts change = {.earlier = step * is_earlier(walk, met, own)};

		change.winding[walk->meeting] = step * direction * met.chain->winding;
		change.lines[walk->meeting] = step * (met.chain->winding == 0);
		add_change(walk, own.ends, stretch[end ^ descends], &change);
	}
}

/* As orient, but with a side for a point that is on the line. */
static inline int
side_of(const Vertex line[2], Vertex point, bool is_on, int side_if_on)
{
	const int side = is_on ? 0 : orient(line[0], line[1], point);

	return side != 0 ? side : side_if_on;
}

/* The segments share one point, and the shifted path may cross there. */
static void
note_touch(SharedWalk *walk, const Vertex own[2], Segment ring,
		   Intersection intersection, Vertex at)
{
	const int path_side = shifted_side(own);
	const int ring_side = shifted_side(ring.ends);
	int before;

	if (side_of(own, ring.ends[0], intersection & INTERSECT_B_START,
				-path_side) ==
		side_of(own, ring.ends[1], intersection & INTERSECT_B_END, -path_side))
		return;
	before = side_of(ring.ends, own[0], intersection & INTERSECT_A_START,
					 ring_side);
	if (before !=
		side_of(ring.ends, own[1], intersection & INTERSECT_A_END, ring_side))
		add_depth_change(walk, own, at, -before * ring.chain->winding);
}

static bool
note_intersection(void *context, Segment own, Segment met,
				  Intersection intersection)
{
	SharedWalk *walk = context;
	const int winding = met.chain->winding;
	Vertex common[2];

	if (walk->meeting == OTHER && !walk->is_second)
		walk->contact =
			box_union(walk->contact, box_of_segment(own.ends[0], own.ends[1]));
	if (winding == 0 &&
		(walk->part == SHARED_AREA || intersection == INTERSECT_CROSSING))
		return true;
	if (intersection == INTERSECT_CROSSING)
	{
		add_depth_change(walk, own.ends, rounded_crossing(own.ends, met.ends),
						 winding *
							 orient(met.ends[0], met.ends[1], own.ends[1]));
		return true;
	}
	segments_common(own.ends, met.ends, intersection, common);
	if (!vertex_equal(common[0], common[1]))
		note_overlap(walk, own, met, common);
	else if (winding != 0)
		note_touch(walk, own.ends, met, intersection, common[0]);
	return true;
}

static void
find_changes(SharedWalk *walk, int shape)
{
	const SegmentIntersector intersector = {note_intersection, NULL, walk};
	Prepared *own = walk->shapes[OWN];

	walk->meeting = shape;
	find_run_intersections(walk->host, own, (uint32_t) (walk->run - own->runs),
						   shape == OWN ? NULL : walk->shapes[OTHER],
						   &intersector);
}

/* Rounding may put a hole's vertex outside its shell, and the shell's box. */
static int
winding_number(Host *host, Prepared *area, Vertex vertex)
{
	if (area->dimension < 2)
		return 0;
	return area->chain_count > 1 && !box_covers_vertex(area->area_box, vertex)
			   ? locate_up_to(area, vertex, DBL_MAX).depth
			   : locate_vertex(host, area, vertex).depth;
}

/* For the same reason, this may be more than the shape's box. */
static Box
box_of_segments(const Prepared *shape)
{
	const BoxNode *root;
	Box box = shape->box;

	if (shape->chain_count <= 1)
		return box;
	root = boxtree_node(&shape->tree, shape->tree.levels - 1, 0);
	for (uint32_t slot = 0; slot < BOXTREE_FANOUT; slot++)
		box = box_union(box, boxnode_get(root, slot));
	return box;
}

static int
other_depth_at(SharedWalk *walk, const Vertex *vertex)
{
	if (walk->known_at[OTHER] != vertex)
		walk->depth[OTHER] =
			winding_number(walk->host, walk->shapes[OTHER], *vertex);
	walk->known_at[OTHER] = vertex;
	return walk->depth[OTHER];
}

static inline bool
doubles_back(const Vertex *corner)
{
	return shifted_side(corner - 1) != shifted_side(corner) &&
		   orient(corner[-1], corner[0], corner[1]) == 0;
}

/* The step is 1 for the next segment, and -1 for the one before. */
static void
note_neighbour(SharedWalk *walk, Segment own, int step)
{
	const Segment neighbour = {own.ends + step, own.chain};

	note_intersection(walk, own, neighbour,
					  segments_intersect(own.ends, neighbour.ends));
}

/*
 * Finds where the run meets its own shape.  Most segments meet only their
 * neighbours, and at such a corner the depths on the chain's two sides carry
 * over.  So the shape's depth is left as it is just before each corner.
 */
static void
find_own_changes(SharedWalk *walk, const Chain *chain)
{
	const Run *run = walk->run;
	const bool starts_chain = run->vertices == chain->vertices;
	const bool resumes = !starts_chain && walk->known_at[OWN] == run->vertices;

	find_changes(walk, OWN);
	if (!resumes)
	{
		walk->depth[OWN] =
			winding_number(walk->host, walk->shapes[OWN], run->vertices[0]);
		if (!starts_chain)
			note_neighbour(walk, (Segment){run->vertices, chain}, -1);
	}
	for (uint32_t i = !resumes; i <= run->segments; i++)
	{
		const Vertex *corner = &run->vertices[i];
		bool turns_back;

		if (corner == chain->vertices + chain->segments)
			break;
		turns_back = doubles_back(corner);
		if (turns_back && i > 0)
			note_neighbour(walk, (Segment){corner - 1, chain}, 1);
		if (i == run->segments)
			break;
		if (turns_back)
			note_neighbour(walk, (Segment){corner, chain}, -1);
		else
			changes_at(walk, i)->at_start.depth[OWN] +=
				chain->winding *
				(shifted_side(corner) - shifted_side(corner - 1)) / 2;
	}
}

/* 1 to report a piece as it runs, -1 to report it reversed, or 0. */
static inline int
piece_direction(SharedPart part, const Counts *counts, int path_side)
{
	bool shares_near = true; /* area, on the side of the shifted path */
	bool shares_far = true;
	bool is_in_both = true;

	for (int shape = OWN; shape <= OTHER; shape++)
	{
		const bool near = counts->depth[shape] != 0;
		const bool far =
			counts->depth[shape] != path_side * counts->winding[shape];

		shares_near &= near;
		shares_far &= far;
		is_in_both &= near | far | (counts->lines[shape] > 0);
	}
	assert(counts->earlier >= 0);
	if (counts->earlier > 0)
		return 0;
	if (part == SHARED_AREA)
		return path_side * (shares_near - shares_far);
	return is_in_both && !shares_near && !shares_far;
}

static inline void
report_piece(const SharedWalk *walk, Vertex from, Vertex to, int direction)
{
	if (direction > 0)
		walk->visit(walk->context, from, to);
	else if (direction < 0)
		walk->visit(walk->context, to, from);
}

static int
compare_cuts(const void *a, const void *b, void *context)
{
	const Cut *first = a;
	const Cut *second = b;
	const Vertex *ends = first->segment;

	if (ends != second->segment)
		return ends < second->segment ? -1 : 1;
	if (first->at.x != second->at.x)
		return (first->at.x < second->at.x) == (ends[0].x < ends[1].x) ? -1
																	   : 1;
	if (first->at.y != second->at.y)
		return (first->at.y < second->at.y) == (ends[0].y < ends[1].y) ? -1
																	   : 1;
	return 0;
}

/* Reports the segment's pieces, and returns the next segment's first cut. */
static size_t
report_segment(SharedWalk *walk, const Chain *chain, uint32_t place,
			   size_t next)
{
	const Vertex *ends = &walk->run->vertices[place];
	const EndChanges *changes = changes_at(walk, place);
	const Cut *cuts = walk->cuts.items;
	const int side = shifted_side(ends);
	Counts counts = {{walk->depth[OWN], walk->depth[OTHER]},
					 {chain->winding, 0},
					 {chain->winding == 0, 0}};
	Vertex from = ends[0];
	int direction;

	if (walk->is_simple)
		counts.depth[OWN] = side == chain->winding;
	counts_add(&counts, &changes->at_start);
	direction = piece_direction(walk->part, &counts, side);
	while (next < walk->cuts.count && cuts[next].segment == ends)
	{
		const Cut *first = &cuts[next];
		int after;

		do
			counts_add(&counts, &cuts[next++].change);
		while (next < walk->cuts.count &&
			   compare_cuts(first, &cuts[next], NULL) == 0);
		after = piece_direction(walk->part, &counts, side);
		if (after == direction)
			continue;
		report_piece(walk, from, first->at, direction);
		from = first->at;
		direction = after;
	}
	report_piece(walk, from, ends[1], direction);
	for (int shape = OWN; shape <= OTHER; shape++)
		walk->depth[shape] =
			counts.depth[shape] + changes->depth_at_end[shape];
	return next;
}

static void
report_run(SharedWalk *walk, const Chain *chain)
{
	const Run *run = walk->run;

	/* That of a simple chain's segment that is inside the other shape. */
	const int inner_direction =
		walk->part == SHARED_AREA ? chain->winding : chain->winding == 0;
	size_t next = 0;

	ARRAY_SORT(walk->host, walk->cuts, compare_cuts, NULL);
	for (uint32_t i = 0; i < run->segments; i++)
	{
		if (!walk->is_simple || (walk->changed >> i & 1))
			next = report_segment(walk, chain, i, next);
		else if (walk->depth[OTHER] != 0)
			report_piece(walk, run->vertices[i], run->vertices[i + 1],
						 inner_direction);
	}
	assert(next == walk->cuts.count);
	walk->known_at[OWN] = run->vertices + run->segments;
}

/* Most runs of the second shape are far from where the first one met it. */
static inline bool
may_meet_other(const SharedWalk *walk, uint32_t item)
{
	return item >= walk->inside_until &&
		   (!walk->is_second ||
			box_intersects(walk->contact,
						   boxtree_item(&walk->shapes[OWN]->tree, item)));
}

static void
walk_run(SharedWalk *walk, uint32_t item)
{
	Prepared *own = walk->shapes[OWN];
	const Run *run = &own->runs[item];
	const Chain *chain = &own->chains[run->chain];
	const bool is_ring = chain->winding != 0;

	if (walk->part == SHARED_AREA ? !is_ring : is_ring && walk->is_second)
		return;

	walk->run = run;
	walk->changed = 0;
	walk->cuts.count = 0;
	if (may_meet_other(walk, item))
		find_changes(walk, OTHER);

	/* A ring is a shared line only along a segment of the other shape. */
	if (walk->part == SHARED_LINES && is_ring && walk->changed == 0)
		return;
	if (item < walk->inside_until ||
		other_depth_at(walk, run->vertices) != 0 || walk->changed != 0)
	{
		walk->is_simple = shape_is_known_simple(walk->host, own);
		if (!walk->is_simple)
			find_own_changes(walk, chain);
		report_run(walk, chain);
	}
	walk->known_at[OTHER] = run->vertices + run->segments;
}

static inline bool
segment_may_reach(const Prepared *shape, Box box)
{
	SegmentSearch search;
	Segment segment;

	segment_search(shape, box, &search);
	return segment_next(&search, &segment);
}

/* Runs that the other shape's segments do not reach are all in it, or out. */
static inline bool
runs_share_nothing(const void *context, Box box, uint32_t first, uint32_t last)
{
	SharedWalk *walk = *(SharedWalk *const *) context;
	const Prepared *own = walk->shapes[OWN];

	if (first == last || first < walk->inside_until ||
		segment_may_reach(walk->shapes[OTHER], box))
		return false;
	if (walk->part == SHARED_LINES && box_is_empty(own->line_box))
		return true;
	if (other_depth_at(walk, own->runs[first].vertices) != 0)
	{
		walk->inside_until = last + 1;
		return false;
	}
	walk->known_at[OTHER] =
		own->runs[last].vertices + own->runs[last].segments;
	return true;
}

static void
walk_shape(SharedWalk *walk, Prepared *own, Prepared *other)
{
	BoxSearch search;
	uint32_t item;

	walk->shapes[OWN] = own;
	walk->shapes[OTHER] = other;
	walk->known_at[OWN] = walk->known_at[OTHER] = NULL;
	walk->depth[OWN] = 0;
	walk->inside_until = 0;
	if (runs_share_nothing(&walk, box_of_segments(own), 0,
						   own->tree.count - 1))
		return;
	boxtree_search(&own->tree, box_of_segments(other), &search);
	for (size_t step = 0;
		 boxtree_next_pruned(&search, &item, runs_share_nothing, &walk);
		 step++)
	{
		host_poll_at(walk->host, step);
		walk_run(walk, item);
	}
}

void
visit_shared_edges(Host *host, Prepared *a, Prepared *b, SharedPart part,
				   EdgeVisitor visit, void *context)
{
	SharedWalk walk = {host, part, visit, context, .contact = EMPTY_BOX};

	if (a->dimension < (int) part || b->dimension < (int) part ||
		!box_intersects(a->box, b->box))
		return;
	walk_shape(&walk, a, b);

	/* Only a line of b that is in a's area can be along no segment of a. */
	walk.is_second = true;
	if (part == SHARED_AREA ||
		(a->dimension == 2 && !box_is_empty(b->line_box)))
		walk_shape(&walk, b, a);
	host_release(host, walk.cuts.items);
}

static bool
shape_precedes(const Prepared *a, const Prepared *b)
{
	if (a->dimension != b->dimension)
		return a->dimension < b->dimension;
	if (a->tree.count != b->tree.count)
		return a->tree.count < b->tree.count;
	if (a->chain_count != b->chain_count)
		return a->chain_count < b->chain_count;
	for (uint32_t i = 0; i < a->chain_count; i++)
	{
		const Chain *first = &a->chains[i];
		const Chain *second = &b->chains[i];
		int order;

		if (first->segments != second->segments)
			return first->segments < second->segments;
		if (first->winding != second->winding)
			return first->winding < second->winding;
		order = memcmp(first->vertices, second->vertices,
					   (first->segments + 1) * sizeof(Vertex));
		if (order != 0)
			return order < 0;
	}
	return a->point_count < b->point_count;
}

void
order_shapes(Prepared **a, Prepared **b)
{
	Prepared *second = *b;

	if (shape_precedes(second, *a))
	{
		*b = *a;
		*a = second;
	}
}
