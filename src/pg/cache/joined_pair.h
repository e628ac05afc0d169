/*
 * joined_pair.h
 *	  Lets calls use the shapes that a join prepares for its current pair.
 *
 * A function in the join's conditions or output, or in a node above it, is
 * given the very pointers that the join has, and asks the join to prepare
 * those shapes.  A pointer is a safe key only while the join holds the rows,
 * so the join withdraws its pair before it moves on, is rescanned or ends.  An
 * abort withdraws it too.
 */
#ifndef DE9IM_JOINED_PAIR_H
#define DE9IM_JOINED_PAIR_H

#include "prepared/prepared.h"

typedef struct JoinedPair
{
	Datum values[2];

	/* Gives NULL for a shape that cannot be related. */
	Prepared *(*prepare)(void *context, int which);
	void *context;
} JoinedPair;

/* The last that a join has offered; or NULL. */
extern const JoinedPair *joined_pair;

extern void joined_pair_register(void);

static inline void
joined_pair_withdraw(void)
{
	joined_pair = NULL;
}

/* NULL unless the value is one of the pair, and can be related. */
static inline Prepared *
joined_pair_find(Datum value)
{
	const JoinedPair *pair = joined_pair;

	if (pair == NULL || (pair->values[0] != value && pair->values[1] != value))
		return NULL;
	return pair->prepare(pair->context, pair->values[1] == value);
}

#endif /* DE9IM_JOINED_PAIR_H */
