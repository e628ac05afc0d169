/*
 * catalog.h
 *	  Finding the extension's functions, in whatever schema and version it is.
 */
#ifndef DE9IM_CATALOG_H
#define DE9IM_CATALOG_H

#include "fmgr.h"

/* A function is known by its code, whatever its name and schema. */
extern bool function_has_code(Oid function, PGFunction code);

/* Whether the current user may call it. */
extern bool function_is_permitted(Oid function);

/* Whether it is written in C, as only a superuser's can be. */
extern bool function_is_in_c(Oid function);

/*
 * A C function that the planner may put into a plan, or InvalidOid: it may be
 * missing before ALTER EXTENSION UPDATE, or be forbidden to the user.  A plan
 * that has it depends on the role.
 */
extern Oid find_function(Oid schema, const char *name, const Oid *types,
						 int count);

/* The type de9im_shape, or InvalidOid if it is not in that schema. */
extern Oid find_shape_type(Oid schema);

extern Oid type_schema(Oid type);

#endif /* DE9IM_CATALOG_H */
