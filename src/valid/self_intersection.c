/*
 * self_intersection.c
 *	  Finds the places where a shape's lines meet themselves, by a plane sweep.
 *
 * A track can cross itself far more often than it has vertices, so the points
 * are handed on as they are found.
 */
#include "valid/self_intersection.h"

#include "overlay/sweep.h"
#include "overlay/undirected_segment.h"

#define FIRST_MERGE 1024
#define NO_END SIZE_MAX

/* Many events can see one stretch, so the list is merged when it doubles. */
typedef struct Overlaps
{
	Host *host;
	ARRAY(UndirectedSegment) stretches;
	size_t next_merge;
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

/*
 * Notes the stretches that leave a vertex, each up to the next vertex of two
 * of its chains.  Labels the chains with whether they run along another, and
 * returns whether any at the event does.
 */
static bool
note_overlaps(Overlaps *overlaps, const SweepEvent *event)
{
	MonotoneChain *const *leaving = event->leaving.items;
	bool found = false;

	for (size_t i = 0; i < event->arriving.count; i++)
		found |= event->arriving.items[i]->label != 0;
	for (size_t i = 0; i < event->leaving.count; i++)
	{
		Vertex ends[2];

		leaving[i]->label = leaving[i]->overlaps_previous;
		found |= leaving[i]->overlaps_previous;
		if (!leaving[i]->overlaps_previous ||
			leaving[i - 1]->overlaps_previous || event->at.first != NULL)
			continue;
		ends[0] = *monotone_chain_high(leaving[i - 1]);
		ends[1] = *monotone_chain_high(leaving[i]);
		*ARRAY_PUSH(overlaps->host, overlaps->stretches) = (UndirectedSegment){
			{event->at.rounded, ends[vertex_compare(ends[0], ends[1]) > 0]}};
	}
	if (overlaps->stretches.count >= overlaps->next_merge)
		merge_stretches(overlaps);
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

StoredShape
find_self_intersections(Host *host, const Prepared *lines, VertexVisitor visit,
						void *context)
{
	Overlaps overlaps = {host, .next_merge = FIRST_MERGE};
	Sweep sweep = {host};
	const SweepEvent *event;
	Builder builder = builder_start(host, lines->srid);
	const size_t opened = builder_open(&builder, SHAPE_COLLECTION);

	for (uint32_t i = 0; i < lines->chain_count; i++)
		sweep_add(&sweep, lines->chains[i].vertices, lines->chains[i].segments,
				  0, 0);
	while ((event = sweep_next(&sweep)) != NULL)
	{
		if (!note_overlaps(&overlaps, event) && visit != NULL &&
			is_intersection(lines, event))
			visit(context, event->at.rounded);
	}
	sweep_free(&sweep);

	merge_stretches(&overlaps);
	builder_close(&builder, opened, write_lines(&builder, &overlaps));
	return builder_finish(&builder);
}
