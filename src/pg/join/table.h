/*
 * table.h
 *	  The build table: the rows of one batch, indexed, and their shapes.
 *
 * A row is stored with any TOAST pointers that it has, and with an address in
 * place of a large inline shape.  The shape is loaded, which is to say fetched
 * and prepared, when the row becomes a candidate.  It stays loaded unless the
 * table is short of memory.  Shapes that are slow to fetch are borrowed from
 * the session's cache, and take none of the table's memory.
 */
#ifndef DE9IM_TABLE_H
#define DE9IM_TABLE_H

#include "index/row_index.h"
#include "prepared/raster_signature.h"
#include "pg/join/input.h"
#include "pg/join/packed_row.h"

/* The rest of the join's memory is for a grid, and for batches. */
#define TABLE_SHARE(memory_limit) ((memory_limit) / 4 * 3)
#define GRID_SHARE(memory_limit) ((memory_limit) / 16)

/* The blocks that a loaded shape has taken, other than the prepared shape. */
typedef struct ShapeCopies
{
	void *fetched;	 /* from its address; or NULL */
	void *detoasted; /* or NULL */
} ShapeCopies;

typedef struct BuildRow
{
	FloatBox window;
	const PackedRow *columns;
	Prepared *prepared;	 /* NULL for a point, if unfit, or until asked */
	ShapeCopies *copies; /* or NULL */
	RasterSignature *signature; /* over the window; or NULL */
	int32 srid;
	uint32 hash;
	uint32 number; /* its place in the build side's output */
	bool is_loaded : 1;
	bool is_borrowed : 1;
	bool matched;
	uint8 releases; /* towards caching the shape */
	uint8 points;	/* located in it, towards a signature */
} BuildRow;

/* The bytes that some build rows are likely to take. */
typedef struct Footprint
{
	Size rows;
	Size shapes;  /* once loaded */
	Size toasted; /* the part of that which the cache may hold */
} Footprint;

typedef struct BuildTable
{
	JoinInput *input;
	ContextHost memory; /* has the rows, the index and the loans */
	ContextHost shapes; /* has the loaded shapes */
	Size capacity;
	Size grid_budget;

	/* Item i of the index is row i.  Rows with no window follow the items. */
	ARRAY(BuildRow) rows;
	RowIndex index;
	uint32 *srid_ends; /* where each item's run of one SRID ends */
	Footprint footprint;

	/* How what the rows leave is shared out. */
	Size shape_budget;
	Size queue_budget;
	Size buffer_budget;
	Size signature_budget; /* what they may still take from the shapes' */
	bool is_short;		   /* the shapes are not expected to fit all at once */
} BuildTable;

static inline Size
footprint_total(Footprint footprint)
{
	return footprint.rows + footprint.shapes;
}

/* For rows of this width, of which the shape takes most. */
extern Footprint footprint_estimate(Size width);

/* Whether one table can serve rows with this footprint, in bytes. */
extern bool footprint_fits(double rows, double shapes, Size capacity);

/* The row's columns must be at hand. */
extern Footprint table_row_footprint(const BuildTable *table,
									 const TupleTableSlot *row);

/* Whether the table can take this row too. */
extern bool table_can_take(const BuildTable *table, Footprint footprint);

extern void table_init(BuildTable *table, JoinInput *input, Size memory_limit);
extern void table_clear(BuildTable *table);
extern void table_add(BuildTable *table, TupleTableSlot *row, uint32 number,
					  const JoinKey *key, Footprint footprint);

/* Builds the index, after the last row.  The table may use the extra bytes. */
extern void table_finish(BuildTable *table, Size extra);

/*
 * Takes from the range its next row that has another SRID, wherever that lies;
 * or returns NULL.
 */
extern BuildRow *table_next_of_other_srid(BuildTable *table, RowRange *range,
										  int32 srid);

/* How much a shape is needed now. */
typedef enum Urgency
{
	LOAD_IF_CHEAP,	 /* no sweep is under way to release it soon */
	LOAD_IF_IT_FITS, /* within the budget */
	LOAD_ALWAYS
} Urgency;

/* Returns false if there is no room. */
extern bool table_load(BuildTable *table, BuildRow *row, Urgency urgency);

/* Prepares a loaded row's shape, which is no point.  NULL if it is unfit. */
extern Prepared *table_prepare(BuildTable *table, BuildRow *row);

/*
 * Notes that a point was located in the row's prepared area, and that more are
 * to come.  After some, the row gains a signature if there is room.
 */
extern void table_count_point(BuildTable *table, BuildRow *row, Host *scratch);

/* Frees what a row has loaded, if anything. */
extern void table_release(BuildTable *table, BuildRow *row);

/* Whether a sweep should release the shapes that it has passed. */
extern bool table_needs_room(const BuildTable *table);

/* Forgets all matches, for another scan with the same rows. */
extern void table_restart(BuildTable *table);

static inline Datum
build_row_value(const BuildRow *row, int column)
{
	return packed_row_values(row->columns)[column];
}

/* Its shape; or still its address, unless the shape has been fetched. */
static inline Datum
table_row_shape(const BuildTable *table, const BuildRow *row)
{
	return row->copies != NULL && row->copies->fetched != NULL
			   ? PointerGetDatum(row->copies->fetched)
			   : build_row_value(row, table->input->shape_column);
}

#endif /* DE9IM_TABLE_H */
