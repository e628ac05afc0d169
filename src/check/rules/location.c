/*
 * location.c
 *	  Finds where a fault is, and leaves out what the tolerance forgives.
 */
#include "postgres.h"

#include "relate/snap.h"
#include "overlay/parts.h"
#include "check/rules/location.h"

/* A fault with one huge row must not cost a copy of all of it. */
static void
snap_pair_for_cells(Pass *pass, Prepared *a, Prepared *b, CellSet cells,
					Prepared *snapped[2])
{
	if (cells & CELLS_A_OUTSIDE_B)
		snap_pair_around(pass->host, a, b, pass->snap, pass->boundary,
						 snapped);
	else
		snap_pair_locally(pass->host, a, b, pass->snap, pass->boundary,
						  snapped);
}

StoredShape
locate_cells(Pass *pass, Prepared *a, Prepared *b, CellSet cells)
{
	Prepared *snapped[2];
	StoredShape location;
	Shape view;
	ShapeCursor cursor;
	Element element;

	snap_pair_for_cells(pass, a, b, cells, snapped);
	location = overlay_cells(pass->host, snapped[0], snapped[1],
							 pass->boundary, cells);

	view = stored_shape_view(location);
	cursor = shape_walk(&view);
	shape_next(&cursor, &element);
	return element.count > 0 ? location : NO_SHAPE;
}

typedef struct ReachTest
{
	const Pass *pass;
	ReachMeasure measure;
	void *context;
} ReachTest;

static bool
exceeds_tolerance(void *context, Prepared *part)
{
	const ReachTest *test = context;
	const double reach = test->measure(test->context, part);

	return reach == NO_REACH || !pass_tolerates(test->pass, reach);
}

void
trim_location(Pass *pass, Fault *fault, ReachMeasure measure, void *context)
{
	Shape whole;
	StoredShape trimmed;

	if (pass->tolerance == 0 || !fault->has_reach ||
		pass_tolerates(pass, fault->reach))
		return;
	whole = stored_shape_view(fault->location);
	if (shape_types[whole.type].layout != LAYOUT_MEMBERS)
		return;

	trimmed = select_parts(pass->host, &whole, exceeds_tolerance,
						   &(ReachTest){pass, measure, context});
	if (trimmed.bytes != NULL)
	{
		fault->full_location = fault->location;
		fault->location = trimmed;
	}
}
