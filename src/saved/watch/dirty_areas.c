/*
 * dirty_areas.c
 *	  The places where a watched rule's layers were edited since its last run.
 *
 * Each transaction adds one row as it commits, so editors never wait for each
 * other or for a run.  A snapshot sees that row just if it sees the edits.
 */
#include "postgres.h"

#include "access/xact.h"
#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/fmgrprotos.h"
#include "utils/snapmgr.h"

#include "pg/type/datum.h"
#include "saved/catalog/box_datum.h"
#include "saved/watch/dirty_areas.h"

/* With more, a full run is the quicker. */
#define MAX_AREAS 1000000

Datum
random_uuid(void)
{
	LOCAL_FCINFO(no_arguments, 0);

	InitFunctionCallInfoData(*no_arguments, NULL, 0, InvalidOid, NULL, NULL);
	return gen_random_uuid(no_arguments);
}

void
dirty_areas_save(const Edits *edits)
{
	const BoxList boxes = edits_since(edits, edits->seen_by_run);
	Datum values[3];

	if (boxes.count == 0)
		return;
	values[0] = CStringGetTextDatum(edits->rule_name);
	values[1] = random_uuid();
	values[2] = boxes_to_datum(boxes.items, boxes.count);
	rule_catalog_insert(&edits->catalog, "de9im_dirty_areas", values,
						lengthof(values));
}

BoxList
dirty_areas_take(const RuleCatalog *catalog, Snapshot snapshot,
				 const char *rule_name)
{
	ContextHost memory = context_host(CurrentMemoryContext);
	Edits *edits = edits_find(rule_name);
	SPITupleTable *rows = rule_catalog_execute_at(
		catalog, snapshot,
		"WITH taken AS ("
		"	DELETE FROM @.de9im_dirty_areas WHERE rule_name = $1 RETURNING areas) "
		"SELECT unnest(areas) AS area FROM taken LIMIT " CppAsString2(
			MAX_AREAS),
		ARGUMENTS(text_argument(rule_name)));
	BoxList boxes = {0};

	if (rows->numvals == MAX_AREAS)
		*ARRAY_PUSH(&memory.host, boxes) = WHOLE_PLANE;
	else
	{
		for (uint64 row = 0; row < rows->numvals; row++)
		{
			CHECK_FOR_INTERRUPTS();
			*ARRAY_PUSH(&memory.host, boxes) =
				box_from_datum(result_value(rows, row, "area"));
		}
	}
	SPI_freetuptable(rows);

	if (edits != NULL)
	{
		box_list_append(&memory.host, &boxes,
						edits_since(edits, edits->seen_by_run));
		edits->seen_by_run = edits_mark(edits);
	}
	return boxes;
}

bool
dirty_areas_exist(const RuleCatalog *catalog, const char *rule_name)
{
	const Edits *edits = edits_find(rule_name);

	return (edits != NULL &&
			edits_since(edits, edits->seen_by_run).count > 0) ||
		   rule_catalog_fetch(catalog, "de9im_dirty_areas", rule_name,
							  GetActiveSnapshot())
				   ->numvals > 0;
}

void
dirty_areas_clear(const RuleCatalog *catalog, const char *rule_name)
{
	rule_catalog_execute_at(
		catalog, GetLatestSnapshot(),
		"DELETE FROM @.de9im_dirty_areas WHERE rule_name = $1",
		ARGUMENTS(text_argument(rule_name)));
}
