/*
 * location.c
 *	  Finds where a fault is, and leaves out what the tolerance forgives.
 */
#include "postgres.h"

#include "graph/parts.h"
#include "check/rules/location.h"

StoredShape
locate_cells(Pass *pass, Prepared *a, Prepared *b, CellSet cells)
{
	const StoredShape location = pass->metric->overlay(
		pass->host, a, b, pass->boundary, pass->snap, cells);
	const Shape view = stored_shape_view(location);
	ShapeCursor cursor = shape_walk(&view);
	Element element;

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
exceeds_tolerance(void *context, StoredShape stored)
{
	const ReachTest *test = context;
	Prepared *part = prepare_any_stored(test->pass->host, stored);
	const double reach = test->measure(test->context, part);

	prepared_free(part);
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
	Assert(fault->location.bytes != NULL);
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
