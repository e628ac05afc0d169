/*
 * disjoint_sets.h
 *	  Union-find over the numbers from 0.  A set's root is its least member.
 */
#ifndef DE9IM_DISJOINT_SETS_H
#define DE9IM_DISJOINT_SETS_H

#include <stdint.h>

#include "geometry/host.h"

/* Returns each number's parent, for the caller to release. */
static inline uint32_t *
disjoint_sets(Host *host, size_t count)
{
	uint32_t *parents = host_allocate(host, (count + 1) * sizeof(uint32_t));

	for (size_t i = 0; i < count; i++)
		parents[i] = (uint32_t) i;
	return parents;
}

static inline uint32_t
set_root(uint32_t *parents, uint32_t member)
{
	while (parents[member] != member)
	{
		parents[member] = parents[parents[member]];
		member = parents[member];
	}
	return member;
}

/* Returns the root of the union. */
static inline uint32_t
sets_unite(uint32_t *parents, uint32_t a, uint32_t b)
{
	a = set_root(parents, a);
	b = set_root(parents, b);
	return a < b ? (parents[b] = a) : (parents[a] = b);
}

#endif /* DE9IM_DISJOINT_SETS_H */
