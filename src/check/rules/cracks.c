/*
 * cracks.c
 *	  The rule against narrow gaps.  Closed ones are found as any gap is, and
 *	  cracks in the graph of the layer's outline.
 */
#include "postgres.h"

#include "index/disjoint_sets.h"
#include "repair/narrow_gaps.h"
#include "sphere/unproject.h"
#include "check/rules/gaps.h"

/* Of the tolerance: rounding and charts leave an edge nearer to its row. */
#define OWNER_SLACK 0x1p-8

typedef struct CrackFinder
{
	Pass *pass;
	GapSearch search;
	Chart chart;
	Prepared *inputs[2]; /* the outline, and the cuts */
	Graph graph;

	/* By edge: an item of the layer's index, once it is known. */
	uint32 *owners;
	NarrowGaps gaps;
} CrackFinder;

/* NULL if the rows leave no edge unshared. */
static Prepared *
trace_outline(CrackFinder *finder)
{
	Pass *pass = finder->pass;
	Host *host = finder->search.gauge.host;
	AreaCover *cover = palloc(sizeof(AreaCover));

	*cover = (AreaCover){{host}};
	for (pass->next_item = 0; pass_next(pass);)
		pass->metric->cover_add(cover, pass->shape);
	progress_stage(pass->layer->progress, "tracing the cracks in",
				   pass->layer->name, 0);
	return pass->metric->cover_outline(host, cover, pass->srid, pass->snap,
									   &finder->chart);
}

/* A point just inside the row that an edge of the outline is from. */
static Prepared *
probe_beyond(CrackFinder *finder, uint32 edge)
{
	Pass *pass = finder->pass;
	const Vertex from = edge_start(&finder->graph, edge);
	const Vertex to = edge_end(&finder->graph, edge);
	const double depth = (rounding_at(from) + rounding_at(to)) /
						 hypot(to.x - from.x, to.y - from.y);
	Vertex at = {from.x / 2 + to.x / 2 + depth * (to.y - from.y),
				 from.y / 2 + to.y / 2 - depth * (to.x - from.x)};

	if (!vertex_is_finite(at))
		at = from;
	if (finder->search.gauge.chart != NULL)
		at = chart_unproject_vertex(&finder->chart, at);
	return prepare_any_stored(pass->host,
							  derive_point(pass->host, pass->srid, at));
}

/* A re-check need not know of this search, as it stays within the margin. */
static uint32
find_owner(CrackFinder *finder, uint32 edge)
{
	Pass *pass = finder->pass;
	Layer *layer = pass->layer;
	Prepared *probe = probe_beyond(finder, edge);
	double least = INFINITY;
	uint32 owner = NO_OWNER;
	ItemSearch search;
	uint32 item;

	row_index_search(
		&layer->sound,
		pass->metric->expand(
			probe->box, 2 * greater(pass->snap, pass->metric->least_snap) +
							OWNER_SLACK * pass->tolerance),
		row_index_all(&layer->sound), &search);
	while (row_index_next(&search, &item))
	{
		Row *row = layer->sound_rows[item];
		double distance;

		if (!row_is_of(row, AREAS))
			continue;
		distance = pass->metric->distance(pass->host, probe,
										  pass_partner(pass, row), least);
		if (distance < least ||
			(distance == least && owner != NO_OWNER &&
			 row_precedes(layer, row, layer->sound_rows[owner])))
		{
			least = distance;
			owner = item;
		}
	}
	scratch_reset(layer->scratch);
	return owner;
}

static uint32
owner_beyond(void *context, uint32 edge)
{
	CrackFinder *finder = context;

	if (finder->owners[edge / 2] == NO_OWNER)
		finder->owners[edge / 2] = find_owner(finder, edge);
	return finder->owners[edge / 2];
}

static void
find_gaps(CrackFinder *finder)
{
	Host *host = finder->search.gauge.host;
	Graph *graph = &finder->graph;
	bool *is_covered;

	*graph = graph_build(host, finder->inputs, lengthof(finder->inputs));
	is_covered = host_allocate(host, graph->faces.count);
	for (uint32 face = 0; face < graph->faces.count; face++)
		is_covered[face] = graph_face_cover(graph, face).count > 0;
	finder->owners = host_allocate(host, graph->edges.count * sizeof(uint32));
	memset(finder->owners, 0xFF, graph->edges.count * sizeof(uint32));
	finder->gaps = find_narrow_gaps(
		&finder->search, &(CutGraph){graph, finder->inputs[1], is_covered,
									 owner_beyond, finder});
}

/*
 * Whether a strip is a crack depends on all the narrow ground that it is
 * joined to.  Returns the box of that, by face.
 */
static Box *
box_narrow_ground(const CrackFinder *finder)
{
	Host *host = finder->search.gauge.host;
	const Graph *graph = &finder->graph;
	const double *widths = finder->gaps.widths;
	uint32 *roots = disjoint_sets(host, graph->faces.count);
	Box *boxes = host_allocate(host, graph->faces.count * sizeof(Box));

	for (uint32 face = 0; face < graph->faces.count; face++)
		boxes[face] = EMPTY_BOX;
	for (uint32 edge = 0; edge < graph->half_edges.count; edge++)
	{
		const uint32 left = graph_left_face(graph, edge);
		const uint32 right = graph_right_face(graph, edge);

		host_poll_at(host, edge);
		if (isinf(widths[left]))
			continue;
		boxes[left] =
			box_union(boxes[left], box_of_vertex(edge_start(graph, edge)));
		if (!isinf(widths[right]))
			sets_unite(roots, left, right);
	}
	for (uint32 face = 0; face < graph->faces.count; face++)
		boxes[set_root(roots, face)] =
			box_union(boxes[set_root(roots, face)], boxes[face]);
	for (uint32 face = 0; face < graph->faces.count; face++)
		boxes[face] = boxes[set_root(roots, face)];
	return boxes;
}

/*
 * An item is marked with the number of the last crack that it was found along.
 */
static RowList
rows_along(CrackFinder *finder, uint32 number, uint32 *marks)
{
	Pass *pass = finder->pass;
	const NarrowGap gap = finder->gaps.list.items[number];
	const Graph *graph = &finder->graph;
	NumberList edges = {0};
	RowList rows = {0};

	for (uint32 i = 0; i < gap.count; i++)
		append_face_edges(graph, finder->gaps.cells.items[gap.first + i],
						  &edges);
	for (size_t i = 0; i < edges.count; i++)
	{
		const uint32 edge = edges.items[i];
		uint32 item;

		if (graph_face_cover(graph, graph_right_face(graph, edge)).count ==
				0 ||
			(item = owner_beyond(finder, edge)) == NO_OWNER ||
			marks[item] == number + 1)
			continue;
		marks[item] = number + 1;
		*ARRAY_PUSH(graph->host, rows) = pass->layer->sound_rows[item];
	}
	host_release(graph->host, edges.items);
	return rows;
}

static void
report_cracks(CrackFinder *finder)
{
	Pass *pass = finder->pass;
	const Gauge *gauge = &finder->search.gauge;
	const Box *ground = box_narrow_ground(finder);
	uint32 *marks = host_allocate_zeros(
		gauge->host, pass->layer->sound.tree.count * sizeof(uint32));

	/* A strip that is no crack may yet go on among rows that were not read. */
	for (uint32 face = 0;
		 face < finder->graph.faces.count && pass->faults->selection != NULL;
		 face++)
	{
		host_poll_at(gauge->host, face);
		if (!box_is_empty(ground[face]))
			depend_on_narrow_ground(pass, ground[face]);
	}
	for (uint32 i = 0; i < finder->gaps.list.count; i++)
	{
		const NarrowGap gap = finder->gaps.list.items[i];
		const uint32 *cells = &finder->gaps.cells.items[gap.first];
		RowList sides;

		/* A box in a chart says nothing of degrees. */
		scratch_next_row(pass->layer->scratch);
		if (!gap.is_crack ||
			!depend_on_narrow_ground(
				pass, gauge->chart != NULL ? WHOLE_PLANE : ground[cells[0]]))
			continue;
		sides = rows_along(finder, i, marks);
		report_crack(
			pass,
			gauge_extract(gauge, &finder->graph, cells, gap.count, pass->srid),
			sides);
		host_release(gauge->host, sides.items);
	}
}

void
check_narrow_gaps(Pass *pass)
{
	ContextHost lasting = context_host(pass->context);
	CrackFinder finder = {pass,
						  {{&lasting.host, pass->metric}, pass->tolerance}};

	if (pass->srid == NO_SRID)
		return;
	if (!pass->metric->has_straight_edges)
		finder.search.gauge.chart = &finder.chart;
	check_gaps(pass);
	MemoryContextSwitchTo(pass->context);
	finder.inputs[0] = trace_outline(&finder);
	if (finder.inputs[0] == NULL)
		return;

	/* A crack has a cut across each mouth. */
	finder.inputs[1] = find_cuts(&finder.search, finder.inputs[0]).lines;
	if (finder.inputs[1] == NULL)
		return;
	find_gaps(&finder);
	report_cracks(&finder);
}
