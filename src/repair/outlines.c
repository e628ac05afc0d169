/*
 * outlines.c
 *	  Turns the faces that each row holds into its new rings.
 *
 * The graph has a node at every crossing, but a row must gain as few vertices
 * as can be.  So where a ring runs straight through a node, along one input
 * segment, the node is left out unless some other ring turns there and the two
 * must match.  That is how a row comes back to its neighbours' very vertices.
 */
#include "repair/coverage.h"

#include "graph/derive.h"
#include "graph/extract.h"

#define SEVERAL_ROWS (NO_ROW - 1)

/* How many doubles away a node may be put, to keep clear of a frozen row. */
#define MAX_NUDGE 3

/* One ring's way through one node. */
typedef struct Passage
{
	uint32_t node;
	uint32_t out; /* the half-edge that it leaves by */

	/* The segment that it runs along, with the row on its left; or NULLs. */
	const Vertex *from;
	const Vertex *to;
} Passage;

typedef struct TracedRing
{
	uint32_t row;
	size_t first; /* in passages */
	uint32_t length;
	bool is_shell;
} TracedRing;

typedef struct NodeState
{
	Vertex at;
	uint32_t turning_row; /* or NO_ROW, or SEVERAL_ROWS */
	bool is_new;		  /* a ring has a new edge there */
	bool is_required;	  /* of the rings that run straight through */
	bool is_fixed;		  /* a frozen row turns there */
} NodeState;

typedef struct Outliner
{
	Coverage *coverage;
	Graph *graph;
	ARRAY(TracedRing) rings; /* by row */
	ARRAY(Passage) passages;
	NodeState *nodes;
	bool *is_outline; /* by half-edge */
	PairMap bent;	  /* segments that some row no longer follows exactly */
	ARRAY(Vertex) ring;
} Outliner;

static const EdgeSource *
source_of_row(const Graph *graph, uint32_t edge, uint32_t row)
{
	uint32_t count;
	const EdgeSource *sources = graph_sources(graph, edge, &count);

	for (uint32_t i = 0; i < count; i++)
	{
		if (sources[i].input == row)
			return &sources[i];
	}
	return NULL;
}

static bool
is_same_segment(const EdgeSource *a, const EdgeSource *b)
{
	return a->input == b->input && a->chain == b->chain &&
		   a->segment == b->segment;
}

static bool
ends_at(const Graph *graph, const EdgeSource *source, Vertex at)
{
	return source != NULL &&
		   (vertex_equal(source_segment(graph, source)[0], at) ||
			vertex_equal(source_segment(graph, source)[1], at));
}

/* The source of the edge out that the edge in has too, or NULL. */
static const EdgeSource *
straight_source(const Graph *graph, uint32_t row, uint32_t in, uint32_t out)
{
	const EdgeSource *own_in = source_of_row(graph, in, row);
	const EdgeSource *own_out = source_of_row(graph, out, row);
	uint32_t in_count;
	uint32_t out_count;
	const EdgeSource *ins = graph_sources(graph, in, &in_count);
	const EdgeSource *outs = graph_sources(graph, out, &out_count);

	if (own_in != NULL && own_out != NULL)
		return is_same_segment(own_in, own_out) ? own_out : NULL;
	if (ends_at(graph, own_in, edge_start(graph, out)) ||
		ends_at(graph, own_out, edge_start(graph, out)))
		return NULL;
	for (uint32_t i = 0; i < in_count; i++)
	{
		for (uint32_t k = 0; k < out_count; k++)
		{
			if (is_same_segment(&ins[i], &outs[k]))
				return &outs[k];
		}
	}
	return NULL;
}

static bool
is_new_edge(const Coverage *coverage, uint32_t row, uint32_t edge)
{
	return claim_of(coverage, graph_left_face(&coverage->graph, edge), row) ==
			   NULL ||
		   claim_of(coverage, graph_right_face(&coverage->graph, edge), row) !=
			   NULL;
}

static void
note_turn(NodeState *node, uint32_t row)
{
	node->turning_row = node->turning_row == NO_ROW || node->turning_row == row
							? row
							: SEVERAL_ROWS;
}

static Passage
find_passage(const Graph *graph, uint32_t row, uint32_t in, uint32_t out)
{
	const EdgeSource *source = straight_source(graph, row, in, out);
	Passage passage = {graph->half_edges.items[out].origin, out};

	if (source != NULL)
	{
		const bool is_along = source->is_forward == (out % 2 == 0);

		passage.from = source_segment(graph, source) + !is_along;
		passage.to = source_segment(graph, source) + is_along;
	}
	return passage;
}

static void
note_passage(Outliner *outliner, uint32_t row, uint32_t in, Passage passage)
{
	const Coverage *coverage = outliner->coverage;
	NodeState *node = &outliner->nodes[passage.node];

	*ARRAY_PUSH(coverage->host, outliner->passages) = passage;
	node->is_fixed |= passage.from == NULL && coverage->rows[row].is_frozen;
	if (is_filtered(&coverage->rows[row]))
		return;
	outliner->is_outline[passage.out] = true;
	node->is_new |= is_new_edge(coverage, row, in) ||
					is_new_edge(coverage, row, passage.out);
	if (passage.from == NULL)
		note_turn(node, row);
}

static void
trace_ring(Outliner *outliner, uint32_t row, const uint32_t *path,
		   uint32_t length)
{
	const Graph *graph = outliner->graph;
	uint32_t in = path[length - 1];
	Passage last = find_passage(graph, row, path[length - 2], in);

	for (uint32_t k = 0; k < length; in = path[k++])
	{
		Passage passage = find_passage(graph, row, in, path[k]);

		/* Rounding can give two segments that cross a short edge in common. */
		if (last.from != NULL && passage.from != last.from)
			passage.from = passage.to = NULL;
		host_poll_at(graph->host, outliner->passages.count);
		note_passage(outliner, row, in, passage);
		last = passage;
	}
}

static void
trace_row(Outliner *outliner, uint32_t row, NumberList faces)
{
	Host *host = outliner->coverage->host;
	GraphPolygons polygons =
		graph_trace(outliner->graph, faces.items, faces.count);

	for (size_t i = 0; i < polygons.rings.count; i++)
	{
		const GraphRing ring = polygons.rings.items[i];
		const uint32_t *path = &polygons.path.items[ring.first];

		*ARRAY_PUSH(host, outliner->rings) = (TracedRing){
			row, outliner->passages.count, ring.length, ring.is_shell};
		trace_ring(outliner, row, path, ring.length);
	}
	graph_polygons_free(host, &polygons);
}

static Passage *
passage_at(const Outliner *outliner, const TracedRing *ring, size_t step)
{
	return &outliner->passages.items[ring->first + step % ring->length];
}

/* 1 if the node is off the segment towards the row, -1 if away from it. */
static int
side_of_node(const Outliner *outliner, const Passage *passage)
{
	return orient(*passage->from, *passage->to,
				  outliner->nodes[passage->node].at);
}

/* Whether a ring that runs straight through another's corner must match it. */
static bool
must_match(const Outliner *outliner, const TracedRing *ring, uint32_t step)
{
	const Coverage *coverage = outliner->coverage;
	const Passage *passage = passage_at(outliner, ring, step);
	const NodeState *node = &outliner->nodes[passage->node];
	const uint32_t in =
		passage_at(outliner, ring, step + ring->length - 1)->out;
	const bool shares_in = outliner->is_outline[in ^ 1];
	const bool shares_out = outliner->is_outline[passage->out ^ 1];
	int side;

	/*
	 * Rounding can join two segments for a stretch, with no vertex at its end.
	 */
	if (node->turning_row == NO_ROW)
		return shares_in != shares_out && node->is_new;
	if (node->is_new)
		return true;
	if (node->turning_row == ring->row)
		return false;

	/* Rounding has closed a fault here, unless the node is on the segment. */
	side = side_of_node(outliner, passage);
	if (side == 0)
		return repairs(coverage, REPAIR_MATCHING_VERTICES);
	return side > 0 ? repairs(coverage, REPAIR_OVERLAPS)
					: repairs(coverage, REPAIR_NARROW_GAPS) &&
						  (shares_in || shares_out);
}

static bool
takes_part(const Outliner *outliner, const TracedRing *ring)
{
	return !is_filtered(&outliner->coverage->rows[ring->row]);
}

static void
require_matches(Outliner *outliner)
{
	for (size_t i = 0; i < outliner->rings.count; i++)
	{
		const TracedRing *ring = &outliner->rings.items[i];

		for (uint32_t k = 0; k < ring->length && takes_part(outliner, ring);
			 k++)
		{
			const Passage *passage = passage_at(outliner, ring, k);

			host_poll_at(outliner->coverage->host, ring->first + k);
			if (passage->from != NULL && must_match(outliner, ring, k))
				outliner->nodes[passage->node].is_required = true;
		}
	}
}

/* An input's chains are few beside its segments, so this seldom collides. */
static uint32_t
segment_hash(const EdgeSource *source)
{
	return source->chain * 0x9E3779B1U + source->segment;
}

static void
mark_bent_segments(Outliner *outliner, const GraphNode *node)
{
	const Graph *graph = outliner->graph;

	for (uint32_t i = 0; i < node->degree; i++)
	{
		const uint32_t edge = graph->around.items[node->first + i];
		uint32_t count;
		const EdgeSource *sources = graph_sources(graph, edge, &count);

		for (uint32_t k = 0; k < count; k++)
		{
			const Vertex *ends = source_segment(graph, &sources[k]);

			if ((outliner->is_outline[edge] ||
				 outliner->is_outline[edge ^ 1]) &&
				orient(ends[0], ends[1], node->at) != 0)
				pair_map_add(graph->host, &outliner->bent, sources[k].input,
							 segment_hash(&sources[k]));
		}
	}
}

static bool
runs_along_bent_segment(const Outliner *outliner, const Passage *passage)
{
	uint32_t count;
	const EdgeSource *sources =
		graph_sources(outliner->graph, passage->out, &count);

	for (uint32_t i = 0; i < count; i++)
	{
		if (pair_map_find(&outliner->bent, sources[i].input,
						  segment_hash(&sources[i])) != NO_PAIR)
			return true;
	}
	return false;
}

/* A segment that bends to a rounded node must keep to the corners on it. */
static void
require_corners_on_bent_segments(Outliner *outliner)
{
	const Graph *graph = outliner->graph;
	uint32_t bent_count;

	for (size_t i = 0; i < graph->nodes.count; i++)
	{
		const NodeState *node = &outliner->nodes[i];

		host_poll_at(graph->host, i);
		if (node->is_required || (node->is_new && node->turning_row != NO_ROW))
			mark_bent_segments(outliner, &graph->nodes.items[i]);
	}
	do
	{
		bent_count = outliner->bent.count;
		for (size_t i = 0; i < outliner->passages.count && bent_count > 0; i++)
		{
			const Passage *passage = &outliner->passages.items[i];
			NodeState *node = &outliner->nodes[passage->node];

			host_poll_at(graph->host, i);
			if (passage->from == NULL || node->is_required ||
				node->turning_row == NO_ROW ||
				!runs_along_bent_segment(outliner, passage))
				continue;
			node->is_required = true;
			mark_bent_segments(outliner, &graph->nodes.items[passage->node]);
		}
	} while (outliner->bent.count > bent_count);
}

static double
next_double(double value, int direction)
{
	return direction == 0 ? value : nextafter(value, direction * DBL_MAX);
}

/* Moves a new corner to the given side of a segment, or onto it. */
static void
nudge_node(Outliner *outliner, const Passage *passage, int side)
{
	NodeState *node = &outliner->nodes[passage->node];
	const Vertex from = *passage->from;
	const Vertex to = *passage->to;
	const int right = side * ((from.y > to.y) - (from.y < to.y));
	const int up = side * ((to.x > from.x) - (to.x < from.x));

	for (int i = 0; i < MAX_NUDGE && !node->is_fixed &&
					side_of_node(outliner, passage) == -side;
		 i++)
		node->at = (Vertex){next_double(node->at.x, right),
							next_double(node->at.y, up)};
}

/*
 * A frozen row gains no vertex, so a rounded corner on one of its segments
 * leaves a sliver.  That is put outside the row, unless it would be a new gap.
 * Steps start to end of the ring run along the segment.
 */
static void
keep_clear_of_segment(Outliner *outliner, const TracedRing *ring,
					  uint32_t start, uint32_t end)
{
	Coverage *coverage = outliner->coverage;
	const CoverageRow *row = &coverage->rows[ring->row];
	int side = is_filtered(row) ? -1 : 1;
	bool has_sliver = false;

	for (uint32_t k = start; k < end; k++)
	{
		const uint32_t beyond = graph_right_face(
			outliner->graph, passage_at(outliner, ring, k)->out);

		if (graph_face_cover(outliner->graph, beyond).count == 0)
			side = -1;
	}
	for (uint32_t k = start + 1; k < end; k++)
	{
		const Passage *passage = passage_at(outliner, ring, k);
		const NodeState *node = &outliner->nodes[passage->node];

		if (!node->is_new || node->turning_row == NO_ROW)
			continue;
		nudge_node(outliner, passage, side);
		has_sliver |= side_of_node(outliner, passage) < 0;
	}
	if (has_sliver && !is_filtered(row) &&
		repairs(coverage, REPAIR_NARROW_GAPS))
		coverage->left[row->obstacle]++;
}

static void
keep_clear_of_ring(Outliner *outliner, const TracedRing *ring)
{
	for (uint32_t start = 0; start < ring->length; start++)
	{
		uint32_t end = start + 1;

		host_poll_at(outliner->coverage->host, ring->first + start);
		if (passage_at(outliner, ring, start)->from != NULL)
			continue;
		while (passage_at(outliner, ring, end)->from != NULL)
			end++;
		keep_clear_of_segment(outliner, ring, start, end);
	}
}

static bool
differs_from_start(const Outliner *outliner, const TracedRing *rings,
				   size_t count)
{
	const Coverage *coverage = outliner->coverage;

	for (size_t i = 0; i < count; i++)
	{
		for (uint32_t k = 0; k < rings[i].length; k++)
		{
			const Passage *passage = passage_at(outliner, &rings[i], k);
			const NodeState *node = &outliner->nodes[passage->node];

			if (passage->from != NULL
					? node->is_required
					: !vertex_equal(
						  node->at,
						  outliner->graph->nodes.items[passage->node].at))
				return true;
			if (node->is_new &&
				is_new_edge(coverage, rings->row, passage->out))
				return true;
		}
	}
	return has_lost_a_face(coverage, rings->row);
}

/* False if too few vertices are left. */
static bool
list_vertices(Outliner *outliner, const TracedRing *ring)
{
	Host *host = outliner->coverage->host;

	outliner->ring.count = 0;
	for (uint32_t k = 0; k < ring->length; k++)
	{
		const Passage *passage = passage_at(outliner, ring, k);
		const NodeState *node = &outliner->nodes[passage->node];

		if ((passage->from == NULL || node->is_required) &&
			(outliner->ring.count == 0 ||
			 !vertex_equal(node->at,
						   outliner->ring.items[outliner->ring.count - 1])))
			*ARRAY_PUSH(host, outliner->ring) = node->at;
	}
	if (outliner->ring.count >= 3)
	{
		const Vertex first = outliner->ring.items[0];

		if (!vertex_equal(first,
						  outliner->ring.items[outliner->ring.count - 1]))
			*ARRAY_PUSH(host, outliner->ring) = first;
	}
	return outliner->ring.count > 3;
}

static StoredShape
write_polygons(Outliner *outliner, const TracedRing *rings, size_t count)
{
	const Coverage *coverage = outliner->coverage;
	Builder builder =
		builder_start(coverage->host, coverage->rows[rings->row].start.srid);
	const size_t whole = builder_open(&builder, SHAPE_MULTIPOLYGON);
	size_t polygon_count = 0;

	for (size_t shell = 0; shell < count; shell++)
	{
		size_t ring_count = 0;
		size_t polygon;

		if (!rings[shell].is_shell || !list_vertices(outliner, &rings[shell]))
			continue;
		polygon = builder_open(&builder, SHAPE_POLYGON);
		for (size_t i = shell; i == shell || (i < count && !rings[i].is_shell);
			 i++)
		{
			if (i > shell && !list_vertices(outliner, &rings[i]))
				continue;
			builder_add_ring(&builder, outliner->ring.items,
							 outliner->ring.count);
			ring_count++;
		}
		builder_close(&builder, polygon, ring_count);
		polygon_count++;
	}
	builder_close(&builder, whole, polygon_count);
	return builder_finish(&builder);
}

/* A proposal that stays the same need not be verified again. */
static void
replace_proposal(Host *host, Proposal *proposal, StoredShape linear)
{
	if (linear.size == proposal->linear.size &&
		(linear.size == 0 ||
		 memcmp(linear.bytes, proposal->linear.bytes, linear.size) == 0))
	{
		host_release(host, linear.bytes);
		return;
	}
	prepared_free(proposal->area);
	host_release(host, proposal->linear.bytes);
	host_release(host, proposal->restored.bytes);
	*proposal = (Proposal){linear};
}

static void
add_lender(Host *host, NumberList *lenders, uint32_t row)
{
	for (size_t i = lenders->count; i-- > 0;)
	{
		if (lenders->items[i] == row)
			return;
	}
	*ARRAY_PUSH(host, *lenders) = row;
}

static void
list_lenders(const Outliner *outliner, const TracedRing *ring)
{
	const Coverage *coverage = outliner->coverage;

	for (uint32_t k = 0; k < ring->length; k++)
	{
		const Passage *passage = passage_at(outliner, ring, k);
		uint32_t count;
		const EdgeSource *sources =
			graph_sources(outliner->graph, passage->out, &count);

		for (uint32_t i = 0;
			 i < count && outliner->nodes[passage->node].is_new; i++)
		{
			const uint32_t input = sources[i].input;

			if (input < coverage->row_count && input != ring->row &&
				has_curves(&coverage->rows[input]))
				add_lender(coverage->host, &coverage->rows[ring->row].lenders,
						   input);
		}
	}
}

static void
write_proposals(Outliner *outliner)
{
	const Coverage *coverage = outliner->coverage;
	const TracedRing *rings = outliner->rings.items;

	for (size_t start = 0, end = 0; start < outliner->rings.count; start = end)
	{
		CoverageRow *row = &coverage->rows[rings[start].row];

		coverage->host->poll(coverage->host);
		while (end < outliner->rings.count &&
			   rings[end].row == rings[start].row)
			list_lenders(outliner, &rings[end++]);
		replace_proposal(
			coverage->host, &row->proposal,
			!row->is_frozen &&
					differs_from_start(outliner, &rings[start], end - start)
				? write_polygons(outliner, &rings[start], end - start)
				: NO_SHAPE);
	}
}

void
propose_outlines(Coverage *coverage)
{
	Host *host = coverage->host;
	Graph *graph = &coverage->graph;
	Outliner outliner = {
		coverage, graph,
		.nodes =
			host_allocate(host, (graph->nodes.count + 1) * sizeof(NodeState)),
		.is_outline = host_allocate_zeros(host, graph->half_edges.count + 1)};
	NumberList faces = {0};

	for (size_t i = 0; i < graph->nodes.count; i++)
		outliner.nodes[i] = (NodeState){graph->nodes.items[i].at, NO_ROW};
	for (uint32_t row = 0; row < coverage->row_count; row++)
	{
		list_held_faces(coverage, row, &faces);
		if (faces.count > 0)
			trace_row(&outliner, row, faces);
	}
	require_matches(&outliner);
	require_corners_on_bent_segments(&outliner);
	for (size_t i = 0; i < outliner.rings.count; i++)
	{
		if (coverage->rows[outliner.rings.items[i].row].is_frozen)
			keep_clear_of_ring(&outliner, &outliner.rings.items[i]);
	}
	write_proposals(&outliner);

	host_release(host, faces.items);
	host_release(host, outliner.rings.items);
	host_release(host, outliner.passages.items);
	host_release(host, outliner.nodes);
	host_release(host, outliner.is_outline);
	host_release(host, outliner.bent.slots);
	host_release(host, outliner.ring.items);
}
