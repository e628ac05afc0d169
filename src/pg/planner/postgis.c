/*
 * postgis.c
 *	  What the planner must recognize of PostGIS, in whatever schema it is.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "catalog/pg_operator.h"
#include "catalog/pg_type.h"
#include "nodes/nodeFuncs.h"
#include "utils/syscache.h"

#include "pg/planner/postgis.h"

Oid
geometry_operator(const char *name, Oid type)
{
	HeapTuple tuple = SearchSysCache1(TYPEOID, ObjectIdGetDatum(type));
	Form_pg_type form;
	Oid operator= InvalidOid;

	if (!HeapTupleIsValid(tuple))
		elog(ERROR, "cache lookup failed for type %u", type);
	form = (Form_pg_type) GETSTRUCT(tuple);

	/* Only a superuser can create a base type. */
	if (form->typtype == TYPTYPE_BASE &&
		strcmp(NameStr(form->typname), "geometry") == 0)
		operator= GetSysCacheOid4(
			OPERNAMENSP, Anum_pg_operator_oid, CStringGetDatum(name),
			ObjectIdGetDatum(type), ObjectIdGetDatum(type),
			ObjectIdGetDatum(form->typnamespace));
	ReleaseSysCache(tuple);
	return operator;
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
