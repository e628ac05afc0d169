/*
 * spatial_index.c
 *	  Finds out whether indexes can search a source by box.
 */
#include "postgres.h"

#include "access/genam.h"
#include "access/htup_details.h"
#include "access/relation.h"
#include "access/stratnum.h"
#include "catalog/pg_am.h"
#include "catalog/pg_inherits.h"
#include "catalog/pg_operator.h"
#include "optimizer/plancat.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"
#include "utils/rls.h"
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

static bool
index_serves(Relation index, AttrNumber column, Oid overlap)
{
	if (!index->rd_index->indisvalid || index->rd_rel->relam == BRIN_AM_OID ||
		!heap_attisnull(index->rd_indextuple, Anum_pg_index_indpred, NULL))
		return false;
	for (int i = 0; i < index->rd_index->indnkeyatts; i++)
	{
		if (index->rd_index->indkey.values[i] == column &&
			op_in_opfamily(overlap, index->rd_opfamily[i]))
			return true;
	}
	return false;
}

static bool
table_is_indexed(Oid oid, const char *column, Oid overlap)
{
	Relation table = relation_open(oid, NoLock);
	bool found = table->rd_rel->relkind == RELKIND_PARTITIONED_TABLE;
	ListCell *cell;

	foreach(cell, RelationGetIndexList(table))
	{
		Relation index = relation_open(lfirst_oid(cell), AccessShareLock);

		found |= index_serves(index, get_attnum(oid, column), overlap);
		relation_close(index, NoLock);
	}
	relation_close(table, NoLock);
	return found;
}

Oid
source_index_operator(const Source *source)
{
	const Oid overlap = overlap_operator(source);
	const char *column = get_attname(
		source->relation, (AttrNumber) source->geometry_number, false);
	ListCell *cell;

	/* Under a policy, an index serves only leakproof operators. */
	if (!OidIsValid(overlap) ||
		check_enable_rls(source->relation, InvalidOid, true) == RLS_ENABLED)
		return InvalidOid;
	foreach(cell, find_all_inheritors(source->relation, AccessShareLock, NULL))
	{
		if (!table_is_indexed(lfirst_oid(cell), column, overlap))
			return InvalidOid;
	}
	return overlap;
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
