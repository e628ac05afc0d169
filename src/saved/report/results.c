/*
 * results.c
 *	  Reads the results of saved rules, as the caller.
 */
#include "postgres.h"

#include "saved/report/results.h"
#include "pg/type/datum.h"
#include "metric/metric.h"

Prepared *
location_prepare(Host *host, NullableDatum location)
{
	Shape shape;
	ShapeError fault;
	Prepared *prepared;

	if (location.isnull)
		return NULL;
	shape = datum_get_shape(location.value);
	prepared = prepare_any_shape(host, &shape, &fault);
	return prepared != NULL && prepared->dimension >= 0 ? prepared : NULL;
}
