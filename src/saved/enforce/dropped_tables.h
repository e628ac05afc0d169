/*
 * dropped_tables.h
 *	  The tables that a DROP command is about to take with it.
 */
#ifndef DE9IM_DROPPED_TABLES_H
#define DE9IM_DROPPED_TABLES_H

#include "nodes/pg_list.h"

/* Lists of OIDs.  What the user may not drop is left out. */
typedef struct DroppedObjects
{
	List *tables;
	List *schemas;
	List *owners;
} DroppedObjects;

/* Takes DROP TABLE, DROP SCHEMA or DROP OWNED. */
extern DroppedObjects dropped_objects(const Node *command);

extern bool table_is_dropped(const DroppedObjects *objects, Oid table);

/* At least those of the tables that are partitions or children. */
extern List *dropped_children(const DroppedObjects *objects);

#endif /* DE9IM_DROPPED_TABLES_H */
