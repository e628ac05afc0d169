/*
 * postgis.c
 *	  Passing between de9im_shape and geometry, which hold the same bytes.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "catalog/pg_operator.h"
#include "catalog/pg_type.h"
#include "nodes/nodeFuncs.h"
#include "utils/syscache.h"

#include "pg/planner/postgis.h"

Oid
geometry_overlap_operator(Oid type)
{
	HeapTuple tuple = SearchSysCache1(TYPEOID, ObjectIdGetDatum(type));
	Form_pg_type form;
	Oid overlap = InvalidOid;

	if (!HeapTupleIsValid(tuple))
		elog(ERROR, "cache lookup failed for type %u", type);
	form = (Form_pg_type) GETSTRUCT(tuple);

	/* Only a superuser can create a base type. */
	if (form->typtype == TYPTYPE_BASE &&
		strcmp(NameStr(form->typname), "geometry") == 0)
		overlap = GetSysCacheOid4(
			OPERNAMENSP, Anum_pg_operator_oid, CStringGetDatum("&&"),
			ObjectIdGetDatum(type), ObjectIdGetDatum(type),
			ObjectIdGetDatum(form->typnamespace));
	ReleaseSysCache(tuple);
	return overlap;
}

Node *
strip_relabels(Node *expression)
{
	while (IsA(expression, RelabelType))
		expression = (Node *) ((RelabelType *) expression)->arg;
	return expression;
}

Node *
relabel_as(Node *expression, Oid type)
{
	Node *bare = strip_relabels(expression);

	if (exprType(bare) == type)
		return bare;
	return applyRelabelType(bare, type, -1, InvalidOid, COERCE_IMPLICIT_CAST,
							-1, false);
}
