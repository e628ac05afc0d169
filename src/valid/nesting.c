/*
 * nesting.c
 *	  Checks how rings lie in one another, given that they at most touch.
 *
 * These are the jobs of JTS's IndexedNestedHoleTester and
 * IndexedNestedPolygonTester.  A disconnected interior is a cycle of touching
 * rings, which union-find detects.
 */
#include "valid/nesting.h"

#include "relate/point_locator.h"
#include "relate/relate.h"

typedef struct RingState
{
	Prepared *alone; /* its inside as an area, once that is needed */
	uint32_t group;	 /* a ring that it is joined to by touches, or itself */
} RingState;

typedef struct Nesting
{
	Validation *validation;
	const Chain *chains;
	RingState *rings;
	bool *faulty; /* by member */
	BoxTree tree; /* over the chains */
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
check_ring(Nesting *nesting, const Chain *ring)
{
	int shells = 0;
	int holes = 0;
	BoxSearch search;
	uint32_t item;

	boxtree_search(&nesting->tree, box_of_vertex(ring->vertices[0]), &search);
	while (boxtree_next(&search, &item))
	{
		const Chain *other = &nesting->chains[item];

		if (other != ring && other->member == ring->member &&
			(other->element == ring->element) == ring->is_hole &&
			box_covers(other->box, ring->box) &&
			ring_within(nesting, ring, other))
			*(other->is_hole ? &holes : &shells) += 1;
	}

	if (ring->is_hole ? shells == 0 || holes > 0 : shells > holes)
		report_fault(nesting->validation,
					 !ring->is_hole ? INVALID_NESTED_SHELLS
					 : shells == 0	? INVALID_HOLE_OUTSIDE_SHELL
									: INVALID_NESTED_HOLES,
					 ring->vertices[0]);
}

static uint32_t
find_group(Nesting *nesting, const Chain *ring)
{
	RingState *rings = nesting->rings;
	uint32_t group = (uint32_t) (ring - nesting->chains);

	while (rings[group].group != group)
		group = rings[group].group = rings[rings[group].group].group;
	return group;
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
	return (first->ring > second->ring) - (first->ring < second->ring);
}

/* Rings that touch in a cycle enclose a piece of the interior. */
static void
check_connection(Nesting *nesting)
{
	Validation *validation = nesting->validation;

	ARRAY_SORT(validation->host, validation->touches, compare_touches, NULL);
	for (size_t i = 1; i < validation->touches.count; i++)
	{
		const Touch *touch = &validation->touches.items[i];
		const Touch *previous = touch - 1;
		uint32_t group;

		host_poll_at(validation->host, i);
		if (!vertex_equal(touch->at, previous->at) ||
			touch->ring == previous->ring ||
			touch->ring->element != previous->ring->element ||
			nesting->faulty[touch->ring->member])
			continue;
		group = find_group(nesting, previous->ring);
		if (group == find_group(nesting, touch->ring))
			report_fault(validation, INVALID_DISCONNECTED_INTERIOR, touch->at);
		else
			nesting->rings[find_group(nesting, touch->ring)].group = group;
	}
}

static Nesting
start_nesting(Validation *validation)
{
	Host *host = validation->host;
	const Prepared *shape = validation->shape;
	Nesting nesting = {
		validation, shape->chains,
		host_allocate(host, shape->chain_count * sizeof(RingState))};
	size_t last_member = 0;

	boxtree_start(&nesting.tree,
				  host_allocate(host, boxtree_size(shape->chain_count)));
	for (uint32_t i = 0; i < shape->chain_count; i++)
	{
		const Chain *chain = &shape->chains[i];

		nesting.rings[i] = (RingState){NULL, i};
		boxtree_add(&nesting.tree,
					is_proper_ring(chain) ? chain->box : EMPTY_BOX);
		if (chain->member > last_member)
			last_member = chain->member;
	}
	boxtree_finish(&nesting.tree);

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
	{
		if (nesting.rings[i].alone != NULL)
			prepared_free(nesting.rings[i].alone);
	}
	host_release(host, nesting.rings);
	host_release(host, nesting.faulty);
	host_release(host, nesting.tree.nodes);
}
