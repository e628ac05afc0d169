/*
 * repair.h
 *	  What the steps of de9im_repair share.
 */
#ifndef DE9IM_REPAIR_JOB_H
#define DE9IM_REPAIR_JOB_H

#include "repair/repair.h"
#include "check/check.h"
#include "check/layer/layer.h"

#define AREA_REPAIRS                                                          \
	(REPAIR_VALID | REPAIR_OVERLAPS | REPAIR_NARROW_GAPS |                    \
	 REPAIR_MATCHING_VERTICES)
#define LINE_REPAIRS                                                          \
	(REPAIR_UNDERSHOOTS | REPAIR_OVERSHOOTS | REPAIR_MATCHING_VERTICES)

typedef struct RepairRequest
{
	Check check; /* the layer and its units; the tolerance is max_move */
	RepairRules rules;
	bool has_default_rules;
	bool applies;

	/* Or NULL. */
	const Filter *priority;
	const Filter *locked;
	const Filter *filter;
} RepairRequest;

/* What a repair knows of a row, beside its Row. */
typedef struct RowStanding
{
	NullableDatum value; /* of priority */
	uint32 priority;	 /* the rank of that value */
	Oid table;			 /* these two are read only for apply */
	ItemPointerData place;
	uint8 role; /* a RepairRole */
	bool takes_part;
	bool is_invalid;
} RowStanding;

typedef struct Change
{
	Row *row;
	StoreLocator repaired;
	double moved;
	RepairRules mended;
} Change;

typedef struct RepairJob
{
	const RepairRequest *request;
	ContextHost memory;
	Scratch *scratch;
	Layer *layer;
	ARRAY(RowStanding) standings; /* as the layer's rows */
	int32 srid;
	Dimensions present;

	ARRAY(Change) changes;
	Store repaired;
	size_t left[OBSTACLE_COUNT];
	size_t bad_rows; /* with no shape that a repair could start from */
} RepairJob;

/* In repair_rows.c.  Reads, inspects and indexes the layer. */
extern void repair_read_rows(RepairJob *job);

/* In repair_groups.c.  Adds the changes to the rows of one dimension. */
extern void repair_rows_of(RepairJob *job, Dimensions dimension);

/* In repair_apply.c.  The first comes before any row is read. */
extern void repair_lock_layer(const RepairRequest *request);
extern void repair_require_unique_key(RepairJob *job);
extern void repair_apply(RepairJob *job);

/* In repair_request.c. */
extern RepairRequest repair_request_from_call(FunctionCallInfo fcinfo);
extern void repair_require_suitable(const RepairJob *job);
extern const char *repair_rule_name(RepairRule rule);

static inline RowStanding *
standing_of(const RepairJob *job, const Row *row)
{
	return &job->standings.items[row - job->layer->rows.items];
}

#endif /* DE9IM_REPAIR_JOB_H */
