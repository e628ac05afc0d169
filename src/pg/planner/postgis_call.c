/*
 * postgis_call.c
 *	  Translates calls of PostGIS's functions into de9im's.
 *
 * A predicate on geometry becomes ours of the same name.  Where the two differ
 * by convention, the translation gives PostGIS's answer, or there is none.  A
 * test of distance, or on geography, becomes a served test; see served.h.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "nodes/pathnodes.h"
#include "optimizer/clauses.h"
#include "optimizer/optimizer.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"

#include "geometry/shape.h"
#include "pg/type/arguments.h"
#include "pg/type/extension.h"
#include "pg/functions/catalog.h"
#include "pg/planner/distance_bound.h"
#include "pg/planner/postgis.h"
#include "pg/planner/postgis_call.h"

/* A function of PostGIS, by its name and the type of its first argument. */
typedef struct PostgisFunction
{
	const char *name; /* without st_, or the _st_ of old SQL */
	PostgisType kind;
} PostgisFunction;

static PostgisFunction
identify(Oid function)
{
	const PostgisFunction none = {"", NOT_POSTGIS};
	Span full;
	Span name;
	Oid *types;
	int count;

	if (!function_is_in_c(function))
		return none;
	full = span_skip_prefix(span_of(get_func_name(function)), "_");
	name = span_skip_prefix(full, "st_");
	get_func_signature(function, &types, &count);
	if (name.length == full.length || count == 0 ||
		postgis_type(types[0]) == NOT_POSTGIS ||
		get_func_namespace(function) != type_schema(types[0]))
		return none;
	if (postgis_type(types[0]) == POSTGIS_GEOMETRY && count > 1 &&
		types[1] != types[0])
		return none;
	return (PostgisFunction){name.start, postgis_type(types[0])};
}

static bool
is_named(PostgisFunction function, const char *name)
{
	return strcmp(function.name, name) == 0;
}

static bool
is_predicate(PostgisFunction function)
{
	return predicate_find(span_of(function.name)) != NULL ||
		   is_named(function, "relate");
}

static bool
is_measure(PostgisFunction function)
{
	return function.kind == POSTGIS_GEOMETRY &&
		   (is_named(function, "area") || is_named(function, "length"));
}

bool
is_served_function(Oid oid)
{
	const PostgisFunction function = identify(oid);

	return is_predicate(function) || is_measure(function) ||
		   is_named(function, "dwithin") || is_named(function, "distance") ||
		   is_named(function, "intersection");
}

bool
translator_start(Translator *translator, List *functions,
				 ParamListInfo parameters)
{
	const Oid schema = extension_schema("de9im");

	*translator =
		(Translator){.schema = schema,
					 .companion_schema = extension_schema("de9im_postgis"),
					 .shape_type = find_shape_type(schema),
					 .parameters = parameters,
					 .functions = functions};
	return OidIsValid(translator->shape_type) &&
		   OidIsValid(translator->companion_schema);
}

static bool
may_replace(const Translator *translator, const Node *node)
{
	return is_funcclause(node) &&
		   list_member_oid(translator->functions,
						   ((const FuncExpr *) node)->funcid) &&
		   function_is_permitted(((const FuncExpr *) node)->funcid);
}

/* A call may have named its arguments in any order, or left out defaults. */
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

/* NULL if the function is missing or forbidden. */
static Expr *
make_call(Oid schema, const char *name, List *arguments)
{
	Oid types[4];
	ListCell *cell;
	Oid function;

	if (list_length(arguments) > (int) lengthof(types))
		return NULL;
	foreach(cell, arguments)
		types[foreach_current_index(cell)] =
			getBaseType(exprType(lfirst(cell)));
	function = find_function(schema, name, types, list_length(arguments));
	if (!OidIsValid(function))
		return NULL;
	return (Expr *) makeFuncExpr(function, get_func_rettype(function),
								 arguments, InvalidOid, InvalidOid,
								 COERCE_EXPLICIT_CALL);
}

/* Calls de9im_NAME on the first two arguments as shapes, and on any third. */
static Expr *
make_shape_call(const Translator *translator, const char *name,
				List *geometries, Node *third)
{
	const Oid shape = translator->shape_type;
	List *arguments = list_make2(relabel_as(linitial(geometries), shape),
								 relabel_as(lsecond(geometries), shape));

	return make_call(translator->schema, psprintf("de9im_%s", name),
					 third != NULL ? lappend(arguments, third) : arguments);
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
	Expr *exact = make_shape_call(translator, "relate", geometries,
								  make_text("equals+FFFFFFFF2"));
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

static Expr *
translate_predicate(const Translator *translator, PostgisFunction function,
					const FuncExpr *call)
{
	List *arguments = positional_arguments(call);
	Node *third = list_length(arguments) > 2 ? lthird(arguments) : NULL;
	Expr *translation;

	if (is_named(function, "equals"))
		return make_equals(translator, arguments);
	if (third != NULL && getBaseType(exprType(third)) == TEXTOID &&
		!is_plain_pattern(known_value(translator, third)))
		return NULL;

	/* ST_Relate gives text, which has a collation. */
	translation = make_shape_call(translator, function.name, arguments, third);
	if (translation != NULL)
		castNode(FuncExpr, translation)->funccollid = call->funccollid;
	return translation;
}

/*
 * A column of geographies may declare an SRID with another spheroid.  A test
 * can use an index only if its use_spheroid is known.
 */
static Expr *
make_served_test(const Translator *translator, PostgisFunction function,
				 const char *name, List *arguments)
{
	if (list_length(arguments) == 4 &&
		known_value(translator, lfourth(arguments)) == NULL)
		return NULL;
	for (int i = 0; function.kind == POSTGIS_GEOGRAPHY && i < 2; i++)
	{
		const int32 srid = known_srid(list_nth(arguments, i));

		if (srid != UNKNOWN_SRID && srid != SRID_GEODETIC + SRID_WGS84)
			return NULL;
	}
	return make_call(translator->companion_schema,
					 psprintf("de9im_st_%s", name), arguments);
}

static Expr *
translate_bound(const Translator *translator, const UpperBound *bound)
{
	return make_served_test(
		translator, identify(bound->call->funcid),
		bound->is_strict ? "distance_lt" : "distance_le",
		list_insert_nth(list_copy(positional_arguments(bound->call)), 2,
						bound->limit));
}

/* With a grid size, PostGIS rounds the intersection. */
static Expr *
translate_measure(const Translator *translator, PostgisFunction measure,
				  const FuncExpr *intersection)
{
	List *arguments = positional_arguments(intersection);

	if (list_length(intersection->args) != 2)
		return NULL;
	return make_shape_call(translator, psprintf("shared_%s", measure.name),
						   arguments, make_length(0));
}

FuncExpr *
absorbed_call(const Translator *translator, Node *expression)
{
	const char *name = "distance";
	UpperBound bound;
	FuncExpr *inner;

	if (clause_get_upper_bound(expression, &bound))
		inner = bound.call;
	else if (may_replace(translator, expression) &&
			 is_measure(identify(((FuncExpr *) expression)->funcid)))
	{
		name = "intersection";
		inner = linitial(((FuncExpr *) expression)->args);
	}
	else
		return NULL;
	return may_replace(translator, (Node *) inner) &&
				   is_named(identify(inner->funcid), name)
			   ? inner
			   : NULL;
}

static Expr *
translate(const Translator *translator, Node *expression)
{
	const FuncExpr *absorbed = absorbed_call(translator, expression);
	const FuncExpr *call = (const FuncExpr *) expression;
	PostgisFunction function;
	UpperBound bound;

	if (absorbed != NULL && clause_get_upper_bound(expression, &bound))
		return translate_bound(translator, &bound);
	if (!may_replace(translator, expression))
		return NULL;

	function = identify(call->funcid);
	if (absorbed != NULL)
		return translate_measure(translator, function, absorbed);
	if (is_predicate(function) && function.kind == POSTGIS_GEOMETRY)
		return translate_predicate(translator, function, call);
	if (is_predicate(function) || is_named(function, "dwithin"))
		return make_served_test(translator, function, function.name,
								positional_arguments(call));
	return NULL;
}

Node *
translate_postgis(const Translator *translator, Node *expression)
{
	Expr *translation = translate(translator, expression);

	return translation != NULL ? (Node *) translation : expression;
}
