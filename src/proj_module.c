/*
 * proj_module.c
 *	  Makes sphere/geodesic.c a library that the server will load: de9im_proj.
 */
#include "postgres.h"

#include "fmgr.h"

PG_MODULE_MAGIC;
