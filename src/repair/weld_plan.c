/*
 * weld_plan.c
 *	  Finds the vertices that can be welded, and where each goes.
 *
 * Two edges are twins if they run opposite ways, and each end of one is near
 * an end of the other.  Going from twin to twin around a junction either comes
 * back to the start, and then its corners are a weld, or it does not.
 */
#include "repair/weld.h"

#include "repair/narrow_gaps.h"

/* What is between twins is a crack, even if it lacks its width at each end. */
#define TWIN_ASPECT (CRACK_ASPECT + 2)

static RingCorner *
corner_at(const Welder *welder, uint32_t number)
{
	return &welder->corners.items[number];
}

static WeldRow *
row_of(const Welder *welder, const RingCorner *corner)
{
	return &welder->rows.items[corner->row];
}

static void
list_corners(Welder *welder, uint32_t number)
{
	WeldRow *row = &welder->rows.items[number];
	const Prepared *area = row->old_area;
	const Vertex origin = {area->box.xmin, area->box.ymin};
	const LocalScale scale = gauge_scale(&welder->gauge, origin);

	row->first_corner = (uint32_t) welder->corners.count;
	for (uint32_t i = 0; i < area->chain_count; i++)
	{
		const Chain *ring = &area->chains[i];
		const uint32_t first = (uint32_t) welder->corners.count;
		const uint32_t count = ring->segments;

		row->first_corners[i] = first;
		row->corner_count += count;
		for (uint32_t k = 0; k < count; k++)
		{
			const Vertex *at =
				&ring->vertices[ring->winding > 0 ? k : count - k];

			host_poll_at(welder->host, welder->corners.count);
			*ARRAY_PUSH(welder->host, welder->corners) =
				(RingCorner){*at,
							 number,
							 first + (k > 0 ? k : count) - 1,
							 first + (k + 1 < count ? k + 1 : 0),
							 NO_CORNER,
							 NO_CORNER};
			row->size +=
				step_cross(scaled_step(scale, origin, *at),
						   scaled_step(scale, *at, at[ring->winding])) /
				2;
		}
	}
}

/* Whether the point is beside the edge, and on the row's side of it. */
static bool
is_behind(LocalScale scale, const Vertex edge[2], Vertex point)
{
	const Vertex along = scaled_step(scale, edge[0], edge[1]);

	return step_dot(scaled_step(scale, edge[0], point), along) > 0 &&
		   step_dot(scaled_step(scale, edge[1], point), along) < 0 &&
		   orient(edge[0], edge[1], point) > 0;
}

static void
set_twin(RingCorner *corner, uint32_t twin)
{
	corner->has_many_twins |= corner->twin != NO_CORNER;
	corner->twin = twin;
}

static void
compare_edges(Welder *welder, uint32_t a, uint32_t b, LocalScale scale)
{
	RingCorner *first = corner_at(welder, a);
	RingCorner *second = corner_at(welder, b);
	const Vertex own[] = {first->at, corner_at(welder, first->next)->at};
	const Vertex other[] = {second->at, corner_at(welder, second->next)->at};
	double width;

	if (vertex_equal(own[0], other[0]))
		first->is_shared = second->is_shared = true;
	width = greater(step_length(scaled_step(scale, own[0], other[1])),
					step_length(scaled_step(scale, own[1], other[0])));
	if (!(width <= welder->group->max_move.length &&
		  TWIN_ASPECT * width <
			  lesser(step_length(scaled_step(scale, own[0], own[1])),
					 step_length(scaled_step(scale, other[0], other[1])))))
		return;
	set_twin(first, b);
	set_twin(second, a);
	for (int i = 0; i < 2; i++)
	{
		if (is_behind(scale, own, other[i]) || is_behind(scale, other, own[i]))
			row_of(welder, first)->overlaps_twin =
				row_of(welder, second)->overlaps_twin = true;
	}
}

static void
find_twins(Welder *welder, const WeldRow *row, const WeldRow *other)
{
	const Radius max_move = welder->group->max_move;
	SegmentSearch edges;
	Segment edge;
	size_t step = 0;

	segment_search(row->old_area,
				   box_expand_by_radius(other->old_area->box, max_move),
				   &edges);
	while (segment_next(&edges, &edge))
	{
		const uint32_t corner = corner_of_segment(row, edge);
		const Vertex at = corner_at(welder, corner)->at;
		const LocalScale scale = gauge_scale(&welder->gauge, at);
		const double length =
			step_length(scaled_step(scale, edge.ends[0], edge.ends[1]));
		const Radius range = {lesser(length / TWIN_ASPECT, max_move.length),
							  max_move.in_metres};
		SegmentSearch near;
		Segment across;

		host_poll_at(welder->host, step++);
		segment_search(other->old_area,
					   box_expand_by_radius(box_of_vertex(at), range), &near);
		while (segment_next(&near, &across))
		{
			host_poll_at(welder->host, step++);
			compare_edges(welder, corner, corner_of_segment(other, across),
						  scale);
		}
	}
}

static void
find_twins_of_row(Welder *welder, uint32_t number)
{
	const WeldRow *row = &welder->rows.items[number];
	BoxSearch search;
	uint32_t other;

	boxtree_search(&welder->tree, row->old_area->box, &search);
	while (boxtree_next(&search, &other) && other < number)
	{
		welder->host->poll(welder->host);
		if (welder->rows.items[other].corner_count > 0)
			find_twins(welder, row, &welder->rows.items[other]);
	}
}

/* NULL unless each of the two edges has the other for its only twin. */
static RingCorner *
twin_of(const Welder *welder, const RingCorner *corner)
{
	return corner->twin != NO_CORNER && !corner->has_many_twins &&
				   !corner_at(welder, corner->twin)->has_many_twins
			   ? corner_at(welder, corner->twin)
			   : NULL;
}

/* The next corner clockwise around the junction, or NULL. */
static RingCorner *
next_around(const Welder *welder, const RingCorner *corner)
{
	const RingCorner *twin = twin_of(welder, corner);

	return twin != NULL ? corner_at(welder, twin->next) : NULL;
}

static void
cast_vote(const Welder *welder, const RingCorner *corner)
{
	const RingCorner *sides[] = {
		next_around(welder, corner),
		twin_of(welder, corner_at(welder, corner->previous))};

	row_of(welder, corner)->votes +=
		!corner->is_shared && ((sides[0] != NULL && sides[0]->is_shared) ||
							   (sides[1] != NULL && sides[1]->is_shared));
}

/* The order is that of ranking.c, after a vertex that rows agree on. */
static bool
yields_to(const Welder *welder, const RingCorner *a, const RingCorner *b)
{
	const WeldRow *first = row_of(welder, a);
	const WeldRow *second = row_of(welder, b);
	const double outvoted[] = {(double) first->votes / first->corner_count,
							   (double) second->votes / second->corner_count};

	if (a->is_shared != b->is_shared)
		return b->is_shared;
	if (outvoted[0] != outvoted[1])
		return outvoted[0] > outvoted[1];
	if (first->size != second->size)
		return first->size > second->size;
	return vertex_compare(a->at, b->at) > 0;
}

RepairRules
corner_mends(const Welder *welder, const RingCorner *corner, Vertex to)
{
	const int sides[] = {
		orient(corner_at(welder, corner->previous)->at, corner->at, to),
		orient(corner->at, corner_at(welder, corner->next)->at, to)};

	return (sides[0] > 0 || sides[1] > 0 ? REPAIR_OVERLAPS : 0) |
		   (sides[0] < 0 || sides[1] < 0 ? REPAIR_NARROW_GAPS : 0);
}

/* Elsewhere, a row that is not in the group may lie between the twins. */
static bool
is_in_scope(Welder *welder, Vertex at)
{
	BoxSearch search;
	uint32_t window;

	if (welder->scope == NULL)
		welder->scope = index_windows(welder->group);
	boxtree_search(welder->scope, box_of_vertex(at), &search);
	return boxtree_next(&search, &window);
}

/* A row that overlaps no other must lose no ground. */
static bool
may_move(Welder *welder, const RingCorner *corner, const RingCorner *target)
{
	const WeldRow *row = row_of(welder, corner);
	RepairRules mends;

	if (vertex_equal(corner->at, target->at))
		return true;
	mends = corner_mends(welder, corner, target->at);
	return !corner->is_shared && mends != 0 &&
		   (row->overlaps_twin || !(mends & REPAIR_OVERLAPS)) &&
		   vertices_within_radius(corner->at, target->at,
								  welder->group->max_move) &&
		   is_in_scope(welder, corner->at);
}

static void
set_targets(Welder *welder, RingCorner *start, uint32_t target)
{
	RingCorner *corner = start;

	do
	{
		corner->target = target;
		row_of(welder, corner)->needs_shape = true;
		corner = next_around(welder, corner);
	} while (corner != start);
}

/* A weld is planned from the first of its corners. */
static bool
plan_weld(Welder *welder, RingCorner *start)
{
	const RingCorner *target = start;
	const RingCorner *corner = start;
	bool moves = false;

	while ((corner = next_around(welder, corner)) != start)
	{
		if (corner == NULL || corner < start ||
			!rows_are_peers(row_of(welder, start), row_of(welder, corner)))
			return false;
		moves |= !vertex_equal(corner->at, start->at);
		if (yields_to(welder, target, corner))
			target = corner;
	}
	if (!moves)
		return false;
	do
	{
		if (!may_move(welder, corner, target))
			return false;
	} while ((corner = next_around(welder, corner)) != start);
	set_targets(welder, start, (uint32_t) (target - welder->corners.items));
	return true;
}

bool
plan_welds(Welder *welder)
{
	bool has_welds = false;

	for (uint32_t i = 0; i < welder->rows.count; i++)
	{
		if (welder->rows.items[i].first_corners == NULL)
			continue;
		list_corners(welder, i);
		find_twins_of_row(welder, i);
	}
	for (uint32_t i = 0; i < welder->corners.count; i++)
	{
		host_poll_at(welder->host, i);
		cast_vote(welder, corner_at(welder, i));
	}
	for (uint32_t i = 0; i < welder->corners.count; i++)
	{
		host_poll_at(welder->host, i);
		has_welds |= plan_weld(welder, corner_at(welder, i));
	}
	return has_welds;
}

void
drop_welds(Welder *welder, const WeldRow *row)
{
	for (uint32_t i = 0; i < row->corner_count; i++)
	{
		RingCorner *corner = corner_at(welder, row->first_corner + i);

		host_poll_at(welder->host, i);
		if (corner->target != NO_CORNER)
			set_targets(welder, corner, NO_CORNER);
	}
}
