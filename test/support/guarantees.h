/*
 * guarantees.h
 *	  Holds the graph of some figures to the guarantees in graph/graph.h.
 */
#ifndef TEST_GUARANTEES_H
#define TEST_GUARANTEES_H

#include "oracle/figure.h"
#include "support/random.h"

/* What the graphs so far were like, to show that the trials were hard. */
typedef struct GraphTally
{
	long rounded;	   /* had a crossing that no doubles can name */
	long with_moves;   /* lost a vertex of an input to the uniform grid */
	long exact_inputs; /* areas that the oracle compared with their faces */
} GraphTally;

extern GraphTally graph_tally;

/*
 * The parts of the collection are the inputs.  They must be finite, and need
 * not be valid.  Returns NULL, or what is wrong.
 */
extern const char *find_broken_guarantee(Random *random, const Figure *layer);

#endif /* TEST_GUARANTEES_H */
