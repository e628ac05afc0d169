/*
 * snapped_shape.h
 *	  Gives a snapped shape the stored form.
 */
#ifndef DE9IM_SNAPPED_SHAPE_H
#define DE9IM_SNAPPED_SHAPE_H

#include "geometry/builder.h"
#include "prepared/prepared.h"

/* The simplest type that holds it, with any crossings of its rings rounded. */
extern StoredShape store_snapped(Host *host, Prepared *snapped,
								 const Prepared *original);

#endif /* DE9IM_SNAPPED_SHAPE_H */
