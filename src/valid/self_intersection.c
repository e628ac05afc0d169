/*
 * self_intersection.c
 *	  Finds the places where a shape's lines meet themselves, as JTS's
 *	  IsSimpleOp does when it is asked for all locations.
 *
 * Testing pairs of segments finds the overlaps, and soon clears most lines.  A
 * track can cross itself far more often than it has vertices, so the points
 * come from a plane sweep, which meets each just once and need not hold them.
 */
#include "valid/self_intersection.h"

#include "prepared/segment_intersector.h"
#include "graph/sweep.h"
#include "graph/undirected_segment.h"

#define FIRST_MERGE 1024
#define NO_END SIZE_MAX

/* Many pairs can share one stretch, so the list is merged when it doubles. */
typedef struct Overlaps
{
	Host *host;
	ARRAY(UndirectedSegment) stretches;
	size_t next_merge;
	bool may_have_points;
} Overlaps;

static int
compare_stretches(const void *a, const void *b, void *context)
{
	return stretch_compare(a, b);
}

static void
merge_stretches(Overlaps *overlaps)
{
	UndirectedSegment *stretches = overlaps->stretches.items;
	size_t kept = 0;

	ARRAY_SORT(overlaps->host, overlaps->stretches, compare_stretches, NULL);
	for (size_t i = 0; i < overlaps->stretches.count; i++)
	{
		UndirectedSegment *last = kept > 0 ? &stretches[kept - 1] : NULL;

		host_poll_at(overlaps->host, i);
		if (last == NULL ||
			stretch_compare_carriers(last, &stretches[i]) != 0 ||
			vertex_compare(last->ends[1], stretches[i].ends[0]) < 0)
			stretches[kept++] = stretches[i];
		else if (vertex_compare(last->ends[1], stretches[i].ends[1]) < 0)
			last->ends[1] = stretches[i].ends[1];
	}
	overlaps->stretches.count = kept;
	overlaps->next_merge = FIRST_MERGE + 2 * kept;
}

/* The ends of stretch i are numbered 2i and 2i + 1. */
static Vertex
end_vertex(const Overlaps *overlaps, size_t end)
{
	return overlaps->stretches.items[end / 2].ends[end % 2];
}

static int
compare_ends(const void *a, const void *b, void *overlaps)
{
	return vertex_compare(end_vertex(overlaps, *(const size_t *) a),
						  end_vertex(overlaps, *(const size_t *) b));
}

/* For each end, the only other end in the same place, or else NO_END. */
static size_t *
pair_ends(Overlaps *overlaps)
{
	const size_t count = 2 * overlaps->stretches.count;
	size_t *ends = host_allocate(overlaps->host, count * sizeof(size_t));
	size_t *twins = host_allocate(overlaps->host, count * sizeof(size_t));

	for (size_t i = 0; i < count; i++)
	{
		ends[i] = i;
		twins[i] = NO_END;
	}
	overlaps->host->sort(ends, count, sizeof(size_t), compare_ends, overlaps);
	for (size_t first = 0, after = 0; first < count; first = after)
	{
		while (after < count &&
			   compare_ends(&ends[first], &ends[after], overlaps) == 0)
			after++;
		if (after - first == 2)
		{
			twins[ends[first]] = ends[first + 1];
			twins[ends[first + 1]] = ends[first];
		}
	}
	return twins;
}

/* Writes the line that starts at an end, and marks its stretches as used. */
static void
write_line(Builder *builder, const Overlaps *overlaps, const size_t *twins,
		   bool *used, size_t end)
{
	const size_t opened = builder_open(builder, SHAPE_LINESTRING);
	size_t count = 1;

	*(Vertex *) builder_add_vertices(builder, 1) = end_vertex(overlaps, end);
	for (; end != NO_END && !used[end / 2]; end = twins[end ^ 1])
	{
		host_poll_at(overlaps->host, count++);
		used[end / 2] = true;
		*(Vertex *) builder_add_vertices(builder, 1) =
			end_vertex(overlaps, end ^ 1);
	}
	builder_close(builder, opened, count);
}

/* Returns how many lines it wrote. */
static size_t
write_lines(Builder *builder, Overlaps *overlaps)
{
	const size_t stretches = overlaps->stretches.count;
	const size_t *twins = pair_ends(overlaps);
	bool *used = host_allocate_zeros(overlaps->host, stretches);
	size_t count = 0;

	/* Open lines start at a free end.  What they leave is closed. */
	for (int closed = 0; closed < 2; closed++)
	{
		for (size_t end = 0; end < 2 * stretches; end++)
		{
			if (!used[end / 2] && (closed || twins[end] == NO_END))
			{
				write_line(builder, overlaps, twins, used, end);
				count++;
			}
		}
	}
	return count;
}

static bool
add_intersection(void *context, Segment a, Segment b,
				 Intersection intersection)
{
	Overlaps *overlaps = context;
	UndirectedSegment common = {0};

	if (intersection != INTERSECT_CROSSING)
		segments_common(a.ends, b.ends, intersection, common.ends);
	if (!vertex_equal(common.ends[0], common.ends[1]))
		*ARRAY_PUSH(overlaps->host, overlaps->stretches) = common;
	else if (a.chain != b.chain ||
			 (a.ends + 1 != b.ends && b.ends + 1 != a.ends))
		overlaps->may_have_points = true;
	if (overlaps->stretches.count >= overlaps->next_merge)
		merge_stretches(overlaps);
	return true;
}

/* Each chain is labelled with whether it left its last event along another. */
static bool
is_on_overlap(const SweepEvent *event)
{
	bool found = false;

	for (size_t i = 0; i < event->arriving.count; i++)
		found |= event->arriving.items[i]->label != 0;
	for (size_t i = 0; i < event->leaving.count; i++)
	{
		MonotoneChain *chain = event->leaving.items[i];

		chain->label = chain->overlaps_previous;
		found |= chain->overlaps_previous;
	}
	return found;
}

/* Whether more is there than one line passing through, or ends that meet. */
static bool
is_intersection(const Prepared *lines, const SweepEvent *event)
{
	const size_t degree = event->arriving.count + event->leaving.count;
	const PointOrEndpoint *point;

	if (degree <= 2 || event->passing > 0)
		return degree > 2;
	point = prepared_point_at(lines, event->at.rounded);
	return point == NULL || point->ends < degree;
}

static void
visit_points(Host *host, const Prepared *lines, VertexVisitor visit,
			 void *context)
{
	Sweep sweep = {host};
	const SweepEvent *event;

	for (uint32_t i = 0; i < lines->chain_count; i++)
		sweep_add(&sweep, lines->chains[i].vertices, lines->chains[i].segments,
				  0, 0);
	while ((event = sweep_next(&sweep)) != NULL)
	{
		if (!is_on_overlap(event) && is_intersection(lines, event))
			visit(context, event->at.rounded);
	}
	sweep_free(&sweep);
}

StoredShape
find_self_intersections(Host *host, Prepared *lines, VertexVisitor visit,
						void *context)
{
	Overlaps overlaps = {host, .next_merge = FIRST_MERGE};
	const SegmentIntersector intersector = {add_intersection, NULL, &overlaps};
	Builder builder = builder_start(host, lines->srid);
	const size_t opened = builder_open(&builder, SHAPE_COLLECTION);

	find_intersections(host, lines, NULL, lines->box, &intersector);
	if (overlaps.may_have_points && visit != NULL)
		visit_points(host, lines, visit, context);

	merge_stretches(&overlaps);
	builder_close(&builder, opened, write_lines(&builder, &overlaps));
	return builder_finish(&builder);
}
