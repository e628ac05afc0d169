/*
 * forbid.c
 *	  Rules that no pair of rows may have a relation.
 */
#include "postgres.h"

#include "overlay/overlay.h"
#include "measure/reach.h"
#include "check/rules/pass.h"

#define OUTSIDE_EITHER                                                        \
	(MATRIX_A_OUTSIDE_B | matrix_transpose(MATRIX_A_OUTSIDE_B))

/* What makes a matrix fit the relation. */
typedef struct Offence
{
	CellSet cells;		 /* none, if it is the row as a whole */
	int least_dimension; /* of the parts in them that count */
} Offence;

static Offence
find_offence(const PatternSet *relation, Matrix matrix, DimensionPairs pair)
{
	Offence offence = {0, 2};

	for (int i = 0; i < relation->count; i++)
	{
		const Pattern pattern = relation->clauses[i].pattern;

		if (!pattern_fits(pattern, matrix) ||
			!(relation->clauses[i].pairs & pair))
			continue;

		/* A duplicate is no less of one for being small. */
		if ((pattern.banned & OUTSIDE_EITHER) == OUTSIDE_EITHER)
			return (Offence){0, 0};
		for (Cell cell = 0; cell < MATRIX_CELLS; cell++)
		{
			const int dimension =
				matrix_cell(pattern.needed & MATRIX_CONTACT, cell);

			if (dimension >= 0)
			{
				offence.cells |= CELL_BIT(cell);
				offence.least_dimension =
					Min(offence.least_dimension, dimension);
			}
		}
	}
	return offence;
}

/* Lines that must not overlap may still cross, so leave those points out. */
static StoredShape
locate_offence(Pass *pass, Prepared *a, Prepared *b, Offence offence)
{
	const StoredShape all =
		overlay_cells(pass->host, a, b, pass->boundary, offence.cells);
	const Shape view = stored_shape_view(all);
	const StoredShape kept =
		offence.least_dimension > 0
			? derive_at_least(pass->host, &view, offence.least_dimension)
			: NO_SHAPE;

	return kept.bytes != NULL ? kept : all;
}

/* Raises the fault's reach to the depth of the intruder in the row's area. */
static void
measure_depth(Pass *pass, Fault *fault, Prepared *intruder, Layer *layer,
			  const CachedShape *figure)
{
	const Prepared *whole = figure->prepared;
	StoredShape inside = fault->location;
	Prepared *area;
	Prepared *part;

	if (whole->dimension < 2)
		return;
	area = layer_area(layer, figure->row);

	/* What meets only a collection's lines and points is at no depth. */
	if (!box_is_empty(box_union(whole->line_box, whole->point_box)))
		inside = overlay_cells(pass->host, intruder, area, pass->boundary,
							   CELL_BIT(CELL_II) | CELL_BIT(CELL_BI));
	part = prepare_stored(pass->host, inside);
	if (part->dimension < 0)
		return;
	fault->has_reach = true;
	fault->reach =
		greater(fault->reach, directed_hausdorff(pass->host, part, area));
}

static void
report_pair(Pass *pass, const CachedShape *first, const CachedShape *second)
{
	Prepared *a = first->prepared;
	Prepared *b = second->prepared;
	Fault fault = {first->row, second->row,
				   relate_matrix(pass->host, a, b, pass->boundary)};
	const Offence offence =
		find_offence(&pass->relation, fault.matrix,
					 DIMENSION_PAIR(a->dimension, b->dimension));

	fault.location = offence.cells != 0
						 ? locate_offence(pass, a, b, offence)
						 : derive_copy(pass->host, &first->shape);
	if (offence.cells & (CELL_BIT(CELL_II) | CELL_BIT(CELL_BI)))
		measure_depth(pass, &fault, a, pass->other, second);
	if (offence.cells & (CELL_BIT(CELL_II) | CELL_BIT(CELL_IB)))
		measure_depth(pass, &fault, b, pass->layer, first);

	fault.message =
		psprintf("%s %s %s", row_name(pass->layer, first->row),
				 pass->rule.verb, row_name(pass->other, second->row));
	pass_report(pass, fault);
}

/* Within one layer a pair has no order, but is reported in one that fits. */
static void
check_unordered_pair(Pass *pass, const CachedShape *a, const CachedShape *b,
					 bool symmetric)
{
	const bool forward = pass_holds(pass, a->prepared, b->prepared);
	const bool backward =
		symmetric ? forward : pass_holds(pass, b->prepared, a->prepared);

	if (forward && (!backward || row_precedes(pass->layer, a->row, b->row)))
		report_pair(pass, a, b);
	else if (backward)
		report_pair(pass, b, a);
}

void
check_forbidden_pairs(Pass *pass)
{
	const bool anywhere = relation_admits_disjoint(&pass->relation);
	const bool symmetric = relation_is_symmetric(&pass->relation);

	while (pass_next(pass))
	{
		RowSearch search;
		Row *partner;

		row_search(pass->other,
				   (RowQuery){pass->rule.other_dimensions,
							  .box = anywhere ? WHOLE_PLANE : pass->row->box},
				   &search);
		while ((partner = row_next(&search)) != NULL)
		{
			if (pass->other != pass->layer)
			{
				const CachedShape *figure = layer_shape(pass->other, partner);

				if (pass_holds(pass, pass->shape, figure->prepared))
					report_pair(pass, pass->figure, figure);
			}
			else if (search.item >= pass->next_item)
				check_unordered_pair(pass, pass->figure,
									 layer_shape(pass->other, partner),
									 symmetric);

			/* One large row can have a fault with each of a million. */
			scratch_reset(pass->layer->scratch);
		}
	}
}
