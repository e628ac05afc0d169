/*
 * authors.c
 *	  Finds the roles whose code a query may run.
 *
 * An object's owner counts whether or not it holds any code today, and answers
 * for whatever that code calls.
 */
#include "postgres.h"

#include "access/genam.h"
#include "access/htup_details.h"
#include "access/table.h"
#include "access/transam.h"
#include "catalog/pg_authid.h"
#include "catalog/pg_class.h"
#include "catalog/pg_constraint.h"
#include "catalog/pg_inherits.h"
#include "catalog/pg_namespace.h"
#include "catalog/pg_operator.h"
#include "catalog/pg_proc.h"
#include "catalog/pg_range.h"
#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "utils/acl.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"
#include "utils/syscache.h"
#include "utils/typcache.h"

#include "check/layer/authors.h"
#include "check/layer/capture.h"
#include "check/layer/function_body.h"
#include "check/layer/identity.h"

static HeapTuple
catalog_row(int cache, Oid object)
{
	HeapTuple row = SearchSysCacheCopy1(cache, ObjectIdGetDatum(object));

	if (!HeapTupleIsValid(row))
		elog(ERROR, "cache lookup failed for object %u", object);
	return row;
}

/* Returns whether the role is not trusted. */
static bool
add_role(Authors *authors, Oid role)
{
	if (role_can_become(role, GetUserId()))
		return false;
	authors->roles = list_append_unique_oid(authors->roles, role);
	return true;
}

/* As PostgreSQL does, we trust the database's owner with the schema public. */
static void
add_creator(Authors *authors, Oid role)
{
	if (!role_can_become(role, ROLE_PG_DATABASE_OWNER))
		add_role(authors, role);
}

/* Whoever can create in a schema decides what a function's body finds. */
static void
add_creators(Authors *authors, const List *schemas)
{
	ListCell *cell;

	foreach(cell, schemas)
	{
		HeapTuple schema = catalog_row(NAMESPACEOID, lfirst_oid(cell));
		bool is_null;
		const Datum stored = SysCacheGetAttr(
			NAMESPACEOID, schema, Anum_pg_namespace_nspacl, &is_null);
		const Acl *acl = is_null ? NULL : DatumGetAclP(stored);

		add_creator(authors,
					((Form_pg_namespace) GETSTRUCT(schema))->nspowner);
		for (int i = 0; acl != NULL && i < ACL_NUM(acl); i++)
		{
			if (ACLITEM_GET_PRIVS(ACL_DAT(acl)[i]) & ACL_CREATE)
				add_creator(authors, ACL_DAT(acl)[i].ai_grantee);
		}
	}
}

/* The planner may call its negator or commutator, which its owner chose. */
static void
add_operator(Authors *authors, Oid oid)
{
	if (oid >= FirstNormalObjectId)
		add_role(authors,
				 ((Form_pg_operator) GETSTRUCT(catalog_row(OPEROID, oid)))
					 ->oprowner);
}

/* What may be done to a value, and so which of its type's code may run. */
typedef enum TypeUse
{
	USE_READ, /* a range's subtype_diff, and the domains that input checks */
	USE_CHECKED, /* also the checks of its own domain */
	USE_ANY		 /* also the casts that the type's owner may create */
} TypeUse;

static bool add_function(Oid oid, void *context);
static bool add_node(Node *node, Authors *authors);

static bool
add_functions(Node *node, Authors *authors)
{
	if (node == NULL)
		return false;
	check_functions_in_node(node, add_function, authors);
	return expression_tree_walker(node, add_functions, authors);
}

/* The functions of a range's subtype_diff, or of a domain's checks. */
static void
add_type_code(Authors *authors, const FormData_pg_type *type)
{
	Relation constraints;
	ScanKeyData key;
	SysScanDesc scan;
	HeapTuple row;

	if (type->typtype == TYPTYPE_RANGE)
	{
		row = catalog_row(RANGETYPE, type->oid);
		add_function(((Form_pg_range) GETSTRUCT(row))->rngsubdiff, authors);
		return;
	}

	/* Not from the type cache, which would fold constants by running them. */
	constraints = table_open(ConstraintRelationId, AccessShareLock);
	ScanKeyInit(&key, Anum_pg_constraint_contypid, BTEqualStrategyNumber,
				F_OIDEQ, ObjectIdGetDatum(type->oid));
	scan = systable_beginscan(constraints, ConstraintTypidIndexId, true, NULL,
							  1, &key);
	while ((row = systable_getnext(scan)) != NULL)
	{
		bool is_null;
		const Datum check =
			heap_getattr(row, Anum_pg_constraint_conbin,
						 RelationGetDescr(constraints), &is_null);

		if (!is_null)
			add_functions(stringToNode(TextDatumGetCString(check)), authors);
	}
	systable_endscan(scan);
	table_close(constraints, AccessShareLock);
}

static void
add_type(Authors *authors, Oid oid, TypeUse use)
{
	const TypeUse of_parts = Max(use, USE_CHECKED);
	const FormData_pg_type *type;

	if (oid < FirstNormalObjectId)
		return;
	check_stack_depth();
	type = (Form_pg_type) GETSTRUCT(catalog_row(TYPEOID, oid));
	if (type->typtype == TYPTYPE_RANGE ||
		(type->typtype == TYPTYPE_DOMAIN && use >= USE_CHECKED))
	{
		add_role(authors, type->typowner);
		add_creators(authors, schemas_on_path());
		add_type_code(authors, type);
		authors->runs_type_code = true;
	}
	else if (use == USE_ANY)
		add_role(authors, type->typowner);

	if (type->typtype == TYPTYPE_DOMAIN)
		add_type(authors, type->typbasetype, use);
	else if (type->typtype == TYPTYPE_RANGE)
		add_type(authors, get_range_subtype(oid), of_parts);
	else if (type->typtype == TYPTYPE_MULTIRANGE)
		add_type(authors, get_multirange_range(oid), of_parts);
	else if (type->typtype == TYPTYPE_COMPOSITE)
	{
		TupleDesc fields = lookup_rowtype_tupdesc_copy(oid, -1);

		for (int i = 0; i < fields->natts; i++)
			add_type(authors, TupleDescAttr(fields, i)->atttypid, of_parts);
	}
	else
		add_type(authors, type->typelem, of_parts);
}

/* Returns true if it is not compiled, and so finds its casts as it runs. */
static bool
add_function(Oid oid, void *context)
{
	Authors *authors = context;
	HeapTuple row;
	const FormData_pg_proc *function;
	NullableDatum defaults;

	if (oid < FirstNormalObjectId)
		return false;
	row = catalog_row(PROCOID, oid);
	function = (Form_pg_proc) GETSTRUCT(row);
	add_role(authors, function->proowner);
	defaults.value = SysCacheGetAttr(PROCOID, row, Anum_pg_proc_proargdefaults,
									 &defaults.isnull);
	if (!defaults.isnull)
		add_node(stringToNode(TextDatumGetCString(defaults.value)), authors);
	if (function_is_compiled(function))
		return false;
	add_creators(authors, require_not_captured(row));
	return true;
}

/* As to_json does, it may look up a cast for whatever type it is given. */
static bool
may_find_casts(Oid function, void *context)
{
	Oid *types;
	int count;

	if (func_volatile(function) == PROVOLATILE_IMMUTABLE)
		return false;
	get_func_signature(function, &types, &count);
	for (int i = 0; i < count; i++)
	{
		if (get_typtype(types[i]) == TYPTYPE_PSEUDO)
			return true;
	}
	return false;
}

/* These find casts and check domains too, and may count as immutable. */
static bool
is_sql_json(const Node *node)
{
#if PG_VERSION_NUM >= 170000
	return IsA(node, JsonConstructorExpr) || IsA(node, JsonExpr);
#elif PG_VERSION_NUM >= 160000
	return IsA(node, JsonConstructorExpr);
#else
	return false;
#endif
}

static bool
add_argument(Node *argument, Authors *authors)
{
	if (argument == NULL)
		return false;
	if (IsA(argument, List) || IsA(argument, TargetEntry) ||
		IsA(argument, SortGroupClause))
		return expression_tree_walker(argument, add_argument, authors);
	add_type(authors, exprType(argument), USE_ANY);
	return false;
}

static void
add_column_types(Authors *authors, const List *types)
{
	ListCell *cell;

	foreach(cell, types)
		add_type(authors, lfirst_oid(cell), USE_CHECKED);
}

static void
add_relation(Authors *authors, const RangeTblEntry *entry)
{
	ListCell *cell;

	authors->reads_relations = authors->depends_on_role = true;
	foreach(cell, entry->inh ? find_all_inheritors(entry->relid,
												   AccessShareLock, NULL)
							 : list_make1_oid(entry->relid))
	{
		const FormData_pg_class *relation =
			(Form_pg_class) GETSTRUCT(catalog_row(RELOID, lfirst_oid(cell)));

		if (add_role(authors, relation->relowner) &&
			relation->relkind == RELKIND_VIEW)
			authors->has_untrusted_view = true;
	}
}

static bool
add_node(Node *node, Authors *authors)
{
	if (node == NULL)
		return false;
	switch (nodeTag(node))
	{
		case T_Query:
			authors->depends_on_role |= ((Query *) node)->hasSubLinks;
			return query_tree_walker((Query *) node, add_node, authors,
									 QTW_EXAMINE_RTES_BEFORE);
		case T_RangeTblEntry:
			if (OidIsValid(((RangeTblEntry *) node)->relid))
				add_relation(authors, (RangeTblEntry *) node);
			return false;
		case T_OpExpr:
		case T_DistinctExpr:
		case T_NullIfExpr:
			add_operator(authors, ((OpExpr *) node)->opno);
			break;
		case T_ScalarArrayOpExpr:
			add_operator(authors, ((ScalarArrayOpExpr *) node)->opno);
			break;
		case T_Var:
		case T_Const:
		case T_ArrayExpr:
			add_type(authors, exprType(node), USE_READ);
			break;
		case T_FuncExpr:
		case T_CoerceToDomain:
		case T_CoerceViaIO:
			add_type(authors, exprType(node), USE_CHECKED);
			break;
		case T_RangeTblFunction:
			add_column_types(authors,
							 ((RangeTblFunction *) node)->funccoltypes);
			break;
		case T_TableFunc:
			add_column_types(authors, ((TableFunc *) node)->coltypes);
			break;
		default:
			break;
	}
	if (check_functions_in_node(node, add_function, authors) ||
		check_functions_in_node(node, may_find_casts, NULL) ||
		is_sql_json(node))
	{
		add_argument(node, authors);
		expression_tree_walker(node, add_argument, authors);
	}
	return expression_tree_walker(node, add_node, authors);
}

Authors
authors_of_query(Query *query)
{
	Authors authors = {.depends_on_role =
						   contain_mutable_functions((Node *) query)};

	add_node((Node *) query, &authors);
	return authors;
}

Authors
authors_of_literal(Oid type)
{
	Authors authors = {NIL};

	add_type(&authors, type, USE_READ);
	return authors;
}
