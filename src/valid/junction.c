/*
 * junction.c
 *	  Counts the lines that meet at a point: the degree of a network's node.
 *
 * A line arrives when it comes within the snap, but has left only when it is
 * twice as far away.  Otherwise dense vertices that waver at that distance
 * would make a free end seem to touch its own line.
 */
#include "valid/junction.h"

static inline bool
reaches(const Junction *junction, const Vertex *ends)
{
	return segment_within_radius(ends[0], ends[1], junction->at,
								 junction->snap);
}

static inline bool
has_left(const Junction *junction, Vertex vertex)
{
	return !vertices_within_radius(
		vertex, junction->at,
		(Radius){lesser(2 * junction->snap.length, DBL_MAX),
				 junction->snap.in_metres});
}

/* Counts a line, if this is the segment by which it comes within the snap. */
static void
add_arrival(Host *host, Junction *junction, Segment segment, void *owner)
{
	const Vertex *first = segment.chain->vertices;
	const Vertex *last = first + segment.chain->segments;
	const Vertex *from = segment.ends;
	const Vertex *to = segment.ends + 1;
	bool starts;
	bool ends;

	while (from > first && !has_left(junction, *from))
	{
		host_poll_at(host, (size_t) (from - first));
		if (reaches(junction, --from))
			return;
	}
	for (; to < last && !has_left(junction, *to); to++)
		host_poll_at(host, (size_t) (to - first));

	starts = vertices_within_radius(*from, junction->at, junction->snap);
	ends = vertices_within_radius(*to, junction->at, junction->snap);
	junction->lines++;
	junction->degree += !starts + !ends;
	if (starts != ends && junction->end_count < 2)
		junction->ends[junction->end_count++] =
			(LineEnd){owner, segment.chain->element, starts ? *first : *last};
}

void
junction_add(Host *host, Junction *junction, const Prepared *lines,
			 void *owner)
{
	SegmentSearch search;
	Segment segment;

	segment_search(
		lines,
		box_expand_by_radius(box_of_vertex(junction->at), junction->snap),
		&search);
	for (size_t step = 0;
		 !junction_is_full(junction) && segment_next(&search, &segment);
		 step++)
	{
		host_poll_at(host, step);
		if (reaches(junction, segment.ends))
			add_arrival(host, junction, segment, owner);
	}
}
