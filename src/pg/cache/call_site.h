/*
 * call_site.h
 *	  What a call of a function on two shapes remembers for the next.
 */
#ifndef DE9IM_CALL_SITE_H
#define DE9IM_CALL_SITE_H

#include "access/detoast.h"

#include "pg/cache/shape_cache.h"
#include "pg/type/arguments.h"

/* Where the two shapes come from. */
typedef enum CallKind
{
	CALL_DIRECT,	/* from C, as for an exclusion constraint */
	CALL_CONSTANTS, /* both are constants */
	CALL_PAIR,		/* from the same row, or from no row */
	CALL_SEARCH		/* an index or a join could have paired them */
} CallKind;

/* What is remembered of one argument. */
typedef struct ArgumentMemo
{
	bool is_constant;

	/* The shape last prepared, which is either pinned or in small_memory. */
	const struct varlena *key; /* NULL if there is none */
	Prepared *prepared;
	CacheEntry *pinned;
	ContextHost small_memory;

	/* The header of the constant, or of the last TOAST pointer. */
	bool has_header;
	ShapeHeader header;
	char pointer[TOAST_POINTER_SIZE];
} ArgumentMemo;

typedef struct CallSite
{
	CallKind kind;
	QueryNumber query;
	MemoryContext context;
	ArgumentMemo arguments[2];
	RelationMemo *relation;
	FmgrInfo *postgis_function; /* of a served test, once it is needed */
	bool has_warned;
	MemoryContextCallback at_end;
} CallSite;

/* The number of the query that has this memory context. */
extern QueryNumber query_number(MemoryContext context);

extern CallSite *call_site_create(const FmgrInfo *function);

static inline CallSite *
call_site(FunctionCallInfo fcinfo)
{
	if (unlikely(fcinfo->flinfo->fn_extra == NULL))
		fcinfo->flinfo->fn_extra = call_site_create(fcinfo->flinfo);
	return fcinfo->flinfo->fn_extra;
}

/* The call site owns fn_extra, so it keeps the call's relation too. */
extern RelationMemo *call_site_memo(FunctionCallInfo fcinfo);

#endif /* DE9IM_CALL_SITE_H */
