/*
 * forbid.c
 *	  Rules that no pair of rows may have a relation.
 */
#include "postgres.h"

#include "check/rules/location.h"
#include "check/rules/partner_search.h"

#define OUTSIDE_EITHER                                                        \
	(MATRIX_A_OUTSIDE_B | matrix_transpose(MATRIX_A_OUTSIDE_B))

/* The cells that make a matrix fit the relation. */
typedef struct FaultCells
{
	CellSet cells;		 /* none, if it is the row as a whole */
	int least_dimension; /* of the parts in them that count */
} FaultCells;

typedef struct FaultyPair
{
	Pass *pass;
	const CachedShape *first;
	const CachedShape *second;
	CellSet cells;
} FaultyPair;

static FaultCells
find_fault_cells(const PatternSet *relation, Matrix matrix,
				 DimensionPairs pair)
{
	FaultCells found = {0, 2};

	for (int i = 0; i < relation->count; i++)
	{
		const Pattern pattern = relation->clauses[i].pattern;

		if (!pattern_fits(pattern, matrix) ||
			!(relation->clauses[i].pairs & pair))
			continue;

		/* A duplicate has no reach, so that no tolerance hides it. */
		if ((pattern.banned & OUTSIDE_EITHER) == OUTSIDE_EITHER)
			return (FaultCells){0, 0};
		for (Cell cell = 0; cell < MATRIX_CELLS; cell++)
		{
			const int dimension =
				matrix_cell(pattern.needed & MATRIX_CONTACT, cell);

			if (dimension >= 0)
			{
				found.cells |= CELL_BIT(cell);
				found.least_dimension = Min(found.least_dimension, dimension);
			}
		}
	}
	return found;
}

/* Lines that must not overlap may still cross, so leave those points out. */
static StoredShape
locate_fault(Pass *pass, Prepared *a, Prepared *b, FaultCells at_fault)
{
	const StoredShape all = locate_cells(pass, a, b, at_fault.cells);
	Shape view;
	StoredShape kept;

	if (all.bytes == NULL || at_fault.least_dimension == 0)
		return all;
	view = stored_shape_view(all);
	kept = derive_at_least(pass->host, &view, at_fault.least_dimension);
	return kept.bytes != NULL ? kept : all;
}

/* How deep a part goes into the area of a row, or NO_REACH. */
static double
depth_in_row(Pass *pass, Prepared *part, Layer *layer,
			 const CachedShape *cached)
{
	const Prepared *whole = cached->prepared;
	Prepared *area;

	if (whole->dimension < 2)
		return NO_REACH;
	area = layer_area(layer, cached->row);

	/* Only the part in a collection's area has a depth. */
	if (whole->needs_union &&
		(!pass->metric->has_straight_edges ||
		 !box_is_empty(box_union(whole->line_box, whole->point_box))))
		part = prepare_any_stored(
			pass->host,
			pass->metric->overlay(pass->host, part, area, pass->boundary, 0,
								  CELL_BIT(CELL_II) | CELL_BIT(CELL_BI)));
	return part->dimension < 0 ? NO_REACH : pass_reach(pass, part, area);
}

static double
measure_depth(void *context, Prepared *part)
{
	const FaultyPair *pair = context;
	Pass *pass = pair->pass;
	double depth = NO_REACH;

	if (pair->cells & (CELL_BIT(CELL_II) | CELL_BIT(CELL_BI)))
		depth = depth_in_row(pass, part, pass->other, pair->second);
	if (pair->cells & (CELL_BIT(CELL_II) | CELL_BIT(CELL_IB)))
		depth =
			greater(depth, depth_in_row(pass, part, pass->layer, pair->first));
	return depth;
}

static void
report_pair(Pass *pass, const CachedShape *first, const CachedShape *second)
{
	Prepared *a = first->prepared;
	Prepared *b = second->prepared;
	Fault fault = {first->row, second->row, pass_matrix(pass, a, b)};
	const FaultCells at_fault =
		find_fault_cells(&pass->relation, fault.matrix,
						 DIMENSION_PAIR(a->dimension, b->dimension));
	FaultyPair pair = {pass, first, second, at_fault.cells};

	/* The shortcuts that chose the pair agree with its whole matrix. */
	Assert(relation_evaluate(&pass->relation, fault.matrix, a->dimension,
							 b->dimension));
	if (at_fault.cells != 0)
		fault.location = locate_fault(pass, a, b, at_fault);
	if (fault.location.bytes != NULL)
	{
		fault.reach = measure_depth(
			&pair, prepare_any_stored(pass->host, fault.location));
		fault.has_reach = fault.reach != NO_REACH;
		trim_location(pass, &fault, measure_depth, &pair);
	}
	else
		fault.location = derive_copy(pass->host, &first->shape);

	fault.message =
		psprintf("%s %s %s", row_name(pass->layer, first->row),
				 pass->rule.verb, row_name(pass->other, second->row));
	pass_report(pass, fault);
}

/*
 * Within one layer a pair is reported once: with the lesser key first, unless
 * it is at fault only the other way round.  Under a symmetric relation it is
 * also visited only once.
 */
static void
check_pair_in_layer(Pass *pass, Row *partner, bool symmetric)
{
	const CachedShape *a = pass->cached;
	const CachedShape *b = layer_shape(pass->layer, partner);

	if (!pass_holds(pass, a->prepared, b->prepared))
		return;
	if (row_precedes(pass->layer, a->row, b->row) ||
		!is_mutual(pass, partner) ||
		(!symmetric && !pass_holds(pass, b->prepared, a->prepared)))
		report_pair(pass, a, b);
	else if (symmetric)
		report_pair(pass, b, a);
}

static void
check_pair_across_layers(Pass *pass, Row *partner)
{
	const CachedShape *cached = layer_shape(pass->other, partner);

	if (pass_holds(pass, pass->shape, cached->prepared))
		report_pair(pass, pass->cached, cached);
}

/* The meetings that are too slight for any clause of the relation. */
static IgnoredContacts
allowed_contacts(const PatternSet *relation)
{
	const Matrix points = MATRIX_OF(CELL_II, 0) | MATRIX_OF(CELL_IB, 0) |
						  MATRIX_OF(CELL_BI, 0) | MATRIX_OF(CELL_BB, 0);
	IgnoredContacts allowed = IGNORE_POINTS;

	for (int i = 0; i < relation->count; i++)
	{
		const Matrix needed =
			relation->clauses[i].pattern.needed & MATRIX_CONTACT;

		if ((needed & ~MATRIX_OF(CELL_BB, 0)) == 0)
			return IGNORE_NONE;
		if ((needed & ~points) == 0)
			allowed = IGNORE_BOUNDARY_POINTS;
	}
	return allowed;
}

void
check_forbidden_pairs(Pass *pass)
{
	const bool symmetric = relation_is_symmetric(&pass->relation);

	pass->contacts.ignored = allowed_contacts(&pass->relation);
	pass->contacts.rule = pass->boundary;
	pass->contacts.is_exact = rule_forbids_area_overlap(&pass->rule);
	while (pass_next(pass))
	{
		PartnerSearch search;
		Row *partner;

		search_related(pass, &search);
		while ((partner = next_partner(&search)) != NULL)
		{
			if (pass->other != pass->layer)
				check_pair_across_layers(pass, partner);
			else if (!symmetric || leads_pair(pass, &search, partner))
				check_pair_in_layer(pass, partner, symmetric);

			/* One large row can have a million faults, so free as we go. */
			scratch_reset(pass->layer->scratch);
		}
	}
}
