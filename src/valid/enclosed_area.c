/*
 * enclosed_area.c
 *	  Chooses among the faces of a graph in which each ring is an input.
 *
 * The rules are those of JTS's GeometryFixer.
 */
#include "valid/enclosed_area.h"

#include "geometry/linearize.h"
#include "graph/derive.h"
#include "graph/extract.h"

typedef ARRAY(uint32_t) FaceList;

/* Rings, each prepared as a polygon of its own. */
typedef struct RingSet
{
	Host *host;
	const RingProjection *projection;
	ARRAY(Prepared *) rings;
	ARRAY(bool) are_holes;
} RingSet;

static Prepared *
prepare_ring(const RingSet *set, int32_t srid, const Vertex *vertices,
			 uint32_t count)
{
	Builder builder = builder_start(set->host, srid);
	const size_t opened = builder_open(&builder, SHAPE_POLYGON);
	StoredShape stored;
	Prepared *ring;

	builder_add_ring(&builder, vertices, count);
	builder_close(&builder, opened, 1);
	stored = builder_finish(&builder);
	if (set->projection != NULL)
	{
		const Shape view = stored_shape_view(stored);

		ring = set->projection->project(set->projection->context, &view);
		host_release(set->host, stored.bytes);
		return ring;
	}
	ring = prepare_stored(set->host, stored);
	ring->linear_twin = stored; /* so that they are freed together */
	return ring;
}

static void
add_rings(RingSet *set, const Shape *linear, const Element *polygon)
{
	const Vertex *vertices = (const Vertex *) polygon->ordinates;

	for (uint32_t i = 0; i < polygon->count;
		 vertices += polygon->ring_sizes[i++])
	{
		Prepared *ring = prepare_ring(set, shape_tagged_srid(linear), vertices,
									  polygon->ring_sizes[i]);

		host_poll_at(set->host, set->rings.count);
		*ARRAY_PUSH(set->host, set->rings) = ring;
		*ARRAY_PUSH(set->host, set->are_holes) = i > 0;
	}
}

static void
free_rings(RingSet *set)
{
	for (size_t i = 0; i < set->rings.count; i++)
		prepared_free(set->rings.items[i]);
	host_release(set->host, set->rings.items);
	host_release(set->host, set->are_holes.items);
}

/* Frees the graph and the list. */
static StoredShape
extract_and_free(Graph *graph, FaceList faces)
{
	const StoredShape area = graph_extract(graph, faces.items, faces.count, 0);

	host_release(graph->host, faces.items);
	graph_free(graph);
	return area;
}

static inline double
twice_triangle(Vertex apex, Vertex from, Vertex to)
{
	return (from.x - apex.x) * (to.y - from.y) -
		   (from.y - apex.y) * (to.x - from.x);
}

/* As mean_width, for the face with its holes filled. */
static double
face_width(const Graph *graph, uint32_t face)
{
	uint32_t count;
	const uint32_t first = *graph_cycles(graph, face, &count);
	const Vertex apex = graph_origin(graph, first)->at;
	uint32_t half_edge = first;
	double twice_area = 0;
	double perimeter = 0;

	do
	{
		const Vertex from = graph_origin(graph, half_edge)->at;
		const Vertex to = graph_origin(graph, half_edge ^ 1)->at;

		twice_area += twice_triangle(apex, from, to);
		perimeter += hypot(to.x - from.x, to.y - from.y);
	} while ((half_edge = graph_next(graph, half_edge)) != first);
	return twice_area / perimeter;
}

/* The shell is input 0, and so comes first in any cover that has it. */
static bool
has_shell(GraphCover cover)
{
	return cover.count > 0 && cover.items[0].input == 0;
}

static StoredShape
polygon_area(const RingSet *set)
{
	Host *host = set->host;
	Graph graph =
		graph_build(host, set->rings.items, (uint32_t) set->rings.count);
	bool *overlaps_shell =
		host_allocate_zeros(host, set->rings.count * sizeof(bool));
	FaceList faces = {0};

	for (uint32_t face = 0; face < graph.faces.count; face++)
	{
		const GraphCover cover = graph_face_cover(&graph, face);

		host_poll_at(host, face);
		if (cover.count < 2 || !has_shell(cover) ||
			(set->projection != NULL &&
			 face_width(&graph, face) <= set->projection->error))
			continue;
		for (uint32_t i = 1; i < cover.count; i++)
			overlaps_shell[cover.items[i].input] = true;
	}
	for (uint32_t face = 0; face < graph.faces.count; face++)
	{
		const GraphCover cover = graph_face_cover(&graph, face);
		bool is_kept = has_shell(cover) && cover.count == 1;

		host_poll_at(host, face);
		for (uint32_t i = has_shell(cover); i < cover.count; i++)
			is_kept |= !overlaps_shell[cover.items[i].input];
		if (is_kept)
			*ARRAY_PUSH(host, faces) = face;
	}
	host_release(host, overlaps_shell);
	return extract_and_free(&graph, faces);
}

StoredShape
covered_area(Host *host, Prepared *shape)
{
	Graph graph = graph_build(host, &shape, 1);
	FaceList faces = {0};

	for (uint32_t face = 0; face < graph.faces.count; face++)
	{
		const GraphCover cover = graph_face_cover(&graph, face);

		host_poll_at(host, face);
		if (cover.count > 0 && cover.items[0].depth > 0)
			*ARRAY_PUSH(host, faces) = face;
	}
	return extract_and_free(&graph, faces);
}

/* Once each is valid they can be one input, however deeply they nest. */
static StoredShape
unite_areas(Host *host, StoredShapeList areas)
{
	Builder builder = builder_start(host, 0);
	StoredShape collection;
	StoredShape united;
	Prepared *prepared;

	builder_close(&builder, builder_open(&builder, SHAPE_COLLECTION),
				  areas.count);
	for (size_t i = 0; i < areas.count; i++)
	{
		const Shape area = stored_shape_view(areas.items[i]);

		linearize_into(&builder, &area);
		host_release(host, areas.items[i].bytes);
	}
	collection = builder_finish(&builder);
	prepared = prepare_stored(host, collection);
	united = covered_area(host, prepared);
	prepared_free(prepared);
	host_release(host, collection.bytes);
	return united;
}

StoredShape
enclosed_area(Host *host, const Shape *shape, const RingProjection *projection)
{
	const StoredShape twin = linearize_shape(host, shape);
	const Shape linear = stored_shape_view(twin);
	ShapeCursor cursor = shape_walk(&linear);
	Element element;
	StoredShapeList areas = {0};
	StoredShape area;

	while (shape_next(&cursor, &element))
	{
		RingSet set = {host, projection};

		if (element.type != SHAPE_POLYGON || element.vertex_count == 0)
			continue;
		host->poll(host);
		add_rings(&set, &linear, &element);
		area = polygon_area(&set);
		*ARRAY_PUSH(host, areas) = area;
		free_rings(&set);
	}
	area = areas.count == 1 ? areas.items[0] : unite_areas(host, areas);
	host_release(host, areas.items);
	host_release(host, twin.bytes);
	return area;
}

double
mean_width(const Prepared *area)
{
	double twice_area = 0;
	double perimeter = 0;

	for (uint32_t i = 0; i < area->chain_count; i++)
	{
		const Chain *ring = &area->chains[i];

		for (const Vertex *v = ring->vertices;
			 v < ring->vertices + ring->segments; v++)
		{
			twice_area +=
				ring->winding * twice_triangle(ring->vertices[0], v[0], v[1]);
			perimeter += hypot(v[1].x - v[0].x, v[1].y - v[0].y);
		}
	}
	return perimeter > 0 ? twice_area / perimeter : 0;
}

StoredShape
find_projected_loops(Host *host, const Shape *shape,
					 const RingProjection *projection)
{
	const StoredShape twin = linearize_shape(host, shape);
	const Shape linear = stored_shape_view(twin);
	ShapeCursor cursor = shape_walk(&linear);
	Element element;
	RingSet set = {host, projection};
	ARRAY(int) main_depths = {0};
	FaceList faces = {0};
	bool is_misplaced = false;
	Graph graph;
	StoredShape loops;

	while (shape_next(&cursor, &element))
	{
		if (element.type == SHAPE_POLYGON)
			add_rings(&set, &linear, &element);
	}

	/* The depth in the greater part of what each winds around. */
	for (size_t i = 0; i < set.rings.count; i++)
		*ARRAY_PUSH(host, main_depths) =
			mean_width(set.rings.items[i]) < 0 ? -1 : 1;

	graph = graph_build(host, set.rings.items, (uint32_t) set.rings.count);
	for (uint32_t face = 0; face < graph.faces.count; face++)
	{
		const GraphCover cover = graph_face_cover(&graph, face);
		bool is_loop = false;
		int depth = 0;

		host_poll_at(host, face);
		for (uint32_t i = 0; i < cover.count; i++)
		{
			is_loop |= cover.items[i].depth !=
					   main_depths.items[cover.items[i].input];
			depth += set.are_holes.items[cover.items[i].input] ? -1 : 1;
		}
		if (is_loop)
			*ARRAY_PUSH(host, faces) = face;
		else if (depth < 0 || (depth > 1 && linear.type != SHAPE_COLLECTION))
			is_misplaced |= projection == NULL ||
							face_width(&graph, face) > projection->error;
	}
	loops = extract_and_free(&graph, faces);
	host_release(host, main_depths.items);
	free_rings(&set);
	host_release(host, twin.bytes);
	if (!is_misplaced)
		return loops;
	host_release(host, loops.bytes);
	return NO_SHAPE;
}

StoredShape
find_loops(Host *host, const Shape *shape)
{
	return find_projected_loops(host, shape, NULL);
}
