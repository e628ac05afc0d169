/*
 * nesting.c
 *	  Checks how rings lie in one another, given that they at most touch.
 *
 * These are the jobs of JTS's IndexedNestedHoleTester and
 * IndexedNestedPolygonTester.  A disconnected interior is a cycle of touching
 * rings, which union-find detects.
 */
#include "valid/nesting.h"

#include "geometry/order.h"
#include "index/disjoint_sets.h"
#include "relate/edge_star.h"
#include "prepared/point_locator.h"
#include "relate/relate.h"

/* Up to this many rings are simply tested one by one. */
#define FEW_RINGS 8

#define NO_CHAIN UINT32_MAX

typedef struct RingState
{
	Prepared *alone; /* its inside as an area, once that is needed */
	uint32_t next;	 /* of the same polygon, or NO_CHAIN */
} RingState;

typedef struct PolygonRings
{
	uint32_t first;
	uint32_t count;
} PolygonRings;

/* The rings around a ring. */
typedef struct Enclosure
{
	int shells;
	int holes;
} Enclosure;

typedef struct Nesting
{
	Validation *validation;
	const Chain *chains;
	RingState *rings;
	PolygonRings *polygons; /* by element */
	bool *faulty;			/* by member */
	BoxTree tree;			/* over the chains */
} Nesting;

static Prepared *
ring_alone(Nesting *nesting, const Chain *ring)
{
	RingState *state = &nesting->rings[ring - nesting->chains];

	if (state->alone == NULL)
	{
		Chain path = *ring;

		path.is_copy = false;
		path.is_hole = false;
		state->alone = prepare_paths(nesting->validation->host, &path, 1);
	}
	return state->alone;
}

static bool
ring_within(Nesting *nesting, const Chain *inner, const Chain *outer)
{
	Host *host = nesting->validation->host;
	Prepared *area = ring_alone(nesting, outer);
	PointLocation location = {0, true};

	for (uint32_t i = 0; i < inner->segments && location.on_segment; i++)
	{
		host->poll(host);
		location = locate_vertex(host, area, inner->vertices[i]);
	}
	if (!location.on_segment)
		return location.depth != 0;
	return matrix_cell(relate_matrix(host, ring_alone(nesting, inner), area,
									 BOUNDARY_MOD2),
					   CELL_IE) < 0;
}

/* Tests a hole against its polygon's rings, a shell against the others'. */
static void
count_if_around(Nesting *nesting, const Chain *ring, const Chain *other,
				Enclosure *around)
{
	if (other != ring && is_proper_ring(other) &&
		other->member == ring->member &&
		(other->element == ring->element) == ring->is_hole &&
		box_covers(other->box, ring->box) && ring_within(nesting, ring, other))
		*(other->is_hole ? &around->holes : &around->shells) += 1;
}

static bool
starts_on_another_ring(const Nesting *nesting, const Chain *ring)
{
	Prepared *shape = nesting->validation->shape;
	const ExactPoint start = exact_point_of_vertex(ring->vertices[0]);
	EdgeStar star;

	/* The shape is gathered twice, so the ring alone gives four rays. */
	edge_star_start(&star, nesting->validation->host);
	edge_star_gather(&star, (Prepared *[]){shape, shape}, &start);
	edge_star_free(&star);
	return star.count != 4;
}

/*
 * One point location shows that a shell has no area around it, or that a lone
 * polygon's hole has.  A misplaced hole can fool this, but the outermost such
 * hole is still reported.
 */
static bool
is_plainly_well_placed(Nesting *nesting, const Chain *ring)
{
	Host *host = nesting->validation->host;
	Prepared *shape = nesting->validation->shape;
	const Vertex start = ring->vertices[0];

	if (shape->needs_union || !box_covers_vertex(shape->area_box, start) ||
		(ring->is_hole &&
		 nesting->polygons[ring->element].count < shape->chain_count) ||
		starts_on_another_ring(nesting, ring))
		return false;
	return locate_vertex(host, shape, start).depth -
			   locate_vertex(host, ring_alone(nesting, ring), start).depth ==
		   ring->is_hole;
}

static Enclosure
find_enclosure(Nesting *nesting, const Chain *ring)
{
	const PolygonRings polygon = nesting->polygons[ring->element];
	Enclosure around = {0, 0};
	BoxSearch search;
	uint32_t item;

	if (ring->is_hole && polygon.count <= FEW_RINGS)
	{
		for (item = polygon.first; item != NO_CHAIN;
			 item = nesting->rings[item].next)
			count_if_around(nesting, ring, &nesting->chains[item], &around);
		return around;
	}

	boxtree_search(&nesting->tree, box_of_vertex(ring->vertices[0]), &search);
	for (size_t step = 0; boxtree_next(&search, &item); step++)
	{
		host_poll_at(nesting->validation->host, step);
		if (step == FEW_RINGS && is_plainly_well_placed(nesting, ring))
			return (Enclosure){ring->is_hole, 0};
		count_if_around(nesting, ring, &nesting->chains[item], &around);
	}
	return around;
}

static void
check_ring(Nesting *nesting, const Chain *ring)
{
	const Enclosure around = find_enclosure(nesting, ring);

	if (ring->is_hole ? around.shells == 0 || around.holes > 0
					  : around.shells > around.holes)
		report_fault(nesting->validation,
					 !ring->is_hole		  ? INVALID_NESTED_SHELLS
					 : around.shells == 0 ? INVALID_HOLE_OUTSIDE_SHELL
										  : INVALID_NESTED_HOLES,
					 ring->vertices[0]);
}

static int
compare_touches(const void *a, const void *b, void *context)
{
	const Touch *first = a;
	const Touch *second = b;
	const int order = vertex_compare(first->at, second->at);

	if (order != 0)
		return order;
	if (first->ring->element != second->ring->element)
		return first->ring->element < second->ring->element ? -1 : 1;
	return COMPARE(first->ring, second->ring);
}

/* Rings that touch in a cycle enclose a piece of the interior. */
static void
check_connection(Nesting *nesting)
{
	Validation *validation = nesting->validation;
	uint32_t *groups;

	if (validation->touches.count == 0)
		return;
	groups = disjoint_sets(validation->host, validation->shape->chain_count);
	ARRAY_SORT(validation->host, validation->touches, compare_touches, NULL);
	for (size_t i = 1; i < validation->touches.count; i++)
	{
		const Touch *touch = &validation->touches.items[i];
		const Touch *previous = touch - 1;
		const uint32_t rings[2] = {
			(uint32_t) (previous->ring - nesting->chains),
			(uint32_t) (touch->ring - nesting->chains)};

		host_poll_at(validation->host, i);
		if (!vertex_equal(touch->at, previous->at) ||
			touch->ring == previous->ring ||
			touch->ring->element != previous->ring->element ||
			nesting->faulty[touch->ring->member])
			continue;
		if (set_root(groups, rings[0]) == set_root(groups, rings[1]))
			report_fault(validation, INVALID_DISCONNECTED_INTERIOR, touch->at);
		sets_unite(groups, rings[0], rings[1]);
	}
	host_release(validation->host, groups);
}

static Nesting
start_nesting(Validation *validation)
{
	Host *host = validation->host;
	const Prepared *shape = validation->shape;
	Nesting nesting = {
		validation, shape->chains,
		host_allocate(host, shape->chain_count * sizeof(RingState))};
	size_t last_element = 0;
	size_t last_member = 0;

	boxtree_start(&nesting.tree,
				  host_allocate(host, boxtree_size(shape->chain_count)));
	for (uint32_t i = 0; i < shape->chain_count; i++)
	{
		const Chain *chain = &shape->chains[i];

		nesting.rings[i] = (RingState){NULL};
		boxtree_add(&nesting.tree,
					is_proper_ring(chain) ? chain->box : EMPTY_BOX);
		if (chain->element > last_element)
			last_element = chain->element;
		if (chain->member > last_member)
			last_member = chain->member;
	}
	boxtree_finish(&nesting.tree);

	nesting.polygons =
		host_allocate_zeros(host, (last_element + 1) * sizeof(PolygonRings));
	for (uint32_t i = 0; i < shape->chain_count; i++)
	{
		PolygonRings *polygon = &nesting.polygons[shape->chains[i].element];

		nesting.rings[i].next =
			polygon->count++ > 0 ? polygon->first : NO_CHAIN;
		polygon->first = i;
	}
	nesting.faulty =
		host_allocate_zeros(host, (last_member + 1) * sizeof(bool));
	for (size_t i = 0; i < validation->self_intersecting.count; i++)
		nesting.faulty[validation->self_intersecting.items[i]] = true;
	return nesting;
}

void
check_nesting(Validation *validation)
{
	Host *host = validation->host;
	const uint32_t count = validation->shape->chain_count;
	Nesting nesting = start_nesting(validation);

	for (uint32_t i = 0; i < count; i++)
	{
		const Chain *chain = &nesting.chains[i];

		host_poll_at(host, i);
		if (is_proper_ring(chain) && !nesting.faulty[chain->member])
			check_ring(&nesting, chain);
	}
	check_connection(&nesting);

	for (uint32_t i = 0; i < count; i++)
		prepared_free(nesting.rings[i].alone);
	host_release(host, nesting.rings);
	host_release(host, nesting.polygons);
	host_release(host, nesting.faulty);
	host_release(host, nesting.tree.nodes);
}
