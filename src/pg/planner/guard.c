/*
 * guard.c
 *	  Refuses de9im_gist_ops on a geometry column.
 *
 * The binary cast makes the class acceptable there, but PostGIS's predicates
 * raise an error on a table whose index lacks their operators.  An operator
 * class is never asked whether it suits a column, so an event trigger looks.
 */
#include "postgres.h"

#include "access/genam.h"
#include "access/stratnum.h"
#include "access/table.h"
#include "catalog/pg_am.h"
#include "commands/event_trigger.h"
#include "executor/spi.h"
#include "nodes/nodeFuncs.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"

#include "pg/planner/postgis.h"
#include "pg/planner/support.h"

static const char *const relations_query =
	"SELECT objid FROM pg_catalog.pg_event_trigger_ddl_commands()"
	" WHERE classid OPERATOR(pg_catalog.=)"
	"       'pg_catalog.pg_class'::pg_catalog.regclass";

static bool
has_shape_class(Relation index, int column)
{
	const Oid type = index->rd_opcintype[column];
	const Oid overlap = get_opfamily_member(index->rd_opfamily[column], type,
											type, RTOverlapStrategyNumber);

	return index->rd_rel->relam == GIST_AM_OID && OidIsValid(overlap) &&
		   function_is_ours(get_opcode(overlap));
}

static void
check_index(Oid index_oid)
{
	Relation index = index_open(index_oid, AccessShareLock);
	const List *expressions = RelationGetIndexExpressions(index);
	const Oid table = index->rd_index->indrelid;
	int expression_count = 0;

	for (int i = 0; i < IndexRelationGetNumberOfKeyAttributes(index); i++)
	{
		const AttrNumber column = index->rd_index->indkey.values[i];
		const Oid type = column != InvalidAttrNumber
							 ? get_atttype(table, column)
							 : exprType(strip_relabels(
								   list_nth(expressions, expression_count++)));

		if (getBaseType(type) != index->rd_opcintype[i] &&
			has_shape_class(index, i))
			ereport(
				ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
				errmsg(
					"operator class \"de9im_gist_ops\" does not accept data type geometry"),
				errdetail("PostGIS's predicates would fail on table \"%s\".",
						  get_rel_name(table)),
				errhint("Use operator class \"de9im_geometry_ops\"."));
	}
	index_close(index, AccessShareLock);
}

/* The index of a constraint is reported only by way of its table. */
static void
check_relation(Oid relation_oid)
{
	const char kind = get_rel_relkind(relation_oid);

	if (kind == RELKIND_INDEX || kind == RELKIND_PARTITIONED_INDEX)
		check_index(relation_oid);
	else if (kind == RELKIND_RELATION || kind == RELKIND_PARTITIONED_TABLE)
	{
		Relation table = table_open(relation_oid, AccessShareLock);
		List *indexes = RelationGetIndexList(table);
		ListCell *cell;

		foreach(cell, indexes)
			check_index(lfirst_oid(cell));
		table_close(table, AccessShareLock);
	}
}

PG_FUNCTION_INFO_V1(de9im_guard_indexes);

Datum
de9im_guard_indexes(PG_FUNCTION_ARGS)
{
	if (!CALLED_AS_EVENT_TRIGGER(fcinfo))
		ereport(
			ERROR, errcode(ERRCODE_E_R_I_E_EVENT_TRIGGER_PROTOCOL_VIOLATED),
			errmsg("de9im_guard_indexes must be called as an event trigger"));

	SPI_connect();
	if (SPI_execute(relations_query, false, 0) != SPI_OK_SELECT)
		elog(ERROR, "could not list the relations of the command");
	for (uint64 row = 0; row < SPI_processed; row++)
	{
		bool is_null;

		check_relation(DatumGetObjectId(SPI_getbinval(
			SPI_tuptable->vals[row], SPI_tuptable->tupdesc, 1, &is_null)));
	}
	SPI_finish();
	PG_RETURN_VOID();
}
