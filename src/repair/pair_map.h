/*
 * pair_map.h
 *	  Numbers pairs of numbers from 0, in the order that they are first added.
 */
#ifndef DE9IM_PAIR_MAP_H
#define DE9IM_PAIR_MAP_H

#include <stdint.h>

#include "geometry/host.h"

#define NO_PAIR UINT32_MAX

/* Start it as all zeros. */
typedef struct PairMap
{
	struct PairSlot *slots; /* with linear probing */
	size_t size;			/* a power of two */
	uint32_t count;
} PairMap;

extern uint32_t pair_map_add(Host *host, PairMap *map, uint32_t a, uint32_t b);

/* NO_PAIR if it was not added. */
extern uint32_t pair_map_find(const PairMap *map, uint32_t a, uint32_t b);

#endif /* DE9IM_PAIR_MAP_H */
