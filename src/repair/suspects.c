/*
 * suspects.c
 *	  Finds the places around one area where a coverage may need repair.
 *
 * In a clean coverage, two outlines meet only in whole segments that run
 * opposite ways, and at common vertices.  Any other contact is suspect.  So is
 * a segment that no neighbour shares, if another faces it from nearby.
 */
#include "repair/suspects.h"

#include "prepared/segment_intersector.h"
#include "repair/gauge.h"

/* The segments of one place, so that it keeps close to a long outline. */
#define MAX_PLACE_SEGMENTS 16

typedef struct PairContacts
{
	Suspects *suspects;
	Box contacts;
} PairContacts;

bool
areas_overlap(Host *host, Prepared *a, Prepared *b)
{
	static PatternSet interiors_meet;
	Span term;

	if (interiors_meet.count == 0)
		relation_read(span_of("T********"), &interiors_meet, &term);
	return relate_holds(host, a, b, BOUNDARY_MOD2, &interiors_meet);
}

Suspects
suspects_start(Host *host, const RepairGroup *settings, Prepared *area)
{
	Suspects suspects = {host, settings, area,
						 .first_segments = host_allocate(
							 host, (area->chain_count + 1) * sizeof(size_t))};

	for (uint32_t i = 0; i < area->chain_count; i++)
	{
		suspects.first_segments[i] = suspects.unsettled;
		suspects.unsettled += area->chains[i].segments;
	}
	suspects.is_settled = host_allocate_zeros(host, suspects.unsettled + 1);
	return suspects;
}

static bool *
settled_flag(const Suspects *suspects, Segment segment)
{
	return &suspects
				->is_settled[suspects->first_segments[segment.chain -
													  suspects->area->chains] +
							 (size_t) (segment.ends -
									   segment.chain->vertices)];
}

static void
settle(Suspects *suspects, Segment segment)
{
	bool *flag = settled_flag(suspects, segment);

	suspects->unsettled -= !*flag;
	*flag = true;
}

static Box
segment_box(Segment segment)
{
	return box_of_segment(segment.ends[0], segment.ends[1]);
}

static void
add_place(Suspects *suspects, RepairRule rule, Box box)
{
	*ARRAY_PUSH(suspects->host, suspects->places) =
		(RepairFault){rule, box, {NO_REPAIR_ROW, NO_REPAIR_ROW}};
}

/* The end at which a segment starts, if the area is to be on its left. */
static Vertex
segment_end(Segment segment, int end)
{
	return segment.ends[end ^ (segment.chain->winding < 0)];
}

static bool
note_contact(void *context, Segment own, Segment other, Intersection meeting)
{
	PairContacts *search = context;
	const bool shares_end = vertex_equal(own.ends[0], other.ends[0]) ||
							vertex_equal(own.ends[0], other.ends[1]) ||
							vertex_equal(own.ends[1], other.ends[0]) ||
							vertex_equal(own.ends[1], other.ends[1]);

	/* That sets one flag for each segment's end, unless they overlap too. */
	if (shares_end && __builtin_popcount(meeting) == 2)
		return true;
	settle(search->suspects, own);
	if (!vertex_equal(segment_end(own, 0), segment_end(other, 1)) ||
		!vertex_equal(segment_end(own, 1), segment_end(other, 0)))
		search->contacts = box_union(
			search->contacts, box_union(segment_box(own), segment_box(other)));
	return true;
}

void
suspects_compare(Suspects *suspects, Prepared *other, bool reports)
{
	Prepared *area = suspects->area;
	const Box common = box_intersection(area->box, other->box);
	PairContacts search = {suspects, EMPTY_BOX};

	if (!reports && !(suspects->settings->rules & REPAIR_NARROW_GAPS))
		return;
	find_intersections(suspects->host, area, other, common,
					   &(SegmentIntersector){note_contact, NULL, &search});
	if (reports && (!box_is_empty(search.contacts) ||
					areas_overlap(suspects->host, area, other)))
		add_place(suspects, REPAIR_OVERLAPS,
				  box_union(search.contacts, common));
}

static bool
has_end_outside(Segment segment, Segment other)
{
	const Vertex from = segment_end(segment, 0);
	const Vertex to = segment_end(segment, 1);

	return orient(from, to, other.ends[0]) < 0 ||
		   orient(from, to, other.ends[1]) < 0;
}

static bool
has_end_within(Segment segment, Segment other, Radius radius)
{
	for (int i = 0; i < 2; i++)
	{
		if (segment_within_radius(segment.ends[0], segment.ends[1],
								  other.ends[i], radius))
			return true;
	}
	return false;
}

static bool
face_each_other(const Suspects *suspects, Segment a, Segment b)
{
	const Gauge gauge = {.metric = suspects->settings->metric};
	const LocalScale scale = gauge_scale(&gauge, a.ends[0]);
	Radius radius = suspects->settings->max_move;

	radius.length = lesser(2 * radius.length, DBL_MAX);
	return !(step_dot(scaled_step(scale, segment_end(a, 0), segment_end(a, 1)),
					  scaled_step(scale, segment_end(b, 0),
								  segment_end(b, 1))) > 0) &&
		   has_end_outside(a, b) && has_end_outside(b, a) &&
		   (has_end_within(a, b, radius) || has_end_within(b, a, radius));
}

static bool
is_faced(const Suspects *suspects, Segment segment, const Prepared *other)
{
	SegmentSearch search;
	Segment across;

	segment_search(other,
				   repair_window(suspects->settings, segment_box(segment)),
				   &search);
	for (size_t step = 0; segment_next(&search, &across); step++)
	{
		host_poll_at(suspects->host, step);
		if (face_each_other(suspects, segment, across))
			return true;
	}
	return false;
}

void
suspects_look_across(Suspects *suspects, const Prepared *other)
{
	const Vertex *last_end = NULL;
	int length = 0;
	SegmentSearch search;
	Segment segment;

	segment_search(suspects->area,
				   repair_window(suspects->settings, other->box), &search);
	for (size_t step = 0; segment_next(&search, &segment); step++)
	{
		host_poll_at(suspects->host, step);
		if (*settled_flag(suspects, segment) ||
			!is_faced(suspects, segment, other))
			continue;
		settle(suspects, segment);
		if (segment.ends == last_end && ++length < MAX_PLACE_SEGMENTS)
		{
			Box *box = &suspects->places.items[suspects->places.count - 1].box;

			*box = box_union(*box, segment_box(segment));
		}
		else
		{
			add_place(suspects, REPAIR_NARROW_GAPS, segment_box(segment));
			length = 0;
		}
		last_end = segment.ends + 1;
	}
}

RepairFaultList
suspects_finish(Suspects *suspects)
{
	host_release(suspects->host, suspects->is_settled);
	host_release(suspects->host, suspects->first_segments);
	return suspects->places;
}
