/*
 * coverage.h
 *	  The state that the stages of a coverage's repair share.
 *
 * The repair only ever moves whole faces of one graph from row to row.  The
 * README has the stages.  Input i of the graph is row i, and the cuts come
 * last.
 */
#ifndef DE9IM_COVERAGE_H
#define DE9IM_COVERAGE_H

#include "repair/narrow_gaps.h"
#include "repair/pair_map.h"
#include "repair/repair.h"

#define NO_ROW NO_REPAIR_ROW

/* In place of the row that a face was lost to. */
#define FACE_KEPT NO_ROW
#define FACE_DROPPED (NO_ROW - 1)

/* What a row would become. */
typedef struct Proposal
{
	StoredShape linear; /* no bytes if the row stays as it starts */
	StoredShape restored;
	Prepared *area;
	bool is_verified;
} Proposal;

typedef struct CoverageRow
{
	RepairRow *given;
	Shape start;			/* valid */
	StoredShape made_valid; /* its bytes, if they are not the given ones */
	bool may_be_made_valid;
	Prepared *area;

	/* Of the shape that it would have, if that is curved. */
	Prepared *vertices;
	StoredShape with_cut_arcs; /* the start's bytes, if any arc is */
	NumberList lenders;		   /* rows with arcs, whose edges it has taken */
	NumberList old_faces;
	double size; /* this and all other areas are in Coverage.scale */

	/* Of two rows, the one of lesser rank yields. */
	uint32_t rank;

	/* The share of its vertices that others place elsewhere. */
	double outvoted;

	/* It will not change: it is locked or filtered, or its change failed. */
	bool is_frozen;
	RepairObstacle obstacle;
	uint32_t refusals; /* of contests, to keep half of it */

	double lost;	  /* area */
	NumberList taken; /* faces; it may have passed some on since */
	Proposal proposal;
} CoverageRow;

/* All the faces that one row would lose to one other. */
typedef struct Contest
{
	uint32_t loser;
	uint32_t winner;
	double area;
	double noise; /* an area that rounding alone could give those faces */
	bool is_live; /* it has a face */
	bool is_refused;
	RepairObstacle obstacle;
} Contest;

typedef struct FaceState
{
	size_t first_claim; /* it has one for each input that covers it */
	uint32_t taker;		/* a row that did not cover it, or NO_ROW */
	double area;
	double noise;
} FaceState;

/* At least the distance from a face to a row's old outline. */
typedef struct FaceReach
{
	double distance;
	bool is_exact;
} FaceReach;

typedef struct Coverage
{
	RepairGroup *group;
	Host *host;
	GapSearch search; /* its tolerance is max_move */
	double scale;	  /* of coordinates, so that areas are within range */
	CoverageRow *rows;
	uint32_t row_count;

	Graph graph;
	FaceState *faces;
	uint32_t *lost_to;	 /* by claim */
	NumberList overlaps; /* faces */
	NarrowGaps gaps;

	PairMap contest_numbers;
	ARRAY(Contest) contests;
	PairMap reach_numbers;
	ARRAY(FaceReach) reaches;

	NumberList edges;			 /* a buffer */
	size_t left[OBSTACLE_COUNT]; /* gaps, as of the last attempt */
} Coverage;

/* Also gives at least the share of its area that each row loses. */
typedef void (*AreaRepairer)(RepairGroup *group, double *shares_lost);

/* In coverage.c. */
extern void repair_once(RepairGroup *group, double *shares_lost);

/* The group has every row that meets one of these windows. */
extern const BoxTree *index_windows(const RepairGroup *group);

/* In rounds.c, for a row that has changed before.  Sets moved from the given
 * shape. */
extern bool second_change_holds(const RepairGroup *group, const Shape *given,
								RepairRow *row, double lost_before,
								double lost_now);

/* In claims.c. */
extern void claims_start(Coverage *coverage);

/* NULL if the row did not cover the face. */
extern uint32_t *claim_of(const Coverage *coverage, uint32_t face,
						  uint32_t row);
extern bool row_holds(const Coverage *coverage, uint32_t row, uint32_t face);
extern bool has_lost_a_face(const Coverage *coverage, uint32_t row);

/* A row that is not filtered, and a free one if there is one; or NO_ROW. */
extern uint32_t face_holder(const Coverage *coverage, uint32_t face);
extern void give_face(Coverage *coverage, uint32_t face, uint32_t row);

/* Replaces the list with the faces that the row holds now. */
extern void list_held_faces(const Coverage *coverage, uint32_t row,
							NumberList *faces);

/* Whether all of the face is within max_move of the row's old outline. */
extern bool is_within_reach(Coverage *coverage, uint32_t face, uint32_t row);
extern double distance_moved(Coverage *coverage, uint32_t row);

/* The stages, each in the file that the README names. */
extern void cut_unmatched_arcs(Coverage *coverage);
extern void rank_rows(Coverage *coverage);
extern void settle_overlaps(Coverage *coverage);
extern void fill_gaps(Coverage *coverage);

/*
 * These return false if they have ruled something out, and all must be redone.
 */
extern bool dissolve_fragments(Coverage *coverage);
extern bool verify_proposals(Coverage *coverage);

extern void propose_outlines(Coverage *coverage);
extern void count_pairs_left(Coverage *coverage);

/* In overlaps.c.  It lasts until the next call. */
extern Contest *contest_between(Coverage *coverage, uint32_t loser,
								uint32_t winner);

/* In verify.c.  Visits each pair whose boxes meet, as proposed, once. */
typedef void (*RowPairVisitor)(Coverage *coverage, uint32_t a, uint32_t b);
extern void visit_pairs(Coverage *coverage, RowPairVisitor visit);

/* In arcs.c.  Sets the proposal's restored shape. */
extern void restore_proposal(Coverage *coverage, CoverageRow *row);

/* The first must come before the second, which may give NO_SHAPE. */
extern void note_proposed_vertices(Coverage *coverage);
extern StoredShape unmatched_vertices(const Coverage *coverage, uint32_t a,
									  uint32_t b);

static inline Prepared *
proposed_area(const CoverageRow *row)
{
	return row->proposal.area != NULL ? row->proposal.area : row->area;
}

static inline bool
has_curves(const CoverageRow *row)
{
	return row->area->linear_twin.bytes != NULL;
}

static inline bool
is_filtered(const CoverageRow *row)
{
	return row->given->role == ROLE_FILTERED;
}

static inline bool
repairs(const Coverage *coverage, RepairRule rule)
{
	return (coverage->group->rules & rule) != 0;
}

static inline bool
column_holds(const Coverage *coverage, const CoverageRow *row, ShapeType type)
{
	return type == row->given->shape.type ||
		   (coverage->group->column_types >> type & 1) != 0;
}

static inline void
freeze_row(CoverageRow *row, RepairObstacle obstacle)
{
	row->is_frozen = true;
	row->obstacle = obstacle;
}

/* The two ends of the input segment. */
static inline const Vertex *
source_segment(const Graph *graph, const EdgeSource *source)
{
	return &graph_source_chain(graph, source)->vertices[source->segment];
}

#endif /* DE9IM_COVERAGE_H */
