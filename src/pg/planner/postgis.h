/*
 * postgis.h
 *	  What the planner must recognize of PostGIS, in whatever schema it is.
 */
#ifndef DE9IM_POSTGIS_H
#define DE9IM_POSTGIS_H

#include "nodes/nodes.h"

/* PostGIS's operator of that name if the type is geometry; else InvalidOid. */
extern Oid geometry_operator(const char *name, Oid type);

static inline Oid
geometry_overlap_operator(Oid type)
{
	return geometry_operator("&&", type);
}

/* The expression beneath any casts that change no bytes. */
extern Node *strip_relabels(Node *expression);

/* Presents a shape as a geometry, or a geometry as a shape. */
extern Node *relabel_as(Node *expression, Oid type);

#endif /* DE9IM_POSTGIS_H */
