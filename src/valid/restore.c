/*
 * restore.c
 *	  Matches a rebuilt area's vertices to the original's, and writes it again.
 */
#include "valid/restore.h"

#include "geometry/order.h"
#include "measure/nearest.h"
#include "valid/old_rings.h"

/* Of the coordinates: a vertex this near an edge was rounded off it. */
#define ON_EDGE 0x1p-48

/* A new vertex can stand for an old one within this share of their edge. */
#define REPLACING_SHARE 0.25

typedef struct NewVertex
{
	Vertex at;
	uint32_t old; /* or NO_OLD_VERTEX */

	/* The arc that leaves it, if that is whole. */
	const double *arc_middle;
	uint32_t arc_chords;
	bool has_lent_arc; /* then the middle has another shape's Z and M */
	bool is_inside_arc;
} NewVertex;

typedef struct NewRing
{
	NewVertex *vertices; /* the one that closes it is not counted */
	uint32_t count;
	uint32_t model;		  /* the old ring that it is most like */
	uint32_t shell;		  /* by the rebuilt shape's order */
	uint32_t shell_model; /* with that, the order of its polygon */
	bool is_hole;
	bool has_arcs;
} NewRing;

typedef struct Restorer
{
	Host *host;
	OldRings old;
	ARRAY(OldRings) lenders;
	const Prepared *cuts;
	bool *survives; /* by old vertex */
	ARRAY(NewRing) rings;
	uint32_t shell_count;
	bool has_arcs;
	Builder builder;
} Restorer;

static void
reverse_vertices(NewVertex *vertices, uint32_t count)
{
	for (uint32_t i = 0; i < count / 2; i++)
	{
		const NewVertex swapped = vertices[i];

		vertices[i] = vertices[count - 1 - i];
		vertices[count - 1 - i] = swapped;
	}
}

/* It must run with most of its old edges, or else wind like its model. */
static bool
runs_backward(const OldRings *old, const NewRing *ring)
{
	const OldRing *model = &old->rings.items[ring->model];
	int64_t votes = 0;

	for (uint32_t i = 0; i < ring->count; i++)
	{
		const uint32_t vertex = ring->vertices[i].old;
		const Vertex next = ring->vertices[(i + 1) % ring->count].at;

		for (int back = 0; vertex != NO_OLD_VERTEX && back < 2; back++)
		{
			if (vertex_equal(
					old->vertices.items[old_vertex_step(old, vertex, back)].at,
					next))
				votes += back ? -1 : 1;
		}
	}
	if (votes != 0)
		return votes < 0;
	return ring_is_clockwise(&ring->vertices->at, sizeof(NewVertex),
							 ring->count) !=
		   (model->is_clockwise != (model->is_hole != ring->is_hole));
}

/* The vertex nearest to its model's start, of those that are in no arc. */
static uint32_t
choose_start(const OldRings *old, const NewRing *ring)
{
	const Vertex start =
		old->vertices.items[old->rings.items[ring->model].first].at;
	double least = INFINITY;
	uint32_t nearest = 0;

	for (uint32_t i = 0; i < ring->count && least > 0; i++)
	{
		const NewVertex *vertex = &ring->vertices[i];
		const double distance =
			hypot(vertex->at.x - start.x, vertex->at.y - start.y);

		if (!vertex->is_inside_arc &&
			(distance < least || ring->vertices[nearest].is_inside_arc))
		{
			least = distance;
			nearest = i;
		}
	}
	return nearest;
}

/* Whether a vertex need not be stored, should an arc pass through it. */
static bool
may_be_inside_arc(const Restorer *restorer, const NewVertex *vertex)
{
	return !vertex->is_inside_arc && vertex->arc_middle == NULL &&
		   (vertex->old == NO_OLD_VERTEX ||
			restorer->old.vertices.items[vertex->old].is_inside_arc) &&
		   (restorer->cuts == NULL ||
			prepared_point_at(restorer->cuts, vertex->at) == NULL);
}

/* Makes an arc of the chords from this step on, if they are those of one. */
static void
take_arc(Restorer *restorer, NewRing *ring, uint32_t start,
		 const OldRings *source, uint32_t vertex, bool back)
{
	const OldVertex *first = &source->vertices.items[vertex];
	const uint32_t chords = first->arc_chords[back];
	NewVertex *from = &ring->vertices[start];

	if (chords == 0 || chords > ring->count || from->arc_middle != NULL ||
		from->is_inside_arc)
		return;
	for (uint32_t i = 1; i <= chords; i++)
	{
		const NewVertex *next = &ring->vertices[(start + i) % ring->count];

		vertex = old_vertex_step(source, vertex, back);
		if (!vertex_equal(source->vertices.items[vertex].at, next->at) ||
			(i < chords ? !may_be_inside_arc(restorer, next)
						: next->is_inside_arc))
			return;
	}
	for (uint32_t i = 1; i < chords; i++)
		ring->vertices[(start + i) % ring->count].is_inside_arc = true;
	from->arc_middle = first->arc_middle[back];
	from->arc_chords = chords;
	from->has_lent_arc = source != &restorer->old;
	restorer->has_arcs = ring->has_arcs = true;
}

static void
find_arcs(Restorer *restorer, NewRing *ring, const OldRings *source)
{
	for (uint32_t i = 0; i < ring->count; i++)
	{
		const uint32_t vertex =
			source == &restorer->old
				? ring->vertices[i].old
				: old_vertex_at(source, ring->vertices[i].at,
								ring->vertices[(i + 1) % ring->count].at);

		host_poll_at(restorer->host, i);
		for (int back = 0; vertex != NO_OLD_VERTEX && back < 2; back++)
			take_arc(restorer, ring, i, source, vertex, back);
	}
}

static void
match_vertices(Restorer *restorer, NewRing *ring)
{
	OldRings *old = &restorer->old;
	uint32_t least = NO_OLD_VERTEX;

	for (uint32_t i = 0; i < ring->count; i++)
	{
		NewVertex *vertex = &ring->vertices[i];

		host_poll_at(restorer->host, i);
		vertex->old = old_vertex_at(old, vertex->at,
									ring->vertices[(i + 1) % ring->count].at);
		if (vertex->old != NO_OLD_VERTEX)
			restorer->survives[vertex->old] = true;
		if (vertex->old < least)
			least = vertex->old;
	}
	if (least == NO_OLD_VERTEX)
		least = old_segment_near(old, ring->vertices[0].at);
	ring->model = old->vertices.items[least].ring;
}

static void
add_ring(Restorer *restorer, const Vertex *vertices, uint32_t count,
		 bool is_hole)
{
	NewRing *ring = ARRAY_PUSH(restorer->host, restorer->rings);
	uint32_t start;

	restorer->shell_count += !is_hole;
	*ring =
		(NewRing){host_allocate(restorer->host, count * sizeof(NewVertex)),
				  count, .shell = restorer->shell_count, .is_hole = is_hole};
	for (uint32_t i = 0; i < count; i++)
		ring->vertices[i] = (NewVertex){vertices[i]};
	match_vertices(restorer, ring);
	if (runs_backward(&restorer->old, ring))
	{
		reverse_vertices(ring->vertices, count);
		match_vertices(restorer, ring);
	}
	ring->shell_model = is_hole ? ring[-1].shell_model : ring->model;

	find_arcs(restorer, ring, &restorer->old);
	for (size_t i = 0; i < restorer->lenders.count; i++)
		find_arcs(restorer, ring, &restorer->lenders.items[i]);

	/* Three reversals make a rotation. */
	start = choose_start(&restorer->old, ring);
	reverse_vertices(ring->vertices, start);
	reverse_vertices(ring->vertices + start, count - start);
	reverse_vertices(ring->vertices, count);
}

static void
add_rings(Restorer *restorer, const Shape *rebuilt)
{
	ShapeCursor cursor = shape_walk(rebuilt);
	Element element;

	while (shape_next(&cursor, &element))
	{
		const Vertex *vertices = (const Vertex *) element.ordinates;

		for (uint32_t i = 0;
			 element.type == SHAPE_POLYGON && i < element.count;
			 vertices += element.ring_sizes[i++])
		{
			host_poll_at(restorer->host, restorer->rings.count);
			add_ring(restorer, vertices, element.ring_sizes[i] - 1, i > 0);
		}
	}
}

/* A new hole is modelled on a shell, and comes after the old ones. */
static uint32_t
hole_order(const OldRings *old, const NewRing *ring)
{
	if (!ring->is_hole)
		return 0;
	return old->rings.items[ring->model].is_hole ? ring->model + 1
												 : UINT32_MAX;
}

static int
compare_rings(const void *a, const void *b, void *old)
{
	const NewRing *first = a;
	const NewRing *second = b;
	int order = COMPARE(first->shell_model, second->shell_model);

	if (order == 0)
		order = COMPARE(first->shell, second->shell);
	if (order == 0)
		order = COMPARE(hole_order(old, first), hole_order(old, second));
	for (int i = 0; order == 0 && i < 2; i++)
		order = vertex_compare(first->vertices[i].at, second->vertices[i].at);
	return order;
}

/* Where on its nearest segment, from 0 to 1, a new vertex gets its Z and M. */
static double
share_along(const Restorer *restorer, Vertex at, const uint32_t ends[2])
{
	const OldRings *old = &restorer->old;
	const Vertex point = vertex_scale(at, old->scale);
	const LineSegment edge = {
		vertex_scale(old->vertices.items[ends[0]].at, old->scale),
		vertex_scale(old->vertices.items[ends[1]].at, old->scale)};
	const double share = projection_share(vertex_step(edge.from, edge.to),
										  vertex_step(edge.from, point));
	const int nearer = share > 0.5;

	if (!restorer->survives[ends[nearer]] &&
		fabs(share - nearer) <= REPLACING_SHARE &&
		segment_distance(edge, point) > ON_EDGE)
		return nearer;
	return share;
}

static void
write_new_vertex(Restorer *restorer, Vertex at)
{
	OldRings *old = &restorer->old;
	Ordinates point = {{at.x, at.y}};

	if (old->shape->stride > 2)
	{
		const uint32_t first = old_segment_near(old, at);
		const uint32_t ends[] = {first, old_vertex_step(old, first, false)};
		const OldVertex *start = &old->vertices.items[first];
		const OldVertex *end = ends[1] > first
								   ? start + 1
								   : &old->rings.items[start->ring].closing;
		const double *from =
			old->ordinates.items[start->first + start->copies - 1].values;
		const double *to = old->ordinates.items[end->first].values;
		const double share = share_along(restorer, at, ends);

		for (int k = 2; k < old->shape->stride; k++)
			point.values[k] = share == 0 || from[k] == to[k] ? from[k]
							  : share == 1
								  ? to[k]
								  : from[k] * (1 - share) + to[k] * share;
	}
	builder_copy_vertices(&restorer->builder, point.values, 1);
}

/* Step ring->count closes it.  Returns how many vertices were written. */
static size_t
write_vertex(Restorer *restorer, const NewRing *ring, uint32_t step,
			 bool with_repeats)
{
	const OldRings *old = &restorer->old;
	const NewVertex *vertex = &ring->vertices[step % ring->count];
	OldVertex stored;

	host_poll_at(restorer->host, step);
	if (vertex->old == NO_OLD_VERTEX)
	{
		write_new_vertex(restorer, vertex->at);
		return 1;
	}
	stored = old->vertices.items[vertex->old];
	if (step == ring->count &&
		old->rings.items[stored.ring].first == vertex->old)
		stored = old->rings.items[stored.ring].closing;
	else if (step == ring->count)
		with_repeats = false;
	if (!with_repeats)
		stored.copies = 1;
	for (uint32_t i = 0; i < stored.copies; i++)
		builder_copy_vertices(&restorer->builder,
							  old->ordinates.items[stored.first + i].values,
							  1);
	return stored.copies;
}

/* Writes from a step on, while all is arcs or all is straight. */
static size_t
write_stretch(Restorer *restorer, const NewRing *ring, uint32_t *step)
{
	const bool is_curved = ring->vertices[*step].arc_middle != NULL;
	size_t count = write_vertex(restorer, ring, *step, !is_curved);

	while (*step < ring->count &&
		   (ring->vertices[*step].arc_middle != NULL) == is_curved)
	{
		const double *middle = ring->vertices[*step].arc_middle;

		if (middle != NULL && ring->vertices[*step].has_lent_arc)
			write_new_vertex(restorer, (Vertex){middle[0], middle[1]});
		else if (middle != NULL)
			builder_copy_vertices(&restorer->builder, middle, 1);
		*step += is_curved ? ring->vertices[*step].arc_chords : 1;
		count += is_curved + write_vertex(restorer, ring, *step, !is_curved);
	}
	return count;
}

static bool
is_all_arcs(const NewRing *ring)
{
	uint32_t step = 0;

	while (step < ring->count && ring->vertices[step].arc_middle != NULL)
		step += ring->vertices[step].arc_chords;
	return step == ring->count;
}

static void
write_curved_ring(Restorer *restorer, const NewRing *ring)
{
	Builder *builder = &restorer->builder;
	const bool is_compound = ring->has_arcs && !is_all_arcs(ring);
	const size_t compound =
		is_compound ? builder_open(builder, SHAPE_COMPOUNDCURVE) : 0;
	size_t pieces = 0;

	for (uint32_t step = 0; step < ring->count; pieces++)
	{
		const size_t piece =
			builder_open(builder, ring->vertices[step].arc_middle != NULL
									  ? SHAPE_CIRCULARSTRING
									  : SHAPE_LINESTRING);

		builder_close(builder, piece, write_stretch(restorer, ring, &step));
	}
	if (is_compound)
		builder_close(builder, compound, pieces);
}

/* Writes the polygon with this shell, and returns how many rings it has. */
static size_t
write_polygon(Restorer *restorer, size_t shell)
{
	Builder *builder = &restorer->builder;
	const NewRing *rings = &restorer->rings.items[shell];
	bool is_curved =
		rings->has_arcs ||
		restorer->old.rings.items[rings->model].is_in_curve_polygon;
	size_t count = 1;
	size_t polygon;

	for (; shell + count < restorer->rings.count && rings[count].is_hole;
		 count++)
		is_curved |= rings[count].has_arcs;

	polygon =
		builder_open(builder, is_curved ? SHAPE_CURVEPOLYGON : SHAPE_POLYGON);
	for (size_t i = 0; i < count; i++)
	{
		uint32_t step = 0;

		if (is_curved)
			write_curved_ring(restorer, &rings[i]);
		else
			builder_end_ring(builder,
							 write_stretch(restorer, &rings[i], &step));
	}
	builder_close(builder, polygon, count);
	return count;
}

static void
write_triangle(Restorer *restorer)
{
	const size_t triangle = builder_open(&restorer->builder, SHAPE_TRIANGLE);
	uint32_t step = 0;

	builder_close(&restorer->builder, triangle,
				  write_stretch(restorer, restorer->rings.items, &step));
}

static bool
is_area_type(ShapeType type)
{
	return type == SHAPE_POLYGON || type == SHAPE_MULTIPOLYGON ||
		   type == SHAPE_CURVEPOLYGON || type >= SHAPE_MULTISURFACE;
}

/* Copies a collection's points and lines, and returns how many members. */
static size_t
copy_other_members(Restorer *restorer)
{
	ShapeCursor cursor = shape_walk(restorer->old.shape);
	Element element;
	size_t count = 0;

	while (shape_next(&cursor, &element))
	{
		const uint64_t after = shape_pending_after(&cursor, &element);
		const bool is_copied = !is_area_type(element.type);

		if (element.type == SHAPE_COLLECTION)
			continue;
		count += is_copied;
		do
		{
			if (is_copied)
				builder_copy_element(&restorer->builder, &element);
		} while (cursor.pending > after && shape_next(&cursor, &element));
	}
	return count;
}

ShapeType
type_with_parts(ShapeType original)
{
	if (original == SHAPE_CURVEPOLYGON || original == SHAPE_MULTISURFACE)
		return SHAPE_MULTISURFACE;
	return original == SHAPE_COLLECTION ? original : SHAPE_MULTIPOLYGON;
}

/* The type that holds the polygons; SHAPE_NO_TYPE if one can stand alone. */
static ShapeType
container_type(ShapeType original, uint32_t shell_count)
{
	if (shell_count == 1 &&
		(original == SHAPE_POLYGON || original == SHAPE_TRIANGLE ||
		 original == SHAPE_CURVEPOLYGON))
		return SHAPE_NO_TYPE;
	return type_with_parts(original);
}

static void
write_shape(Restorer *restorer)
{
	const ShapeType original = restorer->old.shape->type;
	ShapeType type = container_type(original, restorer->shell_count);
	size_t members = restorer->shell_count;
	size_t container = 0;

	if (original == SHAPE_TRIANGLE && restorer->rings.count == 1 &&
		restorer->rings.items->count == 3 && !restorer->has_arcs)
	{
		write_triangle(restorer);
		return;
	}
	if (type == SHAPE_MULTIPOLYGON && restorer->has_arcs)
		type = SHAPE_MULTISURFACE;
	if (type != SHAPE_NO_TYPE)
		container = builder_open(&restorer->builder, type);
	for (size_t ring = 0; ring < restorer->rings.count;)
		ring += write_polygon(restorer, ring);
	if (type == SHAPE_COLLECTION)
		members += copy_other_members(restorer);
	if (type != SHAPE_NO_TYPE)
		builder_close(&restorer->builder, container, members);
}

StoredShape
restore_shape_matching(Host *host, const Shape *original, const Shape *rebuilt,
					   ArcMatching matching)
{
	Restorer restorer = {host, old_rings_read(host, original),
						 .cuts = matching.cuts};

	for (size_t i = 0; i < matching.lender_count; i++)
		*ARRAY_PUSH(host, restorer.lenders) =
			old_rings_read(host, &matching.lenders[i]);
	restorer.survives =
		host_allocate_zeros(host, restorer.old.vertices.count * sizeof(bool));
	add_rings(&restorer, rebuilt);
	ARRAY_SORT(host, restorer.rings, compare_rings, &restorer.old);

	restorer.builder = builder_start_like(host, original);
	write_shape(&restorer);

	for (size_t i = 0; i < restorer.rings.count; i++)
		host_release(host, restorer.rings.items[i].vertices);
	host_release(host, restorer.rings.items);
	host_release(host, restorer.survives);
	for (size_t i = 0; i < restorer.lenders.count; i++)
		old_rings_free(&restorer.lenders.items[i]);
	host_release(host, restorer.lenders.items);
	old_rings_free(&restorer.old);
	return builder_finish(&restorer.builder);
}

StoredShape
restore_shape(Host *host, const Shape *original, const Shape *rebuilt)
{
	return restore_shape_matching(host, original, rebuilt, (ArcMatching){0});
}
