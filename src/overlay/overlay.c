/*
 * overlay.c
 *	  Writes out the part of an arrangement that lies in given cells.
 */
#include "overlay/overlay.h"

#include "overlay/faces.h"

typedef struct Part
{
	const Arrangement *graph;
	CellSet cells;
	Faces faces;
	ARRAY(Vertex) line_vertices;
	ARRAY(size_t) line_ends; /* in line_vertices */
	ARRAY(Vertex) points;
} Part;

static Vertex
node_vertex(const Part *part, size_t node)
{
	return part->graph->nodes.items[node].site.rounded;
}

/* Whether the arc is in the cells, and no area beside it is. */
static bool
is_line(const Part *part, size_t arc)
{
	const HalfEdge *arcs = part->graph->arcs;

	return (part->cells & CELL_BIT(arcs[arc].on)) &&
		   !(part->cells &
			 (CELL_BIT(arcs[arc].left) | CELL_BIT(arcs[arc ^ 1].left)));
}

/* Finds the one other line at the arc's origin; false at an end or a fork. */
static bool
find_continuation(const Part *part, size_t arc, size_t *continuation)
{
	int lines = 0;

	for (size_t other = half_edge_clockwise(part->graph, arc);
		 other != arc && lines < 2;
		 other = half_edge_clockwise(part->graph, other))
	{
		if (is_line(part, other))
		{
			*continuation = other;
			lines++;
		}
	}
	return lines == 1;
}

static void
follow_line(Part *part, size_t arc, bool *followed)
{
	Host *host = part->graph->host;

	*ARRAY_PUSH(host, part->line_vertices) =
		node_vertex(part, part->graph->arcs[arc].origin);
	do
	{
		host_poll_at(host, part->line_vertices.count);
		followed[arc / 2] = true;
		*ARRAY_PUSH(host, part->line_vertices) =
			node_vertex(part, half_edge_target(part->graph, arc));
	} while (find_continuation(part, arc ^ 1, &arc) && !followed[arc / 2]);
	*ARRAY_PUSH(host, part->line_ends) = part->line_vertices.count;
}

/* Lines start at ends and forks; what is left after those is loops. */
static void
collect_lines(Part *part)
{
	const Arrangement *graph = part->graph;
	bool *followed =
		host_allocate_zeros(graph->host, graph->arc_count / 2 * sizeof(bool));

	for (int loops = 0; loops < 2; loops++)
	{
		for (size_t i = 0; i < graph->arc_count; i++)
		{
			const size_t arc = graph->around[i];
			size_t other;

			host_poll_at(graph->host, i);
			if (is_line(part, arc) && !followed[arc / 2] &&
				(loops || !find_continuation(part, arc, &other)))
				follow_line(part, arc, followed);
		}
	}
	host_release(graph->host, followed);
}

static void
collect_points(Part *part)
{
	const Arrangement *graph = part->graph;
	Matrix lines_and_areas = 0;

	for (Cell cell = CELL_II; cell <= CELL_EE; cell++)
	{
		if (part->cells & CELL_BIT(cell))
			lines_and_areas |= MATRIX_OF(cell, 2) & ~MATRIX_OF(cell, 0);
	}
	for (size_t i = 0; i < graph->nodes.count; i++)
	{
		const GraphNode *node = &graph->nodes.items[i];

		host_poll_at(graph->host, i);
		if (!node->is_joint && (part->cells & CELL_BIT(node->centre)) &&
			!(node->evidence & lines_and_areas))
			*ARRAY_PUSH(graph->host, part->points) = node->site.rounded;
	}
}

static void
write_polygon(const Part *part, size_t shell, Builder *builder)
{
	const Ring *rings = part->faces.rings.items;
	const size_t element = builder_open(builder, SHAPE_POLYGON);
	size_t count = 0;

	for (size_t i = shell; i != NO_RING; i = rings[i].next_hole, count++)
	{
		Vertex *vertices =
			(Vertex *) builder_add_vertices(builder, rings[i].length + 1);

		builder->host->poll(builder->host);
		for (size_t step = 0; step <= rings[i].length; step++)
		{
			const size_t arc = ring_arc(&part->faces, &rings[i], step);

			host_poll_at(builder->host, step);
			vertices[step] = node_vertex(part, part->graph->arcs[arc].origin);
		}
		builder_end_ring(builder, rings[i].length + 1);
	}
	builder_close(builder, element, count);
}

static void
write_members(const Part *part, Builder *builder)
{
	size_t start = 0;

	for (size_t i = 0; i < part->faces.rings.count; i++)
	{
		if (part->faces.rings.items[i].is_shell)
			write_polygon(part, i, builder);
	}
	for (size_t i = 0; i < part->line_ends.count; i++)
	{
		host_poll_at(builder->host, i);
		builder_add_line(builder, &part->line_vertices.items[start],
						 part->line_ends.items[i] - start);
		start = part->line_ends.items[i];
	}
	for (size_t i = 0; i < part->points.count; i++)
	{
		host_poll_at(builder->host, i);
		builder_add_point(builder, part->points.items[i]);
	}
}

static size_t
member_count(const Part *part)
{
	return part->faces.shell_count + part->line_ends.count +
		   part->points.count;
}

/* SHAPE_NO_TYPE if the one member needs no parent. */
static ShapeType
simplest_parent(const Part *part)
{
	const size_t count = member_count(part);

	if (count <= 1)
		return count == 0 ? SHAPE_COLLECTION : SHAPE_NO_TYPE;
	return count == part->faces.shell_count ? SHAPE_MULTIPOLYGON
		   : count == part->line_ends.count ? SHAPE_MULTILINESTRING
		   : count == part->points.count	? SHAPE_MULTIPOINT
											: SHAPE_COLLECTION;
}

/* Writes the part, and frees it. */
static StoredShape
finish_part(Part *part, ShapeType parent, int32_t srid)
{
	Host *host = part->graph->host;
	Builder builder = builder_start(host, srid);

	if (parent != SHAPE_NO_TYPE)
		builder_close(&builder, builder_open(&builder, parent),
					  member_count(part));
	write_members(part, &builder);

	faces_free(host, &part->faces);
	host_release(host, part->line_vertices.items);
	host_release(host, part->line_ends.items);
	host_release(host, part->points.items);
	return builder_finish(&builder);
}

static StoredShape
extract_cells(const Arrangement *graph, CellSet cells, int32_t srid)
{
	Part part = {graph, cells, faces_trace(graph, cells)};

	collect_lines(&part);
	collect_points(&part);
	return finish_part(&part, simplest_parent(&part), srid);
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
	const StoredShape part = extract_cells(&graph, cells, a->srid);

	arrangement_free(&graph);
	return part;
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
	Part part = {&graph, CELL_BIT(CELL_EE),
				 faces_trace(&graph, CELL_BIT(CELL_EE))};
	const StoredShape gaps =
		finish_part(&part, SHAPE_MULTIPOLYGON, shape->srid);

	arrangement_free(&graph);
	prepared_free(nothing);
	return gaps;
}
