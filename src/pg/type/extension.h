/*
 * extension.h
 *	  Finds where an extension is installed.
 */
#ifndef DE9IM_EXTENSION_H
#define DE9IM_EXTENSION_H

/* InvalidOid if it is not. */
extern Oid extension_schema(const char *name);

#endif /* DE9IM_EXTENSION_H */
