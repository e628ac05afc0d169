/*
 * source.h
 *	  Where a layer's rows come from: a relation, its key and its geometry.
 */
#ifndef DE9IM_SOURCE_H
#define DE9IM_SOURCE_H

#include "access/tupdesc.h"

#include "pg/gist/search_box.h"
#include "check/layer/decode.h"
#include "check/layer/filter.h"

typedef struct LayerArguments
{
	Oid relation;
	const char *id_column; /* these two are NULL to have them found */
	const char *geom_column;
} LayerArguments;

typedef struct Source
{
	Oid relation;
	Oid schema; /* the extension's */
	char *name; /* for messages */

	/* These are quoted for SQL. */
	char *table;
	char *key; /* one expression */
	char *geometry;

	TupleDesc columns; /* as they were when it was found */
	List *key_numbers; /* of the columns; the key may be ctid */
	int geometry_number;
	Oid geometry_type; /* beneath any domain */
	Encoding encoding;
	KeyKind keys; /* of an index on it */

	/* What the column's type requires of each row; or 0. */
	ShapeType declared_type;
	int32 declared_srid;

	/* SELECT FROM table WHERE filter, or NULL for all rows. */
	Query *filter_query;
	const char *filter_untrackable; /* as by filter_untrackable_reason */

	/* A function in its view or its filter may read other tables. */
	bool reads_unknown_tables;

	/* It is a saved rule's, and is read as reader_role.h describes. */
	bool is_saved;
} Source;

/*
 * Locks the relation and chooses its columns, or raises an error.  The schema
 * is the extension's; is_other makes hints name the second layer's arguments.
 */
extern Source source_find(LayerArguments arguments, Oid schema, bool is_other);

/*
 * Queries name the relation and its columns, and its lock stops neither a
 * filter's own DDL nor the renaming of its schema.  So each query must pass
 * this for its range table's entry, or values could be read as another type.
 */
extern void source_require_unchanged(const Source *source, const Query *query,
									 int relation_index);

/* The filter may be NULL.  Raises an error if it does not fit the columns. */
extern void source_set_filter(Source *source, const Filter *filter);

/* The same for a filter that has been analyzed. */
extern void source_set_filter_query(Source *source, Query *query);

/* Who evaluates a query's condition on the source's rows. */
extern Reader source_condition_reader(const Source *source,
									  const Query *query);

#endif /* DE9IM_SOURCE_H */
