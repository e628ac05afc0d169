/*
 * joined_pair.h
 *	  The shapes that a join has prepared for its current pair of rows.
 *
 * A function in the join's conditions or output, or in a node above it, is
 * given the very addresses that the join has.  So it can use what the join has
 * prepared.  An address is a safe key only while the join holds the rows, so
 * the join clears the pair before it moves on, is rescanned or ends.  An abort
 * clears it too.
 */
#ifndef DE9IM_JOINED_PAIR_H
#define DE9IM_JOINED_PAIR_H

#include "prepared/prepared.h"

typedef struct JoinedPair
{
	Datum values[2]; /* zeros if there is no pair */
	Prepared *shapes[2];
} JoinedPair;

extern JoinedPair joined_pair;

extern void joined_pair_register(void);

static inline void
joined_pair_set(Datum a, Prepared *prepared_a, Datum b, Prepared *prepared_b)
{
	joined_pair = (JoinedPair){{a, b}, {prepared_a, prepared_b}};
}

static inline void
joined_pair_clear(void)
{
	joined_pair.values[0] = joined_pair.values[1] = (Datum) 0;
}

/* NULL unless the value is one of the pair. */
static inline Prepared *
joined_pair_find(Datum value)
{
	if (value == joined_pair.values[0])
		return joined_pair.shapes[0];
	return value == joined_pair.values[1] ? joined_pair.shapes[1] : NULL;
}

#endif /* DE9IM_JOINED_PAIR_H */
