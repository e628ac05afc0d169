/*
 * gaps.c
 *	  The rule that a layer's areas enclose no ground that they do not cover.
 */
#include "postgres.h"

#include "overlay/edge_sum.h"
#include "overlay/overlay.h"
#include "check/rules/gaps.h"

/* The rows around a gap: how many, and the first two by key. */
typedef struct Border
{
	size_t count;
	Row *rows[2];
} Border;

static void
add_to_border(Layer *layer, Border *border, Row *row)
{
	border->count++;
	for (size_t i = 0; i < lengthof(border->rows) && row != NULL; i++)
	{
		Row *held = border->rows[i];

		if (held == NULL || row_precedes(layer, row, held))
		{
			border->rows[i] = row;
			row = held;
		}
	}
}

/*
 * The rows along its sides.  Rounding can move a side off its row, and then
 * those at its corners must do.
 */
static Border
find_border(Pass *pass, Prepared *gap)
{
	Border sides = {0};
	Border corners = {0};
	RowSearch search;
	Row *row;

	row_search(pass->layer,
			   (RowQuery){.dimensions = AREAS,
						  .condition = {NULL, pass->snap},
						  .box = gap->box},
			   &search);
	while ((row = row_next(&search)) != NULL)
	{
		const int shared = matrix_greatest(
			pass_matrix(pass, gap, pass_partner(pass, row)) & MATRIX_CONTACT);

		if (shared >= 0)
			add_to_border(pass->layer, shared > 0 ? &sides : &corners, row);
	}
	return sides.count > 0 ? sides : corners;
}

static char *
describe_gap(Layer *layer, Border border)
{
	if (border.count == 0)
		return psprintf("%s has a gap", layer->name);
	if (border.count == 1)
		return psprintf("%s has a gap beside it",
						row_name(layer, border.rows[0]));
	return psprintf(
		"%s and %s%s have a gap between them", row_name(layer, border.rows[0]),
		row_id(layer, border.rows[1]),
		border.count > 2 ? psprintf(", with %zu more,", border.count - 2)
						 : "");
}

static void
report_gap(Pass *pass, StoredShape location)
{
	Prepared *gap = prepare_stored(pass->host, location);
	const double width = 2 * pass_reach(pass, gap, gap);
	Border border;

	/* Edges that cross in almost one point have no vertex there to snap to. */
	if (pass_tolerates(pass, width) || width < pass->snap)
		return;
	border = find_border(pass, gap);
	pass_report(pass,
				(Fault){border.rows[0], border.rows[1], NO_MATRIX, location,
						true, width,
						psprintf("%s%s", describe_gap(pass->layer, border),
								 left_out_caveat(pass->layer, gap->box))});
}

StoredShape
trace_gaps(Pass *pass, const Prepared *extra_area)
{
	ContextHost lasting = context_host(pass->context);
	EdgeSum sum = {&lasting.host};
	Prepared *outline;
	Shape gaps;

	while (pass_next(pass))
		edge_sum_add(&sum, pass->shape);
	if (extra_area != NULL)
		edge_sum_add(&sum, extra_area);

	progress_stage(pass->layer->progress, "tracing the gaps in",
				   pass->layer->name, 0);
	outline = metric_snap_to_itself(pass->host, pass->metric,
									edge_sum_finish(&sum), pass->snap);
	gaps = stored_shape_view(overlay_gaps(pass->host, outline));
	edge_sum_free(&sum);
	gaps.srid = pass->srid;
	return derive_copy(&lasting.host, &gaps);
}

void
check_gaps(Pass *pass)
{
	Progress *progress = pass->layer->progress;
	Shape gaps;
	ShapeCursor cursor;
	Element element;

	if (pass->srid == NO_SRID)
		return;
	gaps = stored_shape_view(trace_gaps(pass, NULL));

	progress_stage(progress, "measuring the gaps in", pass->layer->name, 0);
	cursor = shape_walk(&gaps);
	while (shape_next(&cursor, &element))
	{
		if (element.vertex_count == 0)
			continue;
		scratch_next_row(pass->layer->scratch);
		report_gap(pass,
				   derive_element(pass->host, pass->srid, &gaps, &element));
	}
}
