/*
 * random.h
 *	  A seeded generator (SplitMix64) that is the same on every machine.
 */
#ifndef TEST_RANDOM_H
#define TEST_RANDOM_H

#include <stdbool.h>
#include <stdint.h>

#define lengthof(array) ((int) (sizeof(array) / sizeof((array)[0])))
#define RANDOM_ITEM(random, array)                                            \
	((array)[random_below((random), lengthof(array))])

typedef struct Random
{
	uint64_t state;
} Random;

static inline uint64_t
random_bits(Random *random)
{
	uint64_t bits = random->state += 0x9E3779B97F4A7C15;

	bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
	bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
	return bits ^ bits >> 31;
}

static inline int
random_below(Random *random, int64_t limit)
{
	return (int) (random_bits(random) % (uint64_t) limit);
}

/* Both ends are included. */
static inline int
random_between(Random *random, int least, int greatest)
{
	return least + random_below(random, greatest - least + 1);
}

static inline bool
random_one_in(Random *random, int odds)
{
	return random_below(random, odds) == 0;
}

static inline double
random_fraction(Random *random)
{
	return (double) (random_bits(random) >> 11) * 0x1p-53;
}

#endif /* TEST_RANDOM_H */
