/*
 * pair_filter.h
 *	  A condition on two rows, a and b, that are held in memory.
 */
#ifndef DE9IM_PAIR_FILTER_H
#define DE9IM_PAIR_FILTER_H

#include "executor/tuptable.h"

#include "check/layer/source.h"

typedef enum PairRole
{
	PAIR_A,
	PAIR_B
} PairRole;

/* What a pair filter needs of a row. */
typedef struct PairValues
{
	/*
	 * For each role, a hash of the row's sides of the filter's equalities.
	 * Only rows whose hashes are equal can pass.
	 */
	uint32 hash[2];
	bool never_passes[2]; /* whatever the other row */
	NullableDatum columns[FLEXIBLE_ARRAY_MEMBER];
} PairValues;

typedef struct PairFilter PairFilter;

/* The query SELECT FROM a, b WHERE filter. */
extern Query *pair_filter_analyze(const Filter *filter, const Source *a,
								  const Source *b);

/* The source is a's.  The query may have that table alone. */
extern PairFilter *pair_filter_compile(const Query *query,
									   const Source *source);

/* The numbers of the columns that it reads of a row in that role. */
extern List *pair_filter_columns(const PairFilter *filter, PairRole role);

/* Room for a row's values, in the current memory context. */
extern PairValues *pair_values_create(const PairFilter *filter);

/*
 * Copies a role's columns, which are in the slot from the given one on, into
 * the current memory context.  Returns the number of the column after them.
 */
extern int pair_values_fill(PairFilter *filter, PairValues *values,
							PairRole role, const TupleTableSlot *slot,
							int first);

extern bool pair_filter_passes(PairFilter *filter, const PairValues *a,
							   const PairValues *b);

/* For a condition on one row, whose columns are in the slot from first on. */
extern bool pair_filter_passes_row(PairFilter *filter,
								   const TupleTableSlot *slot, int first);

#endif /* DE9IM_PAIR_FILTER_H */
