/*
 * stray_end.c
 *	  Chooses how an end that just misses a line comes to meet it.
 *
 * Every new vertex is within max_move of the old segment that it joins.  That
 * bounds what the line gains and loses, as distance from a segment is convex.
 */
#include "repair/network.h"

#include "geometry/orientation.h"

/* A vertex is on the way of a line if it is this share of the miss aside. */
#define ON_THE_WAY 0.01

/* How well a place suits an end that stops short; the first is the best. */
typedef enum Suitability
{
	SUITS_AS_VERTEX_AHEAD, /* the line points at it, so it ended there once */
	SUITS_AS_JUNCTION,	   /* other lines agree on it */
	SUITS_AS_NEAR_VERTEX,  /* it spares the other line a change */
	SUITS_AS_NEW_VERTEX,
	SUITS_AS_ANY_VERTEX,
	SUITS_NOT
} Suitability;

typedef struct Destination
{
	Suitability suitability;
	double distance;
	Vertex at;
	LineRow *row;
	Segment segment;
} Destination;

static const Segment no_segment = {0};

static Segment
own_segment(const NearMiss *miss, uint32_t number)
{
	return (Segment){miss->chain->vertices + number, miss->chain};
}

static bool
is_end_of(Segment segment, Vertex at)
{
	return vertex_equal(at, segment.ends[0]) ||
		   vertex_equal(at, segment.ends[1]);
}

static bool
has_vertex(const LineRow *row, Segment segment, Vertex at)
{
	return is_end_of(segment, at) && is_vertex_of(row, at);
}

static bool
can_gain_vertex(const LineRow *row)
{
	return !row->is_fixed && row->is_surrounded;
}

static RepairObstacle
why_no_vertex(const LineRow *row)
{
	return row->is_fixed ? row->why_fixed : OBSTACLE_NEW_FAULT;
}

static void
set_target(StrayEnd *stray, LineRow *row, Segment segment, Vertex at)
{
	stray->target = row;
	stray->target_edit = (LineEdit){EDIT_INSERT, segment, at};
	stray->edits_target = !has_vertex(row, segment, at);
}

static bool
is_ahead(const NearMiss *miss, Vertex at)
{
	const Vertex before = near_miss_vertex(miss, 1);
	const Vertex along = {miss->end.x - before.x, miss->end.y - before.y};
	const Vertex step = {at.x - miss->end.x, at.y - miss->end.y};

	return fabs(along.x * step.y - along.y * step.x) <=
		   ON_THE_WAY * hypot(along.x, along.y) * hypot(step.x, step.y);
}

static Suitability
vertex_suitability(LineNetwork *network, const NearMiss *miss, Vertex at,
				   double distance)
{
	if (is_ahead(miss, at))
		return SUITS_AS_VERTEX_AHEAD;
	if (network_lines_at(network, at) > 1)
		return SUITS_AS_JUNCTION;
	return distance <= 2 * miss->undershoot.length ? SUITS_AS_NEAR_VERTEX
												   : SUITS_AS_ANY_VERTEX;
}

static bool
has_junctions(LineNetwork *network, Segment segment)
{
	LineEditList junctions = {0};

	network_list_junctions(network, segment, &junctions);
	host_release(network->host, junctions.items);
	return junctions.count > 0;
}

/* Whether the end's own segment starts on this one, which gains its end. */
static bool
would_run_along(const NearMiss *miss, Segment target)
{
	return segment_within_distance(target.ends[0], target.ends[1],
								   near_miss_vertex(miss, 1), 0);
}

/*
 * Moving the end swings its whole segment, so nothing may depend on that.
 * Otherwise the line gains a segment.
 */
static bool
can_move_end(LineNetwork *network, const StrayEnd *stray, Destination to)
{
	const NearMiss *miss = &stray->miss;
	const Segment last = own_segment(miss, near_miss_segment(miss, 0));
	const Vertex before = near_miss_vertex(miss, 1);
	const double loss = radius_measure(network->max_move, before, miss->end) -
						radius_measure(network->max_move, before, to.at);

	return stray->row->is_surrounded && is_vertex_of(stray->row, before) &&
		   loss <= stray->row->losable / 2 &&
		   !would_run_along(miss, to.segment) &&
		   !has_junctions(network, last) &&
		   network_has_room(network, before, to.at, last) &&
		   !network_passes_dangle(network, before, to.at, miss->end, NULL);
}

static void
consider(LineNetwork *network, const StrayEnd *stray, Destination place,
		 Destination *best)
{
	const NearMiss *miss = &stray->miss;

	if ((place.suitability < best->suitability ||
		 (place.suitability == best->suitability &&
		  place.distance < best->distance)) &&
		vertices_within_radius(miss->end, place.at, network->max_move) &&
		(network_has_room(network, miss->end, place.at, no_segment) ||
		 can_move_end(network, stray, place)))
		*best = place;
}

static void
consider_segment(LineNetwork *network, const StrayEnd *stray, LineRow *row,
				 Segment segment, Destination *best)
{
	const NearMiss *miss = &stray->miss;
	const Vertex places[] = {segment.ends[0], segment.ends[1],
							 nearest_on_segment(segment.ends, miss->end,
												miss->tolerance.in_metres)};

	for (int i = 0; i < 3; i++)
	{
		Destination place = {
			SUITS_AS_NEW_VERTEX,
			radius_measure(network->max_move, miss->end, places[i]), places[i],
			row, segment};

		if (!vertices_within_radius(miss->end, place.at, network->max_move))
			continue;
		if (has_vertex(row, segment, place.at))
			place.suitability =
				vertex_suitability(network, miss, place.at, place.distance);
		else if (!can_gain_vertex(row))
			continue;
		consider(network, stray, place, best);
	}
}

static Destination
find_destination(LineNetwork *network, const StrayEnd *stray)
{
	const Box window = network_window(network, box_of_vertex(stray->miss.end));
	const LineRowList rows = network_rows_near(network, window);
	Destination best = {SUITS_NOT};

	for (size_t i = 0; i < rows.count; i++)
	{
		SegmentSearch search;
		Segment segment;

		segment_search(rows.items[i]->lines, window, &search);
		while (takes_part(rows.items[i]) && segment_next(&search, &segment))
		{
			network->host->poll(network->host);
			if (segment.chain != stray->miss.chain)
				consider_segment(network, stray, rows.items[i], segment,
								 &best);
		}
	}
	host_release(network->host, rows.items);
	return best;
}

/*
 * The line that was missed comes to the end.  It may not bend near its own
 * ends, which may have moved, nor come near another dangle.  So a line bends
 * only to what was within max_move of it from the start.
 */
static bool
plan_bend(LineNetwork *network, StrayEnd *stray)
{
	const MissedLine *missed = &stray->miss.undershoot;
	const Chain *chain = missed->segment.chain;
	const Vertex *ends = missed->segment.ends;
	const Vertex at = stray->miss.end;
	bool can_bend = can_gain_vertex(missed->owner) &&
					orient(ends[0], ends[1], at) != 0 &&
					!would_run_along(&stray->miss, missed->segment);

	for (uint32_t i = 0; i < 2 && can_bend; i++)
		can_bend = !vertices_within_radius(
					   missed->at, chain->vertices[i * chain->segments],
					   network->max_move) &&
				   network_has_room(network, ends[i], at, missed->segment) &&
				   !network_passes_dangle(network, ends[i], at, at, ends);
	set_target(stray, missed->owner, missed->segment, at);
	stray->moves = false;
	return can_bend;
}

static bool
plan_undershoot(LineNetwork *network, StrayEnd *stray,
				RepairObstacle *obstacle)
{
	const NearMiss *miss = &stray->miss;
	const LineRow *missed = miss->undershoot.owner;
	Destination best = {SUITS_NOT};
	bool can_move;

	if (stray->row->row->priority > missed->row->priority &&
		plan_bend(network, stray))
		return true;
	if (!stray->row->is_fixed)
		best = find_destination(network, stray);
	if (best.suitability == SUITS_NOT)
	{
		*obstacle = why_no_vertex(stray->row->is_fixed ? stray->row : missed);
		return plan_bend(network, stray);
	}

	can_move = can_move_end(network, stray, best);
	stray->moves = true;
	stray->own_edit = (LineEdit){
		miss->is_start ? (can_move ? EDIT_MOVE_START : EDIT_EXTEND_START)
					   : (can_move ? EDIT_MOVE_END : EDIT_EXTEND_END),
		own_segment(miss, near_miss_segment(miss, 0)), best.at};
	set_target(stray, best.row, best.segment, best.at);
	return true;
}

/* Whether the line can be cut at a vertex that is beside the meeting. */
static bool
can_cut_at(LineNetwork *network, const StrayEnd *stray, Vertex at)
{
	const NearMiss *miss = &stray->miss;
	const Segment cut = own_segment(miss, miss->overshoot_segment);
	const double aside =
		radius_measure(network->max_move, miss->overshoot.at, at);

	return is_vertex_of(miss->overshoot.owner, at) &&
		   miss->overshoot.length + aside <= network->max_move.length &&
		   aside <= stray->row->losable - miss->overshoot.length &&
		   !has_junctions(network, cut) &&
		   network_has_room(network, cut.ends[miss->is_start], at, cut);
}

static bool
plan_overshoot(LineNetwork *network, StrayEnd *stray, RepairObstacle *obstacle)
{
	const NearMiss *miss = &stray->miss;
	const MissedLine *missed = &miss->overshoot;
	const Segment cut = own_segment(miss, miss->overshoot_segment);
	const Vertex *ends = missed->segment.ends;
	const double aside[2] = {
		radius_measure(network->max_move, missed->at, ends[0]),
		radius_measure(network->max_move, missed->at, ends[1])};
	const int nearer = aside[1] < aside[0];
	const bool can_gain = can_gain_vertex(missed->owner);
	Vertex at = missed->at;

	*obstacle = why_no_vertex(stray->row);
	if (!can_gain_vertex(stray->row))
		return false;

	/* A junction that exists is kept as it is. */
	if (!is_end_of(cut, at) &&
		!has_vertex(missed->owner, missed->segment, at) &&
		(!can_gain || aside[nearer] <= ON_THE_WAY * missed->length))
	{
		*obstacle = why_no_vertex(missed->owner);
		if (can_cut_at(network, stray, ends[nearer]))
			at = ends[nearer];
		else if (!can_gain)
			return false;
	}

	stray->moves = true;
	stray->own_edit =
		(LineEdit){miss->is_start ? EDIT_CUT_START : EDIT_CUT_END, cut, at};
	set_target(stray, missed->owner, missed->segment, at);
	stray->edits_target &= can_gain;

	/* A crossing may round to an end of the one segment, beside the other. */
	*obstacle = why_no_vertex(missed->owner);
	return stray->edits_target ||
		   segment_within_distance(ends[0], ends[1], at, 0);
}

bool
plan_stray_end(LineNetwork *network, StrayEnd *stray, RepairObstacle *obstacle)
{
	return stray->rule == REPAIR_OVERSHOOTS
			   ? plan_overshoot(network, stray, obstacle)
			   : plan_undershoot(network, stray, obstacle);
}
