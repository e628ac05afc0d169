/*
 * extents.c
 *	  Finds the stored faults of a watched rule that an edit may have changed.
 *
 * The index holds boxes rounded outward to float4, because GiST raises an
 * error for a box whose area overflows or underflows.
 */
#include "postgres.h"

#include "pg/type/datum.h"
#include "saved/catalog/box_datum.h"
#include "saved/watch/extents.h"

Datum
extents_bounds(Box extent)
{
	return box_to_datum(box_as_stored(extent));
}

SPITupleTable *
extents_search(const RuleCatalog *catalog, const char *rule_name,
			   const Box *boxes, size_t count)
{
	Box *windows = palloc(count * sizeof(Box));

	for (size_t i = 0; i < count; i++)
		windows[i] = box_as_stored(boxes[i]);

	/* OFFSET keeps the plan a nested loop, whatever the statistics say. */
	return rule_catalog_execute(
		catalog,
		"SELECT * FROM ("
		"	SELECT DISTINCT ON (fault_id) fault_id, anchor, extent"
		"	FROM unnest($2) AS area, LATERAL ("
		"		SELECT * FROM @.de9im_fault_extents WHERE bounds && area OFFSET 0) AS hit"
		"	WHERE rule_name = $1) AS near, "
		"LATERAL ("
		"	SELECT fingerprint, accepted FROM @.de9im_faults"
		"	WHERE fault_id = near.fault_id OFFSET 0) AS fault",
		ARGUMENTS(text_argument(rule_name),
				  {boxes_to_datum(windows, count), BOXARRAYOID}));
}

FaultScope
extents_scope(const SPITupleTable *rows, uint64 row)
{
	return (FaultScope){box_from_datum(result_value(rows, row, "anchor")),
						box_from_datum(result_value(rows, row, "extent"))};
}
