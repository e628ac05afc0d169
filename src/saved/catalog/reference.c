/*
 * reference.c
 *	  de9im_reference: a role, a table or a column, held by number and by name.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "catalog/namespace.h"
#include "catalog/pg_attribute.h"
#include "catalog/pg_type.h"
#include "libpq/pqformat.h"
#include "miscadmin.h"
#include "parser/scansup.h"
#include "utils/acl.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"
#include "utils/varlena.h"

#include "saved/catalog/reference.h"
#include "saved/catalog/rule_catalog.h"

StaticAssertDecl(sizeof(Reference) == 8 + 3 * NAMEDATALEN,
				 "a reference has no padding");

/* In place of a column, for a role that is known to have been dropped. */
#define DROPPED_ROLE (-1)

static void
find_by_name(Reference *reference)
{
	const NameData *names = reference->names;

	if (reference->kind == REFERENCE_ROLE)
		reference->oid = get_role_oid(NameStr(names[0]), true);
	else
		reference->oid = get_relname_relid(
			NameStr(names[1]), get_namespace_oid(NameStr(names[0]), true));
	if (reference->kind == REFERENCE_COLUMN)
		reference->column = get_attnum(reference->oid, NameStr(names[2]));
}

/* Takes the names of what still exists.  Returns whether all of it does. */
static bool
find_by_number(Reference *reference)
{
	const char *name;
	HeapTuple column;

	if (reference->kind == REFERENCE_ROLE)
	{
		name = GetUserNameFromId(reference->oid, true);
		if (name != NULL)
			namestrcpy(&reference->names[0], name);
		return name != NULL;
	}

	name = get_namespace_name(get_rel_namespace(reference->oid));
	if (name == NULL)
		return false;
	namestrcpy(&reference->names[0], name);
	name = get_rel_name(reference->oid);
	if (name == NULL)
		return false;
	namestrcpy(&reference->names[1], name);
	if (reference->kind == REFERENCE_TABLE)
		return true;

	column = SearchSysCacheAttNum(reference->oid, reference->column);
	if (!HeapTupleIsValid(column))
		return false;
	reference->names[2] = ((Form_pg_attribute) GETSTRUCT(column))->attname;
	ReleaseSysCache(column);
	return true;
}

Reference *
reference_refresh(const Reference *reference)
{
	Reference *fresh = palloc(sizeof(Reference));

	*fresh = *reference;
	if (find_by_number(fresh))
		return fresh;
	if (fresh->kind != REFERENCE_ROLE)
		find_by_name(fresh);
	else if (OidIsValid(fresh->oid))
	{
		fresh->oid = InvalidOid;
		fresh->column = DROPPED_ROLE;
	}
	return fresh;
}

Reference *
reference_to_role(Oid role)
{
	return reference_refresh(&(Reference){role, 0, REFERENCE_ROLE});
}

Reference *
reference_to_table(Oid table)
{
	return reference_refresh(&(Reference){table, 0, REFERENCE_TABLE});
}

Reference *
reference_to_column(Oid table, AttrNumber column)
{
	return reference_refresh(&(Reference){table, column, REFERENCE_COLUMN});
}

char *
reference_text(const Reference *reference)
{
	StringInfoData text;

	initStringInfo(&text);
	for (int i = 0; i < reference->kind; i++)
		appendStringInfo(&text, "%s%s", i > 0 ? "." : "",
						 quote_identifier(NameStr(reference->names[i])));
	return text.data;
}

static Reference *
reference_read(const char *text)
{
	Reference *reference = palloc0(sizeof(Reference));
	List *names;
	ListCell *cell;

	if (!SplitIdentifierString(pstrdup(text), '.', &names) || names == NIL ||
		list_length(names) > REFERENCE_COLUMN)
		ereport(
			ERROR,
			(errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
			 errmsg("invalid input syntax for type de9im_reference: \"%s\"",
					text),
			 errdetail(
				 "Expected role, schema.table or schema.table.column.")));
	foreach(cell, names)
		namestrcpy(&reference->names[reference->kind++], lfirst(cell));
	find_by_name(reference);
	return reference;
}

PG_FUNCTION_INFO_V1(de9im_reference_in);
Datum
de9im_reference_in(PG_FUNCTION_ARGS)
{
	PG_RETURN_POINTER(reference_read(PG_GETARG_CSTRING(0)));
}

PG_FUNCTION_INFO_V1(de9im_reference_out);
Datum
de9im_reference_out(PG_FUNCTION_ARGS)
{
	const Reference *stored = (const Reference *) PG_GETARG_POINTER(0);
	Reference *fresh = reference_refresh(stored);

	/* Restored from a dump, the bare name would find a new role. */
	if (fresh->kind == REFERENCE_ROLE && fresh->column == DROPPED_ROLE)
	{
		char *name = psprintf("dropped role %s", reference_last_name(stored));

		truncate_identifier(name, (int) strlen(name), false);
		namestrcpy(&fresh->names[0], name);
	}
	PG_RETURN_CSTRING(reference_text(fresh));
}

PG_FUNCTION_INFO_V1(de9im_reference_recv);
Datum
de9im_reference_recv(PG_FUNCTION_ARGS)
{
	StringInfo message = (StringInfo) PG_GETARG_POINTER(0);
	int length;

	PG_RETURN_POINTER(reference_read(
		pq_getmsgtext(message, message->len - message->cursor, &length)));
}

PG_FUNCTION_INFO_V1(de9im_reference_send);
Datum
de9im_reference_send(PG_FUNCTION_ARGS)
{
	const char *text = DatumGetCString(de9im_reference_out(fcinfo));
	StringInfoData message;

	pq_begintypsend(&message);
	pq_sendtext(&message, text, (int) strlen(text));
	PG_RETURN_BYTEA_P(pq_endtypsend(&message));
}

PG_FUNCTION_INFO_V1(de9im_reference_table);
Datum
de9im_reference_table(PG_FUNCTION_ARGS)
{
	const Reference *reference =
		reference_refresh((const Reference *) PG_GETARG_POINTER(0));

	if (reference->kind == REFERENCE_ROLE || !OidIsValid(reference->oid))
		PG_RETURN_NULL();
	PG_RETURN_OID(reference->oid);
}

/* These two look nothing up, so they can compute generated columns. */

PG_FUNCTION_INFO_V1(de9im_stored_role);
Datum
de9im_stored_role(PG_FUNCTION_ARGS)
{
	const Reference *reference = (const Reference *) PG_GETARG_POINTER(0);

	PG_RETURN_OID(reference->kind == REFERENCE_ROLE ? reference->oid
													: InvalidOid);
}

PG_FUNCTION_INFO_V1(de9im_stored_tables);
Datum
de9im_stored_tables(PG_FUNCTION_ARGS)
{
	ArrayBuildState *tables =
		initArrayResult(REGCLASSOID, CurrentMemoryContext, false);
	ListCell *cell;

	foreach(cell, array_to_list(fcinfo->args[0]))
	{
		const Reference *reference = lfirst(cell);

		accumArrayResult(tables,
						 ObjectIdGetDatum(reference->kind == REFERENCE_ROLE
											  ? InvalidOid
											  : reference->oid),
						 false, REGCLASSOID, CurrentMemoryContext);
	}
	return makeArrayResult(tables, CurrentMemoryContext);
}
