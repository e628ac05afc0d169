/*
 * gaps.c
 *	  The rule that a layer's areas enclose no ground that they do not cover.
 */
#include "postgres.h"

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
describe_gap(Layer *layer, Border border, const char *noun)
{
	if (border.count == 0)
		return psprintf("%s has a %s", layer->name, noun);
	if (border.count == 1)
		return psprintf("%s has a %s beside it",
						row_name(layer, border.rows[0]), noun);
	return psprintf(
		"%s and %s%s have a %s between them", row_name(layer, border.rows[0]),
		row_id(layer, border.rows[1]),
		border.count > 2 ? psprintf(", with %zu more,", border.count - 2) : "",
		noun);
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

bool
depend_on_narrow_ground(Pass *pass, Box ground)
{
	const FaultSelection *selection = pass->faults->selection;

	if (selection != NULL && !fault_selection_has(selection, ground))
		return false;
	layer_depend_on(pass->layer, pass->metric->expand(ground, pass->margin));
	pass->narrow_ground = ground;
	return true;
}

/* Edges that cross in almost one point have no vertex there to snap to. */
static bool
is_hidden(const Pass *pass, double width)
{
	return pass_tolerates(pass, width) ||
		   width < greater(pass->snap, pass->metric->least_snap);
}

static void
list_gap(Pass *pass, Fault fault, Box box, Border border, const char *noun)
{
	fault.row = border.rows[0];
	fault.other_row = border.rows[1];
	fault.has_reach = true;
	fault.message = psprintf("%s%s", describe_gap(pass->layer, border, noun),
							 left_out_caveat(pass->layer, box));
	pass_report(pass, fault);
}

static void
report_gap(Pass *pass, ContactTable *gaps, uint32 number)
{
	const StoredShape location = gaps->shapes[number];
	Prepared *gap = prepare_any_stored(pass->host, location);
	const double width = gap_width(pass, gap);

	if (is_hidden(pass, width) || (pass->rule.finds_near_misses &&
								   (width > pass->tolerance ||
									!depend_on_narrow_ground(pass, gap->box))))
		return;
	list_gap(pass, (Fault){.location = location, .reach = width}, gap->box,
			 find_border(pass, gaps, number, gap), "gap");
}

void
report_crack(Pass *pass, StoredShape location, RowList sides)
{
	Prepared *crack = prepare_any_stored(pass->host, location);
	Border border = {0};

	/* Where cracks meet, a larger circle fits than in any of them. */
	const double width = lesser(gap_width(pass, crack), pass->tolerance);

	for (size_t i = 0; i < sides.count; i++)
		add_to_border(pass->layer, &border, sides.items[i]);
	if (!is_hidden(pass, width))
		list_gap(pass, (Fault){.location = location, .reach = width},
				 crack->box, border, "crack");
}

static StoredShapeList
gaps_of_cover(Pass *pass, AreaCover *cover)
{
	progress_stage(pass->layer->progress, "tracing the gaps in",
				   pass->layer->name, 0);
	return pass->metric->cover_gaps(pass->host, cover, pass->srid, pass->snap);
}

StoredShapeList
trace_gaps(Pass *pass, const Prepared *extra_area)
{
	ContextHost lasting = context_host(pass->context);
	AreaCover cover = {{&lasting.host}};

	while (pass_next(pass))
		pass->metric->cover_add(&cover, pass->shape);
	if (extra_area != NULL)
		pass->metric->cover_add(&cover, extra_area);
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
	AreaCover cover = {{&lasting.host}};
	StoredShapeList gaps;

	if (pass->srid == NO_SRID)
		return;
	while (pass_next(pass))
	{
		pass->metric->cover_add(&cover, pass->shape);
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
