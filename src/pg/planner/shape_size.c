/*
 * shape_size.c
 *	  The typical size of the shapes in a column, from a few of its rows.
 *
 * PostGIS's statistics say where the shapes are, but not how large.  Rows are
 * read with SnapshotSelf, which takes no predicate locks.
 */
#include "postgres.h"

#include "access/table.h"
#include "access/tableam.h"
#include "catalog/pg_am.h"
#include "executor/tuptable.h"
#include "storage/bufmgr.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"

#include "index/float_box.h"
#include "pg/type/datum.h"
#include "pg/planner/shape_size.h"

#define SAMPLE_PAGES 12
#define SAMPLE_ROWS_PER_PAGE 2

/* Updates may have left the first slots of a page unused. */
#define TRIED_ROWS_PER_PAGE 32

typedef struct SizeSums
{
	double width;
	double height;
	int count;
} SizeSums;

static void
sample_page(Relation table, BlockNumber page, AttrNumber column,
			TupleTableSlot *row, SizeSums *sums)
{
	const int enough = sums->count + SAMPLE_ROWS_PER_PAGE;

	for (OffsetNumber i = FirstOffsetNumber;
		 i <= TRIED_ROWS_PER_PAGE && sums->count < enough; i++)
	{
		ItemPointerData place;
		bool is_null;
		Datum shape;
		Box box;

		ItemPointerSet(&place, page, i);
		if (!table_tuple_fetch_row_version(table, &place, SnapshotSelf, row))
			continue;
		shape = slot_getattr(row, column, &is_null);
		box = is_null ? EMPTY_BOX : datum_get_header(shape).box;
		if (box_is_empty(box) || !box_is_bounded(box))
			continue;
		sums->width += box.xmax - box.xmin;
		sums->height += box.ymax - box.ymin;
		sums->count++;
	}
}

/* Takes pages that are evenly spaced.  The planner holds a lock. */
static void
sample_table(Oid oid, const char *column, int wanted_pages, SizeSums *sums)
{
	Relation table = table_open(oid, NoLock);

	if (table->rd_rel->relam == HEAP_TABLE_AM_OID)
	{
		const uint64 all_pages = RelationGetNumberOfBlocks(table);
		const uint64 pages = Min(all_pages, (uint64) wanted_pages);
		const AttrNumber number = get_attnum(oid, column);
		TupleTableSlot *row = table_slot_create(table, NULL);

		for (uint64 i = 0; i < pages; i++)
			sample_page(table,
						(BlockNumber) ((2 * i + 1) * all_pages / (2 * pages)),
						number, row, sums);
		ExecDropSingleTupleTableSlot(row);
	}
	table_close(table, NoLock);
}

/* The table, or those of its descendants that the query reads. */
static List *
find_scanned_tables(PlannerInfo *root, const RelOptInfo *parent)
{
	List *tables = NIL;

	for (int i = 1; i < root->simple_rel_array_size; i++)
	{
		const RelOptInfo *rel = root->simple_rel_array[i];
		const RangeTblEntry *entry = root->simple_rte_array[i];

		if (rel != NULL && rel->rtekind == RTE_RELATION && !entry->inh &&
			(rel == parent ||
			 bms_is_member((int) parent->relid, rel->top_parent_relids)))
			tables = lappend_oid(tables, entry->relid);
	}
	return tables;
}

bool
sample_shape_size(PlannerInfo *root, const VariableStatData *column,
				  ShapeSize *size)
{
	const Var *var = (const Var *) column->var;
	SizeSums sums = {0};
	const char *name;
	List *tables;
	int count;

	Assert(column->acl_ok);
	if (!IsA(var, Var) || column->rel->rtekind != RTE_RELATION)
		return false;
	name = get_attname(root->simple_rte_array[column->rel->relid]->relid,
					   var->varattno, false);
	tables = find_scanned_tables(root, column->rel);
	count = Min(list_length(tables), SAMPLE_PAGES);
	for (int i = 0; i < count; i++)
		sample_table(list_nth_oid(tables, i * list_length(tables) / count),
					 name, SAMPLE_PAGES / count, &sums);

	if (sums.count == 0)
		return false;
	*size = (ShapeSize){sums.width / sums.count, sums.height / sums.count};
	return true;
}
