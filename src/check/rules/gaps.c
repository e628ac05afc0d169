/*
 * gaps.c
 *	  The rule that a layer's areas enclose no ground that they do not cover.
 */
#include "postgres.h"

#include "graph/edge_sum.h"
#include "graph/overlay.h"
#include "sphere/gaps.h"
#include "check/rules/gaps.h"
#include "check/rules/partner_search.h"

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
find_border(Pass *pass, ContactTable *gaps, uint32 number, Prepared *gap)
{
	Border sides = {0};
	Border corners = {0};
	PartnerSearch search;
	Row *row;

	search_around(pass, gaps, number, gap->box, &search);
	while ((row = next_partner(&search)) != NULL)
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
report_gap(Pass *pass, ContactTable *gaps, uint32 number)
{
	const StoredShape location = gaps->shapes[number];
	Prepared *gap = prepare_any_stored(pass->host, location);
	const double width = 2 * pass_reach(pass, gap, gap);
	Border border;

	/* Edges that cross in almost one point have no vertex there to snap to. */
	if (pass_tolerates(pass, width) ||
		width < greater(pass->snap, pass->metric->least_snap))
		return;
	border = find_border(pass, gaps, number, gap);
	pass_report(pass,
				(Fault){border.rows[0], border.rows[1], NO_MATRIX, location,
						true, width,
						psprintf("%s%s", describe_gap(pass->layer, border),
								 left_out_caveat(pass->layer, gap->box))});
}

static StoredShapeList
planar_gaps(Pass *pass, EdgeSum *sum)
{
	const Shape faces = stored_shape_view(overlay_gaps(
		pass->host, pass->metric->snap_to_itself(
						pass->host, edge_sum_finish(sum), pass->snap)));
	ShapeCursor cursor = shape_walk(&faces);
	Element face;
	StoredShapeList gaps = {0};

	edge_sum_free(sum);
	while (shape_next(&cursor, &face))
	{
		host_poll_at(pass->host, gaps.count);
		if (face.vertex_count > 0)
			*ARRAY_PUSH(sum->host, gaps) =
				derive_element(sum->host, pass->srid, &faces, &face);
	}
	return gaps;
}

static void
add_area(const Pass *pass, SphereCover *cover, const Prepared *area)
{
	if (!pass->metric->has_straight_edges)
		sphere_cover_add(cover, area);
	else
		edge_sum_add(&cover->edges, area);
}

StoredShapeList
trace_gaps(Pass *pass, const Prepared *extra_area)
{
	ContextHost lasting = context_host(pass->context);
	SphereCover cover = {{&lasting.host}};

	while (pass_next(pass))
		add_area(pass, &cover, pass->shape);
	if (extra_area != NULL)
		add_area(pass, &cover, extra_area);

	progress_stage(pass->layer->progress, "tracing the gaps in",
				   pass->layer->name, 0);
	return !pass->metric->has_straight_edges
			   ? sphere_cover_gaps(pass->host, &cover, pass->srid, pass->snap)
			   : planar_gaps(pass, &cover.edges);
}

void
check_gaps(Pass *pass)
{
	StoredShapeList gaps;
	ContactTable table;

	if (pass->srid == NO_SRID)
		return;
	gaps = trace_gaps(pass, NULL);
	table = (ContactTable){.context = pass->context,
						   .other = pass->layer,
						   .shapes = gaps.items,
						   .subject_count = (uint32) gaps.count,
						   .margin = pass->snap};

	progress_stage(pass->layer->progress, "measuring the gaps in",
				   pass->layer->name, gaps.count);
	for (uint32 i = 0; i < table.subject_count; i++)
	{
		scratch_next_row(pass->layer->scratch);
		report_gap(pass, &table, i);
	}
}
