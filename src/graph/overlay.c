/*
 * overlay.c
 *	  Writes out the part of an arrangement that lies in given cells: the jobs
 *	  of JTS's PolygonBuilder, LineBuilder and IntersectionPointBuilder.
 */
#include "graph/overlay.h"

#include "graph/faces.h"

typedef struct OverlayResult
{
	const Arrangement *graph;
	CellSet cells;
	Faces faces;
	ARRAY(Vertex) line_vertices;
	ARRAY(size_t) line_ends; /* in line_vertices */
	ARRAY(Vertex) points;
} OverlayResult;

static Vertex
node_vertex(const OverlayResult *result, size_t node)
{
	return result->graph->nodes.items[node].point.rounded;
}

/* Whether the half-edge is in the cells, and no area beside it is. */
static bool
is_line(const OverlayResult *result, size_t edge)
{
	const HalfEdge *edges = result->graph->edges;

	return (result->cells & CELL_BIT(edges[edge].on)) &&
		   !(result->cells &
			 (CELL_BIT(edges[edge].left) | CELL_BIT(edges[edge ^ 1].left)));
}

/* Finds the one other line at the half-edge's origin; false at an end or a
 * fork. */
static bool
find_continuation(const OverlayResult *result, size_t edge,
				  size_t *continuation)
{
	int lines = 0;

	for (size_t other = half_edge_clockwise(result->graph, edge);
		 other != edge && lines < 2;
		 other = half_edge_clockwise(result->graph, other))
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
follow_line(OverlayResult *result, size_t edge, bool *followed)
{
	Host *host = result->graph->host;

	*ARRAY_PUSH(host, result->line_vertices) =
		node_vertex(result, result->graph->edges[edge].origin);
	do
	{
		host_poll_at(host, result->line_vertices.count);
		followed[edge / 2] = true;
		*ARRAY_PUSH(host, result->line_vertices) =
			node_vertex(result, half_edge_target(result->graph, edge));
	} while (find_continuation(result, edge ^ 1, &edge) &&
			 !followed[edge / 2]);
	*ARRAY_PUSH(host, result->line_ends) = result->line_vertices.count;
}

/* Lines start at ends and forks; what is left after those is loops. */
static void
collect_lines(OverlayResult *result)
{
	const Arrangement *graph = result->graph;
	bool *followed =
		host_allocate_zeros(graph->host, graph->edge_count / 2 * sizeof(bool));

	for (int loops = 0; loops < 2; loops++)
	{
		for (size_t i = 0; i < graph->edge_count; i++)
		{
			const size_t edge = graph->around[i];
			size_t other;

			host_poll_at(graph->host, i);
			if (is_line(result, edge) && !followed[edge / 2] &&
				(loops || !find_continuation(result, edge, &other)))
				follow_line(result, edge, followed);
		}
	}
	host_release(graph->host, followed);
}

static void
collect_points(OverlayResult *result)
{
	const Arrangement *graph = result->graph;
	Matrix lines_and_areas = 0;

	for (Cell cell = CELL_II; cell <= CELL_EE; cell++)
	{
		if (result->cells & CELL_BIT(cell))
			lines_and_areas |= MATRIX_OF(cell, 2) & ~MATRIX_OF(cell, 0);
	}
	for (size_t i = 0; i < graph->nodes.count; i++)
	{
		const GraphNode *node = &graph->nodes.items[i];

		host_poll_at(graph->host, i);
		if (!node->is_joint && (result->cells & CELL_BIT(node->centre)) &&
			!(node->evidence & lines_and_areas))
			*ARRAY_PUSH(graph->host, result->points) = node->point.rounded;
	}
}

static void
write_polygon(const OverlayResult *result, size_t shell, Builder *builder)
{
	const Ring *rings = result->faces.rings.items;
	const size_t element = builder_open(builder, SHAPE_POLYGON);
	size_t count = 0;

	for (size_t i = shell; i != NO_RING; i = rings[i].next_hole, count++)
	{
		Vertex *vertices =
			(Vertex *) builder_add_vertices(builder, rings[i].length + 1);

		builder->host->poll(builder->host);
		for (size_t step = 0; step <= rings[i].length; step++)
		{
			const size_t edge =
				ring_half_edge(&result->faces, &rings[i], step);

			host_poll_at(builder->host, step);
			vertices[step] =
				node_vertex(result, result->graph->edges[edge].origin);
		}
		builder_end_ring(builder, rings[i].length + 1);
	}
	builder_close(builder, element, count);
}

static void
write_members(const OverlayResult *result, Builder *builder)
{
	size_t start = 0;

	for (size_t i = 0; i < result->faces.rings.count; i++)
	{
		if (result->faces.rings.items[i].is_shell)
			write_polygon(result, i, builder);
	}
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

static size_t
member_count(const OverlayResult *result)
{
	return result->faces.shell_count + result->line_ends.count +
		   result->points.count;
}

/* SHAPE_NO_TYPE if the one member needs no parent. */
static ShapeType
simplest_parent(const OverlayResult *result)
{
	const size_t count = member_count(result);

	if (count <= 1)
		return count == 0 ? SHAPE_COLLECTION : SHAPE_NO_TYPE;
	return count == result->faces.shell_count ? SHAPE_MULTIPOLYGON
		   : count == result->line_ends.count ? SHAPE_MULTILINESTRING
		   : count == result->points.count	  ? SHAPE_MULTIPOINT
											  : SHAPE_COLLECTION;
}

/* Writes the part, and frees it. */
static StoredShape
finish_result(OverlayResult *result, ShapeType parent, int32_t srid)
{
	Host *host = result->graph->host;
	Builder builder = builder_start(host, srid);

	if (parent != SHAPE_NO_TYPE)
		builder_close(&builder, builder_open(&builder, parent),
					  member_count(result));
	write_members(result, &builder);

	faces_free(host, &result->faces);
	host_release(host, result->line_vertices.items);
	host_release(host, result->line_ends.items);
	host_release(host, result->points.items);
	return builder_finish(&builder);
}

static StoredShape
extract_cells(const Arrangement *graph, CellSet cells, int32_t srid)
{
	OverlayResult result = {graph, cells, faces_trace(graph, cells)};

	collect_lines(&result);
	collect_points(&result);
	return finish_result(&result, simplest_parent(&result), srid);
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
	Arrangement graph = arrangement_build(host, (Prepared *[]){a, b}, rule,
										  window_of_cells(a, b, cells));
	const StoredShape result = extract_cells(&graph, cells, a->srid);

	arrangement_free(&graph);
	return result;
}

void
overlay_each_cell(Host *host, Prepared *a, Prepared *b, BoundaryRule rule,
				  StoredShape parts[CELL_EE])
{
	Arrangement graph = arrangement_build(host, (Prepared *[]){a, b}, rule,
										  box_union(a->box, b->box));

	for (Cell cell = CELL_II; cell < CELL_EE; cell++)
		parts[cell] = extract_cells(&graph, CELL_BIT(cell), a->srid);
	arrangement_free(&graph);
}

StoredShape
overlay_gaps(Host *host, Prepared *shape)
{
	Prepared *nothing = prepare_paths(host, NULL, 0);
	Arrangement graph = arrangement_build(host, (Prepared *[]){shape, nothing},
										  BOUNDARY_MOD2, shape->box);
	OverlayResult result = {&graph, CELL_BIT(CELL_EE),
							faces_trace(&graph, CELL_BIT(CELL_EE))};
	const StoredShape gaps =
		finish_result(&result, SHAPE_MULTIPOLYGON, shape->srid);

	arrangement_free(&graph);
	prepared_free(nothing);
	return gaps;
}
