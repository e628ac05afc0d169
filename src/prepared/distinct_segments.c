/*
 * distinct_segments.c
 *	  Lines without the segments that they run along again.
 */
#include "prepared/distinct_segments.h"

#include <assert.h>

static inline Vertex
segment_end(const Vertex *ends, bool is_greater)
{
	return ends[(vertex_compare(ends[0], ends[1]) < 0) == is_greater];
}

/* Of two segments' first vertices; blind to direction. */
static int
compare_segments(const void *a, const void *b, void *context)
{
	const Vertex *first = *(const Vertex *const *) a;
	const Vertex *second = *(const Vertex *const *) b;
	const int order =
		vertex_compare(segment_end(first, false), segment_end(second, false));

	return order != 0 ? order
					  : vertex_compare(segment_end(first, true),
									   segment_end(second, true));
}

Prepared *
prepare_distinct_segments(Host *host, const Prepared *lines)
{
	ARRAY(const Vertex *) segments = {0};
	ARRAY(Chain) chains = {0};
	Prepared *distinct = NULL;

	assert(lines->dimension < 2);
	for (const Chain *chain = lines->chains;
		 chain < lines->chains + lines->chain_count; chain++)
	{
		for (uint32_t i = 0; i < chain->segments; i++)
		{
			host_poll_at(host, segments.count);
			*ARRAY_PUSH(host, segments) = &chain->vertices[i];
		}
	}
	ARRAY_SORT(host, segments, compare_segments, NULL);
	for (size_t i = 0;
		 i < segments.count && 2 * chains.count <= segments.count; i++)
	{
		const uint32_t number = (uint32_t) chains.count;

		host_poll_at(host, i);
		if (i == 0 || compare_segments(&segments.items[i - 1],
									   &segments.items[i], NULL) != 0)
			*ARRAY_PUSH(host, chains) = (Chain){.vertices = segments.items[i],
												.segments = 1,
												.element = number,
												.member = number};
	}
	if (2 * chains.count <= segments.count)
		distinct = prepare_parts(
			host, &(PreparedParts){lines->srid, chains.items, chains.count,
								   lines->points, lines->point_count});
	host_release(host, segments.items);
	host_release(host, chains.items);
	return distinct;
}
