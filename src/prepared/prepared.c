/*
 * prepared.c
 *	  Makes a shape ready for relating, in linear time and mostly in place, as
 *	  JTS's PreparedGeometry does.  The index is a packed R-tree over runs of
 *	  consecutive segments, in their own order, like tg's natural index.
 */
#include "prepared/prepared.h"

#include "index/hilbert.h"
#include "geometry/linearize.h"
#include "geometry/path_scan.h"
#include "geometry/orientation.h"

/* Vertices between polls. */
#define SCAN_BLOCK 65536

typedef struct PartCounts
{
	size_t chains;
	size_t runs;
	size_t points;
} PartCounts;

static size_t
runs_for(size_t segments)
{
	return (segments + RUN_SEGMENTS - 1) / RUN_SEGMENTS;
}

/* Upper bounds, from the counts alone.  False if the shape is not linear. */
static bool
count_parts(Host *host, const Shape *shape, PartCounts *counts)
{
	ShapeCursor cursor = shape_walk(shape);
	Element element;

	*counts = (PartCounts){0, 0, 0};
	for (size_t step = 0; shape_next(&cursor, &element); step++)
	{
		host_poll_at(host, step);
		if (element.type == SHAPE_POINT)
			counts->points++;
		else if (element.type == SHAPE_LINESTRING)
		{
			counts->chains++;
			counts->runs += runs_for(element.count);
			counts->points += 2;
		}
		else if (element.type == SHAPE_POLYGON)
		{
			counts->chains += element.count;
			for (uint32_t ring = 0; ring < element.count; ring++)
				counts->runs += runs_for(element.ring_sizes[ring]);
			counts->points++;
		}
		else if (element.type > SHAPE_COLLECTION)
			return false;
	}
	return true;
}

static void
start_prepared(Prepared *prepared, Host *host, int32_t srid)
{
	prepared->host = host;
	prepared->srid = srid;
	prepared->needs_union = false;
	prepared->has_paths = false;
	prepared->area_box = EMPTY_BOX;
	prepared->line_box = EMPTY_BOX;
	prepared->point_box = EMPTY_BOX;
	prepared->odd_end_box = EMPTY_BOX;
	prepared->chains = NULL;
	prepared->chain_count = 0;
	prepared->runs = NULL;
	prepared->point_count = 0;
	prepared->spherical = NULL;
	prepared->short_chain = NULL;
	prepared->grid = NULL;
	prepared->locations = 0;
	prepared->bsp = NULL;
	prepared->misses = 0;
	prepared->self_searches = 0;
	prepared->simplicity = SIMPLICITY_UNKNOWN;
	prepared->has_copies = false;
	prepared->linear_twin = (StoredShape){NULL, 0};
	prepared->size = 0;
	boxtree_start(&prepared->tree, NULL);
}

/* Most shapes are small and short-lived, so all goes in one block. */
static Prepared *
allocate_prepared(Host *host, int32_t srid, PartCounts counts)
{
	const size_t size = sizeof(Prepared) + counts.chains * sizeof(Chain) +
						counts.points * sizeof(PointOrEndpoint) +
						counts.runs * sizeof(Run) + boxtree_size(counts.runs);
	Prepared *prepared = host_allocate(host, size);

	start_prepared(prepared, host, srid);
	prepared->size = size;
	prepared->chains = (Chain *) (prepared + 1);
	prepared->points = (PointOrEndpoint *) (prepared->chains + counts.chains);
	prepared->runs = (Run *) (prepared->points + counts.points);
	boxtree_start(&prepared->tree, prepared->runs + counts.runs);
	return prepared;
}

static void
add_point(Prepared *prepared, Vertex at)
{
	prepared->points[prepared->point_count++] = (PointOrEndpoint){at, 0};
	prepared->point_box = box_union(prepared->point_box, box_of_vertex(at));
}

/* Finds the box.  False if a vertex is not finite, or repeats the last. */
static bool
scan_chain(Host *host, Chain *chain)
{
	bool clean = true;

	chain->box = EMPTY_BOX;
	for (uint32_t start = 0; start == 0 || start < chain->segments;
		 start += SCAN_BLOCK)
	{
		const uint32_t left = chain->segments - start;
		Box box;

		if (start > 0)
			host->poll(host);
		clean &= path_scan(chain->vertices + start,
						   left < SCAN_BLOCK ? left : SCAN_BLOCK, &box);
		chain->box = box_union(chain->box, box);
	}
	return clean;
}

/*
 * Gives the chain a copy of its vertices without Z, M or repeats, and closed
 * if it is a ring.  False if a vertex is not finite.
 */
static bool
copy_chain(Prepared *prepared, const Shape *shape, const double *ordinates,
		   uint32_t count, Chain *chain)
{
	const size_t size = ((size_t) count + 1) * sizeof(Vertex);
	Vertex *copy = host_allocate(prepared->host, size);
	uint32_t kept = 0;

	chain->box = EMPTY_BOX;
	for (uint32_t i = 0; i < count + (chain->winding != 0); i++)
	{
		const Vertex v = shape_vertex(shape, ordinates, i < count ? i : 0);

		host_poll_at(prepared->host, i);
		if (!vertex_is_finite(v))
		{
			host_release(prepared->host, copy);
			return false;
		}
		if (kept == 0 || !vertex_equal(v, copy[kept - 1]))
			copy[kept++] = v;
		chain->box = box_union(chain->box, box_of_vertex(v));
	}
	chain->vertices = copy;
	chain->segments = kept - 1;
	chain->is_copy = true;
	prepared->has_copies = true;
	prepared->size += size;
	return true;
}

/* The lowest edge seen so far among those at a ring's least vertex. */
typedef struct LowestEdge
{
	const Vertex *end; /* its other end */
	int balance; /* times the ring leaves along it, less times it returns */
} LowestEdge;

static void
consider_edge(LowestEdge *lowest, Vertex least, const Vertex *end, int way)
{
	const int side =
		lowest->end == NULL ? -1 : orient(least, *lowest->end, *end);

	if (side < 0)
		*lowest = (LowestEdge){end, way};
	else if (side == 0)
		lowest->balance += way;
}

/*
 * 1 for an anticlockwise ring, -1 for a clockwise one.
 *
 * The outside lies just below the lowest edge at the least vertex, so that
 * edge's direction decides.  The usual test, of the turn at that vertex, fails
 * if the ring touches itself there.
 */
static int
ring_direction(const Chain *ring)
{
	const Vertex *v = ring->vertices;
	Vertex least = {ring->box.xmin, INFINITY};
	LowestEdge lowest = {NULL, 0};
	double area = 0;

	for (uint32_t i = 0; i < ring->segments; i++)
	{
		if (v[i].x != least.x || v[i].y > least.y)
			continue;
		if (v[i].y < least.y)
			lowest.end = NULL;
		least = v[i];
		consider_edge(&lowest, least, &v[i + 1], 1);
		consider_edge(&lowest, least, segment_previous((Segment){&v[i], ring}),
					  -1);
	}
	if (lowest.balance != 0)
		return lowest.balance > 0 ? 1 : -1;

	/* That edge is a spike, so fall back on the sign of the area. */
	for (uint32_t i = 1; i < ring->segments; i++)
		area += (v[i].x - v[0].x) * (v[i + 1].y - v[i - 1].y);
	return area < 0 ? -1 : 1;
}

/*
 * Adds a line (winding 0) or ring of count vertices, of which chain has the
 * numbering.  False if a vertex is not finite.
 */
static bool
add_chain(Prepared *prepared, const Shape *shape, const double *ordinates,
		  uint32_t count, Chain chain)
{
	const bool is_ring = chain.winding != 0;

	if (count == 0)
		return true;
	chain.vertices = (const Vertex *) ordinates;
	chain.segments = count - 1;
	if ((shape->stride != 2 || !scan_chain(prepared->host, &chain) ||
		 (is_ring &&
		  !vertex_equal(chain.vertices[0], chain.vertices[count - 1]))) &&
		!copy_chain(prepared, shape, ordinates, count, &chain))
		return false;

	/* A hole is dropped with its shell. */
	if (chain.segments == 0 ||
		(chain.is_hole &&
		 (prepared->chain_count == 0 ||
		  prepared->chains[prepared->chain_count - 1].element !=
			  chain.element)))
	{
		if (!chain.is_hole)
			add_point(prepared, chain.vertices[0]);
		if (chain.is_copy)
			host_release(prepared->host, (void *) chain.vertices);
		return true;
	}

	if (!is_ring)
	{
		prepared->line_box = box_union(prepared->line_box, chain.box);
		prepared->points[prepared->point_count++] =
			(PointOrEndpoint){chain.vertices[0], 1};
		prepared->points[prepared->point_count++] =
			(PointOrEndpoint){chain.vertices[chain.segments], 1};
	}
	else if (chain.is_hole)
		chain.winding = -ring_direction(&chain);
	else
	{
		chain.winding = ring_direction(&chain);
		prepared->area_box = box_union(prepared->area_box, chain.box);
	}
	prepared->chains[prepared->chain_count++] = chain;
	return true;
}

static bool
add_element(Prepared *prepared, const Shape *shape, const Element *element,
			Chain chain)
{
	const double *ordinates = element->ordinates;

	if (element->type == SHAPE_POINT)
	{
		add_point(prepared, shape_vertex(shape, ordinates, 0));
		return vertex_is_finite(shape_vertex(shape, ordinates, 0));
	}
	if (element->type == SHAPE_LINESTRING)
		return add_chain(prepared, shape, ordinates, element->count, chain);

	chain.winding = 1;
	for (uint32_t ring = 0; ring < element->count; ring++)
	{
		host_poll_at(prepared->host, ring);
		chain.is_hole = ring > 0;
		if (!add_chain(prepared, shape, ordinates, element->ring_sizes[ring],
					   chain))
			return false;
		ordinates += element->ring_sizes[ring] * (size_t) shape->stride;
	}
	return true;
}

static bool
add_elements(Prepared *prepared, const Shape *shape)
{
	ShapeCursor cursor = shape_walk(shape);
	Element element;
	Chain numbering = {0};
	uint32_t parts_left = 0; /* of the current multipolygon */
	uint32_t area_member = 0;
	bool several_areas = false;

	while (shape_next(&cursor, &element))
	{
		host_poll_at(prepared->host, numbering.element++);
		if (parts_left > 0)
			parts_left--;
		else
			numbering.member++;
		if (element.type == SHAPE_MULTIPOLYGON)
			parts_left = element.count;
		if (element.vertex_count == 0)
			continue;

		if (!add_element(prepared, shape, &element, numbering))
			return false;
		if (element.type == SHAPE_POLYGON)
		{
			several_areas |=
				area_member != 0 && area_member != numbering.member;
			area_member = numbering.member;
		}
	}
	prepared->needs_union = !box_is_empty(prepared->area_box) &&
							(several_areas || prepared->point_count > 0);
	return true;
}

static int
compare_points(const void *a, const void *b, void *context)
{
	return vertex_compare(((const PointOrEndpoint *) a)->at,
						  ((const PointOrEndpoint *) b)->at);
}

static Box
measure_ends(const Prepared *prepared, BoundaryRule rule)
{
	Box box = EMPTY_BOX;

	for (uint32_t i = 0; i < prepared->point_count; i++)
	{
		if (ends_are_boundary(prepared->points[i].ends, rule))
			box = box_union(box, box_of_vertex(prepared->points[i].at));
	}
	return box;
}

static void
merge_points(Prepared *prepared)
{
	PointOrEndpoint *points = prepared->points;
	uint32_t last = 0;

	if (prepared->point_count == 0)
		return;

	/* Two ends are sorted here, without a call to the host. */
	if (prepared->point_count > 2)
		prepared->host->sort(points, prepared->point_count,
							 sizeof(PointOrEndpoint), compare_points, NULL);
	else if (compare_points(&points[0], &points[prepared->point_count - 1],
							NULL) > 0)
	{
		const PointOrEndpoint first = points[0];

		points[0] = points[1];
		points[1] = first;
	}
	for (uint32_t i = 1; i < prepared->point_count; i++)
	{
		if (vertex_equal(points[i].at, points[last].at))
			points[last].ends += points[i].ends;
		else
			points[++last] = points[i];
	}
	prepared->point_count = last + 1;
	prepared->odd_end_box = measure_ends(prepared, BOUNDARY_MOD2);
}

/* A total order, so that the result does not depend on the host's sort. */
static int
compare_chains(const void *a, const void *b, void *context)
{
	const Chain *first = a;
	const Chain *second = b;

	if (first->sort_key != second->sort_key)
		return first->sort_key < second->sort_key ? -1 : 1;
	if (first->element != second->element)
		return first->element < second->element ? -1 : 1;
	return vertex_compare(first->vertices[0], second->vertices[0]);
}

/* Parts may be stored in any order, but the tree needs neighbours together. */
static void
sort_chains(Prepared *prepared)
{
	if (prepared->chain_count <= BOXTREE_FANOUT)
		return;
	for (uint32_t i = 0; i < prepared->chain_count; i++)
	{
		host_poll_at(prepared->host, i);
		prepared->chains[i].sort_key =
			hilbert_key(prepared->box, prepared->chains[i].box);
	}
	prepared->host->sort(prepared->chains, prepared->chain_count,
						 sizeof(Chain), compare_chains, NULL);
}

static void
add_runs(Prepared *prepared, uint32_t chain_number)
{
	const Chain *chain = &prepared->chains[chain_number];

	for (uint32_t start = 0; start < chain->segments; start += RUN_SEGMENTS)
	{
		const uint32_t left = chain->segments - start;
		const Run run = {chain->vertices + start, chain_number,
						 left < RUN_SEGMENTS ? left : RUN_SEGMENTS};

		host_poll_at(prepared->host, prepared->tree.count);
		prepared->runs[prepared->tree.count] = run;
		boxtree_add(&prepared->tree, path_box(run.vertices, run.segments));
	}
}

static void
finish_prepared(Prepared *prepared)
{
	prepared->box =
		box_union(prepared->area_box,
				  box_union(prepared->line_box, prepared->point_box));
	prepared->dimension = !box_is_empty(prepared->area_box)	  ? 2
						  : !box_is_empty(prepared->line_box) ? 1
						  : prepared->point_count > 0		  ? 0
															  : -1;
	merge_points(prepared);
	sort_chains(prepared);
	for (uint32_t i = 0; i < prepared->chain_count; i++)
		add_runs(prepared, i);
	boxtree_finish(&prepared->tree);
	if (prepared->chain_count == 1 && !prepared->has_paths &&
		prepared->chains[0].segments <= SHORT_CHAIN_SEGMENTS)
	{
		prepared->short_chain = prepared->chains[0].vertices;
		prepared->short_segments = (uint8_t) prepared->chains[0].segments;
		prepared->short_winding = (int8_t) prepared->chains[0].winding;
	}
}

static Prepared *
prepare_curves(Host *host, const Shape *shape, ShapeError *fault)
{
	StoredShape twin;
	Shape view;
	Prepared *prepared;
	Box box;

	if (!shape_compute_box(shape, &box, fault))
		return NULL;
	twin = linearize_shape(host, shape);
	twin.bytes = host->resize(host, twin.bytes, twin.size);
	view = stored_shape_view(twin);
	prepared = prepare_shape(host, &view, fault);
	prepared->linear_twin = twin;
	prepared->size += twin.size;
	return prepared;
}

Prepared *
prepare_shape(Host *host, const Shape *shape, ShapeError *fault)
{
	PartCounts counts;
	Prepared *prepared;
	Box box;

	if (!count_parts(host, shape, &counts))
		return prepare_curves(host, shape, fault);

	prepared = allocate_prepared(host, shape->srid, counts);
	if (!add_elements(prepared, shape))
	{
		prepared_free(prepared);
		shape_compute_box(shape, &box, fault);
		return NULL;
	}
	finish_prepared(prepared);
	fault->kind = SHAPE_ERROR_NONE;
	return prepared;
}

Prepared *
prepare_parts(Host *host, const PreparedParts *parts)
{
	PartCounts counts = {parts->chain_count, 0, parts->point_count};
	Prepared *prepared;

	for (size_t i = 0; i < parts->chain_count; i++)
		counts.runs += runs_for(parts->chains[i].segments);
	prepared = allocate_prepared(host, parts->srid, counts);
	for (uint32_t i = 0; i < parts->chain_count; i++)
	{
		Chain *chain = &prepared->chains[prepared->chain_count++];

		host_poll_at(host, i);
		*chain = parts->chains[i];
		if (parts->has_paths)
			chain->element = chain->member = i + 1;
		scan_chain(host, chain);
		prepared->has_copies |= chain->is_copy;
		if (chain->winding == 0)
			prepared->line_box = box_union(prepared->line_box, chain->box);
		else if (!chain->is_hole)
			prepared->area_box = box_union(prepared->area_box, chain->box);
	}
	for (size_t i = 0; i < parts->point_count; i++)
	{
		if (parts->points[i].ends == 0)
			add_point(prepared, parts->points[i].at);
		else
			prepared->points[prepared->point_count++] = parts->points[i];
	}
	prepared->has_paths = parts->has_paths;
	prepared->needs_union =
		parts->needs_union || parts->has_paths ||
		(!box_is_empty(prepared->area_box) && parts->point_count > 0);
	finish_prepared(prepared);
	return prepared;
}

Prepared *
prepare_paths(Host *host, const Chain *paths, size_t count)
{
	return prepare_parts(host, &(PreparedParts){.chains = paths,
												.chain_count = count,
												.has_paths = true});
}

bool
prepare_point(const Shape *shape, Prepared *prepared)
{
	Vertex at;

	if (!shape_get_point(shape, &at) || !vertex_is_finite(at))
		return false;

	start_prepared(prepared, NULL, shape->srid);
	prepared->only_point = (PointOrEndpoint){at, 0};
	prepared->points = &prepared->only_point;
	prepared->point_count = 1;
	prepared->box = prepared->point_box = box_of_vertex(at);
	prepared->dimension = 0;
	if (!shape->geodetic)
		return true;

	prepared->srid = shape_tagged_srid(shape);
	return geodetic_point_box(at, &prepared->box);
}

Prepared *
prepare_stored(Host *host, StoredShape stored)
{
	const Shape shape = stored_shape_view(stored);
	ShapeError obstacle;

	return prepare_shape(host, &shape, &obstacle);
}

void
prepared_free(Prepared *prepared)
{
	Host *host;

	if (prepared == NULL)
		return;
	host = prepared->host;
	for (uint32_t i = 0; prepared->has_copies && i < prepared->chain_count;
		 i++)
	{
		if (prepared->chains[i].is_copy)
			host_release(host, (void *) prepared->chains[i].vertices);
	}
	host_release(host, prepared->linear_twin.bytes);
	host_release(host, prepared->spherical);
	host_release(host, prepared->grid);
	host_release(host, prepared->bsp);
	host_release(host, prepared);
}

static const PointOrEndpoint *
first_point_from(const Prepared *prepared, Vertex least)
{
	uint32_t low = 0;
	uint32_t high = prepared->point_count;

	while (low < high)
	{
		const uint32_t middle = low + (high - low) / 2;

		if (vertex_compare(prepared->points[middle].at, least) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return prepared->points + low;
}

const PointOrEndpoint *
prepared_point_at(const Prepared *prepared, Vertex at)
{
	const PointOrEndpoint *point = first_point_from(prepared, at);

	return point < prepared->points + prepared->point_count &&
				   vertex_equal(point->at, at)
			   ? point
			   : NULL;
}

const PointOrEndpoint *
prepared_points_from(const Prepared *prepared, double x)
{
	return first_point_from(prepared, (Vertex){x, -INFINITY});
}

Box
prepared_end_box(const Prepared *prepared, BoundaryRule rule)
{
	return rule == BOUNDARY_MOD2 ? prepared->odd_end_box
								 : measure_ends(prepared, rule);
}

/* Whether the runs are all of one chain, and none of them is its first. */
static inline bool
starts_no_chain(const void *context, Box box, uint32_t first, uint32_t last)
{
	const Prepared *shape = context;
	const Run *run = &shape->runs[first];

	return run->chain == shape->runs[last].chain &&
		   run->vertices != shape->chains[run->chain].vertices;
}

const Chain *
chain_next(ChainSearch *search)
{
	const Prepared *shape = search->shape;
	uint32_t item;

	while (boxtree_next_pruned(&search->runs, &item, starts_no_chain, shape))
	{
		const Chain *chain = &shape->chains[shape->runs[item].chain];

		if (box_covers(search->runs.window, chain->box) &&
			box_covers_vertex(shape->box, chain->vertices[0]))
			return chain;
	}
	return NULL;
}
