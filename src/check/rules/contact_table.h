/*
 * contact_table.h
 *	  Lists the rows that each shape meets, where boxes do not tell rows apart.
 */
#ifndef DE9IM_CONTACT_TABLE_H
#define DE9IM_CONTACT_TABLE_H

#include "graph/contacts.h"
#include "check/layer/layer.h"

/*
 * Its subjects are searched for in turn, among the other layer's rows.  Start
 * it with the fields down to the margin.
 */
typedef struct ContactTable
{
	MemoryContext context;
	Layer *other;

	/* The subjects are a layer's sound rows, or else these shapes. */
	Layer *layer;
	const StoredShape *shapes;
	uint32 subject_count;
	double margin; /* in the other layer's metric */

	/* Set these to leave out meetings that the rule allows. */
	IgnoredContacts ignored;
	BoundaryRule rule;
	bool is_exact; /* not even the least snap matters */

	double box_work;	 /* the searches', in units of one pair tested */
	double vertex_count; /* of all the shapes, roughly; 0 until it is needed */
	bool was_tried;
	size_t *starts; /* of each subject's items; NULL until there is a table */
	ARRAY(uint32) items;
} ContactTable;

/* Items of the other layer's sound index, in order. */
typedef struct ItemRange
{
	const uint32 *next;
	const uint32 *end;
} ItemRange;

/*
 * Finds at least the rows that are within the margin of a subject.  Returns
 * false if they are to be searched for by their boxes.
 */
extern bool contact_table_find(ContactTable *table, uint32 subject,
							   ItemRange *found);

extern void contact_table_free(ContactTable *table);

#endif /* DE9IM_CONTACT_TABLE_H */
