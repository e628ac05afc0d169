/*
 * distance_bound.h
 *	  Comparisons that bound a distance, and how far a search for them looks.
 */
#ifndef DE9IM_DISTANCE_BOUND_H
#define DE9IM_DISTANCE_BOUND_H

#include "nodes/primnodes.h"

/* call < limit, or call <= limit */
typedef struct UpperBound
{
	FuncExpr *call;
	Node *limit; /* of type float8 */
	bool is_strict;
} UpperBound;

/* Recognizes either order, if the call is not of a built-in function. */
extern bool clause_get_upper_bound(Node *clause, UpperBound *bound);

typedef enum LimitKind
{
	LIMIT_BELOW,	/* de9im_distance < limit */
	LIMIT_AT_MOST,	/* de9im_distance <= limit */
	LIMIT_GEOMETRY, /* a served test */
	LIMIT_GEOGRAPHY,
	LIMIT_KIND_COUNT
} LimitKind;

/*
 * An expression for the distance within which to search: a constant, or a call
 * of de9im_search_distance in that schema.  NULL if that is not available.
 */
extern Node *make_search_distance(Oid schema, Node *limit, LimitKind kind);

/* The limit, if the expression is such a call; else the expression. */
extern Node *strip_search_distance(Node *expression);

/* Constants of the types float8 and text. */
extern Node *make_length(double length);
extern Node *make_text(const char *text);

#endif /* DE9IM_DISTANCE_BOUND_H */
