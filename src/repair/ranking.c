/*
 * ranking.c
 *	  Puts the rows in the order in which they yield to each other.
 *
 * Priority comes first.  Then a row yields if it is outvoted: where other rows
 * agree on a vertex at a fault, it has one of its own nearby.  Last, the
 * larger row yields, as an overlap is the smaller share of it.
 */
#include "repair/coverage.h"

#include "index/hilbert.h"
#include "index/nearest_first.h"

/* Of its longer edge: a vertex further from another is not that one, moved. */
#define MAX_TWIN_SHARE 0.5

/* A row with more of it under others is misplaced, and not merely off. */
#define MAX_OFF_SHARE 0.25

/* A vertex that only one row has. */
typedef struct LoneVertex
{
	Vertex at;
	uint32_t row;
	double range; /* within which it may stand for another */
} LoneVertex;

/* What the rows' segments do at a node. */
typedef struct NodeUse
{
	uint32_t row; /* one that has it as a vertex, or NO_ROW */
	bool is_shared;
	bool is_at_fault;
	bool is_loose;	/* an edge there lacks a row on its other side */
	double longest; /* of the segments that end there */
} NodeUse;

typedef struct Ballot
{
	Coverage *coverage;
	ARRAY(LoneVertex) lone;
	NumberList shared; /* nodes, at faults */
	BoxTree tree;	   /* of the lone vertices */
	Vertex at;
	LocalScale scale;
} Ballot;

static bool
face_is_at_fault(const Coverage *coverage, uint32_t face)
{
	return graph_face_cover(&coverage->graph, face).count > 1 ||
		   (coverage->gaps.gap_of != NULL &&
			coverage->gaps.gap_of[face] != GRAPH_NONE);
}

static NodeUse
use_of_node(const Coverage *coverage, const GraphNode *node)
{
	const Graph *graph = &coverage->graph;
	const LocalScale scale = gauge_scale(&coverage->search.gauge, node->at);
	NodeUse use = {NO_ROW};

	for (uint32_t i = 0; i < node->degree; i++)
	{
		const uint32_t edge = graph->around.items[node->first + i];
		uint32_t count;
		const EdgeSource *sources = graph_sources(graph, edge, &count);

		use.is_at_fault |=
			face_is_at_fault(coverage, graph_left_face(graph, edge));
		use.is_loose |= count == 1 && sources->input < coverage->row_count;
		for (uint32_t k = 0; k < count; k++)
		{
			const Vertex *ends = source_segment(graph, &sources[k]);

			if (sources[k].input == coverage->row_count ||
				!(vertex_equal(ends[0], node->at) ||
				  vertex_equal(ends[1], node->at)))
				continue;
			use.is_shared |= use.row != NO_ROW && use.row != sources[k].input;
			use.row = sources[k].input;
			use.longest =
				greater(use.longest,
						step_length(scaled_step(scale, ends[0], ends[1])));
		}
	}
	return use;
}

static bool
row_has_node(const Graph *graph, uint32_t row, const GraphNode *node)
{
	for (uint32_t i = 0; i < node->degree; i++)
	{
		uint32_t count;
		const EdgeSource *sources =
			graph_sources(graph, graph->around.items[node->first + i], &count);

		for (uint32_t k = 0; k < count; k++)
		{
			if (sources[k].input == row &&
				vertex_equal(*source_segment(graph, &sources[k]), node->at))
				return true;
		}
	}
	return false;
}

static Box
box_of_lone_vertex(const void *vertex)
{
	return box_of_vertex(((const LoneVertex *) vertex)->at);
}

static void
gather_vertices(Ballot *ballot)
{
	const Coverage *coverage = ballot->coverage;
	Host *host = coverage->host;

	for (uint32_t i = 0; i < coverage->graph.nodes.count; i++)
	{
		const GraphNode *node = &coverage->graph.nodes.items[i];
		const NodeUse use = use_of_node(coverage, node);

		host_poll_at(host, i);
		if (use.is_shared && use.is_at_fault && use.is_loose)
			*ARRAY_PUSH(host, ballot->shared) = i;
		else if (!use.is_shared && use.row != NO_ROW)
			*ARRAY_PUSH(host, ballot->lone) =
				(LoneVertex){node->at, use.row, MAX_TWIN_SHARE * use.longest};
	}
	if (ballot->shared.count == 0)
		return;
	hilbert_sort(host, ballot->lone.items, ballot->lone.count,
				 sizeof(LoneVertex), box_of_lone_vertex);
	boxtree_start(&ballot->tree,
				  host_allocate(host, boxtree_size(ballot->lone.count)));
	for (size_t i = 0; i < ballot->lone.count; i++)
		boxtree_add(&ballot->tree, box_of_vertex(ballot->lone.items[i].at));
	boxtree_finish(&ballot->tree);
}

static double
distance_to_box(void *context, Box box, uint32_t first, uint32_t last)
{
	const Ballot *ballot = context;

	return step_length(
		scaled_step(ballot->scale, (Vertex){0, 0}, box_gap(box, ballot->at)));
}

/* A shared vertex votes against the row of the nearest lone one. */
static void
cast_vote(Ballot *ballot, const GraphNode *node)
{
	Coverage *coverage = ballot->coverage;
	const LoneVertex *nearest = NULL;
	double least = coverage->search.tolerance;
	NearestBoxSearch search;
	uint32_t item;

	ballot->at = node->at;
	ballot->scale = gauge_scale(&coverage->search.gauge, node->at);
	boxtree_nearest_search(&ballot->tree, &search);
	while (
		boxtree_nearest_next(&search, least, distance_to_box, ballot, &item))
	{
		nearest = &ballot->lone.items[item];
		least = distance_to_box(ballot, box_of_vertex(nearest->at), 0, 0);
	}
	if (nearest != NULL && least <= nearest->range &&
		!row_has_node(&coverage->graph, nearest->row, node))
		coverage->rows[nearest->row].outvoted++;
}

static double
count_vertices(const Prepared *area)
{
	double count = 0;

	for (uint32_t i = 0; i < area->chain_count; i++)
		count += area->chains[i].segments;
	return count;
}

static double
overlapped_area(const Coverage *coverage, const CoverageRow *row)
{
	double area = 0;

	for (size_t i = 0; i < row->old_faces.count; i++)
	{
		const uint32_t face = row->old_faces.items[i];

		if (graph_face_cover(&coverage->graph, face).count > 1)
			area += coverage->faces[face].area;
	}
	return area;
}

static int
compare_standing(const void *a, const void *b, void *context)
{
	const CoverageRow *first = *(CoverageRow *const *) a;
	const CoverageRow *second = *(CoverageRow *const *) b;

	if (first->given->priority != second->given->priority)
		return first->given->priority < second->given->priority ? -1 : 1;
	if (first->outvoted != second->outvoted)
		return first->outvoted > second->outvoted ? -1 : 1;
	if (first->size != second->size)
		return first->size > second->size ? -1 : 1;
	return (first < second) - (first > second);
}

void
rank_rows(Coverage *coverage)
{
	Host *host = coverage->host;
	Ballot ballot = {coverage};
	ARRAY(CoverageRow *) order = {0};

	gather_vertices(&ballot);
	for (size_t i = 0; i < ballot.shared.count; i++)
	{
		host_poll_at(host, i);
		cast_vote(&ballot,
				  &coverage->graph.nodes.items[ballot.shared.items[i]]);
	}
	for (uint32_t i = 0; i < coverage->row_count; i++)
	{
		CoverageRow *row = &coverage->rows[i];

		row->outvoted += row->given->votes;
		if (overlapped_area(coverage, row) > MAX_OFF_SHARE * row->size)
			row->outvoted = 0;
		if (row->outvoted > 0)
			row->outvoted /= count_vertices(row->area);
		*ARRAY_PUSH(host, order) = row;
	}
	ARRAY_SORT(host, order, compare_standing, NULL);
	for (uint32_t i = 0; i < order.count; i++)
		order.items[i]->rank = i;

	host_release(host, order.items);
	host_release(host, ballot.lone.items);
	host_release(host, ballot.shared.items);
	host_release(host, ballot.tree.nodes);
}
