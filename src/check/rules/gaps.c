/*
 * gaps.c
 *	  The rule that a layer's areas enclose no ground that they do not cover.
 */
#include "postgres.h"

#include "sphere/gaps.h"
#include "check/rules/gap_strips.h"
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

/* A gap that no ring can enclose is in pieces, whose seams are no sides. */
static double
gap_width(Pass *pass, Prepared *gap)
{
	const Prepared *sides =
		gap->needs_union
			? prepare_any_stored(pass->host,
								 pass->metric->boundary(pass->host, gap))
			: gap;

	return 2 * pass_reach(pass, gap, sides);
}

static void
report_gap(Pass *pass, ContactTable *gaps, uint32 number)
{
	const StoredShape location = gaps->shapes[number];
	Prepared *gap = prepare_any_stored(pass->host, location);
	const double width = gap_width(pass, gap);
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

static void
add_area(const Pass *pass, SphereCover *cover, const Prepared *area)
{
	if (!pass->metric->has_straight_edges)
		sphere_cover_add(cover, area);
	else
		edge_sum_add(&cover->edges, area);
}

static StoredShapeList
gaps_of_cover(Pass *pass, SphereCover *cover)
{
	progress_stage(pass->layer->progress, "tracing the gaps in",
				   pass->layer->name, 0);
	return pass->metric->has_straight_edges
			   ? gaps_of_edge_sum(pass, &cover->edges)
			   : sphere_cover_gaps(pass->host, cover, pass->srid, pass->snap);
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
	return gaps_of_cover(pass, &cover);
}

static void
report_gaps(Pass *pass, StoredShapeList gaps, MemoryContext context)
{
	ContactTable table = {.context = context,
						  .other = pass->layer,
						  .shapes = gaps.items,
						  .subject_count = (uint32) gaps.count,
						  .margin = pass->snap};

	for (uint32 i = 0; i < table.subject_count; i++)
	{
		scratch_next_row(pass->layer->scratch);
		report_gap(pass, &table, i);
	}
}

void
check_gaps(Pass *pass)
{
	ContextHost lasting = context_host(pass->context);
	SphereCover cover = {{&lasting.host}};
	StoredShapeList gaps;

	if (pass->srid == NO_SRID)
		return;
	while (pass_next(pass))
	{
		add_area(pass, &cover, pass->shape);
		if (gaps_need_strips(pass, &cover.edges))
		{
			edge_sum_free(&cover.edges);
			trace_gaps_in_strips(pass, report_gaps);
			return;
		}
	}
	gaps = gaps_of_cover(pass, &cover);
	progress_stage(pass->layer->progress, "measuring the gaps in",
				   pass->layer->name, gaps.count);
	report_gaps(pass, gaps, pass->context);
}
