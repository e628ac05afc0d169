/*
 * table.h
 *	  The build table: the rows of one batch, under a packed Hilbert R-tree.
 *
 * A row is stored with any TOAST pointers that it has.  Its shape is fetched
 * and prepared when it first becomes a candidate, and then kept.  Large shapes
 * are borrowed from the session's cache, as far as that has room.
 *
 * When the prepared shapes fill the table, the rows that have not been
 * candidates yet wait for another pass, in which only the probe rows that
 * asked for them are tried again.  So nothing is ever evicted and prepared a
 * second time.
 *
 * If the join has hashed columns, the rows are ordered by hash first, and a
 * search looks only at the rows of its hash bucket.
 */
#ifndef DE9IM_TABLE_H
#define DE9IM_TABLE_H

#include "index/box_grid.h"
#include "pg/join/input.h"
#include "pg/join/packed_row.h"

/* The rest of the join's memory is for grids, file buffers and a directory. */
#define TABLE_SHARE(memory_limit) ((memory_limit) / 4 * 3)
#define GRID_SHARE(memory_limit) ((memory_limit) / 16)

#define PROCESSOR_LINE_SIZE ((Size) 64)

typedef struct BuildRow
{
	FloatBox window;
	const PackedRow *columns;
	Prepared *prepared; /* in its pass; NULL for a point or an unfit shape */
	int32 srid;
	uint32 hash;
	uint32 pass;	  /* the last that it asked for, as a candidate; or 0 */
	bool is_admitted; /* to that pass */
	bool matched;
} BuildRow;

/* The bytes that some build rows are likely to take. */
typedef struct Footprint
{
	Size rows;
	Size shapes; /* once fetched and prepared */
} Footprint;

typedef struct BuildTable
{
	JoinInput *input;
	ContextHost memory; /* has the rows and the tree */
	ContextHost shapes; /* has the prepared shapes of this pass */
	Size capacity;
	Size grid_budget;

	/* Item i of the tree is row i.  Rows with no window follow the items. */
	ARRAY(BuildRow) rows;
	BoxTree tree;
	bool has_removals; /* some items have been taken out of the tree */
	uint32 *buckets;   /* the first row of each, and the end; or NULL */
	int bucket_shift;  /* takes a hash to its bucket */
	uint32 *srid_ends; /* where each item's run of one SRID ends */
	BoxGrid *grid;	   /* once the searches have been many */
	size_t searches;
	Footprint footprint;
	uint32 pass; /* from 1 */
} BuildTable;

static inline Size
footprint_total(Footprint footprint)
{
	return footprint.rows + footprint.shapes;
}

/* A shape that will not be prepared counts as one of size 0. */
extern Footprint footprint_estimate(Size row_size, Size shape_size);

/* The row's columns must be at hand. */
extern Footprint table_row_footprint(const BuildTable *table,
									 const TupleTableSlot *row);

/* Whether the table can take these rows too, in a few passes at most. */
extern bool table_can_take(const BuildTable *table, Footprint footprint);

extern void table_init(BuildTable *table, JoinInput *input, Size memory_limit);
extern void table_clear(BuildTable *table);
extern void table_add(BuildTable *table, TupleTableSlot *row,
					  const JoinKey *key, Footprint footprint);

/* Builds the tree, after the last row is added. */
extern void table_finish(BuildTable *table);

typedef enum SearchMethod
{
	SEARCH_BY_GRID,
	SEARCH_BY_TREE,
	SEARCH_BY_BUCKET, /* the tree, but only the rows from next to end */
	SEARCH_BY_SCAN	  /* each of the rows from next to end */
} SearchMethod;

/* A search for the rows whose windows meet a window, and that have a hash. */
typedef struct TableSearch
{
	Box window;
	uint32 hash;
	SearchMethod method;
	uint32 next;
	uint32 end;
	BoxGridSearch in_grid;
	BoxSearch in_tree;
} TableSearch;

/* The parts of the next functions that are not inlined. */
extern void table_build_grid(BuildTable *table, Box window);
extern void table_search_bucket(const BuildTable *table, TableSearch *search);
extern BuildRow *table_next_in_range(BuildTable *table, TableSearch *search);

static inline void
table_search(BuildTable *table, Box window, uint32 hash, TableSearch *search)
{
	search->window = window;
	search->hash = hash;
	if (table->buckets != NULL)
	{
		table_search_bucket(table, search);
		return;
	}

	/* Build the grid once searches have cost about as much as it will. */
	if (++table->searches == 4096 + 4 * table->rows.count)
		table_build_grid(table, window);

	search->method = SEARCH_BY_GRID;
	if (table->grid == NULL ||
		!box_grid_search(table->grid, window, &search->in_grid))
	{
		search->method = SEARCH_BY_TREE;
		boxtree_search(&table->tree, window, &search->in_tree);
	}
}

/* The same search, of one row alone. */
static inline void
table_search_row(uint32 row, Box window, uint32 hash, TableSearch *search)
{
	search->window = window;
	search->hash = hash;
	search->method = SEARCH_BY_SCAN;
	search->next = row;
	search->end = row + 1;
}

/* NULL after the last. */
static inline BuildRow *
table_next(BuildTable *table, TableSearch *search)
{
	uint32 item;
	bool found;

	if (search->method == SEARCH_BY_GRID)
		found = box_grid_next(&search->in_grid, &item);
	else if (search->method == SEARCH_BY_TREE)
		found = boxtree_next(&search->in_tree, &item);
	else
		return table_next_in_range(table, search);
	return found ? &table->rows.items[item] : NULL;
}

/*
 * The next row that has the hash but not the SRID, wherever it lies; or NULL.
 * The place starts at 0.
 */
extern BuildRow *table_next_of_other_srid(BuildTable *table, uint32 hash,
										  int32 srid, uint32 *place);

/* Asks the processor for the rows in a small window, and their shapes. */
extern void table_prefetch(const BuildTable *table, Box window);

/* Spares most later searches a row that the search has just given. */
extern void table_remove(BuildTable *table, const TableSearch *search,
						 const BuildRow *row);

/* Gives the present pass to a row that has had none, if there is room. */
extern bool table_admit(BuildTable *table, BuildRow *row);
extern void table_next_pass(BuildTable *table);

/* Forgets all matches, for another scan with the same rows. */
extern void table_restart(BuildTable *table);

/* The bytes that the join may still allocate for shapes. */
extern Size table_room(const BuildTable *table);

static inline Datum
build_row_value(const BuildRow *row, int column)
{
	return packed_row_values(row->columns)[column];
}

#endif /* DE9IM_TABLE_H */
