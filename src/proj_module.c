/*
 * proj_module.c
 *	  With sphere/geodesic.c, the library de9im_proj: all that calls PROJ.
 */
#include "postgres.h"

#include <proj.h>

#include "fmgr.h"

PG_MODULE_MAGIC;

extern PGDLLEXPORT char *definition_wkt(const char *definition);

/* The well-known text of a CRS, from malloc; or NULL if PROJ has none. */
char *
definition_wkt(const char *definition)
{
	PJ_CONTEXT *context = proj_context_create();
	PJ *crs;
	const char *wkt = NULL;
	char *copy;

	proj_log_level(context, PJ_LOG_NONE);
	crs = proj_create(context, definition);
	if (crs != NULL && proj_is_crs(crs))
		wkt = proj_as_wkt(context, crs, PJ_WKT2_2019, NULL);
	copy = wkt != NULL ? strdup(wkt) : NULL;
	proj_destroy(crs);
	proj_context_destroy(context);
	return copy;
}
