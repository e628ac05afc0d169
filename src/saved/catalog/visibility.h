/*
 * visibility.h
 *	  Decides who may see the faults that a run found.
 */
#ifndef DE9IM_VISIBILITY_H
#define DE9IM_VISIBILITY_H

#include "check/check.h"

/* What a run read, and so what its faults may reveal. */
typedef struct Reading
{
	Oid role;
	List *layers;  /* of references */
	List *columns; /* of references; that of a table stands for all of them */
	bool under_row_security;
	bool beyond_layers; /* a filter or a foreign partition read elsewhere */
} Reading;

extern Reading reading_of_check(const Check *check, Oid role);

extern bool readings_equal(const Reading *a, const Reading *b);

/* Whether the current user, or the given role, may read all of that. */
extern bool reading_is_visible(const Reading *reading);
extern bool reading_is_visible_to(const Reading *reading, Oid role);

#endif /* DE9IM_VISIBILITY_H */
