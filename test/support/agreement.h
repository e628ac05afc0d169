/*
 * agreement.h
 *	  Holds every way of asking the engine to one expected matrix.
 */
#ifndef TEST_AGREEMENT_H
#define TEST_AGREEMENT_H

#include "support/scene.h"
#include "support/subject.h"

extern Matrix matrix_of_text(const char *text);

/*
 * Asks for the matrix, for each predicate, and for patterns that just fit and
 * just miss, in both orders.  Returns NULL, or the first wrong answer in
 * words, which last until the next call.
 */
extern const char *find_disagreement(Random *random, Subject *a, Subject *b,
									 BoundaryRule rule, Matrix expected);

/* The same for shapes that may be invalid: against the first answer. */
extern const char *find_inconsistency(Random *random, Subject *a, Subject *b);

/*
 * Returns true if the complaint is NULL.  Otherwise prints it with the pair,
 * as a row that the oracle tool reads.
 */
extern bool upholds(const char *complaint, Pair pair);

/*
 * Compares the engine with the oracle under all four rules.  If they differ,
 * shrinks the pair for as long as they still do, and reports it.
 */
extern bool agrees_with_oracle(Random *random, Pair pair);

#endif /* TEST_AGREEMENT_H */
