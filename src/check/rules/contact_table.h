/*
 * contact_table.h
 *	  Lists the rows that each row meets, where boxes do not tell rows apart.
 */
#ifndef DE9IM_CONTACT_TABLE_H
#define DE9IM_CONTACT_TABLE_H

#include "overlay/contacts.h"
#include "check/rules/pass.h"

/* The rows of the other layer at other - first_other, in its sound index. */
typedef struct RowContacts
{
	const ShapeContact *next;
	const ShapeContact *end;
	uint32 first_other;
} RowContacts;

/*
 * Finds at least the rows that are within the snap of the current one. Returns
 * false if they are to be searched for by their boxes.
 */
extern bool contact_table_find(Pass *pass, RowContacts *contacts);

#endif /* DE9IM_CONTACT_TABLE_H */
