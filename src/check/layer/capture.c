/*
 * capture.c
 *	  Refuses to call a function whose names another role may have captured.
 *
 * A name is captured by an object that overloads or hides another on the
 * search path.  Temporary tables and types come first on nearly every path,
 * and no body tells all that it will call, so those are refused whatever the
 * function is.
 */
#include "postgres.h"

#include "access/genam.h"
#include "access/htup_details.h"
#include "access/table.h"
#include "access/transam.h"
#include "catalog/namespace.h"
#include "catalog/objectaddress.h"
#include "catalog/pg_language.h"
#include "catalog/pg_operator.h"
#include "catalog/pg_proc.h"
#include "catalog/pg_type.h"
#include "commands/proclang.h"
#include "miscadmin.h"
#include "parser/scansup.h"
#include "utils/builtins.h"
#include "utils/catcache.h"
#include "utils/fmgroids.h"
#include "utils/inval.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/regproc.h"
#include "utils/syscache.h"

#include "check/layer/capture.h"
#include "check/layer/function_body.h"
#include "check/layer/identity.h"

typedef struct Catalog
{
	Oid relation;
	int cache; /* whose first key is the name */
} Catalog;

static const Catalog catalogs[] = {{OperatorRelationId, OPERNAMENSP},
								   {ProcedureRelationId, PROCNAMEARGSNSP},
								   {TypeRelationId, TYPENAMENSP}};

typedef struct NamedObject
{
	const Catalog *catalog;
	Oid oid;
	Oid schema;
	Oid owner;
	NameData name;
} NamedObject;

/* Ordinary roles' objects that share a name with another role's. */
static List *suspects = NIL;
static uint64 catalog_changes = 1;
static uint64 changes_when_listed = 0;

static void
count_catalog_change(Datum argument, int cache, uint32 hash)
{
	catalog_changes++;
}

static NamedObject
object_of_row(const Catalog *catalog, HeapTuple row)
{
#define COLUMN(name)                                                          \
	SysCacheGetAttr(catalog->cache, row,                                      \
					get_object_attnum_##name(catalog->relation), &is_null)
	bool is_null;

	return (NamedObject){catalog, DatumGetObjectId(COLUMN(oid)),
						 DatumGetObjectId(COLUMN(namespace)),
						 DatumGetObjectId(COLUMN(owner)),
						 *DatumGetName(COLUMN(name))};
#undef COLUMN
}

/* The other objects of its kind and name that belong to another role. */
static List *
namesakes(const NamedObject *object)
{
	CatCList *rows = SearchSysCacheList1(object->catalog->cache,
										 NameGetDatum(&object->name));
	List *found = NIL;

	for (int i = 0; i < rows->n_members; i++)
	{
		NamedObject *other = palloc(sizeof(NamedObject));

		*other = object_of_row(object->catalog, &rows->members[i]->tuple);
		if (other->owner != object->owner)
			found = lappend(found, other);
	}
	ReleaseSysCacheList(rows);
	return found;
}

/* Copies of the catalog's rows that are not built in. */
static List *
users_rows(Oid relation)
{
	Relation catalog = table_open(relation, AccessShareLock);
	List *rows = NIL;
	ScanKeyData key;
	SysScanDesc scan;
	HeapTuple row;

	ScanKeyInit(&key, get_object_attnum_oid(relation),
				BTGreaterEqualStrategyNumber, F_OIDGE,
				ObjectIdGetDatum(FirstNormalObjectId));
	scan = systable_beginscan(catalog, get_object_oid_index(relation), true,
							  NULL, 1, &key);
	while ((row = systable_getnext(scan)) != NULL)
		rows = lappend(rows, heap_copytuple(row));
	systable_endscan(scan);
	table_close(catalog, AccessShareLock);
	return rows;
}

static void
add_suspects(const Catalog *catalog)
{
	ListCell *cell;

	foreach(cell, users_rows(catalog->relation))
	{
		NamedObject object = object_of_row(catalog, lfirst(cell));
		MemoryContext caller;

		CHECK_FOR_INTERRUPTS();
		if (superuser_arg(object.owner) || namesakes(&object) == NIL)
			continue;
		caller = MemoryContextSwitchTo(CacheMemoryContext);
		suspects = lappend(suspects, palloc(sizeof(NamedObject)));
		*(NamedObject *) llast(suspects) = object;
		MemoryContextSwitchTo(caller);
	}
}

static const List *
current_suspects(void)
{
	static const int caches[] = {AUTHOID, OPEROID, PROCOID, TYPEOID};
	static bool is_listening = false;
	const uint64 changes = catalog_changes;

	for (size_t i = 0; !is_listening && i < lengthof(caches); i++)
		CacheRegisterSyscacheCallback(caches[i], count_catalog_change, 0);
	is_listening = true;
	if (changes == changes_when_listed)
		return suspects;

	list_free_deep(suspects);
	suspects = NIL;
	for (size_t i = 0; i < lengthof(catalogs); i++)
		add_suspects(&catalogs[i]);
	changes_when_listed = changes;
	return suspects;
}

/* Such a role could change the rule or the function anyway. */
static bool
function_trusts(const FormData_pg_proc *function, Oid role)
{
	return role_can_become(role, GetUserId()) ||
		   role_can_become(role, function->proowner);
}

static bool
mentions(const char *body, const char *word)
{
	return strstr(downcase_identifier(body, (int) strlen(body), false, false),
				  downcase_identifier(word, (int) strlen(word), false,
									  false)) != NULL;
}

static bool
has_namesake_in(const NamedObject *object, const List *schemas)
{
	ListCell *cell;

	foreach(cell, namesakes(object))
	{
		if (list_member_oid(schemas, ((NamedObject *) lfirst(cell))->schema))
			return true;
	}
	return false;
}

/* Such a function may use any name.  Other languages have only such SQL. */
static bool
builds_sql(HeapTuple row)
{
	const Oid language = ((Form_pg_proc) GETSTRUCT(row))->prolang;
	const char *body = function_body(row);

	if (language != SQLlanguageId &&
		language != get_language_oid("plpgsql", true))
		return true;
	return mentions(body, "execute") || mentions(body, "_to_xml") ||
		   mentions(body, "ts_stat") || mentions(body, "ts_rewrite") ||
		   mentions(body, "u&\"");
}

/* A body uses operators that it does not name, as in BETWEEN and IN. */
static bool
competes_on_path(const NamedObject *object, HeapTuple row, const List *schemas)
{
	const Oid kind = object->catalog->relation;

	return (kind == TypeRelationId
				? TypeIsVisible(object->oid)
				: list_member_oid(schemas, object->schema)) &&
		   (kind == OperatorRelationId ||
			mentions(function_body(row), NameStr(object->name)) ||
			builds_sql(row)) &&
		   has_namesake_in(object, schemas);
}

static void
raise_captured(const FormData_pg_proc *function, const NamedObject *object)
{
	ereport(
		ERROR,
		(errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
		 errmsg("a saved rule cannot call function %s safely",
				format_procedure_qualified(function->oid)),
		 errdetail(
			 "It might use %s, which belongs to role \"%s\".",
			 getObjectDescription(
				 &(ObjectAddress){object->catalog->relation, object->oid},
				 false),
			 GetUserNameFromId(object->owner, false)),
		 isTempNamespace(object->schema)
			 ? errhint("Drop or rename that temporary object.")
			 : errhint(
				   "Drop that, or declare the function with SET search_path = pg_catalog, pg_temp.")));
}

static bool
is_temporary_and_hides(const NamedObject *object)
{
	ListCell *cell;

	if (object->catalog->relation != TypeRelationId ||
		!isTempNamespace(object->schema))
		return false;
	foreach(cell, namesakes(object))
	{
		if (!isAnyTempNamespace(((NamedObject *) lfirst(cell))->schema))
			return true;
	}
	return false;
}

/*
 * Anyone may make a function that is only named like one that it calls, and
 * must not thereby add a schema to those that count.
 */
static bool
may_be_meant(HeapTuple row, HeapTuple caller, const List *schemas)
{
	const FormData_pg_proc *callee = (Form_pg_proc) GETSTRUCT(row);

	if (function_trusts((Form_pg_proc) GETSTRUCT(caller), callee->proowner) ||
		function_body(caller)[0] == '\0')
		return true;
	return own_search_path(row) == NULL &&
		   (list_member_oid(schemas, callee->pronamespace) ||
			mentions(function_body(caller),
					 quote_qualified_identifier(
						 get_namespace_name(callee->pronamespace),
						 NameStr(callee->proname))));
}

typedef struct Inspection
{
	List *visited; /* each is a path's schemas, and then a function */
	List *schemas;
} Inspection;

static void
inspect_function(Inspection *inspection, HeapTuple row)
{
	const FormData_pg_proc *function = (Form_pg_proc) GETSTRUCT(row);
	const char *path = own_search_path(row);
	const char *body = function_body(row);
	const Identity former = identity_assume(GetUserId());
	List *schemas;
	List *visit;
	ListCell *cell;

	check_stack_depth();
	if (path != NULL)
		identity_set("search_path", path);
	schemas = schemas_on_path();
	visit = lappend_oid(list_copy(schemas), function->oid);
	if (list_member(inspection->visited, visit))
	{
		identity_restore(former);
		return;
	}
	inspection->visited = lappend(inspection->visited, visit);
	inspection->schemas = list_concat_unique_oid(inspection->schemas, schemas);

	foreach(cell, current_suspects())
	{
		const NamedObject *object = lfirst(cell);

		/* An empty body was parsed when the function was made. */
		if (!function_trusts(function, object->owner) &&
			(is_temporary_and_hides(object) ||
			 (body[0] != '\0' && competes_on_path(object, row, schemas))))
			raise_captured(function, object);
	}
	foreach(cell, possible_callees(row))
	{
		HeapTuple callee =
			SearchSysCacheCopy1(PROCOID, ObjectIdGetDatum(lfirst_oid(cell)));

		if (lfirst_oid(cell) >= FirstNormalObjectId &&
			HeapTupleIsValid(callee) &&
			!function_is_compiled((Form_pg_proc) GETSTRUCT(callee)) &&
			may_be_meant(callee, row, schemas))
			inspect_function(inspection, callee);
	}
	identity_restore(former);
}

List *
require_not_captured(HeapTuple function)
{
	Inspection inspection = {NIL};

	inspect_function(&inspection, function);
	return inspection.schemas;
}

bool
is_untrusted_overload(Oid catalog, Oid oid, bool is_qualified)
{
	ListCell *cell;

	foreach(cell, current_suspects())
	{
		const NamedObject *object = lfirst(cell);

		if (object->catalog->relation == catalog && object->oid == oid)
			return !role_can_become(object->owner, GetUserId()) &&
				   has_namesake_in(object, is_qualified
											   ? list_make1_oid(object->schema)
											   : schemas_on_path());
	}
	return false;
}
