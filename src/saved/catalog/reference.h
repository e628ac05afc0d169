/*
 * reference.h
 *	  de9im_reference: a role, a table or a column, held by number and by name.
 *
 * The number follows a rename.  The name, the last one seen, takes over when a
 * table or column is dropped, and so finds a table that was loaded afresh.  A
 * role is found by name only on input: a new role is not the one that was
 * dropped.  Unlike regclass a reference never prints a number and never fails
 * to read, so it can be restored or replicated whatever became of the object.
 */
#ifndef DE9IM_REFERENCE_H
#define DE9IM_REFERENCE_H

#include "access/attnum.h"

/* Each kind's value is the number of parts in its name. */
typedef enum ReferenceKind
{
	REFERENCE_ROLE = 1,
	REFERENCE_TABLE,
	REFERENCE_COLUMN
} ReferenceKind;

/* The stored form; 60-references.sql states its size. */
typedef struct Reference
{
	Oid oid; /* of the role or table; InvalidOid if there was none */
	int16 column;
	int16 kind;
	NameData names[REFERENCE_COLUMN];
} Reference;

extern Reference *reference_to_role(Oid role);
extern Reference *reference_to_table(Oid table);
extern Reference *reference_to_column(Oid table, AttrNumber column);

/* Returns a copy with today's numbers and names. */
extern Reference *reference_refresh(const Reference *reference);

/* The quoted, qualified name. */
extern char *reference_text(const Reference *reference);

static inline const char *
reference_last_name(const Reference *reference)
{
	return NameStr(reference->names[reference->kind - 1]);
}

#endif /* DE9IM_REFERENCE_H */
