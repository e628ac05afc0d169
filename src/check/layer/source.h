/*
 * source.h
 *	  Where a layer's rows come from: a relation, its key and its geometry.
 */
#ifndef DE9IM_SOURCE_H
#define DE9IM_SOURCE_H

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

	List *key_numbers; /* of the columns; the key may be ctid */
	int geometry_number;
	Oid geometry_type; /* beneath any domain */
	int32 geometry_modifier;
	Encoding encoding;

	/* NULL for all rows.  The query is SELECT FROM table WHERE filter. */
	const Filter *filter;
	Query *filter_query;

	/* Through a function in its view or its filter, it may. */
	bool reads_unknown_tables;
} Source;

/*
 * Locks the relation and chooses its columns, or raises an error.  The schema
 * is the extension's; is_other makes hints name the second layer's arguments.
 */
extern Source source_find(LayerArguments arguments, Oid schema, bool is_other);

/* The filter may be NULL.  Raises an error if it does not fit the columns. */
extern void source_set_filter(Source *source, const Filter *filter);

#endif /* DE9IM_SOURCE_H */
