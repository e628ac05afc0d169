/*
 * module.c
 *	  What happens when the library is loaded.
 */
#include "postgres.h"

#include "fmgr.h"
#include "utils/guc.h"

#include "pg/cache/joined_pair.h"
#include "pg/cache/shape_cache.h"
#include "pg/planner/locate.h"
#include "pg/planner/rewrite.h"
#include "pg/planner/serve_postgis.h"
#include "pg/join/join.h"
#include "pg/join/lookup.h"
#include "pg/join/nearest.h"

PG_MODULE_MAGIC;

#if PG_VERSION_NUM < 160000
extern void _PG_init(void);
#endif

void
_PG_init(void)
{
	shape_cache_init();
	joined_pair_register();
	locate_register();
	rewrite_register();
	serve_postgis_register();
	join_register();
	lookup_register();
	nearest_register();
	nearest_parallel_register();
	MarkGUCPrefixReserved("de9im");
}
