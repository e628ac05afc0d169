/*
 * cells.c
 *	  The SQL functions that show how two shapes relate: where each cell of
 *	  their matrix lies, a picture of that, and what a snap makes of them.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "funcapi.h"
#include "utils/builtins.h"

#include "graph/snapped_shape.h"
#include "metric/metric.h"
#include "render/diagram.h"
#include "pg/type/metres.h"
#include "pg/functions/cells.h"
#include "pg/functions/distance_arguments.h"
#include "pg/type/datum.h"

/* Two shapes, and the snap if there is a third argument. */
typedef struct PairArguments
{
	ContextHost memory;
	Prepared *shapes[2];
	double snap;
	const Metric *metric;
} PairArguments;

static Host *
read_arguments(FunctionCallInfo fcinfo, PairArguments *pair)
{
	Host *host = &pair->memory.host;

	pair->snap = PG_NARGS() > 2 ? checked_snap(PG_GETARG_FLOAT8(2)) : 0;
	pair->memory = context_host(CurrentMemoryContext);
	for (int i = 0; i < 2; i++)
	{
		const Shape shape = datum_get_shape(PG_GETARG_DATUM(i));

		pair->shapes[i] = prepare_or_raise(host, &shape);
	}
	check_same_srid(pair->shapes[0]->srid, pair->shapes[1]->srid);
	require_measurable_for(pair->shapes[0]->srid, pair->snap);
	pair->metric = metric_of(pair->shapes[0]->srid);
	return host;
}

static Datum
valid_location(Host *host, const Metric *metric, StoredShape rounded)
{
	const Shape view = stored_shape_view(rounded);
	const StoredShape repaired = metric->repair_rounding(host, &view);

	return stored_shape_get_datum(repaired.bytes != NULL ? repaired : rounded);
}

static Datum
locate_cells(FunctionCallInfo fcinfo, CellSet cells)
{
	const ReturnSetInfo *rows = (ReturnSetInfo *) fcinfo->resultinfo;
	PairArguments pair;
	Host *host = read_arguments(fcinfo, &pair);
	StoredShape parts[CELL_EE];
	const Matrix matrix = pair.metric->overlay_each_cell(
		host, pair.shapes[0], pair.shapes[1], pair.snap,
		cells & CELLS_BEFORE_EE, parts);

	InitMaterializedSRF(fcinfo, 0);
	for (Cell cell = CELL_II; cell <= CELL_EE; cell++)
	{
		const int dimension = matrix_cell(matrix, cell);
		bool nulls[] = {false, false, cell == CELL_EE};
		Datum values[] = {CStringGetTextDatum(cell_name(cell)),
						  Int32GetDatum(dimension), (Datum) 0};

		if (dimension < 0 || !(cells & CELL_BIT(cell)))
			continue;
		if (cell != CELL_EE)
			values[2] = valid_location(host, pair.metric, parts[cell]);
		tuplestore_putvalues(rows->setResult, rows->setDesc, values, nulls);
	}
	return (Datum) 0;
}

PG_FUNCTION_INFO_V1(de9im_locate);
Datum
de9im_locate(PG_FUNCTION_ARGS)
{
	return locate_cells(fcinfo, CELLS_BEFORE_EE | CELL_BIT(CELL_EE));
}

PG_FUNCTION_INFO_V1(de9im_locate_cells);
Datum
de9im_locate_cells(PG_FUNCTION_ARGS)
{
	return locate_cells(fcinfo, (CellSet) PG_GETARG_INT32(3));
}

PG_FUNCTION_INFO_V1(de9im_draw);
Datum
de9im_draw(PG_FUNCTION_ARGS)
{
	PairArguments pair;
	Host *host = read_arguments(fcinfo, &pair);
	Prepared *flat[2];
	Markup svg = {host};

	if (!pair.metric->flatten_pair(host, pair.shapes[0], pair.shapes[1],
								   pair.snap, flat))
		ereport(
			ERROR,
			(errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
			 errmsg(
				 "cannot draw geographies that cover all or nearly all of the globe"),
			 errhint("Use de9im_locate, and draw its rows on a map.")));

	/* Only closed rings can be filled. */
	for (int i = 0; i < 2; i++)
	{
		if (flat[i]->has_paths)
			flat[i] = prepare_stored(
				host, store_snapped(host, flat[i], pair.shapes[i]));
	}
	diagram_write(host, flat[0], flat[1], &svg);
	PG_RETURN_TEXT_P(cstring_to_text_with_len(svg.text, (int) svg.length));
}

PG_FUNCTION_INFO_V1(de9im_snap);
Datum
de9im_snap(PG_FUNCTION_ARGS)
{
	PairArguments pair;
	Host *host = read_arguments(fcinfo, &pair);
	StoredShape stored[2];
	TupleDesc columns;
	Datum values[2];
	bool nulls[2] = {false, false};

	if (get_call_result_type(fcinfo, NULL, &columns) != TYPEFUNC_COMPOSITE)
		elog(ERROR, "return type must be a row type");
	pair.metric->store_snapped(host, pair.shapes[0], pair.shapes[1], pair.snap,
							   stored);
	for (int i = 0; i < 2; i++)
		values[i] = stored[i].bytes == NULL
						? PG_GETARG_DATUM(i)
						: stored_shape_get_datum(stored[i]);
	PG_RETURN_DATUM(HeapTupleGetDatum(
		heap_form_tuple(BlessTupleDesc(columns), values, nulls)));
}
