/*
 * version.h
 *	  Refuses calls from SQL that is older than this library.
 */
#ifndef DE9IM_VERSION_H
#define DE9IM_VERSION_H

#include "fmgr.h"

/* Raises an error until ALTER EXTENSION has brought the tables up to date. */
extern void require_updated_extension(void);

/* Raises an error if the function is 1.0's, with fewer arguments. */
extern void require_argument_count(FunctionCallInfo fcinfo, int count);

#endif /* DE9IM_VERSION_H */
