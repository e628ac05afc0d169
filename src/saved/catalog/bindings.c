/*
 * bindings.c
 *	  Keeps a saved filter's text from finding other objects than it once did.
 *
 * Qualified names and explicit casts settle nearly all.  But a new cast, or a
 * new overload of a polymorphic function, can still capture the text; and IS
 * DISTINCT FROM, NULLIF and CASE have no way to qualify their operator.  And
 * anyone may take the name of what was dropped, so owners count too.
 */
#include "postgres.h"

#include "access/transam.h"
#include "catalog/dependency.h"
#include "catalog/pg_class.h"
#include "catalog/pg_operator.h"
#include "catalog/pg_proc.h"
#include "catalog/pg_type.h"
#include "lib/stringinfo.h"
#include "nodes/nodeFuncs.h"
#include "utils/builtins.h"
#include "utils/regproc.h"
#include "utils/syscache.h"

#include "check/layer/capture.h"
#include "check/layer/identity.h"
#include "saved/catalog/bindings.h"

#define SCHEMAS_PREFIX "\noperators in "

typedef struct Bindings
{
	List *lines;   /* of String */
	List *schemas; /* of String */
	List *owners;  /* of Oid */
} Bindings;

static void
add_string(List **strings, const char *string)
{
	*strings = list_append_unique(*strings, makeString(pstrdup(string)));
}

static void
add_owner(Bindings *bindings, Oid catalog, Oid object)
{
	if (object >= FirstNormalObjectId)
		bindings->owners = list_append_unique_oid(
			bindings->owners, GetSysCacheOid1(get_object_catcache_oid(catalog),
											  get_object_attnum_owner(catalog),
											  ObjectIdGetDatum(object)));
}

static void
add_operator(Oid oper, Bindings *bindings)
{
	List *name;
	List *arguments;

	if (oper < FirstNormalObjectId)
		return;
	add_owner(bindings, OperatorRelationId, oper);
	format_operator_parts(oper, &name, &arguments, false);
	add_string(&bindings->schemas, quote_identifier(linitial(name)));
	add_string(&bindings->lines,
			   psprintf("operator %s", format_operator_qualified(oper)));
}

static bool
add_function(Oid function, void *bindings)
{
	add_owner(bindings, ProcedureRelationId, function);
	if (function >= FirstNormalObjectId &&
		!OidIsValid(getExtensionOfObject(ProcedureRelationId, function)))
		add_string(
			&((Bindings *) bindings)->lines,
			psprintf("function %s", format_procedure_qualified(function)));
	return false;
}

/* Its checks are handed the values that are coerced to it. */
static void
add_domain(Oid type, Bindings *bindings)
{
	add_owner(bindings, TypeRelationId, type);
	add_string(&bindings->lines,
			   psprintf("domain %s", format_type_be_qualified(type)));
}

static bool
add_node(Node *node, Bindings *bindings)
{
	if (node == NULL)
		return false;
	if (IsA(node, Query))
		return query_tree_walker((Query *) node, add_node, bindings,
								 QTW_EXAMINE_RTES_BEFORE);
	if (IsA(node, RangeTblEntry))
	{
		add_owner(bindings, RelationRelationId,
				  ((RangeTblEntry *) node)->relid);
		return false;
	}
	if (IsA(node, CoerceToDomain))
		add_domain(((CoerceToDomain *) node)->resulttype, bindings);
	else if (IsA(node, OpExpr) || IsA(node, DistinctExpr) ||
			 IsA(node, NullIfExpr))
		add_operator(((OpExpr *) node)->opno, bindings);
	else if (IsA(node, ScalarArrayOpExpr))
		add_operator(((ScalarArrayOpExpr *) node)->opno, bindings);
	check_functions_in_node(node, add_function, bindings);
	return expression_tree_walker(node, add_node, bindings);
}

/* The layers themselves may be loaded afresh by anyone. */
static Bindings
find_bindings(const FilterQueries *queries)
{
	const Query *const all[] = {queries->filter, queries->other_filter,
								queries->pair_filter};
	Bindings bindings = {NIL};

	for (size_t i = 0; i < lengthof(all); i++)
	{
		if (all[i] != NULL)
			add_node(all[i]->jointree->quals, &bindings);
	}
	return bindings;
}

List *
bindings_owners(const FilterQueries *queries)
{
	return find_bindings(queries).owners;
}

static int
compare_strings(const ListCell *a, const ListCell *b)
{
	return strcmp(strVal(lfirst(a)), strVal(lfirst(b)));
}

static void
append_sorted(StringInfo text, List *strings, const char *prefix,
			  const char *separator)
{
	ListCell *cell;

	list_sort(strings, compare_strings);
	foreach(cell, strings)
		appendStringInfo(text, "%s%s",
						 foreach_current_index(cell) > 0 ? separator : prefix,
						 strVal(lfirst(cell)));
}

char *
bindings_of(const FilterQueries *queries)
{
	const Bindings bindings = find_bindings(queries);
	StringInfoData text;

	initStringInfo(&text);
	append_sorted(&text, bindings.lines, "", "\n");
	append_sorted(&text, bindings.schemas, SCHEMAS_PREFIX, ", ");
	return text.data;
}

static const char *
or_none(const char *bindings)
{
	return bindings[0] != '\0' ? bindings : "only built-in ones";
}

void
bindings_require_same(const char *saved, const char *found)
{
	if (strcmp(saved, found) != 0)
		ereport(
			ERROR,
			(errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
			 errmsg(
				 "a filter would use other functions or operators than it was saved with"),
			 errdetail("Saved with: %s.\nWould use: %s.", or_none(saved),
					   or_none(found)),
			 errhint(
				 "Drop what is new, or save the rule again with de9im_replace_rule.")));
}

static void
refuse_if_overload(Oid catalog, Oid object, bool is_qualified)
{
	if (is_untrusted_overload(catalog, object, is_qualified))
		ereport(
			ERROR,
			(errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
			 errmsg("a filter may not have been saved with %s",
					getObjectDescription(&(ObjectAddress){catalog, object},
										 false)),
			 errdetail(
				 "That is another role's overload, and version 1.1 did not record which was meant."),
			 errhint(
				 "Drop it, or save the rule again with de9im_replace_rule.")));
}

static bool
refuse_function_overload(Oid function, void *context)
{
	refuse_if_overload(ProcedureRelationId, function, true);
	return false;
}

static bool
refuse_overloads_in(Node *node, void *context)
{
	if (node == NULL)
		return false;
	if (IsA(node, Query))
		return query_tree_walker((Query *) node, refuse_overloads_in, NULL, 0);
	if (IsA(node, OpExpr) || IsA(node, DistinctExpr) || IsA(node, NullIfExpr))
		refuse_if_overload(OperatorRelationId, ((OpExpr *) node)->opno,
						   IsA(node, OpExpr) &&
							   !IsA(strip_implicit_coercions(
										linitial(((OpExpr *) node)->args)),
									CaseTestExpr));
	else if (IsA(node, ScalarArrayOpExpr))
		refuse_if_overload(OperatorRelationId,
						   ((ScalarArrayOpExpr *) node)->opno, true);
	else
		check_functions_in_node(node, refuse_function_overload, NULL);
	return expression_tree_walker(node, refuse_overloads_in, NULL);
}

void
bindings_require_unambiguous(const FilterQueries *queries)
{
	refuse_overloads_in((Node *) list_make3(queries->filter,
											queries->other_filter,
											queries->pair_filter),
						NULL);
}

const char *
bindings_search_path(const char *bindings, const char *saved_path)
{
	const char *schemas =
		bindings != NULL ? strstr(bindings, SCHEMAS_PREFIX) : NULL;

	if (schemas != NULL)
		return psprintf("pg_catalog, %s, pg_temp",
						schemas + strlen(SCHEMAS_PREFIX));
	return bindings == NULL && saved_path != NULL
			   ? psprintf("pg_catalog, %s", saved_path)
			   : SAFE_SEARCH_PATH;
}

static bool
qualify_names(Node *node, void *context)
{
	List **name = NULL;

	if (node == NULL)
		return false;
	if (IsA(node, FuncCall))
		name = &((FuncCall *) node)->funcname;
	else if (IsA(node, A_Expr))
	{
		A_Expr *operation = (A_Expr *) node;

		if (operation->kind == AEXPR_OP || operation->kind == AEXPR_OP_ANY ||
			operation->kind == AEXPR_OP_ALL)
			name = &operation->name;
	}
	if (name != NULL && list_length(*name) == 1)
		*name = lcons(makeString("pg_catalog"), *name);
	return raw_expression_tree_walker(node, qualify_names, context);
}

void
bindings_qualify_builtins(Node *expression)
{
	qualify_names(expression, NULL);
}
