/*
 * hilbert.c
 *	  Keys on the Hilbert curve, and a radix sort by them.
 */
#include "index/hilbert.h"

#define AXIS_BITS 16
#define SIGN_BIT 0x80000000U

#define DIGIT_BITS 8
#define DIGITS (1U << DIGIT_BITS)

/* So few items are sorted by insertion, and may share a cell of the curve. */
#define FEW_ITEMS 32

/* An item's number, with its key. */
typedef struct KeyedItem
{
	uint32_t key;
	uint32_t item;
} KeyedItem;

typedef struct HilbertSort
{
	Host *host;
	char *items;
	size_t size;
	BoxOfItem box_of;
	KeyedItem *spare; /* room for the radix sort */
} HilbertSort;

/* The position of a cell on the curve through 2^AXIS_BITS cells a side. */
static uint32_t
curve_position(uint32_t x, uint32_t y)
{
	uint32_t key = 0;

	/* Masks replace branches, which would be mispredicted. */
	for (int bit = AXIS_BITS - 1; bit >= 0; bit--)
	{
		const uint32_t right = x >> bit & 1;
		const uint32_t upper = y >> bit & 1;
		const uint32_t lower_mask = upper - 1;
		const uint32_t flip = lower_mask & (0 - right);
		const uint32_t swap = (x ^ y) & lower_mask;

		key = key << 2 | ((3 * right) ^ upper);
		x ^= swap ^ flip;
		y ^= swap ^ flip;
	}
	return key;
}

/* Of the cells from low to high, the one that holds a range's middle. */
static uint32_t
cell_of(double low, double high, double from, double to)
{
	/* Divide first, so that nothing overflows; 0 / 0 falls to cell 0. */
	const double fraction =
		(from / 4 + to / 4 - low / 2) / (high / 2 - low / 2);

	return (uint32_t) (lesser(greater(fraction, 0), 1) *
					   ((1U << AXIS_BITS) - 1));
}

uint32_t
hilbert_key(Box extent, Box box)
{
	return curve_position(
		cell_of(extent.xmin, extent.xmax, box.xmin, box.xmax),
		cell_of(extent.ymin, extent.ymax, box.ymin, box.ymax));
}

/* The position of the nearest float among all floats. */
static uint32_t
float_rank(double value)
{
	const float rounded = (float) value;
	uint32_t bits;

	memcpy(&bits, &rounded, sizeof(bits));
	return (bits & SIGN_BIT) ? ~bits : bits | SIGN_BIT;
}

/*
 * Cells are ranks among floats, so an outlier cannot crowd the rest into one.
 */
uint64_t
hilbert_key_global(Box box)
{
	uint32_t x;
	uint32_t y;

	if (box_is_empty(box))
		return 0;
	x = float_rank((box.xmin + box.xmax) / 2);
	y = float_rank((box.ymin + box.ymax) / 2);
	return (uint64_t) curve_position(x >> AXIS_BITS, y >> AXIS_BITS) << 32 |
		   curve_position(x, y);
}

static void
insertion_sort(KeyedItem *order, size_t count)
{
	for (size_t i = 1; i < count; i++)
	{
		const KeyedItem next = order[i];
		size_t place = i;

		for (; place > 0 && order[place - 1].key > next.key; place--)
			order[place] = order[place - 1];
		order[place] = next;
	}
}

/* Copies the items in the order of one digit of their keys. */
static void
distribute(const KeyedItem *from, KeyedItem *to, size_t count, int shift)
{
	uint32_t starts[DIGITS + 1] = {0};

	for (size_t i = 0; i < count; i++)
		starts[(from[i].key >> shift) % DIGITS + 1]++;
	for (uint32_t digit = 1; digit < DIGITS; digit++)
		starts[digit] += starts[digit - 1];
	for (size_t i = 0; i < count; i++)
		to[starts[(from[i].key >> shift) % DIGITS]++] = from[i];
}

static void
sort_by_key(const HilbertSort *sort, KeyedItem *order, size_t count)
{
	if (count <= FEW_ITEMS)
	{
		insertion_sort(order, count);
		return;
	}
	for (int shift = 0; shift < 2 * AXIS_BITS; shift += 2 * DIGIT_BITS)
	{
		sort->host->poll(sort->host);
		distribute(order, sort->spare, count, shift);
		distribute(sort->spare, order, count, shift + DIGIT_BITS);
	}
}

static inline Box
centre_of(const HilbertSort *sort, KeyedItem keyed)
{
	const Box box = sort->box_of(sort->items + keyed.item * sort->size);

	return box_of_vertex(
		(Vertex){box.xmin / 2 + box.xmax / 2, box.ymin / 2 + box.ymax / 2});
}

/* A square, so that a long and thin layer is not cut into thinner strips. */
static Box
square_around(const HilbertSort *sort, const KeyedItem *order, size_t count)
{
	Box extent = EMPTY_BOX;
	double side;

	for (size_t i = 0; i < count; i++)
		extent = box_union(extent, centre_of(sort, order[i]));
	side = greater(extent.xmax - extent.xmin, extent.ymax - extent.ymin);
	if (!isfinite(extent.xmin + side) || !isfinite(extent.ymin + side))
		return extent;
	return (Box){extent.xmin, extent.ymin, extent.xmin + side,
				 extent.ymin + side};
}

/*
 * One far item can put all the others in one cell, so a crowded cell gets a
 * curve of its own.  Each level uses up AXIS_BITS of a double's range.
 */
static void
order_along_curve(const HilbertSort *sort, KeyedItem *order, size_t count)
{
	const Box extent = square_around(sort, order, count);

	for (size_t i = 0; i < count; i++)
	{
		host_poll_at(sort->host, i);
		order[i].key = hilbert_key(extent, centre_of(sort, order[i]));
	}
	sort_by_key(sort, order, count);

	for (size_t start = 0, end = 0; start < count; start = end)
	{
		while (end < count && order[end].key == order[start].key)
			end++;
		if (end - start > FEW_ITEMS && end - start < count)
			order_along_curve(sort, order + start, end - start);
	}
}

/* Moves each item to its place, one cycle of the permutation at a time. */
static void
permute(const HilbertSort *sort, KeyedItem *order, size_t count)
{
	const size_t size = sort->size;
	void *first = host_allocate(sort->host, size);
	size_t moves = 0;

	for (uint32_t start = 0; start < count; start++)
	{
		uint32_t place = start;

		if (order[start].item == start)
			continue;
		memcpy(first, sort->items + start * size, size);
		while (order[place].item != start)
		{
			const uint32_t source = order[place].item;

			host_poll_at(sort->host, moves++);
			memcpy(sort->items + place * size, sort->items + source * size,
				   size);
			order[place].item = place;
			place = source;
		}
		memcpy(sort->items + place * size, first, size);
		order[place].item = place;
	}
	host_release(sort->host, first);
}

static void
order_by_hash(const HilbertSort *sort, KeyedItem *order, size_t count,
			  HashOfItem hash_of)
{
	for (size_t i = 0; i < count; i++)
		order[i].key = hash_of(sort->items + order[i].item * sort->size);
	sort_by_key(sort, order, count);
	for (size_t start = 0, end = 0; start < count; start = end)
	{
		while (end < count && order[end].key == order[start].key)
			host_poll_at(sort->host, end++);
		if (end - start > 1)
			order_along_curve(sort, order + start, end - start);
	}
}

size_t
hilbert_sort(Host *host, void *items, size_t count, size_t size,
			 BoxOfItem box_of)
{
	return hilbert_sort_by_hash(host, items, count, size, box_of, NULL);
}

size_t
hilbert_sort_by_hash(Host *host, void *items, size_t count, size_t size,
					 BoxOfItem box_of, HashOfItem hash_of)
{
	HilbertSort sort = {host, items, size, box_of, NULL};
	KeyedItem *order;
	size_t boxed = 0;
	size_t empty = 0;

	if (count == 0)
		return 0;
	order = host_allocate(host, 2 * count * sizeof(KeyedItem));
	sort.spare = order + count;
	for (uint32_t item = 0; item < count; item++)
	{
		if (box_is_empty(box_of(sort.items + item * size)))
			sort.spare[empty++] = (KeyedItem){0, item};
		else
			order[boxed++] = (KeyedItem){0, item};
	}
	memcpy(order + boxed, sort.spare, empty * sizeof(KeyedItem));

	if (hash_of != NULL)
		order_by_hash(&sort, order, boxed, hash_of);
	else
		order_along_curve(&sort, order, boxed);
	permute(&sort, order, count);
	host_release(host, order);
	return boxed;
}
