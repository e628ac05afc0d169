/*
 * pair_map.c
 *	  Numbers pairs of numbers, in a hash table.
 */
#include "repair/pair_map.h"

#define FIRST_SIZE 16

typedef struct PairSlot
{
	uint32_t a;
	uint32_t b;
	uint32_t number; /* NO_PAIR if the slot is free */
} PairSlot;

/* The pair's slot, or the free one where it belongs.  Fibonacci hashing. */
static PairSlot *
find_slot(const PairMap *map, uint32_t a, uint32_t b)
{
	const uint64_t golden = 0x9E3779B97F4A7C15;
	size_t place = (size_t) (((a * golden ^ b) * golden) >>
							 (64 - __builtin_ctzll(map->size)));

	while (map->slots[place].number != NO_PAIR &&
		   (map->slots[place].a != a || map->slots[place].b != b))
		place = (place + 1) & (map->size - 1);
	return &map->slots[place];
}

static void
grow(Host *host, PairMap *map)
{
	const size_t size = map->size == 0 ? FIRST_SIZE : 2 * map->size;
	const PairMap grown = {host_allocate(host, size * sizeof(PairSlot)), size,
						   map->count};

	memset(grown.slots, 0xFF, size * sizeof(PairSlot));
	for (size_t i = 0; i < map->size; i++)
	{
		host_poll_at(host, i);
		if (map->slots[i].number != NO_PAIR)
			*find_slot(&grown, map->slots[i].a, map->slots[i].b) =
				map->slots[i];
	}
	host_release(host, map->slots);
	*map = grown;
}

uint32_t
pair_map_add(Host *host, PairMap *map, uint32_t a, uint32_t b)
{
	PairSlot *slot;

	if (map->count >= map->size / 2)
		grow(host, map);
	slot = find_slot(map, a, b);
	if (slot->number == NO_PAIR)
		*slot = (PairSlot){a, b, map->count++};
	return slot->number;
}

uint32_t
pair_map_find(const PairMap *map, uint32_t a, uint32_t b)
{
	return map->size == 0 ? NO_PAIR : find_slot(map, a, b)->number;
}
