/*
 * postgis.c
 *	  What the planner must recognize of PostGIS, in whatever schema it is.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "catalog/pg_operator.h"
#include "catalog/pg_type.h"
#include "nodes/nodeFuncs.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"

#include "pg/type/datum.h"
#include "pg/planner/postgis.h"

static PostgisType
look_up_type(Oid type, Oid *schema)
{
	HeapTuple tuple = SearchSysCache1(TYPEOID, ObjectIdGetDatum(type));
	PostgisType result = NOT_POSTGIS;
	Form_pg_type form;

	if (!HeapTupleIsValid(tuple))
		elog(ERROR, "cache lookup failed for type %u", type);
	form = (Form_pg_type) GETSTRUCT(tuple);
	*schema = form->typnamespace;

	/* Only a superuser can create a base type. */
	if (form->typtype == TYPTYPE_BASE)
	{
		if (strcmp(NameStr(form->typname), "geometry") == 0)
			result = POSTGIS_GEOMETRY;
		else if (strcmp(NameStr(form->typname), "geography") == 0)
			result = POSTGIS_GEOGRAPHY;
	}
	ReleaseSysCache(tuple);
	return result;
}

PostgisType
postgis_type(Oid type)
{
	Oid schema;

	return look_up_type(type, &schema);
}

Oid
postgis_operator(const char *name, Oid type)
{
	Oid schema;

	if (look_up_type(type, &schema) == NOT_POSTGIS)
		return InvalidOid;
	return GetSysCacheOid4(OPERNAMENSP, Anum_pg_operator_oid,
						   CStringGetDatum(name), ObjectIdGetDatum(type),
						   ObjectIdGetDatum(type), ObjectIdGetDatum(schema));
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

int32
known_srid(Node *shape)
{
	Node *bare = strip_relabels(shape);
	int32 modifier = exprTypmod(bare);
	const PostgisType type =
		postgis_type(getBaseTypeAndTypmod(exprType(bare), &modifier));

	if (IsA(bare, Const) && !((Const *) bare)->constisnull)
		return datum_get_header(((Const *) bare)->constvalue).srid;
	if (type == NOT_POSTGIS || modifier < 0 || MODIFIER_SRID(modifier) == 0)
		return UNKNOWN_SRID;
	return MODIFIER_SRID(modifier) +
		   (type == POSTGIS_GEOGRAPHY ? SRID_GEODETIC : 0);
}
