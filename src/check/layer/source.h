/*
 * source.h
 *	  Where a layer's rows come from: a relation, its key and its geometry.
 */
#ifndef DE9IM_SOURCE_H
#define DE9IM_SOURCE_H

#include "nodes/pg_list.h"

typedef struct LayerArguments
{
	Oid relation;
	const char *id_column; /* these two are NULL to have them found */
	const char *geom_column;
} LayerArguments;

typedef enum Encoding
{
	ENCODING_NONE,
	ENCODING_SHAPE, /* de9im_shape or geometry */
	ENCODING_TEXT,
	ENCODING_BYTES
} Encoding;

typedef struct Source
{
	Oid relation;
	char *name; /* for messages */

	/* These are quoted for SQL. */
	char *table;
	char *key; /* one expression */
	char *geometry;

	List *key_numbers; /* of the columns; the key may be ctid */
	int geometry_number;
	Encoding encoding;
} Source;

/*
 * Locks the relation and chooses its columns, or raises an error.  The schema
 * is the extension's; is_other makes hints name the second layer's arguments.
 */
extern Source source_find(LayerArguments arguments, Oid schema, bool is_other);

#endif /* DE9IM_SOURCE_H */
