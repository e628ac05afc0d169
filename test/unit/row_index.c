/*
 * row_index.c
 *	  A search of a RowIndex gives just the rows that a scan would, by each of
 *	  its methods, and after removals.
 */
#include <stdlib.h>

#include "index/row_index.h"
#include "support/check.h"
#include "support/test_host.h"

#define MOST_ROWS 300

typedef struct TestRow
{
	Box box;
	uint32_t hash;
	int number;
	bool is_removed;
} TestRow;

static unsigned methods_seen;

static Box
box_of(const void *row)
{
	return ((const TestRow *) row)->box;
}

static uint32_t
hash_of(const void *row)
{
	return ((const TestRow *) row)->hash;
}

static Box
any_box(Random *random, int most_side)
{
	const double x = random_below(random, 100);
	const double y = random_below(random, 100);

	return (Box){x, y, x + random_below(random, most_side),
				 y + random_below(random, most_side)};
}

/* Some are neighbours, and so share a bucket. */
static uint32_t
any_hash(Random *random, int kinds)
{
	const uint32_t kind = (uint32_t) random_below(random, kinds);

	return kind / 2 * 0x9E3779B9U - kind % 2;
}

static void
check_search(RowIndex *index, const TestRow *rows, int count, Box window,
			 uint32_t hash)
{
	ItemSearch search;
	uint32_t item;
	bool found;

	row_index_search(index, window, row_index_range(index, hash), &search);
	methods_seen |= 1U << search.method;
	found = row_index_next(&search, &item);
	for (int i = 0; i < count; i++)
	{
		const bool is_wanted = box_intersects(rows[i].box, window) &&
							   (index->hashes == NULL || rows[i].hash == hash);
		const bool is_given = found && item == (uint32_t) i;

		REQUIRE(is_given == is_wanted || (is_wanted && rows[i].is_removed));
		if (is_given)
			found = row_index_next(&search, &item);
	}
	REQUIRE(!found);
}

static bool
trial(Random *random)
{
	TestHost memory = test_host();
	const int count = random_below(random, MOST_ROWS);
	const int kinds = 1 << random_below(random, 8);
	TestRow rows[MOST_ROWS];
	bool is_present[MOST_ROWS] = {false};
	RowIndex index;

	for (int i = 0; i < count; i++)
		rows[i] = (TestRow){random_one_in(random, 20) ? EMPTY_BOX
													  : any_box(random, 9),
							any_hash(random, kinds), i};
	index = row_index_build(&memory.host, rows, count, sizeof(TestRow), box_of,
							random_one_in(random, 2) ? hash_of : NULL);
	index.grid_budget = 100000;
	for (int i = 0; i < count; i++)
	{
		REQUIRE(!is_present[rows[i].number]);
		REQUIRE(box_is_empty(rows[i].box) == (i >= (int) index.tree.count));
		is_present[rows[i].number] = true;
	}

	for (int round = 0; round < 3; round++)
	{
		const bool removes = random_one_in(random, 3) && index.tree.count > 0;

		for (int i = 0; i < 2000; i++)
		{
			if (removes && i % 100 == 0)
			{
				const int item = random_below(random, index.tree.count);

				row_index_remove(&index, item);
				rows[item].is_removed = true;
			}
			check_search(&index, rows, count,
						 any_box(random, i % 8 == 0 ? 50 : 2),
						 any_hash(random, kinds + 1));
		}
		row_index_restore(&index);
		for (int i = 0; i < count; i++)
			rows[i].is_removed = false;
	}
	test_host_reclaim(&memory);
	return true;
}

int
main(int argc, char **argv)
{
	const int status = run_trials(argc, argv, 40, trial);

	REQUIRE(argc > 1 || methods_seen == (1U << (SEARCH_BY_SCAN + 1)) - 1);
	return status;
}
