/*
 * function_body.c
 *	  Where a function's body looks for names, and which functions it may call.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "catalog/namespace.h"
#include "catalog/pg_language.h"
#include "nodes/nodeFuncs.h"
#include "parser/scansup.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/catcache.h"
#include "utils/syscache.h"

#include "check/layer/function_body.h"

/* What ends a word of SQL. */
#define SEPARATORS " \t\r\n\f\"'()[],.;:+-*/<>=~!@#%^&|`?"

bool
function_is_compiled(const FormData_pg_proc *function)
{
	return function->prokind == PROKIND_FUNCTION &&
		   (function->prolang == ClanguageId ||
			function->prolang == INTERNALlanguageId);
}

/* Unlike fetch_search_path, this never creates a temporary schema. */
List *
schemas_on_path(void)
{
	const int count = fetch_search_path_array(NULL, 0);
	Oid *array = palloc(count * sizeof(Oid));
	List *schemas = NIL;

	fetch_search_path_array(array, count);
	for (int i = 0; i < count; i++)
		schemas = lappend_oid(schemas, array[i]);
	return schemas;
}

const char *
own_search_path(HeapTuple function)
{
	static const char prefix[] = "search_path=";
	NullableDatum value;
	ArrayIterator settings;

	value.value = SysCacheGetAttr(PROCOID, function, Anum_pg_proc_proconfig,
								  &value.isnull);
	if (value.isnull)
		return NULL;
	settings = array_create_iterator(DatumGetArrayTypeP(value.value), 0, NULL);
	while (array_iterate(settings, &value.value, &value.isnull))
	{
		const char *setting = TextDatumGetCString(value.value);

		if (strncmp(setting, prefix, strlen(prefix)) == 0)
			return setting + strlen(prefix);
	}
	return NULL;
}

static const char *
text_column(HeapTuple function, AttrNumber column)
{
	bool is_null;
	const Datum value = SysCacheGetAttr(PROCOID, function, column, &is_null);

	return is_null ? NULL : TextDatumGetCString(value);
}

const char *
function_body(HeapTuple function)
{
	return text_column(function, Anum_pg_proc_prosrc);
}

static bool
add_callee(Oid function, void *context)
{
	List **callees = context;

	*callees = list_append_unique_oid(*callees, function);
	return false;
}

static bool
add_callees_in(Node *node, List **callees)
{
	if (node == NULL)
		return false;
	if (IsA(node, Query))
		return query_tree_walker((Query *) node, add_callees_in, callees, 0);
	check_functions_in_node(node, add_callee, callees);
	return expression_tree_walker(node, add_callees_in, callees);
}

static void
add_callees_named(const char *name, List **callees)
{
	CatCList *rows =
		SearchSysCacheList1(PROCNAMEARGSNSP, CStringGetDatum(name));

	for (int i = 0; i < rows->n_members; i++)
		add_callee(((Form_pg_proc) GETSTRUCT(&rows->members[i]->tuple))->oid,
				   callees);
	ReleaseSysCacheList(rows);
}

List *
possible_callees(HeapTuple function)
{
	const char *tree = text_column(function, Anum_pg_proc_prosqlbody);
	const char *word = function_body(function);
	List *callees = NIL;

	if (tree != NULL)
		add_callees_in(stringToNode(tree), &callees);
	while (*(word += strspn(word, SEPARATORS)) != '\0')
	{
		const int length = (int) strcspn(word, SEPARATORS);
		char *name = word[length] == '"'
						 ? pnstrdup(word, length)
						 : downcase_identifier(word, length, false, false);

		truncate_identifier(name, length, false);
		add_callees_named(name, &callees);
		word += length;
	}
	return callees;
}
