/*
 * guarantees.c
 *	  Holds the graph of some figures to the guarantees in graph/graph.h.
 */
#include "support/guarantees.h"

#include <stdlib.h>

#include "geometry/orientation.h"
#include "graph/extract.h"
#include "valid/validate.h"
#include "oracle/distance.h"
#include "oracle/oracle.h"
#include "support/agreement.h"
#include "support/check.h"
#include "support/disguise.h"

/* The oracle judges graphs of up to so many edges. */
#define ORACLE_EDGES 150
#define SAMPLES 10

GraphTally graph_tally;

typedef struct BuiltGraph
{
	TestHost work;
	uint32_t count;
	Subject **subjects;
	Prepared **inputs;
	Graph graph;
} BuiltGraph;

static void
build(BuiltGraph *built, const Figure *layer)
{
	*built = (BuiltGraph){test_host(), (uint32_t) layer->count,
						  calloc(layer->count + 1, sizeof(Subject *)),
						  calloc(layer->count + 1, sizeof(Prepared *))};
	for (uint32_t i = 0; i < built->count; i++)
	{
		built->subjects[i] = subject_of(layer->parts[i], "");
		built->inputs[i] = built->subjects[i]->prepared;
	}
	built->graph = graph_build(&built->work.host, built->inputs, built->count);
}

static void
demolish(BuiltGraph *built)
{
	graph_free(&built->graph);
	REQUIRE(built->work.block_count == 0);
	for (uint32_t i = 0; i < built->count; i++)
		subject_free(built->subjects[i]);
	free(built->subjects);
	free(built->inputs);
}

static void
get_ends(const Graph *graph, uint32_t edge, Vertex ends[2])
{
	ends[0] = graph_origin(graph, 2 * edge)->at;
	ends[1] = graph_origin(graph, 2 * edge + 1)->at;
}

static bool
edges_meet_only_at_nodes(const Graph *graph)
{
	for (uint32_t i = 0; i < graph->edges.count; i++)
	{
		Vertex a[2];
		Vertex b[2];

		get_ends(graph, i, a);
		for (uint32_t j = i + 1; j < graph->edges.count; j++)
		{
			Intersection meeting;

			get_ends(graph, j, b);
			if (vertex_compare(b[0], a[1]) >= 0)
				break;
			if (!box_intersects(box_of_segment(a[0], a[1]),
								box_of_segment(b[0], b[1])))
				continue;
			meeting = segments_intersect_by_signs(a, b);
			if (meeting != 0 &&
				!(meeting == (INTERSECT_A_START | INTERSECT_B_START) &&
				  vertex_equal(a[0], b[0])) &&
				!(meeting == (INTERSECT_A_END | INTERSECT_B_END) &&
				  vertex_equal(a[1], b[1])))
				return false;
		}
	}
	return true;
}

static bool
edges_follow_their_sources(const Graph *graph, Length precision)
{
	for (uint32_t i = 0; i < graph->half_edges.count; i++)
	{
		const Vertex at = graph_origin(graph, i)->at;
		uint32_t count;
		const EdgeSource *sources = graph_sources(graph, i, &count);

		for (uint32_t j = 0; j < count; j++)
		{
			const Vertex *ends = &graph_source_chain(graph, &sources[j])
									  ->vertices[sources[j].segment];
			const Figure segment = {
				FIGURE_LINE, 2,
				(Position[]){{ends[0].x, ends[0].y}, {ends[1].x, ends[1].y}}};

			if (distance_to_outline(&segment, (Spot){at.x, at.y}) > precision)
				return false;
		}
	}
	return true;
}

static int
depth_in(GraphCover cover, uint32_t input)
{
	for (uint32_t i = 0; i < cover.count; i++)
	{
		if (cover.items[i].input == input)
			return cover.items[i].depth;
	}
	return 0;
}

/* The figure of the chosen faces, or NULL if that is invalid. */
static Figure *
extract_if_valid(Graph *graph, const bool *is_chosen)
{
	uint32_t *faces = calloc(graph->faces.count, sizeof(uint32_t));
	size_t count = 0;
	Subject *subject;
	Figure *figure;
	ValidityFaultList faults;

	for (uint32_t i = 0; i < graph->faces.count; i++)
	{
		if (is_chosen[i])
			faces[count++] = i;
	}
	subject =
		subject_adopt(graph->host, graph_extract(graph, faces, count, 0));
	figure = figure_of_shape(&subject->shape);
	faults = validate_shape(graph->host, &subject->shape, NULL, 1);
	host_release(graph->host, faults.items);
	subject_free(subject);
	free(faces);
	if (faults.count == 0 &&
		(graph->edges.count > ORACLE_EDGES || oracle_is_valid(figure)))
		return figure;
	figure_free(figure);
	return NULL;
}

/*
 * Samples that are too near a segment for rounding to be ignored tell nothing.
 */
static bool
samples_agree(Random *random, const Figure *area, const Figure *found,
			  Length precision)
{
	const Bounds bounds = figure_bounds(area);

	for (int i = 0; i < SAMPLES; i++)
	{
		const Spot spot = {bounds.low.x + random_fraction(random) *
											  (bounds.high.x - bounds.low.x),
						   bounds.low.y + random_fraction(random) *
											  (bounds.high.y - bounds.low.y)};

		if (distance_to_outline(area, spot) > precision &&
			(distance_to_figure(area, spot) == 0) !=
				(distance_to_figure(found, spot) == 0))
			return false;
	}
	return true;
}

/* The faces that a valid input covers are its area. */
static const char *
find_wrong_cover(Random *random, Graph *graph, const Figure *layer,
				 bool is_exact)
{
	const uint32_t input = (uint32_t) random_below(random, graph->input_count);
	Figure *area = figure_extract(layer->parts[input], FIGURE_POLYGON);
	bool *is_chosen = calloc(graph->faces.count, sizeof(bool));
	const char *mistake = NULL;
	Figure *found;

	for (uint32_t i = 0; i < graph->faces.count; i++)
		is_chosen[i] = depth_in(graph_face_cover(graph, i), input) != 0;
	found = extract_if_valid(graph, is_chosen);
	if (found == NULL)
		mistake = "the faces of an input are invalid";
	else if (area->count > 0 && oracle_is_valid(area))
	{
		if (is_exact && graph->edges.count <= ORACLE_EDGES)
		{
			graph_tally.exact_inputs++;
			if (strcmp(oracle_relate(area, found).matrix[0], "2FFF1FFF2") != 0)
				mistake = "an input is not the faces that it covers";
		}
		else if (!samples_agree(random, area, found, figure_precision(layer)))
			mistake = "a sampled point has the wrong cover";
	}
	if (found != NULL)
		figure_free(found);
	figure_free(area);
	free(is_chosen);
	return mistake;
}

/* Parts the bounded faces at random into two sets. */
static const char *
find_wrong_extraction(Random *random, Graph *graph)
{
	const int odds = random_between(random, 2, 8);
	bool *is_chosen = calloc(graph->faces.count, sizeof(bool));
	const char *mistake = NULL;
	Figure *sets[2];

	for (int set = 0; set < 2; set++)
	{
		for (uint32_t i = OUTER_FACE + 1; i < graph->faces.count; i++)
			is_chosen[i] =
				set == 0 ? random_one_in(random, odds) : !is_chosen[i];
		sets[set] = extract_if_valid(graph, is_chosen);
	}
	if (sets[0] == NULL || sets[1] == NULL)
		mistake = "a set of faces is invalid";
	else if (graph->edges.count <= ORACLE_EDGES &&
			 oracle_relate(sets[0], sets[1]).matrix[0][CELL_II] != 'F')
		mistake = "two sets of faces overlap";
	for (int set = 0; set < 2; set++)
	{
		if (sets[set] != NULL)
			figure_free(sets[set]);
	}
	free(is_chosen);
	return mistake;
}

/* The other's inputs are in the opposite order. */
static bool
graphs_agree(const Graph *graph, const Graph *other, bool compares_covers)
{
	if (graph->nodes.count != other->nodes.count ||
		graph->edges.count != other->edges.count)
		return false;
	for (uint32_t i = 0; i < graph->half_edges.count; i++)
	{
		if (!vertex_equal(graph_origin(graph, i)->at,
						  graph_origin(other, i)->at) ||
			graph_left_face(graph, i) != graph_left_face(other, i) ||
			graph->edges.items[i / 2].source_count !=
				other->edges.items[i / 2].source_count)
			return false;
	}
	for (uint32_t i = 0; compares_covers && i < graph->faces.count; i++)
	{
		const GraphCover a = graph_face_cover(graph, i);
		const GraphCover b = graph_face_cover(other, i);

		if (a.count != b.count)
			return false;
		for (uint32_t j = 0; j < a.count; j++)
		{
			const InputDepth twin = b.items[b.count - 1 - j];

			if (a.items[j].input + twin.input != graph->input_count - 1 ||
				a.items[j].depth != twin.depth)
				return false;
		}
	}
	return true;
}

/* Which side of an invalid ring is its inside may depend on its direction. */
static bool
ignores_order(Random *random, const Graph *graph, const Figure *layer)
{
	Figure *rewritten = figure_new(FIGURE_COLLECTION);
	bool all_valid = true;
	BuiltGraph other;
	bool agrees;

	for (size_t i = layer->count; i-- > 0;)
	{
		Figure *part = figure_copy(layer->parts[i]);

		disguise(random, part);
		figure_add_part(rewritten, part);
		all_valid = all_valid && oracle_is_fit(layer->parts[i]);
	}
	build(&other, rewritten);
	agrees = graphs_agree(graph, &other.graph, all_valid);
	demolish(&other);
	figure_free(rewritten);
	return agrees;
}

static int
compare_with_node(const void *vertex, const void *node)
{
	return vertex_compare(*(const Vertex *) vertex,
						  ((const GraphNode *) node)->at);
}

static bool
keeps_vertices(const Graph *graph)
{
	for (uint32_t i = 0; i < graph->input_count; i++)
	{
		for (uint32_t j = 0; j < graph->inputs[i]->chain_count; j++)
		{
			const Chain *chain = &graph->inputs[i]->chains[j];

			for (uint32_t k = 0; k <= chain->segments; k++)
			{
				if (graph->nodes.count == 0 ||
					bsearch(&chain->vertices[k], graph->nodes.items,
							graph->nodes.count, sizeof(GraphNode),
							compare_with_node) == NULL)
					return false;
			}
		}
	}
	return true;
}

const char *
find_broken_guarantee(Random *random, const Figure *layer)
{
	BuiltGraph built;
	Graph *graph = &built.graph;
	const char *mistake = NULL;
	bool is_exact;

	build(&built, layer);
	is_exact = graph->routes == NULL;
	graph_tally.rounded += !is_exact;
	graph_tally.with_moves += !keeps_vertices(graph);

	if (!edges_meet_only_at_nodes(graph))
		mistake = "edges meet where there is no node";
	else if (!edges_follow_their_sources(graph, figure_precision(layer)))
		mistake = "an edge is far from its source";
	else if (!ignores_order(random, graph, layer))
		mistake = "the graph depends on how the inputs are written";
	for (int i = 0; mistake == NULL && i < 2 && layer->count > 0; i++)
		mistake = find_wrong_cover(random, graph, layer, is_exact);
	if (mistake == NULL)
		mistake = find_wrong_extraction(random, graph);
	demolish(&built);
	return mistake;
}
