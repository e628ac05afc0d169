/*
 * partners.c
 *	  Rules that each row needs some partner, or exactly one.
 */
#include "postgres.h"

#include "overlay/overlay.h"
#include "measure/extreme_vertices.h"
#include "measure/reach.h"
#include "check/rules/pass.h"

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

/* Counts them all only if the rule is for exactly one. */
static Matches
find_matches(Pass *pass, bool anywhere, bool confines)
{
	Matches matches = {0, NULL};
	RowSearch search;
	Row *partner;

	row_search(pass->other,
			   (RowQuery){pass->rule.other_dimensions,
						  .box = anywhere ? WHOLE_PLANE : pass->row->box},
			   &search);
	while ((partner = row_next(&search)) != NULL)
	{
		if (partner == pass->row ||
			(confines && !box_covers(partner->box, pass->row->box)) ||
			!pass_holds(pass, pass->shape, pass_partner(pass, partner)))
			continue;
		if (matches.count++ == 0 ||
			row_precedes(pass->other, partner, matches.first))
			matches.first = partner;
		if (pass->rule.check == check_some_partner)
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

/* Makes the partner the fault's, if the row sticks out of it the least yet. */
static void
try_container(Pass *pass, Row *partner, Fault *fault)
{
	Prepared *container = pass_partner(pass, partner);
	const StoredShape part = overlay_cells(pass->host, pass->shape, container,
										   pass->boundary, CELLS_A_OUTSIDE_B);
	Prepared *outside = prepare_stored(pass->host, part);
	double reach;

	/* It is in there, but not as the rule wants: no tolerance excuses that. */
	if (outside->dimension < 0)
	{
		*fault = (Fault){pass->row, partner};
		return;
	}
	reach = directed_hausdorff(pass->host, outside, container);
	if (!fault->has_reach || reach < fault->reach)
		*fault = (Fault){pass->row, partner, NO_MATRIX, part, true, reach};
}

/*
 * Names the partner that comes nearest to serving, among those that the row
 * meets.  Unless the relation confines, any of them will do.
 */
static Fault
find_near_miss(Pass *pass, bool confines)
{
	Fault fault = {pass->row};
	const ExtremeVertices extremes =
		confines ? find_extreme_vertices(pass->host, pass->shape)
				 : (ExtremeVertices){0};
	ARRAY(Candidate) candidates = {0};
	RowSearch search;
	Row *partner;

	row_search(pass->other,
			   (RowQuery){pass->rule.other_dimensions, .box = pass->row->box},
			   &search);
	while ((partner = row_next(&search)) != NULL)
	{
		if (partner != pass->row)
			*ARRAY_PUSH(pass->host, candidates) = (Candidate){
				partner, hausdorff_lower_bound(&extremes, partner->box)};
	}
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
	return fault;
}

static void
report_row(Pass *pass, Fault fault)
{
	if (fault.other_row != NULL)
		fault.matrix =
			relate_matrix(pass->host, pass->shape,
						  pass_partner(pass, fault.other_row), pass->boundary);
	if (fault.location.bytes == NULL)
		fault.location = derive_copy(pass->host, &pass->figure->shape);
	pass_report(pass, fault);
}

static void
report_none(Pass *pass, bool confines)
{
	Fault fault = find_near_miss(pass, confines);

	fault.message =
		psprintf("%s %s no %srow of %s%s%s", row_name(pass->layer, pass->row),
				 pass->rule.verb, pass->other == pass->layer ? "other " : "",
				 pass->other->name,
				 fault.other_row == NULL
					 ? ""
					 : psprintf(fault.has_reach ? ": it sticks out of %s"
												: ", though it meets %s",
								row_name(pass->other, fault.other_row)),
				 left_out_caveat(pass->other, pass->row->box));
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

void
check_one_partner(Pass *pass)
{
	check_some_partner(pass);
}

void
check_some_partner(Pass *pass)
{
	const bool anywhere = relation_admits_disjoint(&pass->relation);
	const bool confines = relation_confines(&pass->relation);

	while (pass_next(pass))
	{
		const Matches matches = find_matches(pass, anywhere, confines);

		if (matches.count == 0)
			report_none(pass, confines);
		else if (matches.count > 1)
			report_several(pass, matches);
	}
}
