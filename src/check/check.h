/*
 * check.h
 *	  Checks layers against a rule.
 */
#ifndef DE9IM_CHECK_H
#define DE9IM_CHECK_H

#include "utils/tuplestore.h"

#include "check/call_arguments.h"
#include "check/rules/fault_list.h"
#include "check/rules/rule_name.h"
#include "metric/metric.h"
#include "check/layer/source.h"

typedef struct Check
{
	RuleFamily family;
	Source layer;
	bool has_other;
	Source other;
	double tolerance;
	double snap;
	bool in_metres;

	/* As they were given, or NULL. */
	const char *filter;
	const char *other_filter;
	const char *pair_filter;

	Query *pair_query;			  /* SELECT FROM a, b WHERE pair_filter */
	const char *pair_untrackable; /* as by filter_untrackable_reason */

	size_t fault_limit;	 /* the check stops at so many faults; 0 for never */
	bool skips_rounding; /* nobody will be told of CheckSummary.rounding */
} Check;

/* Each is SELECT FROM its tables WHERE the filter, or NULL. */
typedef struct FilterQueries
{
	Query *filter;
	Query *other_filter;
	Query *pair_filter;
} FilterQueries;

/* What a check learns of its layers as a whole. */
typedef struct CheckSummary
{
	int64 row_count;		 /* of the rows read, which passed the filter */
	int64 other_row_count;	 /* 0 if there is no other layer */
	int64 profile;			 /* to be kept for a re-check */
	RoundingFaults rounding; /* all zeros after a re-check */
} CheckSummary;

#define PROFILE_UNKNOWN 0

/* Locks the layers, and raises any error that needs no row to be read. */
extern Check check_prepare(const CheckArguments *arguments);

/* Its two steps for a saved rule, which analyzes its own filters. */
extern Check check_find_layers(const CheckArguments *arguments);
extern void check_set_saved_filters(Check *check,
									const FilterQueries *queries);

/* Whether a re-check can be less than a full check. */
extern bool check_can_recheck(const Check *check);

/* Whether edits that are far apart can never be at fault together. */
extern bool check_is_local(const Check *check);

/* The SRID is that of the layers' rows. */
extern const Metric *check_metric(const Check *check, int32 srid);

/* An edit adds no fault to a row whose box is further from it than this. */
extern double check_margin(const Check *check);

/* The box with that margin around it. */
extern Box check_window(const Check *check, int32 srid, Box box);

/*
 * NULL if the faults can change only with the columns that check_columns
 * gives.  Otherwise a clause such as "its filter is not immutable".
 */
extern const char *check_untrackable_reason(const Check *check);

/* The columns read of one layer, offset as by pull_varattnos. */
extern Bitmapset *check_columns(const Check *check, bool other);

/*
 * In execute.c.  Reads by the active snapshot, and adds the faults to the
 * store as fault_list_deliver does.
 */
extern CheckSummary check_execute(const Check *check, Tuplestorestate *store,
								  TupleDesc columns);

#endif /* DE9IM_CHECK_H */
