/*
 * seam.c
 *	  Joins up areas that were cut along the antimeridian.
 *
 * Data made for flat maps cuts Russia and Fiji in two there, and slits
 * Antarctica from the coast to the pole.  The rings that run along it are
 * broken into paths with the area on their left.  Edges on the antimeridian
 * that run opposite ways cancel, and what is left is linked into rings again.
 */
#include "sphere/seam.h"

#include "geometry/order.h"
#include "index/disjoint_sets.h"
#include "sphere/proximity.h"

/* A path that starts and ends on the antimeridian. */
typedef struct SeamPath
{
	double from; /* latitudes */
	double to;
	const Chain *ring;
	uint32_t first; /* its first vertex in the ring, if it has several edges */
	uint32_t segments;

	/* The first path from each latitude keeps these for all of them. */
	uint32_t used;
	size_t place; /* where the walk leaves that latitude, from 1; or 0 */
} SeamPath;

/* Where an edge on the antimeridian begins or ends, going north. */
typedef struct SeamEvent
{
	double latitude;
	int changes[2]; /* to the number of edges that run north, and south */
	const Chain *ring;
} SeamEvent;

typedef struct Seam
{
	Host *host;
	const Prepared *shape;
	ARRAY(const Chain *) cut_rings; /* by member */
	ARRAY(SeamEvent) events;
	ARRAY(SeamPath) paths;
	ARRAY(SeamPath *) walk;
	ARRAY(Chain) chains;
	uint32_t *joined; /* a union-find forest of the elements */
	bool has_changed;
} Seam;

static bool
is_on_seam(Vertex vertex)
{
	return vertex.x == 180 || fabs(vertex.y) == 90;
}

static Vertex
seam_vertex(double latitude)
{
	return normalize_degrees((Vertex){180, latitude});
}

static bool
runs_along_seam(const Chain *chain)
{
	for (uint32_t i = 0; chain->winding != 0 && i < chain->segments; i++)
	{
		if (is_on_seam(chain->vertices[i]) &&
			is_on_seam(chain->vertices[i + 1]))
			return true;
	}
	return false;
}

/* Counts on round the ring, in the direction that has the area on the left. */
static Vertex
ring_vertex(const Chain *ring, size_t index)
{
	index %= ring->segments;
	return ring->vertices[ring->winding > 0 ? index : ring->segments - index];
}

static void
add_seam_edge(Seam *seam, const Chain *ring, double from, double to)
{
	const int north = to > from;

	*ARRAY_PUSH(seam->host, seam->events) =
		(SeamEvent){lesser(from, to), {north, !north}, ring};
	*ARRAY_PUSH(seam->host, seam->events) =
		(SeamEvent){greater(from, to), {-north, -!north}, ring};
}

static void
break_ring(Seam *seam, const Chain *ring)
{
	for (uint32_t first = 0; first < ring->segments; first++)
	{
		const Vertex from = ring_vertex(ring, first);
		uint32_t length = 1;
		Vertex to;

		host_poll_at(seam->host, first);
		if (!is_on_seam(from))
			continue;
		while (!is_on_seam(to = ring_vertex(ring, (size_t) first + length)))
			length++;
		if (length == 1)
			add_seam_edge(seam, ring, from.y, to.y);
		else
			*ARRAY_PUSH(seam->host, seam->paths) =
				(SeamPath){from.y, to.y, ring, first, length};
	}
}

/* Edges that cancel with the area on neither side are a spike, and stay. */
static bool
has_area_beside(const Seam *seam, double south, double north)
{
	const Vector middle = vector_of_degrees(seam_vertex((south + north) / 2));
	const Vector aside = {0, SPHERE_LEAST_SNAP / EARTH_RADIUS / 2, 0};

	return sphere_depth(seam->host, seam->shape->spherical,
						vector_add(middle, aside)) != 0;
}

/* Makes paths of the edges that do not cancel.  False if none does. */
static bool
sweep_seam(Seam *seam)
{
	const SeamEvent *events = seam->events.items;
	int counts[2] = {0, 0};
	const Chain *rings[2] = {seam->shape->chains, seam->shape->chains};
	bool cancels = false;

	ARRAY_SORT_BY(seam->host, seam->events, latitude);
	for (size_t i = 0; i + 1 < seam->events.count; i++)
	{
		const double ends[2] = {events[i].latitude, events[i + 1].latitude};
		int pairs;

		host_poll_at(seam->host, i);
		for (int way = 0; way < 2; way++)
		{
			counts[way] += events[i].changes[way];
			if (events[i].changes[way] > 0)
				rings[way] = events[i].ring;
		}
		if (ends[0] == ends[1])
			continue;

		pairs = counts[0] < counts[1] ? counts[0] : counts[1];
		if (pairs > 0 && has_area_beside(seam, ends[0], ends[1]))
		{
			cancels = true;
			seam->joined[set_root(seam->joined, rings[0]->element)] =
				set_root(seam->joined, rings[1]->element);
		}
		else
			pairs = 0;
		for (int way = 0; way < 2; way++)
		{
			for (int left = counts[way] - pairs; left > 0; left--)
				*ARRAY_PUSH(seam->host, seam->paths) =
					(SeamPath){ends[way], ends[!way], rings[way], 0, 1};
		}
	}
	return cancels;
}

static int
compare_paths(const void *a, const void *b, void *context)
{
	const SeamPath *first = a;
	const SeamPath *second = b;

	return vertex_compare((Vertex){first->from, first->to},
						  (Vertex){second->from, second->to});
}

/* The first of the paths that leave a latitude, as some must. */
static SeamPath *
first_path_from(const Seam *seam, double latitude)
{
	size_t low = 0;
	size_t high = seam->paths.count - 1;

	while (low < high)
	{
		const size_t middle = low + (high - low) / 2;

		if (seam->paths.items[middle].from < latitude)
			low = middle + 1;
		else
			high = middle;
	}
	return &seam->paths.items[low];
}

/* Takes the walk's paths from this place on, which close, as a ring. */
static void
close_ring(Seam *seam, size_t place)
{
	Chain ring = *seam->walk.items[place]->ring;
	ARRAY(Vertex) vertices = {0};

	for (size_t i = place; i < seam->walk.count; i++)
	{
		const SeamPath *path = seam->walk.items[i];

		first_path_from(seam, path->from)->place = 0;
		*ARRAY_PUSH(seam->host, vertices) = seam_vertex(path->from);
		for (size_t j = 1; j < path->segments; j++)
			*ARRAY_PUSH(seam->host, vertices) =
				ring_vertex(path->ring, path->first + j);
	}
	*ARRAY_PUSH(seam->host, vertices) =
		seam_vertex(seam->walk.items[place]->from);
	seam->walk.count = place;

	ring.vertices = vertices.items;
	ring.segments = (uint32_t) vertices.count - 1;
	ring.winding = 1;
	ring.is_hole = false;
	ring.is_copy = true;
	*ARRAY_PUSH(seam->host, seam->chains) = ring;
}

/* A ring ends as soon as the walk comes back, so none touches itself. */
static void
link_paths(Seam *seam)
{
	const SeamPath *end = seam->paths.items + seam->paths.count;

	ARRAY_SORT(seam->host, seam->paths, compare_paths, NULL);
	for (size_t i = 0; i < seam->paths.count; i++)
	{
		SeamPath *node = first_path_from(seam, seam->paths.items[i].from);

		while (node + node->used < end && node[node->used].from == node->from)
		{
			SeamPath *path = &node[node->used++];

			seam->host->poll(seam->host);
			*ARRAY_PUSH(seam->host, seam->walk) = path;
			node->place = seam->walk.count;
			node = first_path_from(seam, path->to);
			if (node->place > 0)
				close_ring(seam, node->place - 1);
		}
	}
}

static void
keep_chain(Seam *seam, const Chain *chain)
{
	const size_t size = ((size_t) chain->segments + 1) * sizeof(Vertex);
	Chain *copy = ARRAY_PUSH(seam->host, seam->chains);

	*copy = *chain;
	copy->vertices = host_copy(seam->host, chain->vertices, size);
	copy->is_copy = true;
}

static int
compare_members(const void *a, const void *b, void *context)
{
	const uint32_t first = (*(const Chain *const *) a)->member;
	const uint32_t second = (*(const Chain *const *) b)->member;

	return COMPARE(first, second);
}

/* Rebuilds the cut rings of each member in turn. */
static void
rebuild_cut_rings(Seam *seam)
{
	const Chain **rings = seam->cut_rings.items;

	ARRAY_SORT(seam->host, seam->cut_rings, compare_members, NULL);
	for (size_t i = 0; i < seam->cut_rings.count;)
	{
		const size_t first = i;

		seam->events.count = seam->paths.count = 0;
		while (i < seam->cut_rings.count &&
			   rings[i]->member == rings[first]->member)
			break_ring(seam, rings[i++]);
		if (sweep_seam(seam) && seam->paths.count > 0)
		{
			link_paths(seam);
			seam->has_changed = true;
			continue;
		}
		for (size_t j = first; j < i; j++)
			keep_chain(seam, rings[j]);
	}
}

static Prepared *
replace_shape(Seam *seam, Prepared *shape)
{
	Prepared *joined;

	for (uint32_t i = 0; i < shape->chain_count; i++)
	{
		host_poll_at(seam->host, i);
		if (!runs_along_seam(&shape->chains[i]))
			keep_chain(seam, &shape->chains[i]);
	}
	for (size_t i = 0; i < seam->chains.count; i++)
		seam->chains.items[i].element =
			set_root(seam->joined, seam->chains.items[i].element);

	joined = prepare_parts(
		seam->host, &(PreparedParts){shape->srid, seam->chains.items,
									 seam->chains.count, shape->points,
									 shape->point_count, shape->needs_union});
	spherical_build(joined);
	joined->spherical->anchor = shape->spherical->anchor;
	joined->spherical->area = shape->spherical->area;
	extend_cap_over_area(seam->host, joined->spherical);

	joined->size += 2 * shape->linear_twin.size;
	joined->linear_twin = shape->linear_twin;
	shape->linear_twin = (StoredShape){NULL, 0};
	prepared_free(shape);
	return joined;
}

Prepared *
dissolve_seams(Prepared *shape)
{
	Host *host = shape->host;
	Seam seam = {.host = host, .shape = shape};
	uint32_t elements = 0;

	for (uint32_t i = 0; i < shape->chain_count; i++)
	{
		host_poll_at(host, i);
		if (runs_along_seam(&shape->chains[i]))
			*ARRAY_PUSH(host, seam.cut_rings) = &shape->chains[i];
		if (shape->chains[i].element >= elements)
			elements = shape->chains[i].element + 1;
	}
	if (seam.cut_rings.count == 0)
		return shape;

	seam.joined = disjoint_sets(host, elements);
	rebuild_cut_rings(&seam);
	if (seam.has_changed)
		shape = replace_shape(&seam, shape);
	for (size_t i = 0; !seam.has_changed && i < seam.chains.count; i++)
		host_release(host, (void *) seam.chains.items[i].vertices);

	host_release(host, seam.cut_rings.items);
	host_release(host, seam.events.items);
	host_release(host, seam.paths.items);
	host_release(host, seam.walk.items);
	host_release(host, seam.chains.items);
	host_release(host, seam.joined);
	return shape;
}
