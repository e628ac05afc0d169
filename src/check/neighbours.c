/*
 * neighbours.c
 *	  de9im_neighbours: the pairs of a layer's rows that have a relation.
 */
#include "postgres.h"

#include "funcapi.h"
#include "utils/lsyscache.h"

#include "pg/type/metres.h"
#include "pg/type/arguments.h"
#include "check/job.h"
#include "check/layer/inspect.h"
#include "check/rules/pass.h"
#include "check/units.h"
#include "check/version.h"

enum
{
	ARG_LAYER,
	ARG_RELATION,
	ARG_ID_COLUMN,
	ARG_GEOM_COLUMN,
	ARG_SNAP,
	ARG_FILTER,
	ARG_COUNT
};

#define VALIDITY_HINT                                                         \
	"List the bad rows with de9im_check('must_be_valid', ...)."

/*
 * The result has no place for faults, so this does as a join would: a row with
 * no shape has no neighbours, and one that cannot be related is an error.  One
 * that is invalid takes part as made valid.
 */
static void
inspect_rows(Layer *layer)
{
	MemoryContext caller = CurrentMemoryContext;
	const int32 srid = layer_srid(layer);

	progress_stage(layer->progress, "validating", layer->name,
				   layer->rows.count);
	for (size_t i = 0; i < layer->rows.count; i++)
	{
		Row *row = &layer->rows.items[i];
		RowFault fault;

		scratch_next_row(layer->scratch);
		fault = inspect_row(layer, row, srid);
		if (fault.kind == ROW_FAULT_UNREADABLE || fault.kind == ROW_FAULT_SRID)
			ereport(ERROR,
					(errcode(ERRCODE_DATA_EXCEPTION),
					 errmsg("%s %s", row_name(layer, row), fault.complaint),
					 errhint(VALIDITY_HINT)));
		if (fault.can_be_mended)
			mend_row(layer, row);
	}
	MemoryContextSwitchTo(caller);
}

static void
add_if_related(Pass *pass, Row *a, Row *b, Matrix matrix)
{
	if (relation_evaluate(&pass->relation, matrix, a->dimension, b->dimension))
		fault_list_add(pass->faults, &(Fault){a, b, matrix}, NO_FAULT_SCOPE);
}

/* One matrix serves a pair in both directions. */
static void
find_neighbours(Pass *pass)
{
	while (pass_next(pass))
	{
		RowSearch search;
		Row *partner;

		row_search(pass->layer,
				   (RowQuery){ANY_DIMENSION,
							  {&pass->relation, pass->snap},
							  pass->row->box},
				   &search);
		while ((partner = row_next(&search)) != NULL)
		{
			Matrix matrix;

			if (search.item < pass->next_item)
				continue;
			matrix =
				pass_matrix(pass, pass->shape, pass_partner(pass, partner));
			add_if_related(pass, pass->row, partner, matrix);
			add_if_related(pass, partner, pass->row, matrix_transpose(matrix));
			scratch_reset(pass->layer->scratch);
		}
	}
}

PG_FUNCTION_INFO_V1(de9im_neighbours);
Datum
de9im_neighbours(PG_FUNCTION_ARGS)
{
	const ReturnSetInfo *result = (ReturnSetInfo *) fcinfo->resultinfo;
	Check check = {0};
	Pass pass = {
		.rule = {.locality = LOCALITY_PAIR, .dimensions = ANY_DIMENSION},
		.boundary = BOUNDARY_MOD2};
	Job *job;

	require_argument_count(fcinfo, ARG_COUNT);
	pass.snap = check.snap = distance_argument(fcinfo, ARG_SNAP);
	span_get_relation(PG_ARGISNULL(ARG_RELATION)
						  ? span_of("queen")
						  : text_span(PG_GETARG_TEXT_PP(ARG_RELATION)),
					  &pass.relation);
	require_distance(check.snap, "snap");
	check.layer = source_find(
		layer_arguments_from_call(fcinfo, ARG_LAYER, ARG_ID_COLUMN, false),
		get_func_namespace(fcinfo->flinfo->fn_oid), false);
	source_set_filter(
		&check.layer,
		filter_parse(text_argument_or_null(fcinfo, ARG_FILTER), "filter"));
	InitMaterializedSRF(fcinfo, 0);

	job = job_start(&check, progress_start("neighbours"), NULL);
	pass.layer = pass.other = job->sides[0];
	pass.faults = &job->faults;
	pass.context = job->context;
	pass.host = scratch_host(job->scratch);
	layer_read(pass.layer);
	pass.metric = pass.layer->metric =
		check_metric(&check, layer_srid(pass.layer));
	require_measurable_for(layer_srid(pass.layer), check.snap);
	inspect_rows(pass.layer);
	units_warn_of_degrees(&check, layer_srid(pass.layer));
	layer_index(pass.layer);

	progress_stage(pass.layer->progress, "relating", pass.layer->name,
				   pass.layer->sound.tree.count);
	find_neighbours(&pass);
	fault_list_deliver(&job->faults, result->setResult, result->setDesc);
	job_end(job);
	return (Datum) 0;
}
