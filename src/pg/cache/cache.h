/*
 * cache.h
 *	  Keeps prepared shapes from one call to the next, within a query.
 */
#ifndef DE9IM_CACHE_H
#define DE9IM_CACHE_H

#include "pg/type/arguments.h"
#include "pg/type/datum.h"

/* The first two arguments of a call, prepared.  Not to be copied. */
typedef struct Operands
{
	Prepared *shapes[2];
	ContextHost memory; /* for the work of this call */
	Prepared points[2]; /* storage, since a point is not worth keeping */
} Operands;

/* Defines the setting de9im.cache_size. */
extern void cache_init(void);

/*
 * Raises an error unless the two shapes can be related.  If a relation is
 * given, may instead return false when their stored boxes show that it does
 * not hold.
 */
extern bool operands_fetch(FunctionCallInfo fcinfo, const PatternSet *relation,
						   Operands *operands);

/* The cache owns fn_extra, so it keeps the call site's relation too. */
extern RelationMemo *call_site_memo(FunctionCallInfo fcinfo);

#endif /* DE9IM_CACHE_H */
