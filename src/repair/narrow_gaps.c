/*
 * narrow_gaps.c
 *	  Finds the narrow gaps and cracks of a graph that has cuts.
 *
 * Cells are joined from the narrowest up, as in Kruskal's algorithm.  Whenever
 * a set of them is long enough for the width reached so far, it is a crack.
 * So a greater tolerance only adds to the cracks.  What the cracks cut off is
 * then judged as any closed gap is, and joins them if it is narrow.
 */
#include "repair/narrow_gaps.h"

#include "index/disjoint_sets.h"

/* A strip with more of its sides along one row is a slit in that row. */
#define MAX_SHARE_OF_ONE_ROW 0.75

/* So that a strip of just the aspect counts, whatever the rounding. */
#define ASPECT_SLACK (1 - 0x1p-20)

typedef struct GapFinder
{
	const GapSearch *search;
	const CutGraph *ground;
	Host *host;
	Graph *graph;
	uint32_t face_count;
	NumberList edges; /* a buffer */

	/* By face. */
	double *widths;
	bool *is_unsure; /* an edge of it is out of scope */
	bool *is_at_fault;
	bool *is_in_crack;
} GapFinder;

/* The sets of a partition, each with its faces in order. */
typedef struct FaceSets
{
	uint32_t *roots; /* by face; GRAPH_NONE if it is in no set */
	uint32_t *next;	 /* by face, of the same set; or GRAPH_NONE */
} FaceSets;

static void
load_face_edges(GapFinder *finder, uint32_t face)
{
	host_poll_at(finder->host, face);
	finder->edges.count = 0;
	append_face_edges(finder->graph, face, &finder->edges);
}

static bool
is_side(const GapFinder *finder, uint32_t edge)
{
	return finder->ground->is_covered[graph_right_face(finder->graph, edge)];
}

static double
cut_width(const GapFinder *finder, uint32_t edge)
{
	uint32_t count;
	const EdgeSource *sources = graph_sources(finder->graph, edge, &count);
	double width = INFINITY;

	for (uint32_t i = 0; i < count; i++)
	{
		if (finder->graph->inputs[sources[i].input] == finder->ground->cuts)
			width = lesser(width, cut_of_chain(graph_source_chain(
												   finder->graph, &sources[i]))
									  ->width);
	}
	return isinf(width) ? 0 : width;
}

/* The faces' border is in the buffer. */
static bool
is_narrow(GapFinder *finder, const uint32_t *faces, size_t count,
		  WidthBounds bounds)
{
	const GapSearch *search = finder->search;

	if (bounds.greatest <= search->tolerance)
		return true;
	return bounds.least <= 2 * search->tolerance &&
		   2 * gauge_reach(&search->gauge, finder->graph, faces, count,
						   NULL) <=
			   search->tolerance;
}

static double
measure_cell(GapFinder *finder, uint32_t face)
{
	double width = 0;
	WidthBounds bounds;

	load_face_edges(finder, face);
	for (size_t i = 0; i < finder->edges.count; i++)
	{
		const uint32_t edge = finder->edges.items[i];

		if (!is_side(finder, edge))
			width = greater(width, cut_width(finder, edge));
		else if (!edge_is_in_scope(finder->search, finder->graph, edge))
		{
			finder->is_unsure[face] = true;
			return INFINITY;
		}
	}
	if (width > finder->search->tolerance)
		return INFINITY;
	bounds = gauge_width_bounds(&finder->search->gauge, finder->graph,
								finder->edges);
	if (!is_narrow(finder, &face, 1, bounds))
		return INFINITY;
	return lesser(greater(width, bounds.least), finder->search->tolerance);
}

/* Joins the uncovered neighbours that are, or are not, at fault. */
static FaceSets
connect_faces(const GapFinder *finder, bool at_fault)
{
	const Graph *graph = finder->graph;
	const bool *is_covered = finder->ground->is_covered;
	const FaceSets sets = {
		disjoint_sets(finder->host, finder->face_count),
		host_allocate(finder->host, finder->face_count * sizeof(uint32_t))};

	for (uint32_t edge = 0; edge < graph->half_edges.count; edge += 2)
	{
		const uint32_t left = graph_left_face(graph, edge);
		const uint32_t right = graph_right_face(graph, edge);

		host_poll_at(finder->host, edge / 2);
		if (!is_covered[left] && finder->is_at_fault[left] == at_fault &&
			!is_covered[right] && finder->is_at_fault[right] == at_fault)
			sets_unite(sets.roots, left, right);
	}
	memset(sets.next, 0xFF, finder->face_count * sizeof(uint32_t));
	for (uint32_t face = 0; face < finder->face_count; face++)
		sets.roots[face] = sets.roots[sets.roots[face]];
	for (uint32_t face = finder->face_count; face-- > 0;)
	{
		const uint32_t root = sets.roots[face];

		if (is_covered[face] || finder->is_at_fault[face] != at_fault)
			sets.roots[face] = GRAPH_NONE;
		else if (root != face)
		{
			sets.next[face] = sets.next[root];
			sets.next[root] = face;
		}
	}
	return sets;
}

static bool
region_is_narrow(GapFinder *finder, FaceSets sets, NumberList faces)
{
	const uint32_t root = faces.items[0];
	double widest = 0;
	size_t kept = 0;

	for (size_t i = 0; i < faces.count; i++)
	{
		if (finder->is_unsure[faces.items[i]])
			return false;
		widest = greater(widest, finder->widths[faces.items[i]]);
	}

	/* A cell's width is over half the truth. */
	if (2 * widest <= finder->search->tolerance)
		return true;

	finder->edges.count = 0;
	for (size_t i = 0; i < faces.count; i++)
		append_face_edges(finder->graph, faces.items[i], &finder->edges);
	for (size_t i = 0; i < finder->edges.count; i++)
	{
		const uint32_t edge = finder->edges.items[i];

		if (sets.roots[graph_right_face(finder->graph, edge)] != root)
			finder->edges.items[kept++] = edge;
	}
	finder->edges.count = kept;
	return is_narrow(finder, faces.items, faces.count,
					 gauge_width_bounds(&finder->search->gauge, finder->graph,
										finder->edges));
}

static bool
borders_crack(GapFinder *finder, NumberList faces)
{
	for (size_t i = 0; i < faces.count; i++)
	{
		load_face_edges(finder, faces.items[i]);
		for (size_t k = 0; k < finder->edges.count; k++)
		{
			if (finder->is_in_crack[graph_right_face(finder->graph,
													 finder->edges.items[k])])
				return true;
		}
	}
	return false;
}

static void
mark_closed_gaps(GapFinder *finder, bool beside_cracks)
{
	const FaceSets sets = connect_faces(finder, false);
	NumberList faces = {0};

	for (uint32_t root = OUTER_FACE + 1; root < finder->face_count; root++)
	{
		host_poll_at(finder->host, root);
		if (sets.roots[root] != root)
			continue;
		faces.count = 0;
		for (uint32_t face = root; face != GRAPH_NONE; face = sets.next[face])
			*ARRAY_PUSH(finder->host, faces) = face;
		if ((beside_cracks && !borders_crack(finder, faces)) ||
			!region_is_narrow(finder, sets, faces))
			continue;
		for (size_t i = 0; i < faces.count; i++)
		{
			finder->is_at_fault[faces.items[i]] = true;
			finder->widths[faces.items[i]] = lesser(
				finder->widths[faces.items[i]], finder->search->tolerance);
		}
	}
	host_release(finder->host, faces.items);
	host_release(finder->host, sets.roots);
	host_release(finder->host, sets.next);
}

/*
 * What a cell adds to the length of a crack; negative if it can be in none.  A
 * short cell, as at a bend or a fork, joins others whatever its sides are.
 */
static double
strip_length(GapFinder *finder, uint32_t face)
{
	const CutGraph *ground = finder->ground;
	uint32_t leader = NO_OWNER;
	double lead = 0;
	double total = 0;
	double of_leader = 0;

	/* Boyer and Moore's majority vote, by length. */
	load_face_edges(finder, face);
	for (int round = 0; round < 2; round++)
	{
		for (size_t i = 0; i < finder->edges.count; i++)
		{
			const uint32_t edge = finder->edges.items[i];
			uint32_t owner;
			double length;

			if (!is_side(finder, edge))
				continue;
			owner = ground->owner(ground->context, edge);
			length = gauge_length(&finder->search->gauge, finder->graph, edge);
			if (round == 1)
			{
				total += length;
				of_leader += owner == leader ? length : 0;
				continue;
			}
			lead += owner == leader ? length : -length;
			if (lead < 0)
			{
				leader = owner;
				lead = -lead;
			}
		}
	}
	if (of_leader <= MAX_SHARE_OF_ONE_ROW * total)
		return total / 2;
	return total <= 2 * finder->widths[face] ? 0 : -1;
}

static int
compare_widths(const void *a, const void *b, void *context)
{
	const double *widths = context;
	const uint32_t first = *(const uint32_t *) a;
	const uint32_t second = *(const uint32_t *) b;

	if (widths[first] != widths[second])
		return widths[first] < widths[second] ? -1 : 1;
	return (first > second) - (first < second);
}

/* A set of joined cells.  Those not yet in a crack are a list. */
typedef struct Strip
{
	double length;
	uint32_t head;
	uint32_t tail;
	uint32_t next; /* of the cell with this number */
	bool is_joined;
} Strip;

static void
join_strips(Strip *strips, uint32_t *roots, uint32_t a, uint32_t b)
{
	Strip *kept;
	const Strip *absorbed;

	a = set_root(roots, a);
	b = set_root(roots, b);
	if (a == b)
		return;
	kept = &strips[sets_unite(roots, a, b)];
	absorbed = &strips[kept == &strips[a] ? b : a];
	kept->length += absorbed->length;
	if (absorbed->head == GRAPH_NONE)
		return;
	if (kept->head == GRAPH_NONE)
		kept->head = absorbed->head;
	else
		strips[kept->tail].next = absorbed->head;
	kept->tail = absorbed->tail;
}

/* Returns whether there is any. */
static bool
mark_cracks(GapFinder *finder)
{
	Host *host = finder->host;
	Strip *strips =
		host_allocate_zeros(host, finder->face_count * sizeof(Strip));
	uint32_t *roots = disjoint_sets(host, finder->face_count);
	NumberList cells = {0};
	bool found = false;

	for (uint32_t face = 0; face < finder->face_count; face++)
	{
		if (!finder->is_at_fault[face] && isfinite(finder->widths[face]))
			*ARRAY_PUSH(host, cells) = face;
	}
	ARRAY_SORT(host, cells, compare_widths, finder->widths);

	for (size_t i = 0; i < cells.count; i++)
	{
		const uint32_t cell = cells.items[i];
		const double length = strip_length(finder, cell);
		Strip *strip;

		if (!(length >= 0))
			continue;
		strips[cell] = (Strip){length, cell, cell, GRAPH_NONE, true};
		for (size_t k = 0; k < finder->edges.count; k++)
		{
			const uint32_t beyond =
				graph_right_face(finder->graph, finder->edges.items[k]);

			if (strips[beyond].is_joined)
				join_strips(strips, roots, cell, beyond);
		}
		strip = &strips[set_root(roots, cell)];
		if (strip->length == 0 ||
			strip->length < CRACK_ASPECT * ASPECT_SLACK * finder->widths[cell])
			continue;
		for (; strip->head != GRAPH_NONE;
			 strip->head = strips[strip->head].next)
			finder->is_at_fault[strip->head] =
				finder->is_in_crack[strip->head] = true;
		found = true;
	}
	host_release(host, cells.items);
	host_release(host, roots);
	host_release(host, strips);
	return found;
}

static NarrowGaps
collect_gaps(const GapFinder *finder)
{
	const FaceSets sets = connect_faces(finder, true);
	NarrowGaps gaps = {.gap_of = sets.roots, .widths = finder->widths};
	NumberList roots = {0};

	for (uint32_t face = 0; face < finder->face_count; face++)
	{
		if (sets.roots[face] == face)
			*ARRAY_PUSH(finder->host, roots) = face;
	}
	for (uint32_t i = 0; i < roots.count; i++)
	{
		NarrowGap gap = {(uint32_t) gaps.cells.count};

		for (uint32_t face = roots.items[i]; face != GRAPH_NONE;
			 face = sets.next[face], gap.count++)
		{
			*ARRAY_PUSH(finder->host, gaps.cells) = face;
			gaps.gap_of[face] = i;
			gap.is_crack |= finder->is_in_crack[face];
		}
		*ARRAY_PUSH(finder->host, gaps.list) = gap;
	}
	return gaps;
}

NarrowGaps
find_narrow_gaps(const GapSearch *search, const CutGraph *ground)
{
	Host *host = search->gauge.host;
	const uint32_t count = (uint32_t) ground->graph->faces.count;
	GapFinder finder = {search,
						ground,
						host,
						ground->graph,
						count,
						.widths = host_allocate(host, count * sizeof(double)),
						.is_unsure = host_allocate_zeros(host, count),
						.is_at_fault = host_allocate_zeros(host, count),
						.is_in_crack = host_allocate_zeros(host, count)};

	for (uint32_t face = 0; face < count; face++)
		finder.widths[face] = face == OUTER_FACE || ground->is_covered[face]
								  ? INFINITY
								  : measure_cell(&finder, face);
	mark_closed_gaps(&finder, false);
	if (mark_cracks(&finder))
		mark_closed_gaps(&finder, true);
	return collect_gaps(&finder);
}
