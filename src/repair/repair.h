/*
 * repair.h
 *	  What a repairer is given, and gives back: one group of rows at a time.
 *
 * A group holds faults that interact, and every row whose box meets the
 * repair_window of one.  No row is in two groups, so each group is repaired
 * alone.  Beyond those windows a group lacks rows, and what looks like a fault
 * there is none.  docs/repair.md has the contracts.
 */
#ifndef DE9IM_REPAIR_GROUP_H
#define DE9IM_REPAIR_GROUP_H

#include "geometry/builder.h"
#include "metric/metric.h"

typedef enum RepairRule
{
	REPAIR_VALID = 1 << 0,
	REPAIR_OVERLAPS = 1 << 1,
	REPAIR_NARROW_GAPS = 1 << 2,
	REPAIR_MATCHING_VERTICES = 1 << 3,
	REPAIR_UNDERSHOOTS = 1 << 4,
	REPAIR_OVERSHOOTS = 1 << 5
} RepairRule;

typedef unsigned RepairRules;

/* The rules that have max_move for their tolerance. */
#define REPAIR_NEAR_MISSES                                                    \
	(REPAIR_NARROW_GAPS | REPAIR_UNDERSHOOTS | REPAIR_OVERSHOOTS)

/* Why a fault is left. */
typedef enum RepairObstacle
{
	OBSTACLE_MAX_MOVE,	  /* a row would change further than that */
	OBSTACLE_LOCK,		  /* a locked or filtered row would change */
	OBSTACLE_COLUMN_TYPE, /* the column cannot hold the result */
	OBSTACLE_LOSS,		  /* a row would vanish, or lose over half */
	OBSTACLE_NEW_FAULT,	  /* the repair would cause another */
	OBSTACLE_COUNT
} RepairObstacle;

typedef enum RepairRole
{
	ROLE_FREE,
	ROLE_LOCKED,  /* takes part, and never changes */
	ROLE_FILTERED /* is in no fault, and nothing may grow into it */
} RepairRole;

typedef struct RepairRow
{
	Shape shape; /* as stored; it can be related, but may be invalid */
	RepairRole role;
	uint32_t priority; /* a rank: the greater keeps its outline */
	uint32_t votes;	   /* against vertices that it has since had welded */

	/* The result.  All is zero for a row that keeps its bytes. */
	StoredShape repaired; /* from the group's host */
	double moved;		  /* in the unit of max_move */
	RepairRules mended;	  /* the driver words the message from these */
} RepairRow;

#define NO_REPAIR_ROW UINT32_MAX

/* Among areas, only a place where there may be one. */
typedef struct RepairFault
{
	RepairRule rule;
	Box box;		  /* of its location */
	uint32_t rows[2]; /* id and other_id in the check, or NO_REPAIR_ROW */
} RepairFault;

typedef ARRAY(RepairFault) RepairFaultList;

typedef struct RepairGroup
{
	Host *host;			  /* the driver frees all its blocks after the group */
	const Metric *metric; /* its edges are straight */
	RepairRules rules;
	Radius max_move;	   /* infinite only if no rule is for near misses */
	uint32_t column_types; /* a bit for each ShapeType that a row may take */

	/* All of one dimension and SRID, in key order, which breaks every tie. */
	RepairRow *rows;
	uint32_t row_count;

	const RepairFault *faults;
	size_t fault_count;

	size_t left[OBSTACLE_COUNT]; /* the repairer counts the faults it leaves */
	bool had_cracks;			 /* set by a round of the repair of areas */
} RepairGroup;

/* A near miss is repaired within max_move, and depends on as far again. */
static inline Box
repair_window(const RepairGroup *group, Box fault)
{
	return group->rules & REPAIR_NEAR_MISSES
			   ? group->metric->expand(fault, 2 * group->max_move.length)
			   : fault;
}

typedef void (*Repairer)(RepairGroup *group);

extern void repair_coverage(RepairGroup *group);
extern void repair_network(RepairGroup *group);

#endif /* DE9IM_REPAIR_GROUP_H */
