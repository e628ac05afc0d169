/*
 * table.h
 *	  The held rows of one batch: in memory, under a tree of their boxes.
 *
 * A row is held as it came, with any TOAST pointers.  Its shape is fetched and
 * prepared when it first becomes a candidate, and then kept.
 *
 * When the prepared shapes fill the table, the rows that have not been
 * candidates yet wait for another turn, in which only the streamed rows that
 * asked for them are tried again.  So nothing is ever evicted and prepared a
 * second time.
 */
#ifndef DE9IM_TABLE_H
#define DE9IM_TABLE_H

#include "executor/tuptable.h"

#include "pg/type/datum.h"
#include "index/box_grid.h"

/* The rest of the join's memory is for grids, file buffers and a directory. */
#define TABLE_SHARE(memory_limit) ((memory_limit) / 4 * 3)
#define ATLAS_SHARE(memory_limit) ((memory_limit) / 16)

typedef struct HeldRow
{
	FloatBox box;
	MinimalTuple tuple;
	Prepared *prepared; /* in its turn; NULL for a point or an unfit shape */
	int32 srid;
	uint32 turn : 31; /* 0 until it has been a candidate */
	uint32 matched : 1;
} HeldRow;

/* The bytes that holding some rows is likely to take. */
typedef struct Weight
{
	Size rows;
	Size shapes; /* once fetched and prepared */
} Weight;

/* What is known of a row before its shape is fetched. */
typedef struct RowSummary
{
	ShapeHeader outline; /* empty, if the shape is NULL */
	Weight weight;
} RowSummary;

typedef struct HeldTable
{
	ContextHost memory;	  /* has the rows and the tree */
	ContextHost shapes;	  /* has the prepared shapes of this turn */
	TupleTableSlot *slot; /* for a look into one row */
	int shape_column;
	bool prepares; /* else only boxes are compared */
	Size capacity;
	Size atlas_budget;

	/* Item i of the tree is row i.  Rows with no box follow the items. */
	ARRAY(HeldRow) rows;
	BoxTree tree;
	BoxGrid *atlas; /* once the searches have been many */
	size_t searches;
	Weight weight;
	int turn; /* from 1 */
} HeldTable;

static inline Size
weight_total(Weight weight)
{
	return weight.rows + weight.shapes;
}

static inline Weight
weight_add(Weight a, Weight b)
{
	return (Weight){a.rows + b.rows, a.shapes + b.shapes};
}

/* A shape that will not be prepared counts as one of size 0. */
extern Weight held_row_weight(Size tuple_size, Size shape_size);

/* Whether the table can take these rows too, in a few turns at most. */
extern bool table_can_take(const HeldTable *table, Weight weight);

extern void table_init(HeldTable *table, TupleTableSlot *slot,
					   int shape_column, bool prepares, Size memory_limit);
extern void table_clear(HeldTable *table);
extern RowSummary table_summarize(const HeldTable *table, TupleTableSlot *row);
extern void table_add(HeldTable *table, TupleTableSlot *row,
					  const RowSummary *summary);

/* Builds the tree, after the last row is added. */
extern void table_finish(HeldTable *table);

/* A search for the rows whose boxes meet a window. */
typedef struct TableSearch
{
	Box window;
	bool uses_atlas;
	BoxGridSearch in_atlas;
	BoxSearch in_tree;
} TableSearch;

static inline void
table_search(HeldTable *table, Box window, TableSearch *search)
{
	/* Build the atlas once searches have cost about as much as it will. */
	if (++table->searches == 4096 + 4 * table->rows.count)
		table->atlas = box_grid_build(&table->memory.host, &table->tree,
									  table->atlas_budget);

	search->window = window;
	search->uses_atlas =
		table->atlas != NULL &&
		box_grid_search(table->atlas, window, &search->in_atlas);
	if (!search->uses_atlas)
		boxtree_search(&table->tree, window, &search->in_tree);
}

/* NULL after the last. */
static inline HeldRow *
table_next(HeldTable *table, TableSearch *search)
{
	uint32 item;
	const bool found = search->uses_atlas
						   ? box_grid_next(&search->in_atlas, &item)
						   : boxtree_next(&search->in_tree, &item);

	return found ? &table->rows.items[item] : NULL;
}

/* Gives the present turn to a row that has had none, if there is room. */
extern bool table_admit(HeldTable *table, HeldRow *row);
extern void table_next_turn(HeldTable *table);

/* Forgets all matches, for another scan with the same rows. */
extern void table_restart(HeldTable *table);

/* The row, with all its columns at hand until the next call. */
static inline TupleTableSlot *
table_fetch(HeldTable *table, const HeldRow *row)
{
	ExecStoreMinimalTuple(row->tuple, table->slot, false);
	slot_getallattrs(table->slot);
	return table->slot;
}

static inline Datum
table_fetch_shape(HeldTable *table, const HeldRow *row)
{
	return table_fetch(table, row)->tts_values[table->shape_column];
}

#endif /* DE9IM_TABLE_H */
