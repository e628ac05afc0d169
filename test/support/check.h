/*
 * check.h
 *	  How a test states what must hold, and runs seeded trials.
 */
#ifndef TEST_CHECK_H
#define TEST_CHECK_H

#include "support/random.h"

/* Unlike assert, this is never compiled away. */
#define REQUIRE(condition)                                                    \
	((condition) ? (void) 0                                                   \
				 : requirement_failed(#condition, __FILE__, __LINE__))

extern _Noreturn void requirement_failed(const char *condition,
										 const char *file, int line);

/*
 * The main function of a program whose usage is "NAME [TIMES [FIRST_SEED]]".
 * It runs TIMES times the usual number of trials, each with the next seed, or
 * one trial if TIMES is 0.  A trial that returns false has said why.
 */
extern int run_trials(int argc, char **argv, long usual_count,
					  bool (*trial)(Random *random));

#endif /* TEST_CHECK_H */
