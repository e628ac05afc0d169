/*
 * locate.c
 *	  The SQL functions that show how two shapes relate: where each cell of
 *	  their matrix lies, a picture of that, and what a snap makes of them.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "funcapi.h"
#include "utils/builtins.h"

#include "relate/relate.h"
#include "relate/snap.h"
#include "overlay/derive.h"
#include "overlay/overlay.h"
#include "overlay/snapped_shape.h"
#include "render/diagram.h"
#include "pg/functions/distance_arguments.h"
#include "pg/type/datum.h"

/* The first two arguments, snapped by the third if there is one. */
typedef struct SnappedArguments
{
	ContextHost memory;
	Prepared *originals[2];
	Prepared *shapes[2];
} SnappedArguments;

static Host *
snap_arguments(FunctionCallInfo fcinfo, SnappedArguments *pair)
{
	const double snap = PG_NARGS() > 2 ? checked_snap(PG_GETARG_FLOAT8(2)) : 0;
	Host *host = &pair->memory.host;

	pair->memory = context_host(CurrentMemoryContext);
	for (int i = 0; i < 2; i++)
	{
		const Shape shape = datum_get_shape(PG_GETARG_DATUM(i));

		pair->originals[i] = prepare_or_raise(host, &shape);
	}
	check_same_srid(pair->originals[0]->srid, pair->originals[1]->srid);
	snap_pair(host, pair->originals[0], pair->originals[1], snap,
			  pair->shapes);
	return host;
}

PG_FUNCTION_INFO_V1(de9im_locate);
Datum
de9im_locate(PG_FUNCTION_ARGS)
{
	const ReturnSetInfo *rows = (ReturnSetInfo *) fcinfo->resultinfo;
	SnappedArguments pair;
	Host *host = snap_arguments(fcinfo, &pair);
	const Matrix matrix =
		relate_matrix(host, pair.shapes[0], pair.shapes[1], BOUNDARY_MOD2);
	StoredShape parts[CELL_EE];

	overlay_each_cell(host, pair.shapes[0], pair.shapes[1], BOUNDARY_MOD2,
					  parts);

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

PG_FUNCTION_INFO_V1(de9im_draw);
Datum
de9im_draw(PG_FUNCTION_ARGS)
{
	SnappedArguments pair;
	Host *host = snap_arguments(fcinfo, &pair);
	Markup svg = {host};

	/* Only closed rings can be filled. */
	for (int i = 0; i < 2; i++)
	{
		if (pair.shapes[i]->has_paths)
			pair.shapes[i] = prepare_stored(
				host, store_snapped(host, pair.shapes[i], pair.originals[i]));
	}
	diagram_write(host, pair.shapes[0], pair.shapes[1], &svg);
	PG_RETURN_TEXT_P(cstring_to_text_with_len(svg.text, (int) svg.length));
}

PG_FUNCTION_INFO_V1(de9im_snap);
Datum
de9im_snap(PG_FUNCTION_ARGS)
{
	SnappedArguments pair;
	Host *host = snap_arguments(fcinfo, &pair);
	TupleDesc columns;
	Datum values[2];
	bool nulls[2] = {false, false};

	if (get_call_result_type(fcinfo, NULL, &columns) != TYPEFUNC_COMPOSITE)
		elog(ERROR, "return type must be a row type");
	for (int i = 0; i < 2; i++)
		values[i] = pair.shapes[i] == pair.originals[i]
						? PG_GETARG_DATUM(i)
						: stored_shape_get_datum(store_snapped(
							  host, pair.shapes[i], pair.originals[i]));
	PG_RETURN_DATUM(HeapTupleGetDatum(
		heap_form_tuple(BlessTupleDesc(columns), values, nulls)));
}
