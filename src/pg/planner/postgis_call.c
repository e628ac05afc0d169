/*
 * postgis_call.c
 *	  Translates a call of one of PostGIS's predicates into de9im's.
 *
 * The name and the arguments carry over.  Where the two extensions differ by
 * convention, the translation gives PostGIS's answer, or there is none.
 */
#include "postgres.h"

#include <math.h>

#include "access/genam.h"
#include "access/htup_details.h"
#include "access/table.h"
#include "catalog/pg_extension.h"
#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "nodes/pathnodes.h"
#include "optimizer/clauses.h"
#include "optimizer/optimizer.h"
#include "parser/parse_coerce.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"

#include "pg/type/arguments.h"
#include "pg/functions/catalog.h"
#include "pg/planner/postgis.h"
#include "pg/planner/postgis_call.h"

/* Such as "intersects"; NULL for any other function.  Old SQL has _ST_. */
static const char *
predicate_name(Oid function)
{
	const Span full = span_skip_prefix(span_of(get_func_name(function)), "_");
	const Span name = span_skip_prefix(full, "st_");

	return name.length < full.length && (predicate_find(name) != NULL ||
										 span_spells(name, "relate") ||
										 span_spells(name, "dwithin"))
			   ? name.start
			   : NULL;
}

bool
is_postgis_predicate(const FuncExpr *call)
{
	Oid *types;
	int count;

	if (list_length(call->args) < 2 || list_length(call->args) > 3 ||
		!function_is_in_c(call->funcid) ||
		predicate_name(call->funcid) == NULL)
		return false;
	get_func_signature(call->funcid, &types, &count);
	return types[0] == types[1] && postgis_type(types[0]) == POSTGIS_GEOMETRY;
}

static Oid
extension_schema(const char *name)
{
	Relation catalog = table_open(ExtensionRelationId, AccessShareLock);
	Oid schema = InvalidOid;
	ScanKeyData key;
	SysScanDesc scan;
	HeapTuple tuple;

	ScanKeyInit(&key, Anum_pg_extension_extname, BTEqualStrategyNumber,
				F_NAMEEQ, CStringGetDatum(name));
	scan =
		systable_beginscan(catalog, ExtensionNameIndexId, true, NULL, 1, &key);
	tuple = systable_getnext(scan);
	if (HeapTupleIsValid(tuple))
		schema = ((Form_pg_extension) GETSTRUCT(tuple))->extnamespace;
	systable_endscan(scan);
	table_close(catalog, AccessShareLock);
	return schema;
}

bool
translator_start(Translator *translator, ParamListInfo parameters)
{
	translator->parameters = parameters;
	translator->schema = extension_schema("de9im");
	translator->shape_type = GetSysCacheOid2(
		TYPENAMENSP, Anum_pg_type_oid, CStringGetDatum("de9im_shape"),
		ObjectIdGetDatum(translator->schema));
	return OidIsValid(translator->shape_type);
}

/* A call may have named its arguments, in any order. */
static List *
positional_arguments(const FuncExpr *call)
{
	HeapTuple tuple = SearchSysCache1(PROCOID, ObjectIdGetDatum(call->funcid));
	List *arguments;

	if (!HeapTupleIsValid(tuple))
		elog(ERROR, "cache lookup failed for function %u", call->funcid);
	arguments = expand_function_arguments(call->args, false,
										  call->funcresulttype, tuple);
	ReleaseSysCache(tuple);
	return arguments;
}

/* The value of a literal, or of a parameter in a custom plan; else NULL. */
static const Const *
known_value(const Translator *translator, Node *argument)
{
	PlannerGlobal global = {.type = T_PlannerGlobal,
							.boundParams = translator->parameters};
	PlannerInfo root = {.type = T_PlannerInfo, .glob = &global};
	Node *value = strip_relabels(argument);

	if (IsA(value, Param))
		value = eval_const_expressions(&root, value);
	return IsA(value, Const) && !((Const *) value)->constisnull
			   ? (Const *) value
			   : NULL;
}

/* de9im would also take names and spaces, and raise where PostGIS does not. */
static bool
is_plain_pattern(const Const *value)
{
	Pattern pattern;
	const char *stop;
	Span cells;

	if (value == NULL)
		return false;
	cells = text_span(DatumGetTextPP(value->constvalue));
	return cells.length == MATRIX_CELLS &&
		   pattern_read(cells, &pattern, &stop);
}

static bool
third_argument_carries_over(const Translator *translator, Node *argument)
{
	const Const *value = known_value(translator, argument);

	if (getBaseType(exprType(argument)) == TEXTOID)
		return is_plain_pattern(value);
	return value == NULL || value->consttype != FLOAT8OID ||
		   !isnan(DatumGetFloat8(value->constvalue));
}

/* NULL if the function is missing or forbidden.  "third" may be NULL. */
static Expr *
make_call(const Translator *translator, const char *name, List *geometries,
		  Node *third)
{
	const Oid shape = translator->shape_type;
	const Oid types[] = {shape, shape, third ? exprType(third) : InvalidOid};
	List *arguments = list_make2(relabel_as(linitial(geometries), shape),
								 relabel_as(lsecond(geometries), shape));
	Oid function;

	if (third != NULL)
		arguments = lappend(arguments, third);
	function = find_function(translator->schema, psprintf("de9im_%s", name),
							 types, list_length(arguments));
	if (!OidIsValid(function))
		return NULL;
	return (Expr *) makeFuncExpr(function, get_func_rettype(function),
								 arguments, InvalidOid, InvalidOid,
								 COERCE_EXPLICIT_CALL);
}

/*
 * To PostGIS two empty shapes are equal.  They have no boxes to be joined by,
 * but its operator ~= finds them in an index, as it does for ST_Equals.
 */
static Expr *
make_equals(const Translator *translator, List *geometries)
{
	const Oid same_box =
		postgis_operator("~=", exprType(linitial(geometries)));
	Const *relation =
		makeConst(TEXTOID, -1, InvalidOid, -1,
				  CStringGetTextDatum("equals+FFFFFFFF2"), false, false);
	Expr *exact =
		make_call(translator, "relate", geometries, (Node *) relation);
	List *copies = copyObjectImpl(geometries);

	if (exact == NULL || !OidIsValid(same_box) ||
		!function_is_permitted(get_opcode(same_box)) ||
		contain_volatile_functions((Node *) geometries) ||
		contain_subplans((Node *) geometries))
		return NULL;
	return make_andclause(
		list_make2(make_opclause(same_box, BOOLOID, false, linitial(copies),
								 lsecond(copies), InvalidOid, InvalidOid),
				   exact));
}

Node *
translate_postgis_call(const Translator *translator, FuncExpr *call)
{
	const char *name = predicate_name(call->funcid);
	List *arguments = positional_arguments(call);
	Node *third = list_length(arguments) > 2 ? lthird(arguments) : NULL;
	Expr *translation;

	if (!function_is_permitted(call->funcid) ||
		!IsBinaryCoercible(exprType(linitial(arguments)),
						   translator->shape_type) ||
		(third != NULL && !third_argument_carries_over(translator, third)))
		return (Node *) call;

	translation = strcmp(name, "equals") == 0
					  ? make_equals(translator, arguments)
					  : make_call(translator, name, arguments, third);
	if (translation == NULL)
		return (Node *) call;

	/* ST_Relate gives text, which has a collation. */
	if (is_funcclause(translation))
		((FuncExpr *) translation)->funccollid = call->funccollid;
	return (Node *) translation;
}
