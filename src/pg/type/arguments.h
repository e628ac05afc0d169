/*
 * arguments.h
 *	  Matrices and relations as text arguments and results.
 */
#ifndef DE9IM_ARGUMENTS_H
#define DE9IM_ARGUMENTS_H

#include "fmgr.h"
#if PG_VERSION_NUM >= 160000
#include "varatt.h"
#endif

#include "matrix/relation.h"

/* Applies a macro to each predicate's name and number. */
/* clang-format off */
#define FOR_EACH_PREDICATE(apply) \
	apply(equals, PREDICATE_EQUALS) \
	apply(disjoint, PREDICATE_DISJOINT) \
	apply(intersects, PREDICATE_INTERSECTS) \
	apply(touches, PREDICATE_TOUCHES) \
	apply(crosses, PREDICATE_CROSSES) \
	apply(within, PREDICATE_WITHIN) \
	apply(contains, PREDICATE_CONTAINS) \
	apply(overlaps, PREDICATE_OVERLAPS) \
	apply(covers, PREDICATE_COVERS) \
	apply(coveredby, PREDICATE_COVEREDBY) \
	apply(containsproperly, PREDICATE_CONTAINSPROPERLY)
/* clang-format on */

static inline Span
text_span(const text *value)
{
	return (Span){VARDATA_ANY(value), VARSIZE_ANY_EXHDR(value)};
}

/* The start of a user's text, short enough for a message. */
extern char *span_excerpt(Span text);

/* The text after the prefix, in any letter case; or else all of it. */
extern Span span_skip_prefix(Span text, const char *prefix);

/* The place of a byte in the text, in characters from 1. */
extern int span_position(Span text, const char *place);

/* Keeps, of the names that it is offered, the nearest to a misspelt one. */
typedef struct NearestName
{
	char *typed;
	const char *name; /* NULL until one is offered */
	int distance;
} NearestName;

extern NearestName nearest_name_start(Span typed);
extern void nearest_name_offer(NearestName *nearest, const char *name);

/* These raise an error for malformed text. */
extern Matrix span_get_matrix(Span text);
extern void span_get_relation(Span text, PatternSet *relation);

extern Datum matrix_get_datum(Matrix matrix);

extern const PatternSet *predicate_relation(Predicate predicate);

/* The relation that a call site was last given.  It starts as all zeros. */
typedef struct RelationMemo
{
	Span text;
	PatternSet relation;
} RelationMemo;

typedef void (*RelationReader)(Span text, PatternSet *relation);

extern void relation_memo_replace(RelationMemo *memo, MemoryContext context,
								  Span text, RelationReader read);

/* Reads the text only if it is not that of the last call. */
static inline const PatternSet *
relation_memo_get(RelationMemo *memo, MemoryContext context, Span text,
				  RelationReader read)
{
	if (memo->text.start == NULL || memo->text.length != text.length ||
		memcmp(memo->text.start, text.start, text.length) != 0)
		relation_memo_replace(memo, context, text, read);
	return &memo->relation;
}

#endif /* DE9IM_ARGUMENTS_H */
