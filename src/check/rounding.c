/*
 * rounding.c
 *	  Tells the user when most faults are only the rounding of coordinates.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "check/rounding.h"

#define SAMPLE_ROWS 16
#define SAMPLE_VERTICES 16

/* Computed coordinates are good to about this share of their size. */
#define COMPUTED_PRECISION 1e-12

/* A coarser grid is taken for the design of the data, and not for rounding. */
#define COARSEST_STEP 0.01
#define COARSEST_STEP_IN_DEGREES 1e-6
#define LEAST_STEPS_ACROSS_ROW 3000

typedef struct CoordinateSample
{
	Box box;
	double row_side; /* the longest */
	double step;	 /* of the finest decimal grid that a coordinate needs */
} CoordinateSample;

static bool
is_multiple(double value, double step)
{
	return fabs(remainder(value, step)) <= fabs(value) * 0x1p-50;
}

static void
sample_shape(CoordinateSample *sample, const Shape *shape)
{
	ShapeCursor cursor = shape_walk(shape);
	Element element = {0};

	while (element.vertex_count == 0 && shape_next(&cursor, &element))
		CHECK_FOR_INTERRUPTS();
	for (size_t i = 0; i < Min(element.vertex_count, SAMPLE_VERTICES); i++)
	{
		const Vertex vertex = shape_vertex(shape, element.ordinates, i);

		while (sample->step > DBL_EPSILON &&
			   !(is_multiple(vertex.x, sample->step) &&
				 is_multiple(vertex.y, sample->step)))
			sample->step /= 10;
	}
}

static CoordinateSample
sample_layer(Job *job, Layer *layer)
{
	CoordinateSample sample = {EMPTY_BOX, 0, 1};

	for (size_t i = 0; i < layer->rows.count;
		 i += layer->rows.count / SAMPLE_ROWS + 1)
	{
		Row *row = &layer->rows.items[i];

		if (row->state != ROW_STORED)
			continue;
		scratch_next_row(job->scratch);
		sample.box = box_union(sample.box, row->box);
		sample.row_side = greater(sample.row_side, box_longer_side(row->box));
		sample_shape(&sample, &layer_shape(layer, row)->shape);
	}
	MemoryContextSwitchTo(job->context);
	return sample;
}

double
rounding_snap(Job *job)
{
	const CoordinateSample first = sample_layer(job, job->sides[0]);
	const CoordinateSample second =
		job->side_count > 1 ? sample_layer(job, job->sides[1]) : first;
	const Box box = box_union(first.box, second.box);
	const double row_side = greater(first.row_side, second.row_side);
	const bool in_degrees = job->sides[0]->metric->in_metres;
	const double coarsest =
		lesser(2 * (in_degrees ? COARSEST_STEP_IN_DEGREES : COARSEST_STEP),
			   (row_side > 1e-7 ? row_side : box_longer_side(box)) /
				   LEAST_STEPS_ACROSS_ROW);
	double snap;

	if (box_is_empty(box))
		return 0;
	snap = pow(10, ceil(log10(box_magnitude(box) * COMPUTED_PRECISION)));
	if (first.step <= coarsest)
		snap = greater(snap, 3 * first.step);
	if (second.step <= coarsest)
		snap = greater(snap, 3 * second.step);

	/* A degree is about 100 km. */
	return in_degrees ? snap * 1e5 : snap;
}

void
notify_of_rounding(const Check *check, RoundingFaults faults)
{
	if (faults.snap <= check->snap || faults.count <= faults.total / 2)
		return;
	ereport(
		NOTICE,
		(errmsg(
			"%zu of %zu faults in layer \"%s\" are as small as rounding, and would vanish under snap => %g",
			faults.count, faults.total, check->layer.name, faults.snap)));
}
