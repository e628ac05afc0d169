/*
 * index_condition.h
 *	  Turns a spatial condition into conditions on an index of boxes.
 */
#ifndef DE9IM_INDEX_CONDITION_H
#define DE9IM_INDEX_CONDITION_H

#include "nodes/pathnodes.h"

#include "pg/gist/search_box.h"
#include "pg/planner/condition_expr.h"

/* The operators by which an index column compares boxes. */
typedef struct BoxOperators
{
	Oid type;	/* of their operands: de9im_shape, geometry or geography */
	Oid meets;	/* InvalidOid if the column is not one of boxes */
	Oid within; /* may be InvalidOid even if it is */
	KeyKind keys;
} BoxOperators;

/* The keys of PostGIS's own index on a column of this type. */
extern KeyKind postgis_key_kind(Oid type, int32 modifier);

extern BoxOperators index_box_operators(const IndexOptInfo *index, int column,
										Oid shape_type);

/*
 * Lossy conditions for a column that indexes the shape at place "key" of the
 * test; NIL if it cannot serve.
 */
extern List *make_index_conditions(PlannerInfo *root, IndexOptInfo *index,
								   int column, const ConditionExpr *test,
								   int key);

#endif /* DE9IM_INDEX_CONDITION_H */
