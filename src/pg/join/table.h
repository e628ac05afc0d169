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
 */
#ifndef DE9IM_TABLE_H
#define DE9IM_TABLE_H

#include "index/row_index.h"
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

	/* Item i of the index is row i.  Rows with no window follow the items. */
	ARRAY(BuildRow) rows;
	RowIndex index;
	uint32 *srid_ends; /* where each item's run of one SRID ends */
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

/*
 * Takes from the range its next row that has another SRID, wherever that lies;
 * or returns NULL.
 */
extern BuildRow *table_next_of_other_srid(BuildTable *table, RowRange *range,
										  int32 srid);

/* Asks the processor for the rows in a small window, and their shapes. */
extern void table_prefetch(const BuildTable *table, Box window);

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
