/*
 * edges.c
 *	  Sums the directed edges of many areas, so that those they share cancel.
 *
 * Of a clean coverage only the outline is left.  Edges that overlap without
 * being equal stay, which costs time later but changes no winding number.
 */
#include "postgres.h"

#include "common/hashfn.h"

#include "qa/edges.h"

/* Its ends are in vertex_compare order, and no zero is negative. */
typedef struct Edge
{
	Vertex low;
	Vertex high;
} Edge;

typedef struct Tally
{
	Edge edge;
	uint32 hash;
	uint32 serial; /* consecutive along the ring that brought it */
	int32 winding; /* areas on its left, less those on its right */
	bool forward;  /* that ring ran from low to high */
	char status;
} Tally;

#define SH_PREFIX tallies
#define SH_ELEMENT_TYPE Tally
#define SH_KEY_TYPE Edge
#define SH_KEY edge
#define SH_HASH_KEY(table, key)                                               \
	hash_bytes((const unsigned char *) &(key), sizeof(Edge))
#define SH_EQUAL(table, a, b)                                                 \
	(vertex_equal((a).low, (b).low) && vertex_equal((a).high, (b).high))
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

typedef ARRAY(Tally) TallyList;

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
	const Edge edge = {without_negative_zero(ends[!forward]),
					   without_negative_zero(ends[forward])};
	bool found;
	Tally *tally = tallies_insert(sum->tallies, edge, &found);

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

static int
compare_serials(const void *a, const void *b, void *context)
{
	const uint32 first = ((const Tally *) a)->serial;
	const uint32 second = ((const Tally *) b)->serial;

	return (first > second) - (first < second);
}

/* The edges that are left, in the order in which they came. */
static TallyList
list_tallies(EdgeSum *sum)
{
	Host *host = &sum->memory.host;
	TallyList list = {
		host_allocate(host, sum->tallies->members * sizeof(Tally))};
	tallies_iterator iterator;
	const Tally *tally;

	tallies_start_iterate(sum->tallies, &iterator);
	while ((tally = tallies_iterate(sum->tallies, &iterator)) != NULL)
	{
		host_poll_at(host, list.count);
		list.items[list.count++] = *tally;
	}
	tallies_destroy(sum->tallies);
	ARRAY_SORT(host, list, compare_serials, NULL);
	return list;
}

static int
winding_along_ring(const Tally *tally)
{
	return tally->forward ? tally->winding : -tally->winding;
}

static Vertex
tally_end(const Tally *tally, bool last)
{
	return tally->forward == last ? tally->edge.high : tally->edge.low;
}

static bool
continues(const Tally *before, const Tally *tally)
{
	return vertex_equal(tally_end(before, true), tally_end(tally, false)) &&
		   winding_along_ring(before) == winding_along_ring(tally);
}

Prepared *
edge_sum_finish(EdgeSum *sum)
{
	Host *host = &sum->memory.host;
	const TallyList list = list_tallies(sum);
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
