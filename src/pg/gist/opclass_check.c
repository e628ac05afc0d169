/*
 * opclass_check.c
 *	  Refuses de9im_gist_ops on a geometry or geography column.
 *
 * The binary cast makes the class acceptable there, but PostGIS's predicates
 * raise an error on a table whose index lacks their operators.  An operator
 * class is never asked whether it suits a column, so event triggers look.
 *
 * Most commands are checked at their end.  CREATE INDEX CONCURRENTLY has
 * committed an invalid index by then, so it is checked at its start.  Version
 * 1.0 may have left such an index, and no trigger sees REINDEX make it valid,
 * so the first key of a build is checked too.
 */
#include "postgres.h"

#include "access/genam.h"
#include "access/table.h"
#include "catalog/index.h"
#include "catalog/namespace.h"
#include "catalog/pg_am.h"
#include "commands/defrem.h"
#include "commands/event_trigger.h"
#include "commands/tablecmds.h"
#include "executor/spi.h"
#include "nodes/nodeFuncs.h"
#include "parser/parse_type.h"
#include "parser/parse_utilcmd.h"
#include "tcop/tcopprot.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"
#include "utils/syscache.h"

#include "pg/gist/boxes.h"
#include "pg/gist/opclass_check.h"

static const char *const relations_query =
	"SELECT objid FROM pg_catalog.pg_event_trigger_ddl_commands()"
	" WHERE classid OPERATOR(pg_catalog.=)"
	"       'pg_catalog.pg_class'::pg_catalog.regclass";

/* The type as the planner matches it: beneath casts that change no bytes. */
static Oid
key_type(Oid table, AttrNumber column, const Node *expression)
{
	if (column != InvalidAttrNumber)
		return get_atttype(table, column);
	while (IsA(expression, RelabelType))
		expression = (const Node *) ((const RelabelType *) expression)->arg;
	return exprType(expression);
}

/* With no schema, whatever the search path. */
static const char *
type_name(Oid type)
{
	Type tuple = typeidType(type);
	const char *name = typeTypeName(tuple);

	ReleaseSysCache(tuple);
	return name;
}

static void
check_key(Oid table, Oid type, Oid family, Oid class_type)
{
	if (getBaseType(type) != class_type &&
		OidIsValid(shape_meets_operator(family, class_type)))
		ereport(
			ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
			errmsg(
				"operator class \"de9im_gist_ops\" does not accept data type %s",
				type_name(getBaseType(type))),
			errdetail("PostGIS's predicates would fail on table \"%s\".",
					  get_rel_name(table)),
			errhint(
				"Use operator class \"de9im_geometry_ops\" for a geometry, and index de9im_geography() of a geography."));
}

static void
check_open_index(Relation index)
{
	const List *expressions = RelationGetIndexExpressions(index);
	const Oid table = index->rd_index->indrelid;
	int expression_count = 0;

	for (int i = 0; i < IndexRelationGetNumberOfKeyAttributes(index); i++)
	{
		const AttrNumber column = index->rd_index->indkey.values[i];
		const Node *expression =
			column == InvalidAttrNumber
				? list_nth(expressions, expression_count++)
				: NULL;

		check_key(table, key_type(table, column, expression),
				  index->rd_opfamily[i], index->rd_opcintype[i]);
	}
}

void
check_opclass_of_build(Relation index)
{
	if (!index->rd_index->indisvalid &&
		(!index->rd_index->indisready ||
		 ReindexIsProcessingIndex(RelationGetRelid(index))))
		check_open_index(index);
}

static void
check_index(Oid index_oid)
{
	Relation index = index_open(index_oid, AccessShareLock);

	check_open_index(index);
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

static void
check_finished_command(void)
{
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
}

/* Takes the first steps of the command itself, with the same lock. */
static void
check_index_statement(const IndexStmt *raw)
{
	const IndexStmt *statement;
	ListCell *cell;
	Oid table;

	if (!raw->concurrent || strcmp(raw->accessMethod, "gist") != 0)
		return;
	table = RangeVarGetRelidExtended(raw->relation, ShareUpdateExclusiveLock,
									 0, RangeVarCallbackOwnsRelation, NULL);
	statement =
		transformIndexStmt(table, copyObjectImpl(raw), debug_query_string);

	foreach(cell, statement->indexParams)
	{
		const IndexElem *key = lfirst_node(IndexElem, cell);
		const AttrNumber column =
			key->name ? get_attnum(table, key->name) : InvalidAttrNumber;
		Oid type;
		Oid class;

		/* The command reports an unknown column. */
		if (key->name != NULL && column <= InvalidAttrNumber)
			return;
		type = key->name ? get_atttype(table, column) : exprType(key->expr);
		class = ResolveOpClass(key->opclass, type, "gist", GIST_AM_OID);
		check_key(table, key_type(table, column, key->expr),
				  get_opclass_family(class), get_opclass_input_type(class));
	}
}

PG_FUNCTION_INFO_V1(de9im_guard_indexes);

Datum
de9im_guard_indexes(PG_FUNCTION_ARGS)
{
	const EventTriggerData *trigger = (EventTriggerData *) fcinfo->context;

	if (!CALLED_AS_EVENT_TRIGGER(fcinfo))
		ereport(
			ERROR, errcode(ERRCODE_E_R_I_E_EVENT_TRIGGER_PROTOCOL_VIOLATED),
			errmsg("de9im_guard_indexes must be called as an event trigger"));

	if (strcmp(trigger->event, "ddl_command_start") != 0)
		check_finished_command();
	else if (IsA(trigger->parsetree, IndexStmt))
		check_index_statement((const IndexStmt *) trigger->parsetree);
	PG_RETURN_VOID();
}
