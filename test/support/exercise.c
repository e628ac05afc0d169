/*
 * exercise.c
 *	  Puts any shape through the product, with no oracle to judge the results.
 */
#include "support/exercise.h"

#include "geometry/reader.h"
#include "graph/overlay.h"
#include "measure/reach.h"
#include "valid/validate.h"
#include "support/agreement.h"
#include "support/check.h"

static const char partner_text[] =
	"GEOMETRYCOLLECTION(POLYGON((0 0,4 0,4 4,0 4,0 0),(1 1,2 1,1 2,1 1)),"
	"LINESTRING(2 2,6 3,1e300 -1e-300),POINT(5 5))";

static void
require_relatable(Host *host, StoredShape stored)
{
	Shape shape;
	ShapeError obstacle;
	Box box;

	REQUIRE(shape_open(stored.bytes, stored.size, &shape) &&
			shape_compute_box(&shape, &box, &obstacle));
	host_release(host, stored.bytes);
}

void
locate_everything(Host *host, Subject *a, Subject *b)
{
	static const CellSet questions[] = {CELL_BIT(CELL_II), CELLS_A_OUTSIDE_B,
										CELL_BIT(CELL_BB) | CELL_BIT(CELL_EI)};

	host_release(host,
				 validate_shape(host, &a->shape, a->prepared, SIZE_MAX).items);
	for (int i = 0; i < lengthof(questions); i++)
		require_relatable(host, overlay_cells(host, a->prepared, b->prepared,
											  BOUNDARY_MOD2, questions[i]));
	require_relatable(host, overlay_gaps(host, a->prepared));
	if (a->prepared->dimension >= 0 && b->prepared->dimension >= 0)
		REQUIRE(directed_hausdorff(host, a->prepared, b->prepared) >= 0);
	if (a->prepared->dimension == 2)
		REQUIRE(directed_hausdorff(host, a->prepared, a->prepared) >= 0 &&
				inscribed_circle_diameter(host, a->prepared) >= 0);
}

void
exercise_shape(const Shape *shape)
{
	Subject *subject = subject_view(shape);
	TestHost work = test_host();
	const ValidityFaultList defects =
		validate_shape(&work.host, shape, NULL, SIZE_MAX);
	ShapeError obstacle;
	Box box;

	REQUIRE(subject->prepared != NULL || defects.count > 0);
	host_release(&work.host, defects.items);
	REQUIRE(shape_compute_box(shape, &box, &obstacle) ==
			(subject->prepared != NULL));
	if (subject->prepared != NULL)
	{
		Subject *partner = subject_read(partner_text);
		Random random = {0};

		/* An index goes by the first box, and the engine by the second. */
		REQUIRE(box_covers(box, subject->prepared->box));
		REQUIRE(find_inconsistency(&random, subject, partner) == NULL);
		REQUIRE(find_inconsistency(&random, subject, subject) == NULL);
		locate_everything(&work.host, subject, partner);
		subject_free(partner);
	}
	REQUIRE(work.block_count == 0);
	subject_free(subject);
}

static void
require_round_trip(const Shape *shape, StoredShape stored)
{
	TestHost work = test_host();
	const size_t size = wkb_size(shape);
	uint8_t *wkb = host_allocate(&work.host, size);
	StoredShape copy;
	ReadError error;

	wkb_write(shape, wkb);
	REQUIRE(wkb_read(&work.host, wkb, size, &copy, &error));
	REQUIRE(copy.size == stored.size &&
			memcmp(copy.bytes, stored.bytes, stored.size) == 0);
	test_host_reclaim(&work);
}

void
exercise_stored(StoredShape stored)
{
	Shape shape;

	REQUIRE(shape_open(stored.bytes, stored.size, &shape));
	require_round_trip(&shape, stored);
	exercise_shape(&shape);
}
