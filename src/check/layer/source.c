/*
 * source.c
 *	  Finds a relation's key and geometry columns.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "access/relation.h"
#include "access/sysattr.h"
#include "catalog/pg_index.h"
#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "parser/parse_coerce.h"
#include "optimizer/optimizer.h"
#include "parser/parsetree.h"
#include "rewrite/rewriteHandler.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"
#include "utils/syscache.h"
#include "utils/typcache.h"
#include "utils/varlena.h"

#include "pg/planner/index_condition.h"
#include "pg/planner/postgis.h"
#include "pg/type/arguments.h"
#include "check/layer/source.h"

/* What loaders call these columns, the likeliest first. */
static const char *const usual_keys[] = {"id",		"fid",		"gid",
										 "ogc_fid", "objectid", NULL};
static const char *const usual_geometries[] = {
	"geom",	 "geometry", "the_geom", "wkb_geometry",
	"shape", "wkt",		 "wkb",		 NULL};

/* For choosing a relation's columns, which are held as lists of numbers. */
typedef struct ColumnChoice
{
	Relation relation;
	Oid shape_type;
	const char *prefix;
	List *columns; /* all of them */
} ColumnChoice;

static char *
column_name(const ColumnChoice *choice, int column)
{
	return get_attname(RelationGetRelid(choice->relation), column, false);
}

static Oid
column_type(const ColumnChoice *choice, int column)
{
	return getBaseType(
		get_atttype(RelationGetRelid(choice->relation), column));
}

static char *
quote_columns(const ColumnChoice *choice, const List *columns)
{
	StringInfoData names;
	ListCell *cell;

	initStringInfo(&names);
	foreach(cell, columns)
		appendStringInfo(
			&names, "%s%s", names.len > 0 ? ", " : "",
			quote_identifier(column_name(choice, lfirst_int(cell))));
	return names.data;
}

static int
hint_at_column(const ColumnChoice *choice, const char *typed)
{
	NearestName nearest = nearest_name_start(span_of(typed));
	ListCell *cell;

	foreach(cell, choice->columns)
		nearest_name_offer(&nearest, column_name(choice, lfirst_int(cell)));
	return nearest.name ? errhint("Perhaps you meant \"%s\".", nearest.name)
						: 0;
}

/* The text is one column's exact name, or else identifiers as in SQL. */
static List *
named_columns(const ColumnChoice *choice, const char *text)
{
	const Oid relation = RelationGetRelid(choice->relation);
	List *names;
	List *columns = NIL;
	ListCell *cell;

	if (get_attnum(relation, text) != InvalidAttrNumber ||
		!SplitIdentifierString(pstrdup(text), ',', &names) || names == NIL)
		names = list_make1(pstrdup(text));
	foreach(cell, names)
	{
		const char *name = lfirst(cell);
		const AttrNumber column = get_attnum(relation, name);

		if (column == InvalidAttrNumber)
			ereport(ERROR,
					(errcode(ERRCODE_UNDEFINED_COLUMN),
					 errmsg("column \"%s\" of relation \"%s\" does not exist",
							span_excerpt(span_of(name)),
							RelationGetRelationName(choice->relation)),
					 hint_at_column(choice, name)));
		columns = lappend_int(columns, column);
	}
	return columns;
}

/* The columns, in any letter case, with the first of the names that occurs. */
static List *
usual_columns(const ColumnChoice *choice, const List *columns,
			  const char *const *names)
{
	List *found = NIL;
	ListCell *cell;

	for (; *names != NULL && found == NIL; names++)
	{
		foreach(cell, columns)
		{
			if (pg_strcasecmp(column_name(choice, lfirst_int(cell)), *names) ==
				0)
				found = lappend_int(found, lfirst_int(cell));
		}
	}
	return found;
}

static Encoding
column_encoding(const ColumnChoice *choice, int column)
{
	const Oid type = column_type(choice, column);

	if (IsBinaryCoercible(type, choice->shape_type))
		return ENCODING_SHAPE;
	if (type == TEXTOID || type == VARCHAROID || type == BPCHAROID ||
		type == JSONOID)
		return ENCODING_TEXT;
	if (type == JSONBOID)
		return ENCODING_JSONB;
	return type == BYTEAOID ? ENCODING_BYTES : ENCODING_NONE;
}

/* Explains why one of PostGIS's columns, if there is any, will not do. */
static int
hint_at_postgis(const ColumnChoice *choice, const List *columns)
{
	ListCell *cell;

	foreach(cell, columns)
	{
		const char *type = strrchr(
			format_type_be_qualified(column_type(choice, lfirst_int(cell))),
			'.');

		if (type != NULL && (strcmp(type, ".geometry") == 0 ||
							 strcmp(type, ".geography") == 0))
			return errhint(
				"To use PostGIS's geometry columns, run CREATE EXTENSION de9im_postgis.");
	}
	return errhint(
		"Name a column of type geometry, de9im_shape, text or bytea in %sgeom_column.",
		choice->prefix);
}

static List *
find_geometries(const ColumnChoice *choice)
{
	List *shapes = NIL;
	List *others = NIL;
	ListCell *cell;

	foreach(cell, choice->columns)
	{
		const Encoding encoding = column_encoding(choice, lfirst_int(cell));

		if (encoding == ENCODING_SHAPE)
			shapes = lappend_int(shapes, lfirst_int(cell));
		else if (encoding != ENCODING_NONE)
			others = lappend_int(others, lfirst_int(cell));
	}
	return shapes != NIL ? shapes
						 : usual_columns(choice, others, usual_geometries);
}

static int
choose_geometry(const ColumnChoice *choice, const char *named)
{
	const char *relation = RelationGetRelationName(choice->relation);
	const List *columns =
		named ? named_columns(choice, named) : find_geometries(choice);
	int column;

	if (columns == NIL)
		ereport(ERROR,
				(errcode(ERRCODE_UNDEFINED_COLUMN),
				 errmsg("relation \"%s\" has no geometry column", relation),
				 hint_at_postgis(choice, choice->columns)));
	if (list_length(columns) > 1)
		ereport(ERROR,
				(errcode(ERRCODE_AMBIGUOUS_COLUMN),
				 errmsg("relation \"%s\" has several geometry columns: %s",
						relation, quote_columns(choice, columns)),
				 errhint("Choose one with %sgeom_column.", choice->prefix)));

	column = linitial_int(columns);
	if (column_encoding(choice, column) == ENCODING_NONE)
		ereport(
			ERROR,
			(errcode(ERRCODE_DATATYPE_MISMATCH),
			 errmsg(
				 "column \"%s\" of relation \"%s\" has type %s, which cannot be read as a shape",
				 column_name(choice, column), relation,
				 format_type_be(column_type(choice, column))),
			 hint_at_postgis(choice, columns)));
	return column;
}

/* The columns of the primary key, or else of the only unique index. */
static List *
indexed_key(Relation relation)
{
	List *primary = NIL;
	List *uniques = NIL;
	ListCell *cell;

	foreach(cell, RelationGetIndexList(relation))
	{
		HeapTuple tuple =
			SearchSysCache1(INDEXRELID, ObjectIdGetDatum(lfirst_oid(cell)));
		Form_pg_index index;
		List *columns = NIL;

		if (!HeapTupleIsValid(tuple))
			continue;
		index = (Form_pg_index) GETSTRUCT(tuple);
		for (int i = 0; i < index->indnkeyatts; i++)
			columns = lappend_int(columns, index->indkey.values[i]);
		if (index->indisprimary)
			primary = columns;
		else if (index->indisunique && index->indisvalid &&
				 heap_attisnull(tuple, Anum_pg_index_indpred, NULL) &&
				 heap_attisnull(tuple, Anum_pg_index_indexprs, NULL))
			uniques = list_append_unique(uniques, columns);
		ReleaseSysCache(tuple);
	}
	return primary == NIL && list_length(uniques) == 1 ? linitial(uniques)
													   : primary;
}

/* The view's columns that show a given column of a table. */
static List *
columns_showing(const Query *view, Oid table, int column)
{
	List *columns = NIL;
	ListCell *cell;

	foreach(cell, view->targetList)
	{
		const TargetEntry *target = lfirst(cell);

		if (!target->resjunk && target->resorigtbl == table &&
			target->resorigcol == column)
			columns = lappend_int(columns, target->resno);
	}
	return columns;
}

/* A view's key is that of the table that its geometry comes from. */
static List *
declared_key(Relation relation, int geometry)
{
	const Query *view;
	const TargetEntry *origin;
	Relation table;
	List *key;
	ListCell *cell;

	if (relation->rd_rel->relkind != RELKIND_VIEW)
		return indexed_key(relation);

	check_stack_depth();
	view = get_view_query(relation);
	origin = get_tle_by_resno(view->targetList, geometry);
	if (origin == NULL || !OidIsValid(origin->resorigtbl))
		return NIL;
	table = relation_open(origin->resorigtbl, AccessShareLock);
	key = declared_key(table, origin->resorigcol);
	relation_close(table, NoLock);

	foreach(cell, key)
	{
		const List *shown =
			columns_showing(view, origin->resorigtbl, lfirst_int(cell));

		if (list_length(shown) != 1)
			return NIL;
		lfirst_int(cell) = linitial_int(shown);
	}
	return key;
}

static List *
find_key(const ColumnChoice *choice, int geometry)
{
	List *key = declared_key(choice->relation, geometry);

	if (key == NIL)
		key = usual_columns(choice, choice->columns, usual_keys);
	if (key == NIL && list_length(choice->columns) == 1 &&
		RELKIND_HAS_STORAGE(choice->relation->rd_rel->relkind))
		key = list_make1_int(SelfItemPointerAttributeNumber);
	if (key == NIL)
		ereport(
			ERROR,
			(errcode(ERRCODE_UNDEFINED_COLUMN),
			 errmsg(
				 "relation \"%s\" has no primary key, and no column named id",
				 RelationGetRelationName(choice->relation)),
			 errhint(
				 "Name the column that identifies its rows in %sid_column.",
				 choice->prefix)));
	return key;
}

static List *
choose_key(const ColumnChoice *choice, const char *named, int geometry)
{
	List *key =
		named ? named_columns(choice, named) : find_key(choice, geometry);
	ListCell *cell;

	foreach(cell, key)
	{
		const Oid type = column_type(choice, lfirst_int(cell));

		if (!OidIsValid(lookup_type_cache(type, TYPECACHE_LT_OPR)->lt_opr))
			ereport(
				ERROR,
				(errcode(ERRCODE_DATATYPE_MISMATCH),
				 errmsg(
					 "column \"%s\" of relation \"%s\" cannot identify rows, as type %s has no order",
					 column_name(choice, lfirst_int(cell)),
					 RelationGetRelationName(choice->relation),
					 format_type_be(type)),
				 errhint("Name another in %sid_column.", choice->prefix)));
	}
	return key;
}

static Relation
open_layer(Oid oid)
{
	Relation relation = try_relation_open(oid, AccessShareLock);

	if (relation == NULL)
		ereport(ERROR, (errcode(ERRCODE_UNDEFINED_TABLE),
						errmsg("relation with OID %u does not exist", oid)));

	switch (relation->rd_rel->relkind)
	{
		case RELKIND_RELATION:
		case RELKIND_PARTITIONED_TABLE:
		case RELKIND_VIEW:
		case RELKIND_MATVIEW:
		case RELKIND_FOREIGN_TABLE:
			break;
		default:
			ereport(ERROR, (errcode(ERRCODE_WRONG_OBJECT_TYPE),
							errmsg("\"%s\" is not a table or a view",
								   RelationGetRelationName(relation))));
	}
	return relation;
}

static void
describe_geometry(Source *source, Relation relation)
{
	const FormData_pg_attribute *column =
		TupleDescAttr(RelationGetDescr(relation), source->geometry_number - 1);
	int32 modifier = column->atttypmod;

	source->geometry_type = getBaseTypeAndTypmod(column->atttypid, &modifier);
	if (postgis_type(source->geometry_type) == NOT_POSTGIS)
		return;
	source->keys = postgis_key_kind(source->geometry_type, modifier);
	if (modifier < 0)
		return;
	source->declared_srid = MODIFIER_SRID(modifier);
	if (MODIFIER_TYPE(modifier) < SHAPE_TYPE_COUNT)
		source->declared_type = MODIFIER_TYPE(modifier);
}

Source
source_find(LayerArguments arguments, Oid schema, bool is_other)
{
	Relation relation = open_layer(arguments.relation);
	ColumnChoice choice = {relation, InvalidOid, is_other ? "other_" : "",
						   NIL};
	Source source = {.relation = RelationGetRelid(relation),
					 .schema = schema,
					 .reads_unknown_tables =
						 relation->rd_rel->relkind == RELKIND_VIEW,
					 .name = pstrdup(RelationGetRelationName(relation))};

	choice.shape_type = GetSysCacheOid2(TYPENAMENSP, Anum_pg_type_oid,
										CStringGetDatum("de9im_shape"),
										ObjectIdGetDatum(schema));
	for (int i = 0; i < RelationGetNumberOfAttributes(relation); i++)
	{
		if (!TupleDescAttr(RelationGetDescr(relation), i)->attisdropped)
			choice.columns = lappend_int(choice.columns, i + 1);
	}

	source.geometry_number = choose_geometry(&choice, arguments.geom_column);
	source.key_numbers =
		choose_key(&choice, arguments.id_column, source.geometry_number);
	describe_geometry(&source, relation);
	source.encoding = column_encoding(&choice, source.geometry_number);

	source.table = quote_qualified_identifier(
		get_namespace_name(RelationGetNamespace(relation)), source.name);
	source.key = quote_columns(&choice, source.key_numbers);
	if (list_length(source.key_numbers) > 1)
		source.key = psprintf("ROW(%s)", source.key);
	source.geometry =
		quote_columns(&choice, list_make1_int(source.geometry_number));
	source.columns = CreateTupleDescCopy(RelationGetDescr(relation));
	relation_close(relation, NoLock);
	return source;
}

/* A saved filter may use a column's former name, as an alias. */
static bool
column_is_unchanged(const Source *source, const RangeTblEntry *entry,
					const Var *column)
{
	const FormData_pg_attribute *former;

	if (column->varattno <= 0)
		return true;
	if (column->varattno > source->columns->natts)
		return false;
	former = TupleDescAttr(source->columns, column->varattno - 1);
	return column->vartype == former->atttypid &&
		   (entry->alias != NULL ||
			strcmp(
				strVal(list_nth(entry->eref->colnames, column->varattno - 1)),
				NameStr(former->attname)) == 0);
}

void
source_require_unchanged(const Source *source, const Query *query,
						 int relation_index)
{
	const RangeTblEntry *entry = rt_fetch(relation_index, query->rtable);
	bool is_unchanged = entry->relid == source->relation;
	ListCell *cell;

	foreach(cell, pull_vars_of_level((Node *) query, 0))
	{
		const Var *column = lfirst_node(Var, cell);

		is_unchanged &= column->varno != relation_index ||
						column_is_unchanged(source, entry, column);
	}
	if (!is_unchanged)
		ereport(ERROR,
				(errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				 errmsg("layer \"%s\" was altered while it was being read",
						source->name)));
}

void
source_set_filter(Source *source, const Filter *filter)
{
	if (filter != NULL)
		source_set_filter_query(
			source,
			filter_analyze(filter, psprintf("SELECT FROM %s", source->table)));
}

void
source_set_filter_query(Source *source, Query *query)
{
	if (query == NULL)
		return;
	source_require_unchanged(source, query, 1);
	source->filter_query = query;
	source->filter_untrackable = filter_untrackable_reason(
		query, source_condition_reader(source, query));
	source->reads_unknown_tables |= source->filter_untrackable != NULL;
}

Reader
source_condition_reader(const Source *source, const Query *query)
{
	return source->is_saved ? reader_of_condition(query) : CALLER_AS_READER;
}
