/*
 * near_miss.c
 *	  Finds how a dangle just misses another line: by running past it, or by
 *	  stopping short of it.
 */
#include "valid/near_miss.h"

#include <assert.h>

#include "geometry/exact_point.h"
#include "geometry/orientation.h"

Vertex
nearest_on_segment(const Vertex ends[2], Vertex vertex, bool in_metres)
{
	/* The result must not depend on the segment's direction. */
	const bool is_reversed = vertex_compare(ends[0], ends[1]) > 0;
	const Vertex from = ends[is_reversed];
	const Vertex to = ends[!is_reversed];
	const Vertex scale = in_metres ? lonlat_scale(vertex.y) : (Vertex){1, 1};
	const Vertex along = {to.x - from.x, to.y - from.y};
	const double length = hypot(along.x * scale.x, along.y * scale.y);
	const double share =
		((vertex.x - from.x) * scale.x * (along.x * scale.x / length) +
		 (vertex.y - from.y) * scale.y * (along.y * scale.y / length)) /
		length;

	if (!(share > 0))
		return from;
	if (share >= 1)
		return to;
	return (Vertex){along.y == 0 ? vertex.x : from.x + share * along.x,
					along.x == 0 ? vertex.y : from.y + share * along.y};
}

/* A part of the dangle's own line is no other line. */
static bool
is_own(const NearMiss *miss, const Prepared *lines, Segment segment)
{
	return miss->chain >= lines->chains &&
		   miss->chain < lines->chains + lines->chain_count &&
		   segment.chain->element == miss->chain->element;
}

/* Lists the points of a segment at which another may first meet it. */
static int
find_meetings(const Vertex own[2], const Vertex other[2], Radius snap,
			  Vertex meetings[5])
{
	int count = 0;

	if (segments_intersect(own, other) & INTERSECT_CROSSING)
		meetings[count++] = exact_point_of_crossing(own, other).rounded;
	for (int i = 0; i < 2; i++)
	{
		if (segment_within_radius(other[0], other[1], own[i], snap))
			meetings[count++] = own[i];
		if (segment_within_radius(own[0], own[1], other[i], snap))
			meetings[count++] =
				snap.length == 0
					? other[i]
					: nearest_on_segment(own, other[i], snap.in_metres);
	}
	return count;
}

static void
add_overshoot(Host *host, NearMiss *miss, const Prepared *lines, void *owner)
{
	const Box window = box_expand_by_radius(
		box_expand_by_radius(box_of_vertex(miss->end), miss->tolerance),
		miss->snap);
	MissedLine *best = &miss->overshoot;
	double walked = 0;

	for (uint32_t step = 0;
		 step < miss->chain->segments &&
		 walked <= lesser(miss->tolerance.length, best->length);
		 step++)
	{
		const Vertex own[2] = {near_miss_vertex(miss, step),
							   near_miss_vertex(miss, step + 1)};
		const Box box =
			box_expand_by_radius(box_of_segment(own[0], own[1]), miss->snap);
		SegmentSearch search;
		Segment segment;

		host->poll(host);
		segment_search(lines, box_intersection(box, window), &search);
		for (size_t i = 0; segment_next(&search, &segment); i++)
		{
			Vertex meetings[5];
			int count =
				is_own(miss, lines, segment)
					? 0
					: find_meetings(own, segment.ends, miss->snap, meetings);

			host_poll_at(host, i);
			while (count-- > 0)
			{
				const double length =
					walked +
					radius_measure(miss->tolerance, own[0], meetings[count]);

				if (length > miss->tolerance.length || length >= best->length)
					continue;
				*best = (MissedLine){owner, length, meetings[count], segment};
				miss->overshoot_segment = near_miss_segment(miss, step);
			}
		}
		walked += radius_measure(miss->tolerance, own[0], own[1]);
	}
}

static void
add_undershoot(Host *host, NearMiss *miss, const Prepared *lines, void *owner)
{
	const bool in_metres = miss->tolerance.in_metres;
	SegmentSearch search;
	Segment segment;

	segment_search(
		lines, box_expand_by_radius(box_of_vertex(miss->end), miss->tolerance),
		&search);
	for (size_t step = 0; segment_next(&search, &segment); step++)
	{
		const Vertex *ends = segment.ends;
		double distance;

		host_poll_at(host, step);
		if (is_own(miss, lines, segment) ||
			!segment_within_radius(ends[0], ends[1], miss->end,
								   miss->tolerance))
			continue;
		distance = in_metres
					   ? lonlat_segment_distance(ends[0], ends[1], miss->end)
					   : least_segment_distance(ends[0], ends[1], miss->end);
		if (distance < miss->undershoot.length)
			miss->undershoot = (MissedLine){
				owner, distance,
				nearest_on_segment(ends, miss->end, in_metres), segment};
	}
}

void
near_miss_add(Host *host, NearMiss *miss, const Prepared *lines, void *owner)
{
	add_overshoot(host, miss, lines, owner);
	add_undershoot(host, miss, lines, owner);
}

NearMiss
near_miss_start(Host *host, const Prepared *lines, void *owner, Vertex end,
				Radius tolerance, Radius snap)
{
	NearMiss miss = {end, tolerance, snap, .overshoot.length = INFINITY,
					 .undershoot.length = INFINITY};
	SegmentSearch search;
	Segment segment;

	segment_search(lines, box_of_vertex(end), &search);
	while (miss.chain == NULL && segment_next(&search, &segment))
	{
		const Chain *chain = segment.chain;

		miss.is_start = vertex_equal(chain->vertices[0], end);
		if (miss.is_start ||
			vertex_equal(chain->vertices[chain->segments], end))
			miss.chain = chain;
	}
	assert(miss.chain != NULL);
	if (lines->chain_count > 1)
		near_miss_add(host, &miss, lines, owner);
	return miss;
}
