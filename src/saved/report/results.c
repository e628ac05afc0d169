/*
 * results.c
 *	  Reads the results of saved rules, as the caller.
 */
#include "postgres.h"

#include "saved/report/results.h"
#include "pg/type/datum.h"
#include "sphere/dispatch.h"

static const char tables_sql[] =
	"WITH runs AS NOT MATERIALIZED (TABLE @.de9im_runs),"
	"	faults AS NOT MATERIALIZED (TABLE @.de9im_faults),"
	"	fixed_faults AS NOT MATERIALIZED (TABLE @.de9im_fixed_faults) ";

/* Version 1.0 keeps nothing of the run before. */
static const char tables_1_0_sql[] =
	"WITH runs AS NOT MATERIALIZED ("
	"		SELECT *, NULL::pg_catalog.timestamptz AS previous_run_at"
	"		FROM @.de9im_runs),"
	"	faults AS NOT MATERIALIZED ("
	"		SELECT *, false AS is_new FROM @.de9im_faults),"
	"	fixed_faults AS (SELECT * FROM @.de9im_faults WHERE false) ";

char *
results_query(const RuleCatalog *catalog, const char *sql)
{
	return psprintf("%s%s", catalog->is_1_0 ? tables_1_0_sql : tables_sql,
					sql);
}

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
