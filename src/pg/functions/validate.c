/*
 * validate.c
 *	  The SQL functions that say what makes a shape invalid, and mend it.
 */
#include "postgres.h"

#include "funcapi.h"
#include "miscadmin.h"
#include "utils/builtins.h"

#include "geometry/portable.h"
#include "graph/derive.h"
#include "metric/metric.h"
#include "pg/type/datum.h"

/* The place may be NULL. */
static void
put_fault(const ReturnSetInfo *rows, Host *host, int32 srid,
		  const char *reason, const Vertex *place)
{
	bool nulls[] = {false, place == NULL};
	Datum values[] = {CStringGetTextDatum(reason), (Datum) 0};

	if (place != NULL)
		values[1] = stored_shape_get_datum(derive_point(host, srid, *place));
	tuplestore_putvalues(rows->setResult, rows->setDesc, values, nulls);
	pfree(DatumGetPointer(values[0]));
	host_release(host, DatumGetPointer(values[1]));
}

PG_FUNCTION_INFO_V1(de9im_validate);
Datum
de9im_validate(PG_FUNCTION_ARGS)
{
	const ReturnSetInfo *rows = (ReturnSetInfo *) fcinfo->resultinfo;
	const Shape shape = datum_get_shape(PG_GETARG_DATUM(0));
	ContextHost memory = context_host(CurrentMemoryContext);
	const ValidityFaultList faults = metric_of_shape(&shape)->validate(
		&memory.host, &shape, NULL, SIZE_MAX);
	const char *reason;

	InitMaterializedSRF(fcinfo, 0);
	for (size_t i = 0; i < faults.count; i++)
	{
		const ValidityFault *fault = &faults.items[i];

		CHECK_FOR_INTERRUPTS();
		put_fault(rows, &memory.host, shape_tagged_srid(&shape),
				  validity_fault_reason(fault->kind),
				  fault->has_place ? &fault->place : NULL);
	}

	/* What PostGIS cannot take is no obstacle to a check, only to the cast. */
	if (faults.count == 0 && !shape_is_portable(&shape, &reason))
		put_fault(rows, &memory.host, shape.srid, reason, NULL);
	return (Datum) 0;
}

PG_FUNCTION_INFO_V1(de9im_make_valid);
Datum
de9im_make_valid(PG_FUNCTION_ARGS)
{
	const Shape shape = datum_get_shape(PG_GETARG_DATUM(0));
	const Metric *metric = metric_of_shape(&shape);
	ContextHost memory = context_host(CurrentMemoryContext);
	StoredShape valid;
	ShapeError fault;
	Box box;

	if (!metric->compute_box(&memory.host, &shape, &box, &fault))
		prepare_or_raise(&memory.host, &shape);
	valid = metric->make_valid(&memory.host, &shape);
	return valid.bytes != NULL ? stored_shape_get_datum(valid)
							   : PG_GETARG_DATUM(0);
}
