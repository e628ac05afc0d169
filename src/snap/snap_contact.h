/*
 * snap_contact.h
 *	  Makes two shapes touch by the least change to one of them.
 */
#ifndef DE9IM_SNAP_CONTACT_H
#define DE9IM_SNAP_CONTACT_H

#include "snap/snap_builder.h"

/* The shapes are disjoint.  They stay so if they are not within the snap. */
extern void snap_make_contact(Host *host, Prepared *const shapes[2],
							  double snap, Prepared *snapped[2]);

#endif /* DE9IM_SNAP_CONTACT_H */
