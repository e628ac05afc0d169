/*
 * weld.h
 *	  Merges the near vertices of neighbours, before any graph is built.
 *
 * The README says when.  What the welds leave is a smaller group, which is
 * repaired as any other.
 */
#ifndef DE9IM_WELD_H
#define DE9IM_WELD_H

#include "repair/coverage.h"
#include "repair/suspects.h"

#define NO_CORNER UINT32_MAX

/* A vertex of a ring, and the edge that leaves it with the row on its left. */
typedef struct RingCorner
{
	Vertex at;
	uint32_t row;
	uint32_t previous;
	uint32_t next;
	uint32_t twin;	 /* whose edge runs back along this one, or NO_CORNER */
	uint32_t target; /* where it is welded to, or NO_CORNER */
	bool has_many_twins;
	bool is_shared; /* another row has this vertex */
} RingCorner;

typedef struct WeldRow
{
	RepairRow *given;
	Prepared *old_area;		 /* as made valid */
	uint32_t *first_corners; /* by chain; NULL unless it is valid polygons */
	uint32_t first_corner;
	uint32_t corner_count;
	double size;
	uint32_t votes; /* against it, as in ranking.c */
	bool overlaps_twin;

	/* As welded. */
	StoredShape welded; /* no bytes if no vertex moves */
	Prepared *area;
	RepairRules mended;
	double share_swept; /* of its size; no less than it gains and loses */
	RepairFaultList places;

	bool needs_shape;
	bool needs_places;
	bool has_failed;
} WeldRow;

typedef struct Welder
{
	RepairGroup *group;
	Host *host;
	Gauge gauge;
	ARRAY(WeldRow) rows;
	BoxTree tree; /* of the rows, with room for them to move */
	ARRAY(RingCorner) corners;
	const BoxTree *scope; /* see index_windows */
} Welder;

/* In weld_plan.c.  Sets each corner's target; false if none would move. */
extern bool plan_welds(Welder *welder);

/* Drops every weld that the row takes part in. */
extern void drop_welds(Welder *welder, const WeldRow *row);

/* What the corner mends by moving to that place. */
extern RepairRules corner_mends(const Welder *welder, const RingCorner *corner,
								Vertex to);

/* In weld_shape.c.  The first gives 0 if no vertex of the row moves. */
extern RepairRules rules_welded(const Welder *welder, const WeldRow *row);
extern StoredShape write_welded_row(const Welder *welder, const WeldRow *row);
extern double area_swept(const Welder *welder, const WeldRow *row);
extern double distance_welded(const Welder *welder, const WeldRow *row);

/* In weld.c.  What the welds leave, which may be all, goes to the other. */
extern void repair_by_welding(RepairGroup *group, double *shares_lost,
							  AreaRepairer repair_rest);

/* The corner from which the segment's edge leaves. */
static inline uint32_t
corner_of_segment(const WeldRow *row, Segment segment)
{
	const Chain *chain = segment.chain;
	const uint32_t place = (uint32_t) (segment.ends - chain->vertices);

	return row->first_corners[chain - row->old_area->chains] +
		   (chain->winding > 0 ? place : chain->segments - 1 - place);
}

static inline Vertex
welded_place(const Welder *welder, const RingCorner *corner)
{
	return corner->target != NO_CORNER
			   ? welder->corners.items[corner->target].at
			   : corner->at;
}

static inline bool
rows_are_peers(const WeldRow *a, const WeldRow *b)
{
	return a->given->role == ROLE_FREE && b->given->role == ROLE_FREE &&
		   a->given->priority == b->given->priority;
}

#endif /* DE9IM_WELD_H */
