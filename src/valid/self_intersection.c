/*
 * self_intersection.c
 *	  Finds the places where a shape's lines meet themselves, as JTS's
 *	  IsSimpleOp does when it is asked for all locations.
 *
 * Very many pairs of segments can meet in one place, so the lists of places
 * are merged each time that they double.
 */
#include "valid/self_intersection.h"

#include "relate/segment_intersector.h"
#include "relate/point_locator.h"
#include "overlay/derive.h"
#include "overlay/undirected_segment.h"

#define FIRST_MERGE 1024
#define NO_END SIZE_MAX

typedef struct SelfIntersections
{
	Host *host;
	bool points_wanted;
	ARRAY(UndirectedSegment) stretches;
	ARRAY(ExactPoint) points;
	size_t next_merge;
} SelfIntersections;

static int
compare_stretches(const void *a, const void *b, void *context)
{
	return stretch_compare(a, b);
}

static int
compare_points(const void *a, const void *b, void *context)
{
	return exact_point_compare(a, b);
}

static void
merge_stretches(SelfIntersections *found)
{
	UndirectedSegment *stretches = found->stretches.items;
	size_t kept = 0;

	ARRAY_SORT(found->host, found->stretches, compare_stretches, NULL);
	for (size_t i = 0; i < found->stretches.count; i++)
	{
		UndirectedSegment *last = kept > 0 ? &stretches[kept - 1] : NULL;

		host_poll_at(found->host, i);
		if (last == NULL ||
			stretch_compare_carriers(last, &stretches[i]) != 0 ||
			vertex_compare(last->ends[1], stretches[i].ends[0]) < 0)
			stretches[kept++] = stretches[i];
		else if (vertex_compare(last->ends[1], stretches[i].ends[1]) < 0)
			last->ends[1] = stretches[i].ends[1];
	}
	found->stretches.count = kept;
}

static void
merge_points(SelfIntersections *found)
{
	ExactPoint *points = found->points.items;
	size_t kept = 0;

	ARRAY_SORT(found->host, found->points, compare_points, NULL);
	for (size_t i = 0; i < found->points.count; i++)
	{
		host_poll_at(found->host, i);
		if (kept == 0 ||
			exact_point_compare(&points[kept - 1], &points[i]) != 0)
			points[kept++] = points[i];
	}
	found->points.count = kept;
}

static void
merge_places(SelfIntersections *found)
{
	merge_stretches(found);
	merge_points(found);
	found->next_merge =
		FIRST_MERGE + 2 * (found->stretches.count + found->points.count);
}

static bool
ends_line(Segment segment, Vertex at)
{
	const Chain *line = segment.chain;

	return (segment_is_first(segment) && vertex_equal(segment.ends[0], at)) ||
		   (segment.ends + 1 == line->vertices + line->segments &&
			vertex_equal(segment.ends[1], at));
}

/* Whether the segments meet as they do in any line, or end to end. */
static bool
is_joint(Segment a, Segment b, Vertex at)
{
	return (a.chain == b.chain &&
			(a.ends + 1 == b.ends || b.ends + 1 == a.ends)) ||
		   (ends_line(a, at) && ends_line(b, at));
}

static bool
add_intersection(void *context, Segment a, Segment b,
				 Intersection intersection)
{
	SelfIntersections *found = context;
	UndirectedSegment common;

	if (intersection == INTERSECT_CROSSING)
	{
		if (found->points_wanted)
			*ARRAY_PUSH(found->host, found->points) =
				exact_point_of_crossing(a.ends, b.ends);
	}
	else
	{
		segments_common(a.ends, b.ends, intersection, common.ends);
		if (!vertex_equal(common.ends[0], common.ends[1]))
			*ARRAY_PUSH(found->host, found->stretches) = common;
		else if (found->points_wanted && !is_joint(a, b, common.ends[0]))
			*ARRAY_PUSH(found->host, found->points) =
				exact_point_of_vertex(common.ends[0]);
	}
	if (found->stretches.count + found->points.count >= found->next_merge)
		merge_places(found);
	return true;
}

/* The ends of stretch i are numbered 2i and 2i + 1. */
static Vertex
end_vertex(const SelfIntersections *found, size_t end)
{
	return found->stretches.items[end / 2].ends[end % 2];
}

static int
compare_ends(const void *a, const void *b, void *found)
{
	return vertex_compare(end_vertex(found, *(const size_t *) a),
						  end_vertex(found, *(const size_t *) b));
}

/* For each end, the only other end in the same place, or else NO_END. */
static size_t *
pair_ends(SelfIntersections *found)
{
	const size_t count = 2 * found->stretches.count;
	size_t *ends = host_allocate(found->host, count * sizeof(size_t));
	size_t *twins = host_allocate(found->host, count * sizeof(size_t));

	for (size_t i = 0; i < count; i++)
	{
		ends[i] = i;
		twins[i] = NO_END;
	}
	found->host->sort(ends, count, sizeof(size_t), compare_ends, found);
	for (size_t first = 0, after = 0; first < count; first = after)
	{
		while (after < count &&
			   compare_ends(&ends[first], &ends[after], found) == 0)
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
write_line(Builder *builder, const SelfIntersections *found,
		   const size_t *twins, bool *used, size_t end)
{
	const size_t opened = builder_open(builder, SHAPE_LINESTRING);
	size_t count = 1;

	*(Vertex *) builder_add_vertices(builder, 1) = end_vertex(found, end);
	for (; end != NO_END && !used[end / 2]; end = twins[end ^ 1])
	{
		host_poll_at(found->host, count++);
		used[end / 2] = true;
		*(Vertex *) builder_add_vertices(builder, 1) =
			end_vertex(found, end ^ 1);
	}
	builder_close(builder, opened, count);
}

/* Returns how many lines it wrote. */
static size_t
write_lines(Builder *builder, SelfIntersections *found)
{
	const size_t stretches = found->stretches.count;
	const size_t *twins = pair_ends(found);
	bool *used = host_allocate_zeros(found->host, stretches);
	size_t count = 0;

	/* Open lines start at a free end.  What they leave is closed. */
	for (int closed = 0; closed < 2; closed++)
	{
		for (size_t end = 0; end < 2 * stretches; end++)
		{
			if (!used[end / 2] && (closed || twins[end] == NO_END))
			{
				write_line(builder, found, twins, used, end);
				count++;
			}
		}
	}
	return count;
}

/* Writes those that are not on the lines, and returns how many. */
static size_t
write_points(Builder *builder, const SelfIntersections *found,
			 const Prepared *lines)
{
	size_t count = 0;

	for (size_t i = 0; i < found->points.count; i++)
	{
		const ExactPoint *point = &found->points.items[i];

		host_poll_at(found->host, i);
		if (!locate_exact_point(lines, point).on_segment)
		{
			builder_add_point(builder, point->rounded);
			count++;
		}
	}
	return count;
}

StoredShape
find_self_intersections(Host *host, Prepared *lines, bool points_wanted)
{
	SelfIntersections found = {host, points_wanted, .next_merge = FIRST_MERGE};
	const SegmentIntersector visitor = {add_intersection, NULL, &found};
	Builder builder = builder_start(host, lines->srid);
	size_t opened = builder_open(&builder, SHAPE_COLLECTION);
	size_t count;
	StoredShape overlaps;
	Shape view;

	find_intersections(host, lines, NULL, lines->box, &visitor);
	merge_places(&found);
	builder_close(&builder, opened, write_lines(&builder, &found));
	overlaps = builder_finish(&builder);
	if (found.points.count == 0)
		return overlaps;

	view = stored_shape_view(overlaps);
	builder = builder_start(host, lines->srid);
	opened = builder_open(&builder, SHAPE_COLLECTION);
	derive_append(&builder, &view);
	count = write_points(&builder, &found, prepare_stored(host, overlaps));
	builder_close(&builder, opened, 1 + count);
	return builder_finish(&builder);
}
