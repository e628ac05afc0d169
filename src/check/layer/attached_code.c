/*
 * attached_code.c
 *	  The expressions that planning a query on a table may evaluate.
 *
 * They come from the catalogs, as the relcache would run them to fold them.
 */
#include "postgres.h"

#include "access/genam.h"
#include "access/htup_details.h"
#include "access/table.h"
#include "catalog/pg_constraint.h"
#include "catalog/pg_index.h"
#include "catalog/pg_partitioned_table.h"
#include "catalog/pg_statistic_ext.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/rel.h"

#include "check/layer/attached_code.h"

typedef struct CodeColumn
{
	Oid catalog;
	Oid index;
	AttrNumber table;
	AttrNumber code;
} CodeColumn;

static const CodeColumn code_columns[] = {
	{IndexRelationId, IndexIndrelidIndexId, Anum_pg_index_indrelid,
	 Anum_pg_index_indexprs},
	{IndexRelationId, IndexIndrelidIndexId, Anum_pg_index_indrelid,
	 Anum_pg_index_indpred},
	{ConstraintRelationId, ConstraintRelidTypidNameIndexId,
	 Anum_pg_constraint_conrelid, Anum_pg_constraint_conbin},
	{StatisticExtRelationId, StatisticExtRelidIndexId,
	 Anum_pg_statistic_ext_stxrelid, Anum_pg_statistic_ext_stxexprs},
	{PartitionedRelationId, PartitionedRelidIndexId,
	 Anum_pg_partitioned_table_partrelid,
	 Anum_pg_partitioned_table_partexprs}};

static void
add_expressions(List **expressions, const CodeColumn *column, Oid table)
{
	Relation catalog = table_open(column->catalog, AccessShareLock);
	ScanKeyData key;
	SysScanDesc scan;
	HeapTuple row;

	ScanKeyInit(&key, column->table, BTEqualStrategyNumber, F_OIDEQ,
				ObjectIdGetDatum(table));
	scan = systable_beginscan(catalog, column->index, true, NULL, 1, &key);
	while ((row = systable_getnext(scan)) != NULL)
	{
		bool is_null;
		const Datum code = heap_getattr(row, column->code,
										RelationGetDescr(catalog), &is_null);

		if (!is_null)
			*expressions =
				lappend(*expressions, stringToNode(TextDatumGetCString(code)));
	}
	systable_endscan(scan);
	table_close(catalog, AccessShareLock);
}

List *
attached_expressions(Oid table)
{
	List *expressions = NIL;

	for (size_t i = 0; i < lengthof(code_columns); i++)
		add_expressions(&expressions, &code_columns[i], table);
	return expressions;
}
