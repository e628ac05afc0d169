/*
 * arrangement.c
 *	  The matrix of two figures, read off their whole arrangement.
 *
 * All segments are cut at all vertices and crossings.  That divides the plane
 * into nodes, edges and faces, each of which lies wholly in one region of
 * either figure.  Every bounded face is beside an edge, so the matrix follows
 * from where each node, each edge's midpoint and its two sides are.
 */
#include <stdlib.h>
#include <string.h>

#include "oracle/measure.h"
#include "oracle/oracle.h"

/* A and B, and a window that divides the plane in two. */
#define FIGURES 3
#define WINDOW 2

typedef enum Place
{
	INSIDE,
	BORDER,
	OUTSIDE
} Place;

/* What one figure has at a node. */
typedef struct Presence
{
	bool is_occupied; /* by a point or a line */
	bool is_area_border;
	int line_ends;
} Presence;

typedef struct Node
{
	RationalPoint point;
	Presence presence[FIGURES];
} Node;

/* The segments of one line, or of all the rings of one polygon. */
typedef struct Member
{
	int figure;
	bool is_area;
	size_t first;
	size_t end;
} Member;

typedef struct Arrangement
{
	ExactSegments segments;
	Member *members;
	size_t member_count;
	Node *nodes;
	size_t node_count;
} Arrangement;

/* What one figure has around a point that is no node. */
typedef struct Surroundings
{
	bool is_on_line;
	bool is_covered[2]; /* to the right or above; and on the other side */
} Surroundings;

static const Figure nothing = {FIGURE_COLLECTION};

static Node *
add_node(Arrangement *arrangement, RationalPoint point)
{
	arrangement->nodes = room_for_next(arrangement->nodes,
									   arrangement->node_count, sizeof(Node));
	arrangement->nodes[arrangement->node_count] = (Node){.point = point};
	return &arrangement->nodes[arrangement->node_count++];
}

static void
add_leaf(Arrangement *arrangement, const Figure *leaf, int which)
{
	const bool has_ends = leaf->kind == FIGURE_LINE && figure_has_length(leaf);

	for (size_t i = 0; i < leaf->count; i++)
	{
		Node *node = add_node(arrangement, exact_point(leaf->positions[i]));

		node->presence[which].is_occupied = leaf->kind != FIGURE_RING;
		node->presence[which].line_ends =
			has_ends && (i == 0 || i == leaf->count - 1);
	}
	exact_segments_add(&arrangement->segments, leaf);
}

static void
add_figure(Arrangement *arrangement, const Figure *figure, int which)
{
	const size_t first = arrangement->segments.count;

	if (figure_is_leaf(figure))
		add_leaf(arrangement, figure, which);
	else
	{
		for (size_t i = 0; i < figure->count; i++)
			add_figure(arrangement, figure->parts[i], which);
	}
	if (figure->kind == FIGURE_LINE || figure->kind == FIGURE_POLYGON)
	{
		arrangement->members = room_for_next(
			arrangement->members, arrangement->member_count, sizeof(Member));
		arrangement->members[arrangement->member_count++] =
			(Member){which, figure->kind == FIGURE_POLYGON, first,
					 arrangement->segments.count};
	}
}

static int
node_compare(const void *a, const void *b)
{
	return rational_point_compare(&((const Node *) a)->point,
								  &((const Node *) b)->point);
}

static void
merge_equal_nodes(Arrangement *arrangement)
{
	Node *kept = arrangement->nodes;

	if (arrangement->node_count == 0)
		return;
	qsort(kept, arrangement->node_count, sizeof(Node), node_compare);
	for (size_t i = 1; i < arrangement->node_count; i++)
	{
		Node *node = &arrangement->nodes[i];

		if (node_compare(kept, node) != 0)
		{
			*++kept = *node;
			continue;
		}
		for (int which = 0; which < FIGURES; which++)
		{
			Presence *presence = &kept->presence[which];

			presence->is_occupied |= node->presence[which].is_occupied;
			presence->line_ends += node->presence[which].line_ends;
		}
		rational_point_clear(&node->point);
	}
	arrangement->node_count = (size_t) (kept - arrangement->nodes) + 1;
}

static Arrangement
arrange(const Figure *a, const Figure *b, const Figure *window)
{
	Arrangement arrangement = {0};
	const ExactSegment *segments;

	add_figure(&arrangement, a, 0);
	add_figure(&arrangement, b, 1);
	add_figure(&arrangement, window, WINDOW);
	segments = arrangement.segments.items;
	for (size_t i = 0; i < arrangement.segments.count; i++)
	{
		for (size_t j = 0; j < i; j++)
		{
			RationalPoint crossing;

			if (exact_segments_cross(&segments[i], &segments[j], &crossing))
				add_node(&arrangement, crossing);
		}
	}
	merge_equal_nodes(&arrangement);
	return arrangement;
}

static void
arrangement_clear(Arrangement *arrangement)
{
	for (size_t i = 0; i < arrangement->node_count; i++)
		rational_point_clear(&arrangement->nodes[i].point);
	free(arrangement->nodes);
	free(arrangement->members);
	exact_segments_clear(&arrangement->segments);
}

static Node *
node_at(const Arrangement *arrangement, const RationalPoint *point)
{
	const Node key = {.point = *point};

	return bsearch(&key, arrangement->nodes, arrangement->node_count,
				   sizeof(Node), node_compare);
}

/* A polygon covers what an odd number of its segments are right of. */
static Surroundings
look_around(const Arrangement *arrangement, const RationalPoint *point,
			int which)
{
	Surroundings result = {0};

	for (size_t m = 0; m < arrangement->member_count; m++)
	{
		const Member *member = &arrangement->members[m];
		size_t through = 0;
		size_t right = 0;

		if (member->figure != which)
			continue;
		for (size_t i = member->first; i < member->end; i++)
		{
			const ExactSegment *segment = &arrangement->segments.items[i];

			if (exact_segment_has(segment, point))
				through++;
			else if (member->is_area)
				right += exact_segment_is_right_of(segment, point);
		}
		if (member->is_area)
		{
			result.is_covered[0] |= right % 2 == 1;
			result.is_covered[1] |= (right + through) % 2 == 1;
		}
		else
			result.is_on_line |= through > 0;
	}
	return result;
}

static void
note(SplitVerdict *split, int rule, const Place places[FIGURES],
	 char dimension)
{
	Verdict *verdict =
		places[WINDOW] == OUTSIDE ? &split->elsewhere : &split->in_window;
	char *cell = &verdict->matrix[rule][3 * places[0] + places[1]];

	if (*cell == 'F' || *cell < dimension)
		*cell = dimension;
}

/* Notes an edge and the faces beside it, and tells its ends what they end. */
static void
visit_edge(const Arrangement *arrangement, Node *from, Node *to,
		   SplitVerdict *split)
{
	RationalPoint middle = exact_midpoint(&from->point, &to->point);
	Place edge[FIGURES];
	Place faces[2][FIGURES];

	for (int which = 0; which < FIGURES; which++)
	{
		const Surroundings around = look_around(arrangement, &middle, which);
		const bool is_border = around.is_covered[0] != around.is_covered[1];

		if (is_border)
			edge[which] = BORDER;
		else if (around.is_covered[0] || around.is_on_line)
			edge[which] = INSIDE;
		else
			edge[which] = OUTSIDE;
		for (int end = 0; end < 2; end++)
		{
			Presence *presence = &(end == 0 ? from : to)->presence[which];

			presence->is_area_border |= is_border;
			presence->is_occupied |= around.is_on_line;
		}
		for (int side = 0; side < 2; side++)
			faces[side][which] = around.is_covered[side] ? INSIDE : OUTSIDE;
	}
	for (int rule = 0; rule < ORACLE_RULES; rule++)
	{
		note(split, rule, edge, '1');
		note(split, rule, faces[0], '2');
		note(split, rule, faces[1], '2');
	}
	rational_point_clear(&middle);
}

static SplitVerdict
visit_edges(const Arrangement *arrangement)
{
	SplitVerdict split;

	for (int rule = 0; rule < ORACLE_RULES; rule++)
	{
		strcpy(split.in_window.matrix[rule], "FFFFFFFFF");
		strcpy(split.elsewhere.matrix[rule], "FFFFFFFF2");
	}
	for (size_t i = 0; i < arrangement->segments.count; i++)
	{
		const ExactSegment *segment = &arrangement->segments.items[i];
		Node *from = node_at(arrangement, &segment->from);
		const Node *last = node_at(arrangement, &segment->to);

		for (Node *to = from + 1; to <= last; to++)
		{
			if (exact_segment_has(segment, &to->point))
			{
				visit_edge(arrangement, from, to, &split);
				from = to;
			}
		}
	}
	return split;
}

/* Where a node is under each rule, once the edges have been visited. */
static void
place_node(const Arrangement *arrangement, const Node *node, int which,
		   Place places[ORACLE_RULES][FIGURES])
{
	const Presence *presence = &node->presence[which];
	const int ends = presence->line_ends;
	const bool ends_are_border[ORACLE_RULES] = {ends % 2 == 1, ends > 0,
												ends > 1, ends == 1};

	/* With no border at the node, any one face around it speaks for all. */
	const bool is_covered =
		!presence->is_area_border &&
		look_around(arrangement, &node->point, which).is_covered[0];

	for (int rule = 0; rule < ORACLE_RULES; rule++)
	{
		if (is_covered)
			places[rule][which] = INSIDE;
		else if (presence->is_area_border || ends_are_border[rule])
			places[rule][which] = BORDER;
		else
			places[rule][which] = presence->is_occupied ? INSIDE : OUTSIDE;
	}
}

SplitVerdict
oracle_relate_in(const Figure *a, const Figure *b, const Figure *window)
{
	Arrangement arrangement = arrange(a, b, window);
	SplitVerdict split = visit_edges(&arrangement);

	for (size_t i = 0; i < arrangement.node_count; i++)
	{
		Place places[ORACLE_RULES][FIGURES];

		for (int which = 0; which < FIGURES; which++)
			place_node(&arrangement, &arrangement.nodes[i], which, places);
		for (int rule = 0; rule < ORACLE_RULES; rule++)
			note(&split, rule, places[rule], '0');
	}
	arrangement_clear(&arrangement);
	return split;
}

Verdict
oracle_relate(const Figure *a, const Figure *b)
{
	return oracle_relate_in(a, b, &nothing).elsewhere;
}

bool
oracle_needs_rounding(const Figure *a, const Figure *b)
{
	Arrangement arrangement = arrange(a, b, &nothing);
	bool needs_rounding = false;

	for (size_t i = 0; i < arrangement.node_count; i++)
	{
		const RationalPoint *point = &arrangement.nodes[i].point;
		RationalPoint near = exact_point(point->near);

		needs_rounding |= rational_point_compare(point, &near) != 0;
		rational_point_clear(&near);
	}
	arrangement_clear(&arrangement);
	return needs_rounding;
}

void
oracle_locate(const Figure *figure, const Figure *multipoint, char *places)
{
	Arrangement arrangement = arrange(figure, multipoint, &nothing);

	visit_edges(&arrangement);
	for (size_t i = 0; i < multipoint->count; i++)
	{
		RationalPoint point = exact_point(multipoint->parts[i]->positions[0]);
		Place by_rule[ORACLE_RULES][FIGURES];

		place_node(&arrangement, node_at(&arrangement, &point), 0, by_rule);
		places[i] = "IBE"[by_rule[0][0]];
		rational_point_clear(&point);
	}
	arrangement_clear(&arrangement);
}

/* Sets the edge's dimension and direction, or returns false if not shared. */
static bool
classify_shared(const Arrangement *arrangement, SharedEdge *edge)
{
	RationalPoint middle = exact_midpoint(edge->from, edge->to);
	bool is_shared = true;
	bool area[2] = {true, true};

	for (const ExactSegment *earlier = arrangement->segments.items;
		 earlier < edge->segment; earlier++)
		is_shared &= !exact_segment_has(earlier, &middle);
	for (int which = 0; which < 2; which++)
	{
		const Surroundings around = look_around(arrangement, &middle, which);

		is_shared &=
			around.is_on_line || around.is_covered[0] || around.is_covered[1];
		area[0] &= around.is_covered[0];
		area[1] &= around.is_covered[1];
	}
	rational_point_clear(&middle);

	/*
	 * Side 0 is the right of an edge that rises, and the left of a level one.
	 */
	edge->dimension = area[0] || area[1] ? 2 : 1;
	if (area[0] != (mpq_equal(edge->from->y, edge->to->y) != 0))
		*edge =
			(SharedEdge){edge->dimension, edge->to, edge->from, edge->segment};
	return is_shared && !(area[0] && area[1]);
}

void
oracle_visit_shared(const Figure *a, const Figure *b,
					void (*visit)(void *context, SharedEdge edge),
					void *context)
{
	Arrangement arrangement = arrange(a, b, &nothing);

	for (size_t i = 0; i < arrangement.segments.count; i++)
	{
		const ExactSegment *segment = &arrangement.segments.items[i];
		const Node *from = node_at(&arrangement, &segment->from);
		const Node *last = node_at(&arrangement, &segment->to);

		for (const Node *to = from + 1; to <= last; to++)
		{
			SharedEdge edge = {0, &from->point, &to->point, segment};

			if (!exact_segment_has(segment, &to->point))
				continue;
			if (classify_shared(&arrangement, &edge))
				visit(context, edge);
			from = to;
		}
	}
	arrangement_clear(&arrangement);
}
