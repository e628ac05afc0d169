/*
 * neighbours.c
 *	  de9im_neighbours: the pairs of a layer's rows that have a relation.
 */
#include "postgres.h"

#include "funcapi.h"
#include "utils/lsyscache.h"

#include "pg/type/arguments.h"
#include "check/check.h"
#include "check/layer/inspect.h"
#include "check/rules/pass.h"

enum
{
	ARG_LAYER,
	ARG_RELATION,
	ARG_ID_COLUMN
};

#define VALIDITY_HINT                                                         \
	"List the bad rows with de9im_check('must_be_valid', ...)."

/*
 * The result has no place for faults, so this does as a join would: a row with
 * no shape has no neighbours, and one that cannot be related is an error.
 */
static void
inspect_rows(Layer *layer)
{
	MemoryContext caller = CurrentMemoryContext;
	const int32 srid = layer_srid(layer);
	size_t invalid = 0;

	progress_stage(layer->progress, "validating", layer->name,
				   layer->rows.count);
	for (size_t i = 0; i < layer->rows.count; i++)
	{
		Row *row = &layer->rows.items[i];
		RowFault flaw;

		progress_step(layer->progress);
		flaw = inspect_row(layer, row, srid);
		if (flaw.kind == ROW_FAULT_UNREADABLE || flaw.kind == ROW_FAULT_SRID)
			ereport(ERROR,
					(errcode(ERRCODE_DATA_EXCEPTION),
					 errmsg("%s %s", row_name(layer, row), flaw.complaint),
					 errhint(VALIDITY_HINT)));
		invalid += flaw.kind == ROW_FAULT_INVALID;
	}
	MemoryContextSwitchTo(caller);

	if (invalid > 0)
		ereport(
			WARNING,
			(errmsg_plural(
				 "layer \"%s\" has %zu invalid row, whose neighbours may be wrong",
				 "layer \"%s\" has %zu invalid rows, whose neighbours may be wrong",
				 invalid, layer->name, invalid),
			 errhint(VALIDITY_HINT)));
}

static void
add_if_related(Pass *pass, Row *a, Row *b, Matrix matrix)
{
	if (relation_evaluate(&pass->relation, matrix, a->dimension, b->dimension))
		pass_report(pass, (Fault){a, b, matrix});
}

/* One matrix serves a pair in both directions. */
static void
find_neighbours(Pass *pass)
{
	const bool anywhere = relation_admits_disjoint(&pass->relation);

	while (pass_next(pass))
	{
		RowSearch search;
		Row *partner;

		row_search(pass->layer, ANY_DIMENSION,
				   anywhere ? WHOLE_PLANE : pass->row->box, &search);
		while ((partner = row_next(&search)) != NULL)
		{
			Matrix matrix;

			if (search.item < pass->next_item)
				continue;
			matrix = relate_matrix(pass->host, pass->shape,
								   pass_partner(pass, partner), BOUNDARY_MOD2);
			add_if_related(pass, pass->row, partner, matrix);
			add_if_related(pass, partner, pass->row, matrix_transpose(matrix));
		}
	}
}

PG_FUNCTION_INFO_V1(de9im_neighbours);
Datum
de9im_neighbours(PG_FUNCTION_ARGS)
{
	const ReturnSetInfo *result = (ReturnSetInfo *) fcinfo->resultinfo;
	Pass pass = {.rule.dimensions = ANY_DIMENSION};
	Progress *progress;
	Source source;
	Layer *layer;
	FaultList findings;

	span_get_relation(PG_ARGISNULL(ARG_RELATION)
						  ? span_of("queen")
						  : text_span(PG_GETARG_TEXT_PP(ARG_RELATION)),
					  &pass.relation);
	source = source_find(
		layer_arguments_from_call(fcinfo, ARG_LAYER, ARG_ID_COLUMN, false),
		get_func_namespace(fcinfo->flinfo->fn_oid), false);
	InitMaterializedSRF(fcinfo, 0);

	/* Everything below lives in the memory of this connection. */
	SPI_connect();
	progress = progress_start("neighbours");
	layer = layer_open(&source, progress);
	layer_read(layer);
	inspect_rows(layer);
	layer_index(layer);

	findings = fault_list_start(layer, layer);
	pass.layer = pass.other = layer;
	pass.faults = &findings;
	pass.context = CurrentMemoryContext;
	pass.host = progress_host(progress);
	progress_stage(progress, "relating", layer->name, layer->sound.tree.count);
	find_neighbours(&pass);

	fault_list_deliver(&findings, result->setResult, result->setDesc);
	layer_close(layer);
	SPI_finish();
	return (Datum) 0;
}
