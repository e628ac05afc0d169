/*
 * network.h
 *	  The rows of a network under repair, and searches among them.
 */
#ifndef DE9IM_NETWORK_H
#define DE9IM_NETWORK_H

#include "index/row_index.h"
#include "valid/near_miss.h"
#include "valid/unmatched_vertex.h"
#include "repair/line_edit.h"
#include "repair/repair.h"

/* The segments of a line that this round's edits change, or rely on. */
typedef struct LineClaims
{
	uint32_t cut_from_start; /* so many segments */
	uint32_t cut_from_end;
	uint32_t first_target; /* from 1; 0 if there is none */
	uint32_t last_target;
} LineClaims;

typedef struct LineRow
{
	RepairRow *row;
	Prepared *original;
	double losable; /* the length that it may still lose */

	/* It is near a fault, so the group has every row that is near it. */
	bool is_surrounded;
	bool is_fixed;
	RepairObstacle why_fixed;

	/* As the rounds so far have left it. */
	Shape shape;
	Prepared *lines;
	Prepared *vertices; /* NULL if it has no arcs */
	size_t left[OBSTACLE_COUNT];

	bool is_due;		/* for a look in the next round */
	LineClaims *claims; /* by chain, or NULL */
	bool is_target;
	bool is_bent;
	const Vertex *last_pinned; /* a segment whose junctions are in the edits */
	LineEditList edits;
} LineRow;

typedef ARRAY(LineRow *) LineRowList;

typedef struct LineNetwork
{
	RepairGroup *group;
	Host *host;
	Radius max_move; /* zero, if no end may move */
	LineRow *rows;
	LineRow **indexed;
	RowIndex index;
} LineNetwork;

/* The rows that may meet the box, in key order.  The caller frees the list. */
extern LineRowList network_rows_near(LineNetwork *network, Box box);

static inline Box
network_window(const LineNetwork *network, Box box)
{
	return box_expand_by_radius(box, network->max_move);
}

static inline bool
takes_part(const LineRow *row)
{
	return row->row->role != ROLE_FILTERED;
}

/* The end of a chord is no vertex. */
static inline bool
is_vertex_of(const LineRow *row, Vertex end)
{
	return row->vertices == NULL ||
		   prepared_point_at(row->vertices, end) != NULL;
}

/* How many lines are at the point; at most 2. */
extern int network_lines_at(LineNetwork *network, Vertex at);

/*
 * Whether a new segment would run along no line, and through no vertex.  The
 * segment that it replaces does not count.
 */
extern bool network_has_room(LineNetwork *network, Vertex from, Vertex to,
							 Segment replaced);

/* Adds an insertion for each vertex of any line that is inside the segment. */
extern void network_list_junctions(LineNetwork *network, Segment segment,
								   LineEditList *edits);

/*
 * Whether a new segment would be within max_move of a dangle.  Its ends and
 * own_end do not count, nor those that near the old segment, if that is given.
 */
extern bool network_passes_dangle(LineNetwork *network, Vertex from, Vertex to,
								  Vertex own_end, const Vertex old[2]);

/* An end that just misses a line, and the edits that would mend it. */
typedef struct StrayEnd
{
	LineRow *row;
	NearMiss miss;
	RepairRule rule;

	bool moves; /* otherwise the line that it missed comes to it */
	LineEdit own_edit;

	LineRow *target;
	LineEdit target_edit;
	bool edits_target; /* otherwise that has the vertex already */
} StrayEnd;

/* Fills in the edits, or returns false and the obstacle. */
extern bool plan_stray_end(LineNetwork *network, StrayEnd *stray,
						   RepairObstacle *obstacle);

#endif /* DE9IM_NETWORK_H */
