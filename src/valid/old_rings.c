/*
 * old_rings.c
 *	  Reads the rings of an area, with the chords that linearize.c gives them.
 */
#include "valid/old_rings.h"

#include "geometry/arc.h"
#include "geometry/order.h"
#include "index/nearest_first.h"
#include "measure/nearest.h"

static OldRing *
current_ring(OldRings *old)
{
	return &old->rings.items[old->rings.count - 1];
}

static OldVertex *
last_vertex(OldRings *old)
{
	return &old->vertices.items[old->vertices.count - 1];
}

static bool
repeats_last(OldRings *old, Vertex at)
{
	return current_ring(old)->count > 0 &&
		   vertex_equal(last_vertex(old)->at, at);
}

static void
add_vertex(OldRings *old, const double *values)
{
	const Vertex at = {values[0], values[1]};

	host_poll_at(old->host, old->ordinates.count);
	if (!repeats_last(old, at))
	{
		*ARRAY_PUSH(old->host, old->vertices) =
			(OldVertex){at, (uint32_t) old->rings.count - 1,
						(uint32_t) old->ordinates.count};
		current_ring(old)->count++;
	}
	last_vertex(old)->copies++;
	memcpy(ARRAY_PUSH(old->host, old->ordinates)->values, values,
		   (size_t) old->shape->stride * sizeof(double));
}

static int
nearest_chord_end(const Vertex *ends, int count, Vertex to)
{
	int nearest = 0;

	for (int i = 1; i < count; i++)
	{
		if (hypot(ends[i].x - to.x, ends[i].y - to.y) <
			hypot(ends[nearest].x - to.x, ends[nearest].y - to.y))
			nearest = i;
	}
	return nearest;
}

/* Z and M change evenly up to the middle point, and evenly after it. */
static void
add_arc(OldRings *old, const double *middle)
{
	const int stride = old->shape->stride;
	const size_t start = old->vertices.count - 1;
	const Vertex through = {middle[0], middle[1]};
	const Arc arc = arc_through(last_vertex(old)->at, through,
								shape_vertex(old->shape, middle, 1));
	Vertex ends[ARC_MAX_CHORDS];
	int halfway = 1;
	uint32_t chords;

	arc_write_chords(&arc, ends);
	if (stride > 2)
		halfway += nearest_chord_end(ends, arc.chords - 1, through);
	for (int i = 1; i < arc.chords; i++)
	{
		const double *other = i <= halfway ? middle - stride : middle + stride;
		const double share =
			i <= halfway ? (double) (halfway - i) / halfway
						 : (double) (i - halfway) / (arc.chords - halfway);
		Ordinates point = {{ends[i - 1].x, ends[i - 1].y}};

		if (repeats_last(old, ends[i - 1]) ||
			vertex_equal(ends[i - 1], arc.to))
			continue;
		for (int k = 2; k < stride; k++)
			point.values[k] = middle[k] + share * (other[k] - middle[k]);
		add_vertex(old, point.values);
		last_vertex(old)->is_inside_arc = true;
	}
	add_vertex(old, middle + stride);

	chords = (uint32_t) (old->vertices.count - 1 - start);
	if (chords == 0)
		return;
	old->vertices.items[start].arc_middle[0] = middle;
	old->vertices.items[start].arc_chords[0] = chords;
	last_vertex(old)->arc_middle[1] = middle;
	last_vertex(old)->arc_chords[1] = chords;
}

static void
add_piece(OldRings *old, ShapeType type, const double *ordinates, size_t count)
{
	for (size_t i = 0; i < count; i++)
	{
		const double *values = ordinates + i * (size_t) old->shape->stride;

		if (type == SHAPE_CIRCULARSTRING && i > 0 && i + 1 < count)
		{
			add_arc(old, values);
			i++;
		}
		else if (i > 0 || !repeats_last(old, (Vertex){values[0], values[1]}))
			add_vertex(old, values);
	}
}

static void
open_ring(OldRings *old, bool is_hole, bool is_in_curve_polygon)
{
	*ARRAY_PUSH(old->host, old->rings) =
		(OldRing){.first = (uint32_t) old->vertices.count,
				  .is_hole = is_hole,
				  .is_in_curve_polygon = is_in_curve_polygon};
}

bool
ring_is_clockwise(const Vertex *vertices, size_t stride, size_t count)
{
	const char *bytes = (const char *) vertices;
	Vertex previous = {0, 0};
	double area = 0;

	for (size_t i = 1; i < count; i++)
	{
		const Vertex *vertex = (const Vertex *) (bytes + i * stride);
		const Vertex offset = {vertex->x - vertices->x,
							   vertex->y - vertices->y};

		area += previous.x * offset.y - previous.y * offset.x;
		previous = offset;
	}
	return area < 0;
}

static void
close_ring(OldRings *old)
{
	OldRing *ring = current_ring(old);
	OldVertex *first;

	if (ring->count == 0)
	{
		old->rings.count--;
		return;
	}
	first = &old->vertices.items[ring->first];
	ring->closing = (OldVertex){.first = first->first, .copies = 1};
	if (ring->count > 1 && repeats_last(old, first->at))
	{
		ring->closing = *last_vertex(old);
		first->arc_middle[1] = ring->closing.arc_middle[1];
		first->arc_chords[1] = ring->closing.arc_chords[1];
		old->vertices.count--;
		ring->count--;
	}
	ring->is_clockwise =
		ring_is_clockwise(&first->at, sizeof(OldVertex), ring->count);
}

static void
add_polygon(OldRings *old, const Element *polygon)
{
	const double *ordinates = polygon->ordinates;

	for (uint32_t i = 0; i < polygon->count; i++)
	{
		open_ring(old, i > 0, false);
		add_piece(old, SHAPE_LINESTRING, ordinates, polygon->ring_sizes[i]);
		close_ring(old);
		ordinates += polygon->ring_sizes[i] * (size_t) old->shape->stride;
	}
}

static void
add_curve_polygon(OldRings *old, ShapeCursor *cursor, uint32_t ring_count)
{
	Element piece;

	for (uint32_t i = 0; i < ring_count && shape_next(cursor, &piece); i++)
	{
		const uint64_t after = shape_pending_after(cursor, &piece);

		open_ring(old, i > 0, true);
		do
			add_piece(old, piece.type, piece.ordinates, piece.vertex_count);
		while (cursor->pending > after && shape_next(cursor, &piece));
		close_ring(old);
	}
}

static int
compare_places(const void *a, const void *b, void *context)
{
	const OldVertex *vertices = context;
	const uint32_t first = *(const uint32_t *) a;
	const uint32_t second = *(const uint32_t *) b;
	const int order = vertex_compare(vertices[first].at, vertices[second].at);

	return order != 0 ? order : COMPARE(first, second);
}

OldRings
old_rings_read(Host *host, const Shape *shape)
{
	OldRings old = {host, shape};
	ShapeCursor cursor = shape_walk(shape);
	Element element;

	while (shape_next(&cursor, &element))
	{
		if (element.type == SHAPE_POLYGON)
			add_polygon(&old, &element);
		else if (element.type == SHAPE_CURVEPOLYGON)
			add_curve_polygon(&old, &cursor, element.count);
		else if (element.type == SHAPE_TRIANGLE)
		{
			open_ring(&old, false, false);
			add_piece(&old, element.type, element.ordinates, element.count);
			close_ring(&old);
		}
	}

	old.sorted =
		host_allocate(host, (old.vertices.count + 1) * sizeof(uint32_t));
	for (uint32_t i = 0; i < old.vertices.count; i++)
		old.sorted[i] = i;
	host->sort(old.sorted, old.vertices.count, sizeof(uint32_t),
			   compare_places, old.vertices.items);
	return old;
}

void
old_rings_free(OldRings *old)
{
	host_release(old->host, old->ordinates.items);
	host_release(old->host, old->vertices.items);
	host_release(old->host, old->rings.items);
	host_release(old->host, old->sorted);
	host_release(old->host, old->segments.nodes);
}

/* Enough to settle the rings that touch at one place in real data. */
#define MAX_RIVALS 16

uint32_t
old_vertex_at(const OldRings *old, Vertex at, Vertex neighbour)
{
	const OldVertex *vertices = old->vertices.items;
	uint32_t found = NO_OLD_VERTEX;
	size_t low = 0;
	size_t high = old->vertices.count;

	while (low < high)
	{
		const size_t middle = low + (high - low) / 2;

		if (vertex_compare(vertices[old->sorted[middle]].at, at) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	for (size_t i = low; i < old->vertices.count && i < low + MAX_RIVALS &&
						 vertex_equal(vertices[old->sorted[i]].at, at);
		 i++)
	{
		const uint32_t rival = old->sorted[i];

		if (vertex_equal(vertices[old_vertex_step(old, rival, false)].at,
						 neighbour) ||
			vertex_equal(vertices[old_vertex_step(old, rival, true)].at,
						 neighbour))
			return rival;
		if (found == NO_OLD_VERTEX)
			found = rival;
	}
	return found;
}

static LineSegment
scaled_segment(const OldRings *old, uint32_t vertex)
{
	const OldVertex *vertices = old->vertices.items;

	return (LineSegment){
		vertex_scale(vertices[vertex].at, old->scale),
		vertex_scale(vertices[old_vertex_step(old, vertex, false)].at,
					 old->scale)};
}

static void
index_segments(OldRings *old)
{
	Box box = EMPTY_BOX;

	for (size_t i = 0; i < old->vertices.count; i++)
		box = box_union(box, box_of_vertex(old->vertices.items[i].at));
	old->scale = scale_for_box(box);
	boxtree_start(&old->segments,
				  host_allocate(old->host, boxtree_size(old->vertices.count)));
	for (uint32_t i = 0; i < old->vertices.count; i++)
	{
		const LineSegment segment = scaled_segment(old, i);

		boxtree_add(&old->segments, box_of_segment(segment.from, segment.to));
	}
	boxtree_finish(&old->segments);
}

static double
distance_to_box(void *point, Box box, uint32_t first, uint32_t last)
{
	const Vertex gap = box_gap(box, *(const Vertex *) point);

	return sqrt(gap.x * gap.x + gap.y * gap.y);
}

uint32_t
old_segment_near(OldRings *old, Vertex at)
{
	NearestBoxSearch search;
	double least = INFINITY;
	uint32_t nearest = 0;
	uint32_t item;

	if (old->segments.nodes == NULL)
		index_segments(old);
	at = vertex_scale(at, old->scale);
	boxtree_nearest_search(&old->segments, &search);
	while (boxtree_nearest_next(&search, least, distance_to_box, &at, &item))
	{
		const double distance =
			segment_distance(scaled_segment(old, item), at);

		if (distance < least)
		{
			least = distance;
			nearest = item;
		}
	}
	return nearest;
}
