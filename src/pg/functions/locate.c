/*
 * locate.c
 *	  The SQL functions that say where a cell or a defect is.
 */
#include "postgres.h"

#include "funcapi.h"
#include "miscadmin.h"
#include "utils/builtins.h"

#include "relate/relate.h"
#include "overlay/overlay.h"
#include "valid/validate.h"
#include "pg/type/datum.h"

PG_FUNCTION_INFO_V1(de9im_locate);
Datum
de9im_locate(PG_FUNCTION_ARGS)
{
	const ReturnSetInfo *rows = (ReturnSetInfo *) fcinfo->resultinfo;
	const Shape first = datum_get_shape(PG_GETARG_DATUM(0));
	const Shape second = datum_get_shape(PG_GETARG_DATUM(1));
	ContextHost memory = context_host(CurrentMemoryContext);
	Prepared *a = prepare_or_raise(&memory.host, &first);
	Prepared *b = prepare_or_raise(&memory.host, &second);
	StoredShape parts[CELL_EE];
	Matrix matrix;

	check_same_srid(a->srid, b->srid);
	matrix = relate_matrix(&memory.host, a, b, BOUNDARY_MOD2);
	overlay_each_cell(&memory.host, a, b, BOUNDARY_MOD2, parts);

	InitMaterializedSRF(fcinfo, 0);
	for (Cell cell = CELL_II; cell <= CELL_EE; cell++)
	{
		const int dimension = matrix_cell(matrix, cell);
		bool nulls[] = {false, false, cell == CELL_EE};
		Datum values[] = {
			CStringGetTextDatum(cell_name(cell)), Int32GetDatum(dimension),
			cell == CELL_EE ? (Datum) 0 : stored_shape_get_datum(parts[cell])};

		if (dimension >= 0)
			tuplestore_putvalues(rows->setResult, rows->setDesc, values,
								 nulls);
	}
	return (Datum) 0;
}

PG_FUNCTION_INFO_V1(de9im_validate);
Datum
de9im_validate(PG_FUNCTION_ARGS)
{
	const ReturnSetInfo *rows = (ReturnSetInfo *) fcinfo->resultinfo;
	const Shape shape = datum_get_shape(PG_GETARG_DATUM(0));
	ContextHost memory = context_host(CurrentMemoryContext);
	const ValidityFaultList defects =
		validate_shape(&memory.host, &shape, NULL, SIZE_MAX);

	InitMaterializedSRF(fcinfo, 0);
	for (size_t i = 0; i < defects.count; i++)
	{
		const ValidityFault *defect = &defects.items[i];
		Builder builder = builder_start(&memory.host, shape.srid);
		bool nulls[] = {false, !defect->has_place};
		Datum values[2];

		CHECK_FOR_INTERRUPTS();
		builder_add_point(&builder, defect->place);
		values[0] = CStringGetTextDatum(validity_fault_reason(defect->kind));
		values[1] = stored_shape_get_datum(builder_finish(&builder));
		tuplestore_putvalues(rows->setResult, rows->setDesc, values, nulls);
		pfree(DatumGetPointer(values[0]));
		pfree(DatumGetPointer(values[1]));
	}
	return (Datum) 0;
}
