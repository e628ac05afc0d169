/*
 * sphere.c
 *	  Every function on the sphere, on any input.  An input is the WKB of a
 *	  collection of two members, which are the pair; its size chooses the snap.
 *	  Invalid shapes have no true matrix, but the laws still hold.
 */
#include "geometry/reader.h"
#include "sphere/bounds.h"
#include "sphere/overlay.h"
#include "sphere/proximity.h"
#include "sphere/relate.h"
#include "metric/metric.h"
#include "support/check.h"
#include "support/exercise.h"
#include "support/globe.h"
#include "support/measuring.h"
#include "support/mending.h"

static Prepared *
prepare_result(Host *host, StoredShape stored)
{
	Shape shape;
	ShapeError fault;
	Prepared *prepared;

	REQUIRE(shape_open(stored.bytes, stored.size, &shape) && shape.geodetic);
	prepared = prepare_any_shape(host, &shape, &fault);
	REQUIRE(prepared != NULL);
	return prepared;
}

/* It can be made valid, and is near each shape that its cell is part of. */
static void
check_location(Host *host, Prepared *const shapes[2], double snap, Cell cell,
			   StoredShape stored)
{
	const Region regions[] = {cell / 3, cell % 3};
	const Shape shape = stored_shape_view(stored);
	Prepared *location = prepare_result(host, stored);
	Shape mended;

	REQUIRE(mend_and_check(host, &shape, &mended) == NULL);
	for (int i = 0; i < 2 && location->dimension >= 0; i++)
		REQUIRE(
			regions[i] == EXTERIOR ||
			sphere_within_distance(host, location, shapes[i], 8 * snap + 1));
}

static void
exercise_pair(Host *host, Prepared *a, Prepared *b, double snap)
{
	const Matrix matrix = sphere_matrix(host, a, b, BOUNDARY_MOD2, snap);
	const bool is_within = sphere_within_distance(host, a, b, snap);
	Prepared *const shapes[] = {a, b};
	StoredShape parts[CELL_EE];
	Prepared *flat[2];

	REQUIRE(is_within == sphere_within_distance(host, b, a, snap));
	REQUIRE(is_within || !(matrix & MATRIX_CONTACT));
	sphere_overlay_each_cell(host, a, b, snap, CELLS_BEFORE_EE, parts);
	for (Cell cell = CELL_II; cell < CELL_EE; cell++)
		check_location(host, shapes, snap, cell, parts[cell]);

	sphere_store_snapped(host, a, b, snap, parts);
	for (int i = 0; i < 2; i++)
		REQUIRE(parts[i].bytes == NULL ||
				prepare_result(host, parts[i])->dimension <=
					shapes[i]->dimension);
	if (sphere_flatten_pair(host, a, b, snap, flat))
		REQUIRE(flat[0]->dimension <= a->dimension &&
				flat[1]->dimension <= b->dimension &&
				(flat[0]->dimension < 0) == (a->dimension < 0) &&
				(flat[1]->dimension < 0) == (b->dimension < 0));
	if (a->dimension >= 0 && b->dimension >= 0)
		REQUIRE((sphere_distance(host, a, b, INFINITY) <= snap) == is_within);
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const double snaps[] = {0, 0, 0, 1, 1e5};
	TestHost work = test_host();
	StoredShape stored;
	ReadError error;
	Shape shape;
	ShapeError fault;
	Box box;

	if (wkb_read(&work.host, data, size, &stored, &error) &&
		shape_open(stored.bytes, stored.size, &shape))
	{
		shape.geodetic = true;
		metric_of_shape(&shape)->validate(&work.host, &shape, NULL, SIZE_MAX);
		if (shape_is_linear_pair(&shape) &&
			sphere_compute_box(&work.host, &shape, &box, &fault))
		{
			Figure *both = figure_of_shape(&shape);
			Subject *a = subject_on_sphere(both->parts[0]);
			Subject *b = subject_on_sphere(both->parts[1]);

			exercise_pair(&work.host, a->prepared, b->prepared,
						  snaps[size % (size_t) lengthof(snaps)]);
			subject_measure(a, b, size % 2 ? SHARED_AREA : SHARED_LINES,
							snaps[size % (size_t) lengthof(snaps)]);
			subject_free(a);
			subject_free(b);
			figure_free(both);
		}
	}
	test_host_reclaim(&work);
	return 0;
}
