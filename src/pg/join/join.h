/*
 * join.h
 *	  The spatial join: what its path, its plan and its executor agree on.
 *
 * It is a hash join with an R-tree for a hash table.  The build side is read
 * into a table, and each row of the probe side searches that for candidates.
 * As in a hash join, the probe side is the first child and the build side the
 * second.
 *
 * The README explains the method, and lists the files.
 */
#ifndef DE9IM_JOIN_H
#define DE9IM_JOIN_H

#include "nodes/extensible.h"

#define JOIN_NODE_NAME "de9im Join"

/* In the order of the children. */
typedef enum JoinSide
{
	PROBE_SIDE,
	BUILD_SIDE
} JoinSide;

/* The members of the plan's custom_private. */
typedef enum JoinPlanPart
{
	PLAN_SETTINGS, /* integers, by JoinSetting */
	PLAN_INPUTS,   /* a list for each JoinSide, by JoinInputPart */
	PLAN_INDEXES   /* of the probe side; see index_probe.h */
} JoinPlanPart;

typedef enum JoinSetting
{
	SETTING_TYPE,			 /* JOIN_INNER, _LEFT, _SEMI or _ANTI */
	SETTING_BUILD_IS_LEFT,	 /* the build side is the join's left side */
	SETTING_PROBE_IS_FIRST,	 /* in the arguments of the spatial clause */
	SETTING_PROBE_COLUMNS,	 /* how many of the scan tuple's are the probe's */
	SETTING_PROBE_IS_PARTIAL /* processes share out the probe side's rows */
} JoinSetting;

/* Columns are those of the child's output, from 0. */
typedef enum JoinInputPart
{
	INPUT_SHAPE,		  /* an Integer: its column */
	INPUT_DISTANCE,		  /* the same; NO_COLUMN unless it is this side's */
	INPUT_HASH_COLUMNS,	  /* integers, one for each clause of STAGE_HASH */
	INPUT_HASH_FUNCTIONS, /* OIDs, likewise */
	INPUT_HASH_COLLATIONS
} JoinInputPart;

#define NO_COLUMN (-1)

/* The lists of clauses in the plan's custom_exprs, in the order tested. */
typedef enum JoinStage
{
	STAGE_GATE,		/* once for a scan; if false, the join gives no row */
	STAGE_CONSTANT, /* once for a scan; if false, no pair matches */
	STAGE_HASH,		/* equalities between the sides that can be hashed */
	STAGE_CHEAP,	/* conditions that cost less than the spatial clause */
	STAGE_SPATIAL,	/* that clause, and then any that it implies */
	STAGE_COSTLY,
	STAGE_COUNT
} JoinStage;

/* The members of the path's custom_private. */
typedef enum JoinPathPart
{
	PATH_SETTINGS,
	PATH_INPUTS,
	PATH_SHAPE_TYPE, /* one OID: the spatial clause's argument type */
	PATH_STAGES,
	PATH_FILTER,  /* conditions on the rows that an outer join gives */
	PATH_COLUMNS, /* what the children give, without computed keys */
	PATH_OUTPUT	  /* what the join gives, before any projection */
} JoinPathPart;

extern const CustomPathMethods join_path_methods;
extern const CustomScanMethods join_plan_methods;

extern bool de9im_enable_join;

/* Defines de9im.enable_join and hooks into the planner. */
extern void join_register(void);

#endif /* DE9IM_JOIN_H */
