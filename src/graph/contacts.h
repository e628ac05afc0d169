/*
 * contacts.h
 *	  Finds which of many shapes meet, however much their boxes overlap.
 */
#ifndef DE9IM_CONTACTS_H
#define DE9IM_CONTACTS_H

#include "prepared/prepared.h"
#include "graph/sweep.h"

typedef struct ShapeContact
{
	uint32_t shape;
	uint32_t other;
} ShapeContact;

typedef ARRAY(ShapeContact) ShapeContactList;

/*
 * Meetings that need not be listed.  Many shapes can meet at one node, and all
 * their pairs would be too many.
 */
typedef enum IgnoredContacts
{
	IGNORE_NONE,
	IGNORE_BOUNDARY_POINTS, /* a point on the boundary of both */
	IGNORE_POINTS,			/* any one point; under a margin, only the above */

	/* All but where a vertex of one is at an edge of the other, which has
	 * none. */
	IGNORE_MATCHED
} IgnoredContacts;

/* Start it as {.sweep = {host}, .room = bytes}, and maybe the next two. */
typedef struct ContactFinder
{
	Sweep sweep;
	size_t room; /* the memory that it may take */
	IgnoredContacts ignored;
	BoundaryRule rule;
	size_t used;
	size_t vertex_count;
	uint32_t shape_count;
} ContactFinder;

/*
 * Adds a copy of a valid shape, whose number is that of the shapes before it.
 * Two shapes are near if they are within the margin of each.  Returns false if
 * there is no room.
 */
extern bool contact_finder_add(ContactFinder *finder, const Prepared *shape,
							   double margin);

/*
 * Lists each pair that meets or is near, and maybe some up to three times as
 * far apart, both ways round and in order.  Returns false if there is no room,
 * or if the shapes meet so often that testing every pair would be no slower.
 *
 * Its working memory is left to the host.
 */
extern bool contact_finder_run(ContactFinder *finder,
							   ShapeContactList *contacts);

#endif /* DE9IM_CONTACTS_H */
