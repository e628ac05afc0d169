/*
 * overlay.c
 *	  Writes out the part of two shapes' graph that lies in given cells: the
 *	  jobs of JTS's OverlayLabeller, LineBuilder and IntersectionPointBuilder.
 */
#include "graph/overlay.h"

#include "graph/extract.h"

/* What the two shapes have at an edge or a node.  Shifted left by 1 for b. */
typedef enum IncidenceFlag
{
	HAS_INSIDE = 1 << 0,  /* its area is on some side */
	HAS_OUTSIDE = 1 << 2, /* its area is missing on some side */
	HAS_RING = 1 << 4,
	HAS_LINE = 1 << 6
} IncidenceFlag;

/* An edge or a node.  It is written only if nothing beside it is. */
typedef struct CellLabel
{
	uint16_t own; /* these two are sets of cells */
	uint16_t beside;
} CellLabel;

typedef struct Overlay
{
	Prepared *shapes[2];
	Graph graph;
	CellLabel *edges;
	CellLabel *nodes;
	CellSet with_lines;	 /* the cells that some edge is in */
	CellSet with_points; /* those of some node, and of nothing beside it */
} Overlay;

typedef struct OverlayResult
{
	const Overlay *overlay;
	CellSet cells;
	GraphPolygons polygons;
	ARRAY(Vertex) line_vertices;
	ARRAY(size_t) line_ends; /* in line_vertices */
	ARRAY(Vertex) points;
} OverlayResult;

static unsigned
incidence_of_cover(GraphCover cover)
{
	unsigned inside = 0;

	for (uint32_t i = 0; i < cover.count; i++)
		inside |= 1U << cover.items[i].input;
	return inside * HAS_INSIDE | (inside ^ 3) * HAS_OUTSIDE;
}

static Region
region_of(unsigned incidence)
{
	if (incidence & HAS_INSIDE)
		return incidence & HAS_OUTSIDE ? BOUNDARY : INTERIOR;
	if (incidence & HAS_RING)
		return BOUNDARY; /* of an invalid ring, with no area beside it */
	return incidence & HAS_LINE ? INTERIOR : EXTERIOR;
}

static uint16_t
cell_bit_of(unsigned incidence)
{
	return (uint16_t) CELL_BIT(
		CELL_OF(region_of(incidence), region_of(incidence >> 1)));
}

static unsigned
label_edge(const Graph *graph, uint32_t edge, CellLabel *label)
{
	uint32_t count;
	const EdgeSource *sources = graph_sources(graph, 2 * edge, &count);
	unsigned incidence = 0;

	label->beside = 0;
	for (uint32_t i = 2 * edge; i < 2 * edge + 2; i++)
	{
		const unsigned side = incidence_of_cover(
			graph_cover(graph, graph->half_edges.items[i].cover));

		incidence |= side;
		label->beside |= cell_bit_of(side);
	}
	for (uint32_t i = 0; i < count; i++)
		incidence |=
			(graph_source_chain(graph, &sources[i])->winding != 0 ? HAS_RING
																  : HAS_LINE)
			<< sources[i].input;
	label->own = cell_bit_of(incidence);
	return incidence;
}

/* The area decides, then line ends, then lines and points. */
static Region
region_at_node(const Prepared *shape, const GraphNode *node,
			   unsigned incidence, BoundaryRule rule)
{
	const PointOrEndpoint *point = NULL;

	if (shape->point_count > 0 && !(incidence & (HAS_INSIDE | HAS_RING)) &&
		node->crossing == GRAPH_NONE)
		point = prepared_point_at(shape, node->at);
	if (point != NULL)
		return ends_are_boundary(point->ends, rule) ? BOUNDARY : INTERIOR;
	return region_of(incidence);
}

static CellLabel
label_node(const Overlay *overlay, const GraphNode *node,
		   const uint8_t *edge_incidences, BoundaryRule rule)
{
	const Graph *graph = &overlay->graph;
	unsigned incidence = 0;
	CellLabel label = {0, 0};

	if (node->degree == 0)
	{
		incidence = incidence_of_cover(graph_cover(graph, node->cover));
		label.beside = cell_bit_of(incidence);
	}
	for (uint32_t i = 0; i < node->degree; i++)
	{
		const uint32_t edge = graph->around.items[node->first + i] / 2;

		incidence |= edge_incidences[edge];
		label.beside |= overlay->edges[edge].own | overlay->edges[edge].beside;
	}
	label.own = (uint16_t) CELL_BIT(CELL_OF(
		region_at_node(overlay->shapes[0], node, incidence, rule),
		region_at_node(overlay->shapes[1], node, incidence >> 1, rule)));
	return label;
}

static void
overlay_start(Host *host, Overlay *overlay, BoundaryRule rule, Box window)
{
	const Graph *graph = &overlay->graph;
	uint8_t *incidences;

	overlay->graph = graph_build_exact(host, overlay->shapes, 2, window);
	overlay->edges = host_allocate(
		host, (graph->edges.count + graph->nodes.count) * sizeof(CellLabel));
	overlay->nodes = overlay->edges + graph->edges.count;
	incidences = host_allocate(host, graph->edges.count);
	for (uint32_t i = 0; i < graph->edges.count; i++)
	{
		host_poll_at(host, i);
		incidences[i] = (uint8_t) label_edge(graph, i, &overlay->edges[i]);
		overlay->with_lines |= overlay->edges[i].own;
	}
	for (size_t i = 0; i < graph->nodes.count; i++)
	{
		host_poll_at(host, i);
		overlay->nodes[i] =
			label_node(overlay, &graph->nodes.items[i], incidences, rule);
		overlay->with_points |=
			overlay->nodes[i].own & ~overlay->nodes[i].beside;
	}
	host_release(host, incidences);
}

static void
overlay_end(Overlay *overlay)
{
	host_release(overlay->graph.host, overlay->edges);
	graph_free(&overlay->graph);
}

static inline bool
is_written(const OverlayResult *result, CellLabel label)
{
	return (label.own & result->cells) && !(label.beside & result->cells);
}

static inline bool
is_line(const OverlayResult *result, uint32_t half_edge)
{
	return is_written(result, result->overlay->edges[half_edge / 2]);
}

/* Finds the one other line at the origin; false at an end or a fork. */
static bool
find_continuation(const OverlayResult *result, uint32_t half_edge,
				  uint32_t *continuation)
{
	const Graph *graph = &result->overlay->graph;
	int lines = 0;

	for (uint32_t other = graph_clockwise(graph, half_edge);
		 other != half_edge && lines < 2;
		 other = graph_clockwise(graph, other))
	{
		if (is_line(result, other))
		{
			*continuation = other;
			lines++;
		}
	}
	return lines == 1;
}

static void
follow_line(OverlayResult *result, uint32_t half_edge, bool *followed)
{
	const Graph *graph = &result->overlay->graph;
	Host *host = graph->host;

	*ARRAY_PUSH(host, result->line_vertices) =
		graph_origin(graph, half_edge)->at;
	do
	{
		const GraphNode *target = graph_origin(graph, half_edge ^ 1);

		host_poll_at(host, result->line_vertices.count);
		followed[half_edge / 2] = true;
		if (!target->is_mid_edge)
			*ARRAY_PUSH(host, result->line_vertices) = target->at;
	} while (find_continuation(result, half_edge ^ 1, &half_edge) &&
			 !followed[half_edge / 2]);
	*ARRAY_PUSH(host, result->line_ends) = result->line_vertices.count;
}

/* Lines start at ends and forks; what is left after those is loops. */
static void
collect_lines(OverlayResult *result)
{
	const Graph *graph = &result->overlay->graph;
	bool *followed =
		host_allocate_zeros(graph->host, graph->edges.count * sizeof(bool));

	for (int loops = 0; loops < 2; loops++)
	{
		for (size_t i = 0; i < graph->around.count; i++)
		{
			const uint32_t half_edge = graph->around.items[i];
			uint32_t other;

			host_poll_at(graph->host, i);
			if (is_line(result, half_edge) && !followed[half_edge / 2] &&
				(loops || !find_continuation(result, half_edge, &other)))
				follow_line(result, half_edge, followed);
		}
	}
	host_release(graph->host, followed);
}

static void
collect_points(OverlayResult *result)
{
	const Graph *graph = &result->overlay->graph;

	for (size_t i = 0; i < graph->nodes.count; i++)
	{
		host_poll_at(graph->host, i);
		if (is_written(result, result->overlay->nodes[i]))
			*ARRAY_PUSH(graph->host, result->points) =
				graph->nodes.items[i].at;
	}
}

/* For a graph of one shape, the other is empty. */
static GraphPolygons
trace_cells(Graph *graph, CellSet cells)
{
	ARRAY(uint32_t) faces = {0};
	GraphPolygons polygons = {0};

	for (uint32_t i = 0; i < graph->faces.count; i++)
	{
		host_poll_at(graph->host, i);
		if (cells &
			cell_bit_of(incidence_of_cover(graph_face_cover(graph, i))))
			*ARRAY_PUSH(graph->host, faces) = i;
	}
	if (faces.count > 0)
		polygons = graph_trace(graph, faces.items, faces.count);
	host_release(graph->host, faces.items);
	return polygons;
}

static void
write_members(const OverlayResult *result, Builder *builder)
{
	size_t start = 0;

	graph_write_polygons(&result->overlay->graph, &result->polygons, builder);
	for (size_t i = 0; i < result->line_ends.count; i++)
	{
		host_poll_at(builder->host, i);
		builder_add_line(builder, &result->line_vertices.items[start],
						 result->line_ends.items[i] - start);
		start = result->line_ends.items[i];
	}
	for (size_t i = 0; i < result->points.count; i++)
	{
		host_poll_at(builder->host, i);
		builder_add_point(builder, result->points.items[i]);
	}
}

/* Opens the simplest collection for the members.  A lone member needs none. */
static void
write_parent(const OverlayResult *result, Builder *builder)
{
	const size_t polygons = result->polygons.shell_count;
	const size_t count =
		polygons + result->line_ends.count + result->points.count;
	const ShapeType type = count == 0		   ? SHAPE_COLLECTION
						   : count == polygons ? SHAPE_MULTIPOLYGON
						   : count == result->line_ends.count
							   ? SHAPE_MULTILINESTRING
						   : count == result->points.count ? SHAPE_MULTIPOINT
														   : SHAPE_COLLECTION;

	if (count != 1)
		builder_close(builder, builder_open(builder, type), count);
}

static StoredShape
extract_cells(Overlay *overlay, CellSet cells)
{
	Host *host = overlay->graph.host;
	OverlayResult result = {overlay, cells,
							trace_cells(&overlay->graph, cells)};
	Builder builder = builder_start(host, overlay->shapes[0]->srid);

	if (cells & overlay->with_lines)
		collect_lines(&result);
	if (cells & overlay->with_points)
		collect_points(&result);
	write_parent(&result, &builder);
	write_members(&result, &builder);

	graph_polygons_free(host, &result.polygons);
	host_release(host, result.line_vertices.items);
	host_release(host, result.line_ends.items);
	host_release(host, result.points.items);
	return builder_finish(&builder);
}

static Box
window_of_cells(const Prepared *a, const Prepared *b, CellSet cells)
{
	Box window = box_intersects(a->box, b->box)
					 ? box_intersection(a->box, b->box)
					 : EMPTY_BOX;

	if (cells & CELLS_A_OUTSIDE_B)
		window = box_union(window, a->box);
	if (cells & (CELL_BIT(CELL_EI) | CELL_BIT(CELL_EB)))
		window = box_union(window, b->box);
	return window;
}

StoredShape
overlay_cells(Host *host, Prepared *a, Prepared *b, BoundaryRule rule,
			  CellSet cells)
{
	Overlay overlay = {{a, b}};
	StoredShape result;

	overlay_start(host, &overlay, rule, window_of_cells(a, b, cells));
	result = extract_cells(&overlay, cells);
	overlay_end(&overlay);
	return result;
}

void
overlay_each_cell(Host *host, Prepared *a, Prepared *b, CellSet cells,
				  StoredShape parts[CELL_EE])
{
	Overlay overlay = {{a, b}};

	overlay_start(host, &overlay, BOUNDARY_MOD2, window_of_cells(a, b, cells));
	for (Cell cell = CELL_II; cell < CELL_EE; cell++)
	{
		if (cells & CELL_BIT(cell))
			parts[cell] = extract_cells(&overlay, CELL_BIT(cell));
	}
	overlay_end(&overlay);
}

StoredShape
overlay_gaps(Host *host, Prepared *shape)
{
	Graph graph = graph_build_exact(host, &shape, 1, shape->box);
	GraphPolygons gaps = trace_cells(&graph, CELL_BIT(CELL_EE));
	Builder builder = builder_start(host, shape->srid);

	builder_close(&builder, builder_open(&builder, SHAPE_MULTIPOLYGON),
				  gaps.shell_count);
	graph_write_polygons(&graph, &gaps, &builder);
	graph_polygons_free(host, &gaps);
	graph_free(&graph);
	return builder_finish(&builder);
}
