/*
 * contact.h
 *	  Finds the pairs of segments that meet.
 */
#ifndef DE9IM_CONTACT_H
#define DE9IM_CONTACT_H

#include "engine/orient.h"
#include "engine/prepared.h"

typedef struct ContactVisitor
{
	/* Returns false to end the walk. */
	bool (*visit)(void *context, Segment a, Segment b, Meeting meeting);

	/* May be NULL.  Returns true to pass over a run of the walked shape. */
	bool (*skip)(void *context, const Run *run);
	void *context;
} ContactVisitor;

/*
 * Walks a's runs that meet the window, in order, and visits each of their
 * segments with each of b's that it meets.  If b is NULL, visits each pair of
 * a's own segments once; a pair is sure to be found only if it meets inside
 * the window.
 */
extern void walk_contacts(Host *host, const Prepared *a, const Prepared *b,
						  Box window, const ContactVisitor *visitor);

#endif /* DE9IM_CONTACT_H */
