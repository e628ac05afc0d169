/*
 * spatial_index.c
 *	  Finds out whether indexes can search a source by box.
 */
#include "postgres.h"

#include "access/amapi.h"
#include "access/genam.h"
#include "access/htup_details.h"
#include "access/relation.h"
#include "access/stratnum.h"
#include "catalog/pg_inherits.h"
#include "catalog/pg_operator.h"
#include "optimizer/plancat.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"
#include "utils/snapmgr.h"
#include "utils/syscache.h"

#include "pg/planner/postgis.h"
#include "check/layer/spatial_index.h"

static Oid
overlap_operator(const Source *source)
{
	const Oid type = source->geometry_type;
	const Oid postgis = postgis_operator("&&", type);

	return OidIsValid(postgis)
			   ? postgis
			   : GetSysCacheOid4(
					 OPERNAMENSP, Anum_pg_operator_oid, CStringGetDatum("&#&"),
					 ObjectIdGetDatum(type), ObjectIdGetDatum(type),
					 ObjectIdGetDatum(source->schema));
}

/* An old snapshot may not find its rows in an index that was just built. */
static bool
index_is_usable(Relation index)
{
	HeapTuple row = index->rd_indextuple;

	return index->rd_index->indisvalid &&
		   index->rd_indam->amgettuple != NULL &&
		   heap_attisnull(row, Anum_pg_index_indpred, NULL) &&
		   heap_attisnull(row, Anum_pg_index_indexprs, NULL) &&
		   (!index->rd_index->indcheckxmin ||
			TransactionIdPrecedes(HeapTupleHeaderGetXmin(row->t_data),
								  TransactionXmin));
}

static bool
find_key(Relation index, AttrNumber column, Oid overlap, ScanKey key)
{
	for (int i = 0; i < index->rd_index->indnkeyatts; i++)
	{
		int strategy;
		Oid types[2];

		if (index->rd_index->indkey.values[i] != column ||
			!op_in_opfamily(overlap, index->rd_opfamily[i]))
			continue;
		get_op_opfamily_properties(overlap, index->rd_opfamily[i], false,
								   &strategy, &types[0], &types[1]);
		ScanKeyEntryInitialize(key, 0, (AttrNumber) (i + 1),
							   (StrategyNumber) strategy, types[1], InvalidOid,
							   get_opcode(overlap), (Datum) 0);
		return true;
	}
	return false;
}

Relation
table_spatial_index(Relation table, const Source *source, ScanKey key)
{
	const Oid overlap = overlap_operator(source);
	const AttrNumber column =
		get_attnum(RelationGetRelid(table),
				   get_attname(source->relation,
							   (AttrNumber) source->geometry_number, false));
	ListCell *cell;

	foreach(cell, RelationGetIndexList(table))
	{
		Relation index = index_open(lfirst_oid(cell), AccessShareLock);

		if (index_is_usable(index) && find_key(index, column, overlap, key))
			return index;
		index_close(index, NoLock);
	}
	return NULL;
}

static bool
table_is_indexed(Oid oid, const Source *source)
{
	Relation table = relation_open(oid, NoLock);
	const bool is_empty = table->rd_rel->relkind == RELKIND_PARTITIONED_TABLE;
	ScanKeyData key;
	Relation index =
		is_empty ? NULL : table_spatial_index(table, source, &key);

	if (index != NULL)
		index_close(index, NoLock);
	relation_close(table, NoLock);
	return is_empty || index != NULL;
}

bool
source_is_indexed(const Source *source)
{
	ListCell *cell;

	foreach(cell, find_all_inheritors(source->relation, AccessShareLock, NULL))
	{
		if (!table_is_indexed(lfirst_oid(cell), source))
			return false;
	}
	return true;
}

double
source_estimate_rows(const Source *source)
{
	double total = 0;
	ListCell *cell;

	foreach(cell, find_all_inheritors(source->relation, AccessShareLock, NULL))
	{
		Relation table = relation_open(lfirst_oid(cell), NoLock);
		BlockNumber pages;
		double rows = 0;
		double all_visible;

		if (RELKIND_HAS_STORAGE(table->rd_rel->relkind))
			estimate_rel_size(table, NULL, &pages, &rows, &all_visible);
		total += rows;
		relation_close(table, NoLock);
	}
	return total;
}
