/*
 * srid.h
 *	  Looks up the coordinate reference system that an SRID stands for.
 */
#ifndef DE9IM_SRID_H
#define DE9IM_SRID_H

#include "pg/type/crs_wkt.h"

typedef struct SridDefinition
{
	const char *code; /* such as "EPSG:2056", or else "SRID 2056" */
	CrsDescription crs;
} SridDefinition;

/* Of a row that the current user may not read, it tells no name. */
extern SridDefinition srid_look_up(int32 srid);

#endif /* DE9IM_SRID_H */
