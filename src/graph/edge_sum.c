/*
 * edge_sum.c
 *	  Sums the directed edges of many areas, so that those they share cancel.
 *
 * This is the idea of JTS's CoverageUnion, but with a signed count on each
 * edge, so that the areas may also overlap.  Of a clean coverage only the
 * outline is left.  Equal edges cancel as they come; those that only overlap,
 * as at a T-junction, wait until the end.
 */
#include "graph/edge_sum.h"

#include "geometry/order.h"
#include "graph/undirected_segment.h"

#define FIRST_TABLE_SIZE 256

typedef struct SummedEdge
{
	UndirectedSegment segment; /* no zero is negative */
	union
	{
		uint32_t hash; /* in the table */
		float slope;   /* in a list */
	};
	uint32_t serial; /* consecutive along the ring that brought it */

	/* Areas on its left, less those on its right; 0 marks a free slot. */
	int32_t winding;
	bool forward; /* that ring ran from the first end to the second */
} SummedEdge;

typedef ARRAY(SummedEdge) SummedEdgeList;

/* Fibonacci hashing, folded so that round coordinates spread too. */
static inline uint32_t
hash_segment(const UndirectedSegment *segment)
{
	uint64_t words[4];
	uint64_t hash = 0;

	memcpy(words, segment, sizeof(words));
	for (int i = 0; i < 4; i++)
	{
		hash = (hash ^ words[i] ^ words[i] >> 32) * 0x9E3779B97F4A7C15U;
		hash ^= hash >> 32;
	}
	return (uint32_t) hash;
}

/* The edge's slot, or the free one where it belongs. */
static inline SummedEdge *
find_slot(const EdgeSum *sum, const SummedEdge *edge)
{
	for (size_t i = edge->hash;; i++)
	{
		SummedEdge *slot = &sum->slots[i & (sum->size - 1)];

		if (slot->winding == 0 ||
			(vertex_equal(slot->segment.ends[0], edge->segment.ends[0]) &&
			 vertex_equal(slot->segment.ends[1], edge->segment.ends[1])))
			return slot;
	}
}

static void
grow_table(EdgeSum *sum)
{
	SummedEdge *old = sum->slots;
	const size_t old_size = sum->size;

	sum->size = old_size > 0 ? 2 * old_size : FIRST_TABLE_SIZE;
	sum->slots = host_allocate(sum->host, sum->size * sizeof(SummedEdge));
	for (size_t i = 0; i < sum->size; i++)
	{
		host_poll_at(sum->host, i);
		sum->slots[i].winding = 0;
	}
	for (size_t i = 0; i < old_size; i++)
	{
		host_poll_at(sum->host, i);
		if (old[i].winding != 0)
			*find_slot(sum, &old[i]) = old[i];
	}
	host_release(sum->host, old);
}

/* Backward-shift deletion: moves up the edges that had to pass this slot. */
static inline void
free_slot(EdgeSum *sum, size_t hole)
{
	const size_t mask = sum->size - 1;

	for (size_t i = (hole + 1) & mask; sum->slots[i].winding != 0;
		 i = (i + 1) & mask)
	{
		if (((i - sum->slots[i].hash) & mask) >= ((i - hole) & mask))
		{
			sum->slots[hole] = sum->slots[i];
			hole = i;
		}
	}
	sum->slots[hole].winding = 0;
	sum->count--;
}

static inline Vertex
without_negative_zero(Vertex vertex)
{
	return (Vertex){vertex.x + 0.0, vertex.y + 0.0};
}

static inline void
add_edge(EdgeSum *sum, const Vertex ends[2], int winding)
{
	const bool forward = vertex_compare(ends[0], ends[1]) < 0;
	SummedEdge edge = {.segment = {{without_negative_zero(ends[!forward]),
									without_negative_zero(ends[forward])}},
					   .serial = sum->serial,
					   .winding = forward ? winding : -winding,
					   .forward = forward};
	SummedEdge *slot;

	if (4 * sum->count >= 3 * sum->size)
		grow_table(sum);
	edge.hash = hash_segment(&edge.segment);
	slot = find_slot(sum, &edge);
	if (slot->winding == 0)
	{
		*slot = edge;
		sum->count++;
	}
	else if (slot->winding + edge.winding != 0)
		slot->winding += edge.winding;
	else
		free_slot(sum, (size_t) (slot - sum->slots));
}

void
edge_sum_add(EdgeSum *sum, const Prepared *shape)
{
	for (uint32_t i = 0; i < shape->chain_count; i++)
	{
		const Chain *chain = &shape->chains[i];

		for (uint32_t j = 0; chain->winding != 0 && j < chain->segments; j++)
		{
			host_poll_at(sum->host, sum->serial++);
			add_edge(sum, &chain->vertices[j], chain->winding);
		}
	}
}

/* Should rounding part two edges on one line, they merely do not cancel. */
static float
rough_slope(const UndirectedSegment *segment)
{
	const double slope = (segment->ends[1].y - segment->ends[0].y) /
						 (segment->ends[1].x - segment->ends[0].x);

	return fabs(slope) < FLT_MAX ? (float) slope : INFINITY;
}

/* Turns the table into a list, in place. */
static SummedEdgeList
take_edges(EdgeSum *sum)
{
	SummedEdgeList list = {sum->slots, 0, sum->size};

	for (size_t i = 0; i < sum->size; i++)
	{
		SummedEdge edge = sum->slots[i];

		host_poll_at(sum->host, i);
		if (edge.winding == 0)
			continue;
		edge.slope = rough_slope(&edge.segment);
		list.items[list.count++] = edge;
	}
	sum->slots = NULL;
	return list;
}

static int
compare_by_line(const void *a, const void *b, void *context)
{
	const SummedEdge *first = a;
	const SummedEdge *second = b;

	if (first->slope != second->slope)
		return first->slope < second->slope ? -1 : 1;
	return stretch_compare(&first->segment, &second->segment);
}

/* How many of these sorted edges, from the first, overlap in a row. */
static size_t
count_overlapping(Host *host, const SummedEdge *edges, size_t available)
{
	Vertex end = edges[0].segment.ends[1];
	size_t count = 1;

	for (; count < available; count++)
	{
		const UndirectedSegment *segment = &edges[count].segment;

		host_poll_at(host, count);
		if (edges[count].slope != edges[0].slope ||
			vertex_compare(segment->ends[0], end) >= 0 ||
			stretch_compare_carriers(&edges[0].segment, segment) != 0)
			break;
		if (vertex_compare(segment->ends[1], end) > 0)
			end = segment->ends[1];
	}
	return count;
}

/* A place on a line where the winding changes. */
typedef struct WindingChange
{
	Vertex at;
	int32_t change;
	const SummedEdge *edge;
} WindingChange;

/* Adds the sum of overlapping edges, as pieces that do not overlap. */
static void
add_overlapping(Host *host, const SummedEdge *edges, size_t count,
				SummedEdgeList *sum)
{
	WindingChange *changes =
		host_allocate(host, 2 * count * sizeof(WindingChange));
	int32_t winding = 0;

	for (size_t i = 0; i < count; i++)
	{
		const SummedEdge *edge = &edges[i];

		host_poll_at(host, i);
		changes[2 * i] =
			(WindingChange){edge->segment.ends[0], edge->winding, edge};
		changes[2 * i + 1] =
			(WindingChange){edge->segment.ends[1], -edge->winding, edge};
	}
	SORT_BY(host, changes, 2 * count, changes->at);

	for (size_t i = 0; i + 1 < 2 * count; i++)
	{
		host_poll_at(host, i);
		winding += changes[i].change;
		if (winding != 0 && !vertex_equal(changes[i].at, changes[i + 1].at))
			*ARRAY_PUSH(host, *sum) =
				(SummedEdge){.segment = {{changes[i].at, changes[i + 1].at}},
							 .serial = changes[i].edge->serial,
							 .winding = winding,
							 .forward = changes[i].edge->forward};
	}
	host_release(host, changes);
}

/* Takes over the list, and returns what is left of it. */
static SummedEdgeList
cancel_overlaps(Host *host, SummedEdgeList list)
{
	SummedEdgeList sum = {0};
	size_t count;

	ARRAY_SORT(host, list, compare_by_line, NULL);
	for (size_t i = 0; i < list.count; i += count)
	{
		host_poll_at(host, sum.count);
		count = count_overlapping(host, &list.items[i], list.count - i);
		if (count == 1)
			*ARRAY_PUSH(host, sum) = list.items[i];
		else
			add_overlapping(host, &list.items[i], count, &sum);
	}
	host_release(host, list.items);
	return sum;
}

static int
winding_along_ring(const SummedEdge *edge)
{
	return edge->forward ? edge->winding : -edge->winding;
}

static Vertex
end_along_ring(const SummedEdge *edge, bool last)
{
	return edge->segment.ends[edge->forward == last];
}

static bool
continues(const SummedEdge *before, const SummedEdge *edge)
{
	return vertex_equal(end_along_ring(before, true),
						end_along_ring(edge, false)) &&
		   winding_along_ring(before) == winding_along_ring(edge);
}

Prepared *
edge_sum_finish(EdgeSum *sum)
{
	Host *host = sum->host;
	SummedEdgeList list = sum->keeps_overlaps
							  ? take_edges(sum)
							  : cancel_overlaps(host, take_edges(sum));
	Vertex *vertex = host_allocate(host, 2 * list.count * sizeof(Vertex));
	ARRAY(Chain) paths = {0};

	sum->vertices = vertex;
	ARRAY_SORT_BY(host, list, serial);
	for (size_t i = 0; i < list.count;)
	{
		Chain path = {.vertices = vertex,
					  .winding = winding_along_ring(&list.items[i])};

		*vertex++ = end_along_ring(&list.items[i], false);
		do
		{
			host_poll_at(host, i);
			*vertex++ = end_along_ring(&list.items[i++], true);
			path.segments++;
		} while (i < list.count &&
				 continues(&list.items[i - 1], &list.items[i]));
		*ARRAY_PUSH(host, paths) = path;
	}
	host_release(host, list.items);
	sum->paths = prepare_paths(host, paths.items, paths.count);
	host_release(host, paths.items);
	return sum->paths;
}

void
edge_sum_free(EdgeSum *sum)
{
	prepared_free(sum->paths);
	host_release(sum->host, sum->slots);
	host_release(sum->host, sum->vertices);
}
