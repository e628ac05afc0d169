/*
 * measures.c
 *	  The SQL functions that measure what two shapes share.
 */
#include "postgres.h"

#include "metric/metric.h"
#include "pg/type/metres.h"
#include "pg/cache/operands.h"
#include "pg/functions/distance_arguments.h"
#include "pg/functions/measures.h"

static double
call_measure(FunctionCallInfo fcinfo, SharedPart part)
{
	const double snap = checked_snap(PG_GETARG_FLOAT8(2));
	Operands operands;

	operands_fetch(fcinfo, NULL, &operands);
	require_measurable(operands.shapes[0]->srid);
	return metric_of(operands.shapes[0]->srid)
		->shared_measure(&operands.memory.host, operands.shapes[0],
						 operands.shapes[1], part, snap);
}

PG_FUNCTION_INFO_V1(de9im_shared_area);
Datum
de9im_shared_area(PG_FUNCTION_ARGS)
{
	PG_RETURN_FLOAT8(call_measure(fcinfo, SHARED_AREA));
}

PG_FUNCTION_INFO_V1(de9im_shared_length);
Datum
de9im_shared_length(PG_FUNCTION_ARGS)
{
	PG_RETURN_FLOAT8(call_measure(fcinfo, SHARED_LINES));
}
