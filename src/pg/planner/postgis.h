/*
 * postgis.h
 *	  What the planner must recognize of PostGIS, in whatever schema it is.
 */
#ifndef DE9IM_POSTGIS_H
#define DE9IM_POSTGIS_H

#include "nodes/nodes.h"

typedef enum PostgisType
{
	NOT_POSTGIS,
	POSTGIS_GEOMETRY,
	POSTGIS_GEOGRAPHY
} PostgisType;

/* The fields of the type modifier of a geometry or a geography. */
#define MODIFIER_TYPE(modifier) ((modifier) >> 2 & 0x3f)
#define MODIFIER_SRID(modifier) ((modifier) >> 8 & 0x1fffff)

extern PostgisType postgis_type(Oid type);

/* PostGIS's operator of that name on either type; else InvalidOid. */
extern Oid postgis_operator(const char *name, Oid type);

/* && if the type is geometry; else InvalidOid. */
static inline Oid
geometry_overlap_operator(Oid type)
{
	return postgis_type(type) == POSTGIS_GEOMETRY
			   ? postgis_operator("&&", type)
			   : InvalidOid;
}

/* The expression beneath any casts that change no bytes. */
extern Node *strip_relabels(Node *expression);

/* Presents a shape as one of PostGIS's types, or the converse. */
extern Node *relabel_as(Node *expression, Oid type);

#define UNKNOWN_SRID (-1)

/* The tagged SRID of a constant, or the one that a type modifier enforces. */
extern int32 known_srid(Node *shape);

#endif /* DE9IM_POSTGIS_H */
