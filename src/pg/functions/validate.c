/*
 * validate.c
 *	  The SQL function that says what makes a shape invalid, and where.
 */
#include "postgres.h"

#include "funcapi.h"
#include "miscadmin.h"
#include "utils/builtins.h"

#include "valid/validate.h"
#include "pg/type/datum.h"

PG_FUNCTION_INFO_V1(de9im_validate);
Datum
de9im_validate(PG_FUNCTION_ARGS)
{
	const ReturnSetInfo *rows = (ReturnSetInfo *) fcinfo->resultinfo;
	const Shape shape = datum_get_shape(PG_GETARG_DATUM(0));
	ContextHost memory = context_host(CurrentMemoryContext);
	const ValidityFaultList faults =
		validate_shape(&memory.host, &shape, NULL, SIZE_MAX);

	InitMaterializedSRF(fcinfo, 0);
	for (size_t i = 0; i < faults.count; i++)
	{
		const ValidityFault *fault = &faults.items[i];
		Builder builder = builder_start(&memory.host, shape.srid);
		bool nulls[] = {false, !fault->has_place};
		Datum values[2];

		CHECK_FOR_INTERRUPTS();
		builder_add_point(&builder, fault->place);
		values[0] = CStringGetTextDatum(validity_fault_reason(fault->kind));
		values[1] = stored_shape_get_datum(builder_finish(&builder));
		tuplestore_putvalues(rows->setResult, rows->setDesc, values, nulls);
		pfree(DatumGetPointer(values[0]));
		pfree(DatumGetPointer(values[1]));
	}
	return (Datum) 0;
}
