/*
 * join.h
 *	  The spatial join: what its path, its plan and its executor agree on.
 *
 * The join holds one input in memory under a tree of boxes, and streams the
 * other past it.  As in a hash join, the streamed input is the first child and
 * the held one the second.
 */
#ifndef DE9IM_JOIN_H
#define DE9IM_JOIN_H

#include "nodes/extensible.h"

#define JOIN_NODE_NAME "de9im Join"

/* The integers in the plan's custom_private. */
typedef enum JoinSetting
{
	SETTING_TYPE,			   /* JOIN_INNER, _LEFT, _SEMI or _ANTI */
	SETTING_HOLDS_LEFT,		   /* the join's left side is the held one */
	SETTING_STREAMED_IS_FIRST, /* in the arguments of the spatial clause */
	SETTING_STREAMED_COLUMNS,  /* how many of the scan tuple's are streamed */
	SETTING_STREAMED_SHAPE,	   /* its column in the child's output, from 0 */
	SETTING_HELD_SHAPE
} JoinSetting;

/* The lists of clauses in the plan's custom_exprs, in the order tested. */
typedef enum JoinStage
{
	STAGE_CHEAP,   /* conditions that cost less than the spatial clause */
	STAGE_SPATIAL, /* that clause, and then any that it implies */
	STAGE_COSTLY
} JoinStage;

/* The members of the path's custom_private. */
typedef enum JoinPathPart
{
	PART_SETTINGS,
	PART_STAGES,
	PART_FILTER,  /* conditions on the rows that an outer join gives */
	PART_COLUMNS, /* what the children give, without computed shapes */
	PART_OUTPUT	  /* what the join gives, before any projection */
} JoinPathPart;

extern const CustomPathMethods join_path_methods;
extern const CustomScanMethods join_plan_methods;

/* Defines de9im.enable_join and hooks into the planner. */
extern void join_register(void);

#endif /* DE9IM_JOIN_H */
