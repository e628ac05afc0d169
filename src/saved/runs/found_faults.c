/*
 * found_faults.c
 *	  Holds the faults that a check finds, to be read any number of times.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/memutils.h"

#include "saved/runs/found_faults.h"

FoundFaults *
found_faults_create(const RuleCatalog *catalog)
{
	const Oid shape = rule_catalog_type(catalog, "de9im_shape");
	const struct
	{
		const char *name;
		Oid type;
	} columns[FOUND_COLUMNS] = {
		[FOUND_ID] = {"id", TEXTOID},
		[FOUND_OTHER_ID] = {"other_id", TEXTOID},
		[FOUND_MATRIX] = {"matrix", TEXTOID},
		[FOUND_LOCATION] = {"location", shape},
		[FOUND_REACH] = {"reach", FLOAT8OID},
		[FOUND_MESSAGE] = {"message", TEXTOID},
		[FOUND_NEAREST_ID] = {"nearest_id", TEXTOID},
		[FOUND_NEAREST_DISTANCE] = {"nearest_distance", FLOAT8OID},
		[FOUND_FULL_LOCATION] = {"full_location", shape},
		[FOUND_ANCHOR] = {"anchor", BOXOID},
		[FOUND_EXTENT] = {"extent", BOXOID},
		[FOUND_IS_BAD_ROW] = {"is_bad_row", BOOLOID},
	};
	FoundFaults *found = palloc0(sizeof(FoundFaults));

	found->store = tuplestore_begin_heap(false, false, work_mem);
	found->columns = CreateTemplateTupleDesc(FOUND_COLUMNS);
	for (int i = 0; i < FOUND_COLUMNS; i++)
		TupleDescInitEntry(found->columns, i + 1, columns[i].name,
						   columns[i].type, -1, 0);
	found->slot =
		MakeSingleTupleTableSlot(found->columns, &TTSOpsMinimalTuple);
	found->context = CurrentMemoryContext;
	found->row_context = AllocSetContextCreate(
		CurrentMemoryContext, "de9im fault", ALLOCSET_DEFAULT_SIZES);
	return found;
}

void
found_faults_free(FoundFaults *found)
{
	ExecDropSingleTupleTableSlot(found->slot);
	tuplestore_end(found->store);
	MemoryContextDelete(found->row_context);
}

bool
found_faults_next(FoundFaults *found)
{
	CHECK_FOR_INTERRUPTS();
	MemoryContextSwitchTo(found->context);
	MemoryContextReset(found->row_context);
	if (!tuplestore_gettupleslot(found->store, true, false, found->slot))
	{
		tuplestore_rescan(found->store);
		return false;
	}
	slot_getallattrs(found->slot);
	MemoryContextSwitchTo(found->row_context);
	return true;
}

char *
found_text(const FoundFaults *found, FoundColumn column)
{
	const NullableDatum value = found_value(found, column);

	return value.isnull ? NULL : TextDatumGetCString(value.value);
}
