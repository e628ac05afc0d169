/*
 * partners.c
 *	  Rules that each row needs some partner, or exactly one.
 */
#include "postgres.h"

#include "measure/extreme_vertices.h"
#include "check/rules/location.h"
#include "check/rules/partner_search.h"

typedef struct Candidate
{
	Row *row;
	double least_reach;
} Candidate;

typedef struct Matches
{
	size_t count;
	Row *first; /* by key */
} Matches;

/* Stops at the first, unless all are wanted. */
static Matches
find_matches(Pass *pass, bool all_wanted)
{
	Matches matches = {0, NULL};
	PartnerSearch search;
	Row *partner;

	search_related(pass, &search);
	while ((partner = next_partner(&search)) != NULL)
	{
		if (!pass_holds(pass, pass->shape, pass_partner(pass, partner)))
			continue;
		if (matches.count++ == 0 ||
			row_precedes(pass->other, partner, matches.first))
			matches.first = partner;
		if (!all_wanted)
			break;
	}
	return matches;
}

static int
compare_candidates(const void *a, const void *b, void *layer)
{
	const Candidate *first = a;
	const Candidate *second = b;

	if (first->least_reach != second->least_reach)
		return first->least_reach < second->least_reach ? -1 : 1;
	if (first->row == second->row)
		return 0;
	return row_precedes(layer, first->row, second->row) ? -1 : 1;
}

typedef struct Container
{
	Pass *pass;
	Row *row;
} Container;

static double
measure_outside(void *context, Prepared *part)
{
	const Container *container = context;
	Pass *pass = container->pass;

	return pass_reach(pass, part, pass_partner(pass, container->row));
}

/* Keeps the partner that the row sticks out of least, so far. */
static void
try_container(Pass *pass, Row *partner, Fault *fault)
{
	const StoredShape outside = locate_cells(
		pass, pass->shape, pass_partner(pass, partner), CELLS_A_OUTSIDE_B);
	double reach;

	/* Inside, but without the relation: a fault that has no reach. */
	if (outside.bytes == NULL)
	{
		*fault = (Fault){pass->row, partner};
		return;
	}
	reach = measure_outside(&(Container){pass, partner},
							prepare_any_stored(pass->host, outside));
	if (!fault->has_reach || reach < fault->reach)
		*fault = (Fault){pass->row, partner, NO_MATRIX, outside, true, reach};
}

/*
 * Chooses the partner to name in a fault, among those that the row meets.  If
 * the row must lie in its partner, that is the one that it sticks out of
 * least.
 */
static Fault
find_near_miss(Pass *pass, bool confines)
{
	Fault fault = {pass->row};
	const ExtremeVertices extremes =
		confines && !pass->metric->in_metres
			? find_extreme_vertices(pass->host, pass->shape)
			: (ExtremeVertices){0};
	ARRAY(Candidate) candidates = {0};
	PartnerSearch search;
	Row *partner;

	search_partners(pass, pass->row->box, &search);
	while ((partner = next_partner(&search)) != NULL)
		*ARRAY_PUSH(pass->host, candidates) = (Candidate){
			partner, hausdorff_lower_bound(
						 &extremes, box_expand(partner->box, 4 * pass->snap))};
	ARRAY_SORT(pass->host, candidates, compare_candidates, pass->other);

	for (size_t i = 0; i < candidates.count; i++)
	{
		const Candidate candidate = candidates.items[i];

		if (fault.other_row != NULL && candidate.least_reach >= fault.reach)
			break;
		if (!pass_meets(pass, candidate.row))
			continue;
		if (confines)
			try_container(pass, candidate.row, &fault);
		else
			fault.other_row = candidate.row;
	}
	trim_location(pass, &fault, measure_outside,
				  &(Container){pass, fault.other_row});
	return fault;
}

static void
report_row(Pass *pass, Fault fault)
{
	if (fault.other_row != NULL)
		fault.matrix = pass_matrix(pass, pass->shape,
								   pass_partner(pass, fault.other_row));
	if (fault.location.bytes == NULL)
		fault.location = derive_copy(pass->host, &pass->cached->shape);
	pass_report(pass, fault);
}

/* How far the current row's points are from being on a partner's boundary. */
static double
distance_to_boundary(Row *partner, void *context)
{
	Pass *pass = context;
	const Prepared *shape = pass_partner(pass, partner);
	const Prepared *boundary =
		shape->dimension == 2
			? layer_area(pass->other, partner)
			: prepare_any_stored(pass->host, derive_ends(pass->host, shape));

	return pass_reach(pass, pass->shape, boundary);
}

/* Says what the row misses, and notes the nearest candidate in the fault. */
static const char *
describe_miss(Pass *pass, Fault *fault)
{
	const char *met = fault->other_row == NULL
						  ? NULL
						  : row_name(pass->other, fault->other_row);
	const char *nearest;

	if (fault->has_reach)
		return psprintf(": it sticks out of %s", met);
	nearest = pass->rule.seeks_boundary
				  ? note_nearest_row(pass, fault,
									 find_nearest(pass, fault, pass->row->box,
												  distance_to_boundary, pass))
				  : note_nearest(pass, fault, pass->shape);
	if (met == NULL)
		return nearest;
	return psprintf(", though it meets %s%s", met,
					pass->rule.seeks_boundary ? nearest : "");
}

static void
report_none(Pass *pass, bool confines)
{
	Fault fault = find_near_miss(pass, confines);
	const char *miss = describe_miss(pass, &fault);

	fault.message = psprintf(
		"%s %s no %srow of %s%s%s", row_name(pass->layer, pass->row),
		pass->rule.verb, pass->other == pass->layer ? "other " : "",
		pass->other->name, miss, left_out_caveat(pass->other, pass->row->box));
	report_row(pass, fault);
}

static void
report_several(Pass *pass, Matches matches)
{
	report_row(pass,
			   (Fault){pass->row, matches.first,
					   .message = psprintf("%s %s %zu rows of %s, not one",
										   row_name(pass->layer, pass->row),
										   pass->rule.verb, matches.count,
										   pass->other->name)});
}

static void
check_partners(Pass *pass, bool exactly_one)
{
	const bool confines = relation_confines(&pass->relation);

	while (pass_next(pass))
	{
		const Matches matches = find_matches(pass, exactly_one);

		if (matches.count == 0)
			report_none(pass, confines);
		else if (matches.count > 1)
			report_several(pass, matches);
	}
}

void
check_some_partner(Pass *pass)
{
	check_partners(pass, false);
}

void
check_one_partner(Pass *pass)
{
	check_partners(pass, true);
}
