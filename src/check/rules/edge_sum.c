/*
 * edge_sum.c
 *	  Sums the directed edges of many areas, so that those they share cancel.
 *
 * Of a clean coverage only the outline is left.  Equal edges cancel as they
 * come; those that only overlap, as at a T-junction, wait until the end.
 */
#include "postgres.h"

#include "common/hashfn.h"
#include "miscadmin.h"

#include "check/rules/edge_sum.h"
#include "overlay/undirected_segment.h"

typedef struct SummedEdge
{
	UndirectedSegment edge; /* no zero is negative */
	union
	{
		uint32 hash; /* in the table */
		float slope; /* in a list */
	};
	uint32 serial; /* consecutive along the ring that brought it */
	int32 winding; /* areas on its left, less those on its right */
	bool forward;  /* that ring ran from the first end to the second */
	char status;
} SummedEdge;

#define SH_PREFIX tallies
#define SH_ELEMENT_TYPE SummedEdge
#define SH_KEY_TYPE UndirectedSegment
#define SH_KEY edge
#define SH_HASH_KEY(table, key)                                               \
	hash_bytes((const unsigned char *) &(key), sizeof(UndirectedSegment))
#define SH_EQUAL(table, a, b)                                                 \
	(vertex_equal((a).ends[0], (b).ends[0]) &&                                \
	 vertex_equal((a).ends[1], (b).ends[1]))
#define SH_STORE_HASH
#define SH_GET_HASH(table, tally) ((tally)->hash)
#define SH_SCOPE static inline
#define SH_DECLARE
#define SH_DEFINE
#include "lib/simplehash.h"

struct EdgeSum
{
	ContextHost memory;
	tallies_hash *tallies;
	uint32 serial;
};

typedef ARRAY(SummedEdge) SummedEdgeList;

EdgeSum *
edge_sum_start(MemoryContext context)
{
	EdgeSum *sum = MemoryContextAlloc(context, sizeof(EdgeSum));

	*sum =
		(EdgeSum){context_host(context), tallies_create(context, 1024, NULL)};
	return sum;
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
	const UndirectedSegment edge = {{without_negative_zero(ends[!forward]),
									 without_negative_zero(ends[forward])}};
	bool found;
	SummedEdge *tally = tallies_insert(sum->tallies, edge, &found);

	if (!found)
	{
		tally->serial = sum->serial;
		tally->winding = 0;
		tally->forward = forward;
	}
	tally->winding += forward ? winding : -winding;
	if (tally->winding == 0)
		tallies_delete_item(sum->tallies, tally);
}

void
edge_sum_add(EdgeSum *sum, const Prepared *shape)
{
	for (uint32 i = 0; i < shape->chain_count; i++)
	{
		const Chain *chain = &shape->chains[i];

		for (uint32 j = 0; chain->winding != 0 && j < chain->segments; j++)
		{
			host_poll_at(&sum->memory.host, sum->serial++);
			add_edge(sum, &chain->vertices[j], chain->winding);
		}
	}
}

/* Should rounding part two edges on one line, they merely do not cancel. */
static float
rough_slope(const UndirectedSegment *edge)
{
	const double slope = (edge->ends[1].y - edge->ends[0].y) /
						 (edge->ends[1].x - edge->ends[0].x);

	return fabs(slope) < FLT_MAX ? (float) slope : INFINITY;
}

static SummedEdgeList
list_tallies(EdgeSum *sum)
{
	Host *host = &sum->memory.host;
	SummedEdgeList list = {
		host_allocate(host, sum->tallies->members * sizeof(SummedEdge))};
	tallies_iterator iterator;
	SummedEdge *tally;

	tallies_start_iterate(sum->tallies, &iterator);
	while ((tally = tallies_iterate(sum->tallies, &iterator)) != NULL)
	{
		host_poll_at(host, list.count);
		tally->slope = rough_slope(&tally->edge);
		list.items[list.count++] = *tally;
	}
	tallies_destroy(sum->tallies);
	return list;
}

#define ST_SORT sort_by_line
#define ST_ELEMENT_TYPE SummedEdge
#define ST_COMPARE(a, b)                                                      \
	((a)->slope != (b)->slope ? ((a)->slope < (b)->slope ? -1 : 1)            \
							  : stretch_compare(&(a)->edge, &(b)->edge))
#define ST_CHECK_FOR_INTERRUPTS
#define ST_SCOPE static
#define ST_DEFINE
#include "lib/sort_template.h"

#define ST_SORT sort_by_serial
#define ST_ELEMENT_TYPE SummedEdge
#define ST_COMPARE(a, b)                                                      \
	(((a)->serial > (b)->serial) - ((a)->serial < (b)->serial))
#define ST_CHECK_FOR_INTERRUPTS
#define ST_SCOPE static
#define ST_DEFINE
#include "lib/sort_template.h"

/* How many of these sorted edges, from the first, overlap in a row. */
static size_t
count_overlapping(const SummedEdge *tallies, size_t available)
{
	Vertex end = tallies[0].edge.ends[1];
	size_t count = 1;

	for (; count < available; count++)
	{
		const UndirectedSegment *edge = &tallies[count].edge;

		CHECK_FOR_INTERRUPTS();
		if (tallies[count].slope != tallies[0].slope ||
			vertex_compare(edge->ends[0], end) >= 0 ||
			stretch_compare_carriers(&tallies[0].edge, edge) != 0)
			break;
		if (vertex_compare(edge->ends[1], end) > 0)
			end = edge->ends[1];
	}
	return count;
}

/* A place on a line where the winding changes. */
typedef struct Step
{
	Vertex at;
	int32 change;
	const SummedEdge *tally;
} Step;

static int
compare_steps(const void *a, const void *b, void *context)
{
	return vertex_compare(((const Step *) a)->at, ((const Step *) b)->at);
}

/* Adds the sum of overlapping edges, as pieces that do not overlap. */
static void
add_overlapping(Host *host, const SummedEdge *tallies, size_t count,
				SummedEdgeList *sum)
{
	Step *steps = host_allocate(host, 2 * count * sizeof(Step));
	int32 winding = 0;

	for (size_t i = 0; i < count; i++)
	{
		const SummedEdge *tally = &tallies[i];

		host_poll_at(host, i);
		steps[2 * i] = (Step){tally->edge.ends[0], tally->winding, tally};
		steps[2 * i + 1] = (Step){tally->edge.ends[1], -tally->winding, tally};
	}
	host->sort(steps, 2 * count, sizeof(Step), compare_steps, NULL);

	for (size_t i = 0; i + 1 < 2 * count; i++)
	{
		host_poll_at(host, i);
		winding += steps[i].change;
		if (winding != 0 && !vertex_equal(steps[i].at, steps[i + 1].at))
			*ARRAY_PUSH(host, *sum) =
				(SummedEdge){.edge = {{steps[i].at, steps[i + 1].at}},
							 .serial = steps[i].tally->serial,
							 .winding = winding,
							 .forward = steps[i].tally->forward};
	}
	host_release(host, steps);
}

/* The edges that are left, in the order in which they came. */
static SummedEdgeList
cancel_overlaps(Host *host, SummedEdgeList list)
{
	SummedEdgeList sum = {0};
	size_t count;

	sort_by_line(list.items, list.count);
	for (size_t i = 0; i < list.count; i += count)
	{
		count = count_overlapping(&list.items[i], list.count - i);
		if (count == 1)
			*ARRAY_PUSH(host, sum) = list.items[i];
		else
			add_overlapping(host, &list.items[i], count, &sum);
	}
	host_release(host, list.items);
	sort_by_serial(sum.items, sum.count);
	return sum;
}

static int
winding_along_ring(const SummedEdge *tally)
{
	return tally->forward ? tally->winding : -tally->winding;
}

static Vertex
tally_end(const SummedEdge *tally, bool last)
{
	return tally->edge.ends[tally->forward == last];
}

static bool
continues(const SummedEdge *before, const SummedEdge *tally)
{
	return vertex_equal(tally_end(before, true), tally_end(tally, false)) &&
		   winding_along_ring(before) == winding_along_ring(tally);
}

Prepared *
edge_sum_finish(EdgeSum *sum)
{
	Host *host = &sum->memory.host;
	const SummedEdgeList list = cancel_overlaps(host, list_tallies(sum));
	Vertex *vertex = host_allocate(host, 2 * list.count * sizeof(Vertex));
	ARRAY(Chain) paths = {0};
	Prepared *prepared;

	for (size_t i = 0; i < list.count;)
	{
		const int winding = winding_along_ring(&list.items[i]);
		Chain path = {.vertices = vertex, .winding = winding > 0 ? 1 : -1};

		host->poll(host);
		*vertex++ = tally_end(&list.items[i], false);
		do
		{
			*vertex++ = tally_end(&list.items[i++], true);
			path.segments++;
		} while (i < list.count &&
				 continues(&list.items[i - 1], &list.items[i]));

		for (int copy = 0; copy < abs(winding); copy++)
			*ARRAY_PUSH(host, paths) = path;
	}
	host_release(host, list.items);
	prepared = prepare_paths(host, paths.items, paths.count);
	host_release(host, paths.items);
	return prepared;
}
