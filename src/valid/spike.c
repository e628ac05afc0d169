/*
 * spike.c
 *	  Finds the vertices where a line or a ring turns back on itself.
 *
 * Each chain is thinned by radial distance, and then the angle at each vertex
 * is tested.
 */
#include "valid/spike.h"

#define SPIKE_ANGLE (SPIKE_DEGREES * M_PI / 180)

/* A closed one does not repeat its first vertex. */
typedef struct ThinnedChain
{
	ARRAY(Vertex) vertices;
	bool is_closed;
	const Ruler *ruler;
} ThinnedChain;

static inline double
separation(const ThinnedChain *chain, Vertex a, Vertex b)
{
	return chain->ruler != NULL ? chain->ruler->distance(a, b)
								: hypot(b.x - a.x, b.y - a.y);
}

/* A vector from a towards b, of a size that products of two can hold. */
static inline Vertex
planar_direction(Vertex a, Vertex b)
{
	const bool overflows = !isfinite(b.x - a.x) || !isfinite(b.y - a.y);
	const double scale = overflows ? 0.5 : 1;
	const Vertex step = {scale * b.x - scale * a.x, scale * b.y - scale * a.y};
	const double size = greater(fabs(step.x), fabs(step.y));

	return (Vertex){step.x / size, step.y / size};
}

static inline Vertex
direction(const ThinnedChain *chain, Vertex a, Vertex b, Vertex place)
{
	return chain->ruler != NULL ? chain->ruler->direction(a, b, place)
								: planar_direction(a, b);
}

static inline bool
nearly_parallel(Vertex a, Vertex b)
{
	return fabs(a.x * b.y - a.y * b.x) <
		   tan(SPIKE_ANGLE) * (a.x * b.x + a.y * b.y);
}

/*
 * What is kept depends on where the walk starts and which way it goes, so
 * both are chosen by the coordinates.
 */
static void
thin_chain(Host *host, const Chain *chain, double snap, ThinnedChain *thinned)
{
	const Vertex *v = chain->vertices;
	const size_t last = chain->segments;
	const bool is_closed = separation(thinned, v[0], v[last]) <= snap;
	const size_t count =
		last > 0 && vertex_equal(v[0], v[last]) ? last : last + 1;
	size_t start = vertex_compare(v[0], v[last]) <= 0 ? 0 : last;
	bool forward = start == 0;
	Vertex previous;

	for (size_t i = 0; is_closed && i < count; i++)
		start = vertex_compare(v[i], v[start]) < 0 ? i : start;
	if (is_closed)
		forward = vertex_compare(v[(start + 1) % count],
								 v[(start + count - 1) % count]) < 0;

	thinned->is_closed = is_closed;
	thinned->vertices.count = 0;
	*ARRAY_PUSH(host, thinned->vertices) = previous = v[start];
	for (size_t i = 1; i < count; i++)
	{
		const Vertex at = v[(forward ? start + i : start + count - i) % count];

		host_poll_at(host, i);
		if (snap == 0 || separation(thinned, previous, at) > snap)
			*ARRAY_PUSH(host, thinned->vertices) = previous = at;
	}
	while (is_closed && thinned->vertices.count > 1 &&
		   separation(thinned,
					  thinned->vertices.items[thinned->vertices.count - 1],
					  v[start]) <= snap)
		thinned->vertices.count--;
}

/* Moves to the next vertex, or the one before; false at the end of a line. */
static inline bool
advance(const ThinnedChain *chain, size_t *index, bool forward)
{
	const size_t last = chain->vertices.count - 1;

	if (*index != (forward ? last : 0))
		*index = forward ? *index + 1 : *index - 1;
	else if (chain->is_closed)
		*index = forward ? 0 : last;
	else
		return false;
	return true;
}

/* A side runs on for as long as it keeps the direction in which it set out. */
static double
side_length(const ThinnedChain *chain, size_t tip, bool forward)
{
	const Vertex *v = chain->vertices.items;
	size_t end = tip;
	size_t next;
	Vertex first;

	advance(chain, &end, forward);
	first = v[end];
	next = end;
	while (advance(chain, &next, forward) &&
		   nearly_parallel(direction(chain, v[tip], first, v[end]),
						   direction(chain, v[end], v[next], v[end])))
		end = next;
	return separation(chain, v[tip], v[end]);
}

static void
add_spikes(Host *host, const ThinnedChain *chain, SpikeList *spikes)
{
	const Vertex *v = chain->vertices.items;

	for (size_t i = 0; chain->vertices.count > 1 && i < chain->vertices.count;
		 i++)
	{
		size_t before = i;
		size_t after = i;

		host_poll_at(host, i);
		if (advance(chain, &before, false) && advance(chain, &after, true) &&
			nearly_parallel(direction(chain, v[i], v[before], v[i]),
							direction(chain, v[i], v[after], v[i])))
			*ARRAY_PUSH(host, *spikes) =
				(Spike){v[i], lesser(side_length(chain, i, false),
									 side_length(chain, i, true))};
	}
}

SpikeList
find_spikes(Host *host, const Prepared *shape, const Ruler *ruler, double snap)
{
	SpikeList spikes = {0};
	ThinnedChain thinned = {.ruler = ruler};

	for (uint32_t i = 0; i < shape->chain_count; i++)
	{
		host_poll_at(host, i);
		thin_chain(host, &shape->chains[i], snap, &thinned);
		add_spikes(host, &thinned, &spikes);
	}
	host_release(host, thinned.vertices.items);
	return spikes;
}
